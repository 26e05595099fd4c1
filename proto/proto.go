// Package proto holds the Protobuf sources that a client needs.
package proto

import "embed"

// Files are the API and the content schema, at the paths by which they are imported. Stored state
// is left out, since no client sees it.
//
//go:embed waystone/v1 waystone/content
var Files embed.FS
