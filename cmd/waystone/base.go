package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"github.com/waystone-games/waystone/internal/pack"
)

const baseFile = ".waystone-base.json"

// A base is what a folder last saw of a draft, by a pull or a push.
type base struct {
	Server string           `json:"server"`
	Pack   string           `json:"pack"`
	Draft  pack.Fingerprint `json:"draft"`
	// Folder has the parts that the files could not hold in the draft's order, as they hold them.
	Folder pack.Fingerprint `json:"folder,omitempty"`
}

// readBase returns the zero value for a zip, or a folder that has none.
func readBase(dir string) (b base, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return base{}, nil // Reading the pack reports a folder that should be there.
	}
	defer func() { _ = root.Close() }()
	text, err := root.ReadFile(baseFile)
	if errors.Is(err, fs.ErrNotExist) {
		return base{}, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &b)
	}
	if err != nil {
		return base{}, fmt.Errorf("cannot read %s (%w); if git could not merge it, take either side, or delete it", baseFile, err)
	}
	return b, nil
}

// save leaves the file alone if it says the same as before, so that a checkout stays clean.
func (b base) save(dir string, before base) error {
	if b.Server == before.Server && b.Pack == before.Pack && maps.Equal(b.Draft, before.Draft) && maps.Equal(b.Folder, before.Folder) {
		return nil
	}
	text, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return err
	}
	return pack.WriteDir(dir, pack.Files{baseFile: append(text, '\n')})
}
