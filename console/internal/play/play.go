// Package play serves the player's screens.
package play

import (
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
)

// Mount adds the screens to mux.
func Mount(*http.ServeMux, *web.Site) {}
