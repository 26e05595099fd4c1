package staff

import (
	"maps"
	"slices"
)

// Routes returns the pattern of every page that needs a session.
func Routes() []string { return slices.Sorted(maps.Keys(pages{}.routes())) }
