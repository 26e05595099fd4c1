package manual

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/waystone-games/waystone/internal/pack/jsonschema"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

const (
	schemaFolder = "schemas"
	settingsFile = ".vscode/settings.json"
	settingsKey  = "json.schemas"
)

// An association gives files a schema in VS Code. A "$schema" key cannot, as a list has no keys.
type association struct {
	FileMatch []string `json:"fileMatch"`
	URL       string   `json:"url"`
}

func writeSchemas(dir *os.Root, files []file) error {
	var associations []association
	write := func(pattern, name string, text []byte) error {
		name = schemaFolder + "/" + name + ".schema.json"
		associations = append(associations, association{[]string{"/" + pattern}, "./" + name})
		return writeFile(dir, name, text)
	}
	for _, f := range files {
		err := write(f.name, f.GetPath(), jsonschema.File(f.Collection))
		if err == nil && f.folder != "" {
			err = write(f.folder+"/**/*.json", f.GetPath()+".folder", jsonschema.FolderFile(f.Collection))
		}
		if err != nil {
			return err
		}
	}
	return associate(dir, associations)
}

// associate adds to the settings those associations whose schemas they do not name yet.
func associate(dir *os.Root, associations []association) error {
	settings, err := dir.ReadFile(settingsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if settings = bytes.TrimPrefix(settings, []byte("\ufeff")); len(bytes.TrimSpace(settings)) == 0 {
		settings, _ = json.MarshalIndent(map[string]any{settingsKey: associations}, "", "  ")
		return writeFile(dir, settingsFile, append(settings, '\n'))
	}
	patched, err := patchSettings(settings, associations)
	if err != nil {
		return fmt.Errorf("cannot add the schemas to %s; mend or remove it: %w", settingsFile, err)
	}
	if patched == nil {
		return nil
	}
	return writeFile(dir, settingsFile, patched)
}

// patchSettings keeps comments, and returns nil if there is nothing to add.
func patchSettings(settings []byte, associations []association) ([]byte, error) {
	tree, err := jsontree.Parse(settings)
	if err != nil {
		return nil, err
	}
	var patch []map[string]any
	add := func(path string, value any) {
		patch = append(patch, map[string]any{"op": "add", "path": path, "value": value})
	}
	known := tree.Get(settingsKey)
	if known == nil {
		known = new(jsontree.Node)
		add("/"+settingsKey, []association{})
	}
	for _, a := range associations {
		if !slices.ContainsFunc(known.Children, func(n *jsontree.Node) bool { return n.Get("url") != nil && n.Get("url").Text == a.URL }) {
			add("/"+settingsKey+"/-", a)
		}
	}
	if len(patch) == 0 {
		return nil, nil
	}
	value, err := hujson.Parse(append(settings, '\n'))
	if err != nil {
		return nil, err
	}
	operations, _ := json.MarshalIndent(patch, "", "\t")
	if err := value.Patch(operations); err != nil {
		return nil, err
	}
	value.Format()
	return value.Pack(), nil
}
