// Package manual writes what guides an author into their pack: AUTHORING.md, and the JSON Schemas
// with the settings that make an editor use them.
//
// Fields, figures and checks come from the schema and the rules. Only the prose is written here:
// manual.md.tmpl for every pack, and systems/NAME.md for each game system.
package manual

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"text/template"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Name is the manual's file, at the top of a pack.
const Name = "AUTHORING.md"

//go:embed manual.md.tmpl systems
var prose embed.FS

// Write gives the sound pack in a folder the manual and schemas for the systems that it uses. It
// replaces earlier ones, and keeps the editor's other settings.
func Write(dir *os.Root, sound *contentv1.Pack) error {
	compiled := rules.Compile(sound)
	files := filesOf(dir.FS(), compiled.Uses)
	text, err := render(sound.GetManifest().GetId(), compiled, files)
	if err != nil {
		return err
	}
	if err := writeFile(dir, Name, text); err != nil {
		return err
	}
	return writeSchemas(dir, files)
}

func writeFile(dir *os.Root, name string, data []byte) error {
	if err := dir.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return dir.WriteFile(name, data, 0o666)
}

// A file is where a pack keeps a collection.
type file struct {
	*schema.Collection
	name string
	// folder may hold a file for each document. It is empty if the collection cannot be split.
	folder string
}

func filesOf(dir fs.FS, systems []string) (files []file) {
	for _, c := range schema.Content().Collections {
		if c.System != "" && !slices.Contains(systems, c.System) {
			continue
		}
		f := file{Collection: c, name: c.GetPath() + ".json"}
		if _, err := fs.Stat(dir, path.Dir(f.name)); err != nil {
			f.name = path.Base(f.name) // An Understone world keeps its files at the top.
		} else if !c.Single {
			f.folder = c.GetPath()
		}
		files = append(files, f)
	}
	return files
}

// A chapter is the part of the manual that is about one system.
type chapter struct {
	System, Prose string
	Figures       []engine.Table
	Fields        []engine.Table
	Checks        engine.Table
}

func render(packID string, compiled *engine.Content, files []file) ([]byte, error) {
	page, err := template.New("manual.md.tmpl").Funcs(template.FuncMap{"table": markdown}).ParseFS(prose, "manual.md.tmpl")
	if err != nil {
		return nil, err
	}
	var chapters []chapter
	for _, system := range rules.Systems() {
		i := slices.Index(compiled.Uses, system.Name)
		if i < 0 {
			continue
		}
		guide, err := fs.ReadFile(prose, "systems/"+system.Name+".md")
		if err != nil {
			return nil, fmt.Errorf("the manual has no chapter on %s: %w", system.Name, err)
		}
		chapters = append(chapters, chapter{system.Name, string(guide), compiled.Parts[i].Figures(), fieldTables(files, system.Name), checkTable(*system.Checks)})
	}
	var text bytes.Buffer
	err = page.Execute(&text, map[string]any{
		"ID": packID, "Files": fileTable(files), "Fields": fieldTables(files, ""), "Checks": checkTable(pack.Checks()), "Chapters": chapters,
	})
	return text.Bytes(), err
}
