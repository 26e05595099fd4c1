package catalog

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
)

// cachedBytes counts catalogues as they are sent. They take several times that in memory.
const cachedBytes = 32 << 20

type catalogKey struct {
	hash      string
	languages string
}

// A catalog is an edition's catalogue for one list of languages. It is shared, and must not be changed.
type catalog struct {
	reply *pb.GetCatalogResponse
	// translated holds every language that any of its texts comes in.
	translated map[string]bool
}

type catalogs struct {
	cache *cache.Cache[catalogKey, catalog]
}

func newCatalogs() catalogs {
	return catalogs{cache.New[catalogKey](cache.Options[catalog]{
		Size:  cachedBytes,
		Weigh: func(c catalog) int { return min(proto.Size(c.reply)+1024, cachedBytes/2) },
	})}
}

// resolve leaves out the languages that an edition lacks, so that callers who would get the same
// answer share it.
func (c catalogs) resolve(ctx context.Context, e *store.Edition, wanted engine.Languages) (*pb.GetCatalogResponse, error) {
	plain, err := c.get(ctx, e, nil)
	var languages engine.Languages
	for _, tag := range wanted {
		if plain.translated[tag] && !slices.Contains(languages, tag) {
			languages = append(languages, tag)
		}
	}
	if len(languages) == 0 {
		return plain.reply, err
	}
	resolved, err := c.get(ctx, e, languages)
	return resolved.reply, err
}

func (c catalogs) get(ctx context.Context, e *store.Edition, languages engine.Languages) (catalog, error) {
	return c.cache.Load(ctx, catalogKey{e.Hash, strings.Join(languages, ",")}, func() (catalog, error) {
		translated := map[string]bool{}
		content, files := pack.Catalog(e.Pack, e.Release.Source.Assets, func(text *contentv1.Text) string {
			for tag := range text.GetTranslations() {
				translated[tag] = true
			}
			return e.Content.Say(text, languages)
		})
		return catalog{&pb.GetCatalogResponse{ReleaseHash: e.Hash, Content: content, AssetUrls: assets.URLs(files)}, translated}, nil
	})
}
