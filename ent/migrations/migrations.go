// Package migrations embeds the SQL that builds Waystone's tables. A file that has been released
// is never changed: add the next one.
package migrations

import "embed"

// Files are applied in the order of their numbers.
//
//go:embed *.sql
var Files embed.FS
