// Package content embeds the packs that ship with Waystone.
package content

import (
	"embed"
	"io/fs"
)

//go:embed emberfall hollowmere lowtide nightlarder
var files embed.FS

// Packs returns each bundled pack's folder, by the pack's id.
func Packs() map[string]fs.FS {
	packs := map[string]fs.FS{}
	folders, _ := files.ReadDir(".") // An embedded root and its folders are always there.
	for _, folder := range folders {
		packs[folder.Name()], _ = fs.Sub(files, folder.Name())
	}
	return packs
}
