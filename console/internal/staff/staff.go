// Package staff serves the pages under /console.
package staff

import (
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
)

// Mount adds the staff pages to mux.
func Mount(*http.ServeMux, *web.Site) {}
