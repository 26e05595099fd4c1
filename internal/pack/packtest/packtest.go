// Package packtest gives tests and benchmarks packs to work on.
package packtest

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// Bundled returns a copy of a bundled pack's files, as [Packs] has them.
func Bundled(tb testing.TB, id string) fstest.MapFS {
	files, source := fstest.MapFS{}, Packs()[id]
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = new(fstest.MapFile)
			files[path].Data, err = fs.ReadFile(source, path)
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

// LargeRealm returns Emberfall with its lists copied under new ids, to at least that many
// documents. Each copy refers only to itself, and a route leads to it from the start.
func LargeRealm(tb testing.TB, documents int) fstest.MapFS {
	files := Bundled(tb, "emberfall")
	lists, count := map[string]*jsontree.Node{}, 0
	var ids []string
	for name, f := range files {
		if list, err := jsontree.Parse(f.Data); err == nil && list.Kind == jsontree.Array && strings.HasPrefix(name, "realm/") {
			lists[name], count = list, count+len(list.Children)
			for _, doc := range list.Children {
				ids = append(ids, doc.Get("id").Text)
			}
		}
	}
	id := regexp.MustCompile(`"(` + strings.Join(ids, "|") + `)"([^:])`)
	for name, list := range lists {
		one := strings.Trim(string(list.Indented()), "[]\n")
		template, copies := id.ReplaceAllString(one, `"$1-<n>"$2`), []string{one}
		if name == "realm/routes.json" {
			template += `, {"id": "ferry-<n>", "name": "Ferry", "from": "lantern-rest", "to": "lantern-rest-<n>", "durationSeconds": 1}`
		}
		for n := range documents / count {
			copies = append(copies, strings.ReplaceAll(template, "<n>", fmt.Sprint(n)))
		}
		files[name].Data = []byte("[" + strings.Join(copies, ",\n") + "]")
	}
	return files
}
