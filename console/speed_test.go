package console_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/store"
)

// BenchmarkLargePack times the console on a pack of 10,000 documents. Its metric x is the ratio to
// the same page of Emberfall or, for a save, to reading and checking the whole pack.
func BenchmarkLargePack(b *testing.B) {
	files := packtest.LargeRealm(b, 10_000)
	small, large := apptest.New(b, apptest.Front(console.New)), apptest.New(b, apptest.Front(console.New))
	apptest.Must(large.Store.Import(b.Context(), pack.Read(files), store.ImportMerge))(b)
	authors := map[*apptest.App]*apptest.Client{small: small.Admin(b), large: large.Admin(b)}

	// Items fill a whole page in both.
	for _, page := range [][2]string{
		{"list", "realm.items"}, {"sorted", "realm.items?sort=price"}, {"filtered", "realm.items?q=price>5"}, {"form", "realm.monsters/ash-rat"},
	} {
		get := func(app *apptest.App) func() {
			return func() {
				req := apptest.Must(http.NewRequestWithContext(b.Context(), http.MethodGet, app.URL+"/console/packs/emberfall/content/"+page[1], nil))(b)
				req.AddCookie(&http.Cookie{Name: "waystone_staff", Value: authors[app].Token})
				resp, err := http.DefaultTransport.RoundTrip(req)
				if err != nil || resp.StatusCode != http.StatusOK {
					b.Fatal(resp, err)
				}
				apptest.Must(io.Copy(io.Discard, resp.Body))(b)
				_ = resp.Body.Close()
			}
		}
		b.Run(page[0], func(b *testing.B) { against(b, get(large), get(small)) })
	}

	authoring, hp := authors[large].Authoring, 12
	rat := apptest.Must(authoring.GetDocument(b.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Collection: "realm/monsters", Key: "ash-rat"}))(b).GetDocument()
	save := func() {
		hp++
		rat = apptest.Must(authoring.UpdateDocument(b.Context(), &pb.UpdateDocumentRequest{
			PackId: "emberfall", Collection: rat.GetCollection(), Key: rat.GetKey(), Etag: rat.GetEtag(),
			Json: fmt.Sprintf(`{"id": "ash-rat", "name": "Ash Rat", "hp": %d, "attack": 2, "lootTable": "rat-hoard"}`, hp),
		}))(b).GetDocument()
	}
	validate := func() { pack.Check(pack.Read(files)) }
	b.Run("save", func(b *testing.B) { against(b, save, validate) })
	delete(files, "mods.json")
	b.Run("save-no-mods", func(b *testing.B) { against(b, save, validate) })
}

// against takes turns, so that a machine whose speed swings slows both alike.
func against(b *testing.B, measured, yardstick func()) {
	measured()
	yardstick()
	var other time.Duration
	for b.Loop() {
		measured()
		b.StopTimer()
		start := time.Now()
		yardstick()
		other += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(other), "x")
}
