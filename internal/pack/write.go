package pack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Files holds contents by their path within a pack's folder. Nil stands for a file to remove.
type Files map[string][]byte

// Export lays a pack out afresh, with each collection as one list. Its assets must have their data.
func Export(s *Source) (Files, error) { return new(Source).Rewrite(s) }

// Rewrite returns what to change in the files that s was read from, so that they hold next.
// Each collection keeps its layout, and a file whose content stays the same is left out. An asset
// needs its data only if s lacks it.
//
// A folder of documents is read in order of name, so it may not keep next's order.
func (s *Source) Rewrite(next *Source) (Files, error) {
	files := Files{}
	next = next.Rekey(s)
	for _, c := range schema.Content().Collections {
		documents := next.In(c.GetPath())
		switch {
		case s.bare && c.System != "" && !c.GetCoerce() && len(documents) > 0:
			return nil, errors.New("a bare Understone folder cannot hold " + c.GetPath() + ": move its six files into overworld/ and add a pack.json")
		case s.Unnamed() && c.GetPath() == Manifest.Collection && len(next.Assets) == 0 &&
			Same(next.Find(Manifest), impliedManifest(s.name, next.Documents)):
		default:
			s.rewriteCollection(files, c, documents)
		}
	}
	return files, s.rewriteAssets(files, next.Assets)
}

func (s *Source) rewriteCollection(files Files, c *schema.Collection, documents []*Document) {
	before, after := map[string][]*Document{}, map[string][]*Document{}
	old := map[Address]*Document{}
	for _, doc := range s.In(c.GetPath()) {
		if doc.file != nil {
			before[doc.file.name], old[doc.Address] = append(before[doc.file.name], doc), doc
		}
	}
	list, existing := s.fileOf(c)+".json", map[string]*file{}
	// In lower case, which is all one to some file systems.
	taken := map[string]bool{}
	for _, f := range s.files[c.GetPath()] {
		existing[f.name], taken[strings.ToLower(f.name)] = f, true
	}
	inFolder := len(existing) > 0 && existing[list] == nil
	for _, doc := range documents {
		name := list
		if was := old[doc.Address]; was != nil {
			if name = was.file.name; Same(was, doc) {
				doc = was
			}
		} else if inFolder {
			name = newFileName(c, doc, taken)
		}
		after[name] = append(after[name], doc)
	}

	for name, f := range existing {
		if len(after[name]) == 0 && (len(before[name]) > 0 || f.root == nil) {
			files[name] = nil
		}
	}
	for name, documents := range after {
		if slices.Equal(before[name], documents) {
			continue
		}
		root, f := documents[0].Tree(), existing[name]
		if !c.Single && (name == list || root.Kind == jsontree.Array || (f != nil && f.root != nil && f.root.Kind == jsontree.Array)) {
			root = &jsontree.Node{Kind: jsontree.Array}
			for _, doc := range documents {
				root.Children = append(root.Children, doc.Tree())
			}
		}
		files[name] = root.Indented()
	}
}

func newFileName(c *schema.Collection, doc *Document, taken map[string]bool) string {
	named := candidate{Document: doc}
	stem := c.GetPath() + "/" + IDFor(cmp.Or(named.text("id"), named.text("name"), c.GetNoun()))
	name := stem + ".json"
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d.json", stem, n)
	}
	taken[name] = true
	return name
}

func (s *Source) rewriteAssets(files Files, assets []Asset) error {
	old := map[string]Asset{}
	for _, asset := range s.Assets {
		old[asset.Path], files[asset.file] = asset, nil
	}
	for _, asset := range assets {
		if _, err := MediaType(asset.Path); err != nil {
			return err
		}
		switch was := old[asset.Path]; {
		case was.Hash == asset.Hash:
			delete(files, was.file)
		case asset.Data == nil:
			return fmt.Errorf("the picture %s has no data", quote(asset.Path))
		default:
			files[cmp.Or(was.file, Assets+"/"+asset.Path)] = asset.Data
		}
	}
	return nil
}
