package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/manual"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

const exitOccupied exitCode = 2

const gitignore = "# The database of a server that was started in this folder.\n.waystone/\n"

type newpackCommand struct {
	Dir      string `arg:"" help:"A new or empty folder."`
	Template string `default:"emberfall" placeholder:"ID" help:"The bundled pack to copy, from 'waystone worlds' (default: ${default})."`
	PackID   string `name:"pack-id" placeholder:"ID" help:"The new pack's id, if not the one that the folder's name suggests."`
	Refresh  bool   `help:"Copy nothing, and bring the manual and schemas of the pack in the folder up to date."`
}

func (c *newpackCommand) Validate() error {
	if content.Packs()[c.Template] == nil {
		return fmt.Errorf("there is no template %q; --template must be one of %s", c.Template, strings.Join(bundledIDs(), ", "))
	}
	id := schema.Content().Collection(pack.Manifest.Collection).Message.Field("id")
	if c.PackID != "" && !regexp.MustCompile(id.Rules.GetString().GetPattern()).MatchString(c.PackID) {
		return fmt.Errorf("%q cannot be a pack's id; try --pack-id %s", c.PackID, pack.IDFor(c.PackID))
	}
	return nil
}

func (c *newpackCommand) Run(term terminal) error {
	if c.Refresh {
		if err := c.document(term); err != nil {
			return err
		}
		printf(term.out, "Refreshed %s and the schemas.\n", filepath.Join(c.Dir, manual.Name))
		return nil
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	if occupied(dir) {
		printf(term.err, "waystone: %s is not an empty folder, so nothing was written; name a new one\n", c.Dir)
		return exitOccupied
	}
	id := cmp.Or(c.PackID, pack.IDFor(filepath.Base(dir)))
	if err := copyTemplate(dir, content.Packs()[c.Template], id); err != nil {
		return err
	}
	if err := c.document(term); err != nil {
		return err
	}
	printf(term.out, `Made the pack %q from %s. Read %s, and then in that folder:

  waystone validate .              check it
  waystone simulate .              have a bot play it
  waystone serve --pack . --watch  play it yourself as you edit
`, id, c.Template, filepath.Join(c.Dir, manual.Name))
	return nil
}

// occupied reports whether there is anything at a path but an empty folder.
func occupied(path string) bool {
	if _, err := os.Lstat(path); err != nil {
		return false // If it is not simply missing, writing there says why.
	}
	entries, err := os.ReadDir(path)
	return err != nil || len(entries) > 0
}

// copyTemplate also makes the id the title, so that the copy can be told from its template.
func copyTemplate(dir string, template fs.FS, id string) error {
	name := pack.Manifest.Collection + ".json"
	text, err := fs.ReadFile(template, name)
	if err != nil {
		return err
	}
	manifest, err := jsontree.Parse(text)
	if err != nil {
		return err
	}
	for _, key := range []string{"id", "name"} {
		*manifest.Get(key) = jsontree.Node{Kind: jsontree.String, Key: key, Text: id}
	}
	if err := os.CopyFS(dir, template); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, name), manifest.Indented(), 0o666),
		os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(gitignore), 0o666))
}

// document writes the manual and the schemas. The pack must be sound, as the figures come from it.
func (c *newpackCommand) document(term terminal) error {
	sound, err := checkSound(term.err, pack.ReadDir(c.Dir))
	if err != nil {
		return err
	}
	dir, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	return errors.Join(manual.Write(dir, sound), dir.Close())
}
