package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/maypok86/otter/v2"
	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
)

// cachedBytes counts catalogues as they are sent. They take several times that in memory.
const cachedBytes = 32 << 20

type editionKey struct {
	release   uuid.UUID
	languages string
}

// An edition is a release's catalogue for one list of languages. It is shared, and must not be changed.
type edition struct {
	reply *pb.GetCatalogResponse
	// translated holds every language that any of its texts comes in.
	translated map[string]bool
}

type editions struct {
	cache *otter.Cache[editionKey, edition]
}

func newEditions() editions {
	return editions{otter.Must(&otter.Options[editionKey, edition]{
		MaximumWeight: cachedBytes,
		Weigher:       func(_ editionKey, e edition) uint32 { return uint32(min(proto.Size(e.reply)+1024, cachedBytes/2)) },
	})}
}

// resolve leaves out the languages that a release lacks, so that callers who would get the same
// answer share it.
func (e editions) resolve(ctx context.Context, r *store.Release, wanted engine.Languages) (*pb.GetCatalogResponse, error) {
	plain, err := e.get(ctx, r, nil)
	var languages engine.Languages
	for _, tag := range wanted {
		if plain.translated[tag] && !slices.Contains(languages, tag) {
			languages = append(languages, tag)
		}
	}
	if len(languages) == 0 {
		return plain.reply, err
	}
	resolved, err := e.get(ctx, r, languages)
	return resolved.reply, err
}

func (e editions) get(ctx context.Context, r *store.Release, languages engine.Languages) (edition, error) {
	return e.cache.Get(ctx, editionKey{r.ID, strings.Join(languages, ",")}, otter.LoaderFunc[editionKey, edition](func(context.Context, editionKey) (edition, error) {
		translated := map[string]bool{}
		content, files := pack.Catalog(r.Pack, r.Source.Assets, func(text *contentv1.Text) string {
			for tag := range text.GetTranslations() {
				translated[tag] = true
			}
			return r.Content.Say(text, languages)
		})
		return edition{&pb.GetCatalogResponse{ReleaseHash: r.Hash, Content: content, AssetUrls: assets.URLs(files)}, translated}, nil
	}))
}
