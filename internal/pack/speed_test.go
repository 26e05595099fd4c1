package pack

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// largeRealm returns Emberfall with its lists copied under new ids, to at least that many
// documents. Each copy refers only to itself, and a route leads to it from the start.
func largeRealm(tb testing.TB, documents int) fstest.MapFS {
	files := bundled(tb, "emberfall")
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

// BenchmarkCheck reads and checks a pack, and compares that with decoding its JSON into an any.
func BenchmarkCheck(b *testing.B) {
	for _, documents := range []int{1000, 10_000, 50_000, 100_000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			files := largeRealm(b, documents)
			if errs := Check(Read(files)).Errors(); len(errs) > 0 {
				b.Fatal(errs[0])
			}
			var decoding time.Duration
			b.ReportAllocs()
			for b.Loop() {
				Check(Read(files))
				b.StopTimer()
				runtime.GC()
				start := time.Now()
				for name, f := range files {
					if isJSON(name) && json.Unmarshal(f.Data, new(any)) != nil {
						b.Fatal(name, "is not plain JSON")
					}
				}
				decoding += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(decoding), "x-json")
		})
	}
}
