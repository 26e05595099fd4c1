package play

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/narrate"
)

// A catalog is the public part of a release in one language. Requests share it, so only its plans change.
type catalog struct {
	title, heroArt, endingArt string
	coinName                  string
	renownRanks               []*contentv1.Rank
	// regionOrder has the ids of the regions as the pack lists them.
	regionOrder []string

	regions    shelf[*contentv1.Region]
	locations  shelf[*contentv1.Location]
	routes     shelf[*contentv1.Route]
	encounters shelf[*contentv1.Encounter]
	monsters   shelf[*contentv1.Monster]
	abilities  shelf[*contentv1.Ability]
	statuses   shelf[*contentv1.Status]
	items      shelf[*contentv1.Item]
	sets       shelf[*contentv1.ItemSet]
	categories shelf[*contentv1.MaterialCategory]
	buffs      shelf[*contentv1.Buff]
	npcs       shelf[*contentv1.Npc]
	quests     shelf[*contentv1.Quest]

	teller *narrate.Teller
	runArt runArt
	// assetURLs are by path, which is how a story's views name pictures and sounds.
	assetURLs map[string]string
	// plans holds the floor plans that have been asked for, by their levels' ids.
	plans sync.Map
}

func newCatalog(res *pb.GetCatalogResponse) *catalog {
	realm, urls := res.GetContent().GetRealm(), res.GetAssetUrls()
	c := &catalog{
		title:       res.GetContent().GetManifest().GetName().GetText(),
		heroArt:     urls[realm.GetSettings().GetHeroArt()],
		endingArt:   urls[realm.GetSettings().GetEnding().GetArt()],
		coinName:    cmp.Or(realm.GetSettings().GetCoinName().GetText(), "coin"),
		renownRanks: realm.GetSettings().GetRenownRanks(),
		regions:     shelve(realm.GetRegions(), urls),
		locations:   shelve(realm.GetLocations(), urls),
		routes:      shelve(realm.GetRoutes(), urls),
		encounters:  shelve(realm.GetEncounters(), urls),
		monsters:    shelve(realm.GetMonsters(), urls),
		abilities:   shelve(realm.GetAbilities(), urls),
		statuses:    shelve(realm.GetStatuses(), urls),
		items:       shelve(realm.GetItems(), urls),
		sets:        shelve(realm.GetItemSets(), urls),
		categories:  shelve(realm.GetMaterialCategories(), urls),
		buffs:       shelve(realm.GetBuffs(), urls),
		npcs:        shelve(realm.GetNpcs(), urls),
		quests:      shelve(realm.GetQuests(), urls),
		teller:      narrate.New(res.GetContent(), (*contentv1.Text).GetText),
		runArt:      newRunArt(res),
		assetURLs:   urls,
	}
	for _, region := range realm.GetRegions() {
		c.regionOrder = append(c.regionOrder, region.GetId())
	}
	return c
}

type document interface {
	GetId() string
	GetName() *contentv1.Text
	GetDescription() *contentv1.Text
}

// An entry is a document, with its words and the address of its picture at hand.
type entry[D document] struct {
	doc                        D
	id, name, description, art string
}

type shelf[D document] map[string]entry[D]

func shelve[D document](docs []D, assetURLs map[string]string) shelf[D] {
	s := make(shelf[D], len(docs))
	for _, doc := range docs {
		e := entry[D]{doc: doc, name: doc.GetName().GetText(), description: doc.GetDescription().GetText()}
		if pictured, ok := any(doc).(interface{ GetArt() string }); ok {
			e.art = assetURLs[pictured.GetArt()]
		}
		s[doc.GetId()] = e
	}
	return s
}

// get never fails: old events name documents that a release has since removed, and those go by
// their ids.
func (s shelf[D]) get(id string) entry[D] {
	e := s[id]
	e.id, e.name = id, cmp.Or(e.name, id)
	return e
}

func (s shelf[D]) of(n *pb.Named) entry[D] { return s.get(n.GetId()) }

func (c *client) catalogOf(ctx context.Context, character *pb.Character) (*catalog, error) {
	key := catalogKey{character.GetPackId(), character.GetReleaseHash(), sha256.Sum256([]byte(web.Language(ctx)))}
	if cached := c.catalogs.get(key); cached != nil {
		return cached, nil
	}
	res, err := c.site.Pack.GetCatalog(ctx, &pb.GetCatalogRequest{PackId: key.packID, ReleaseHash: key.releaseHash})
	if err != nil {
		return nil, err
	}
	fresh := newCatalog(res)
	c.catalogs.put(key, fresh)
	return fresh, nil
}

const maxCachedCatalogs = 32

type catalogKey struct {
	packID, releaseHash string
	// language is hashed because the visitor chooses its length.
	language [sha256.Size]byte
}

// A catalogCache keeps the catalogues used most recently. Its zero value is ready.
type catalogCache struct {
	mu    sync.Mutex
	byKey map[catalogKey]*catalog
	// order has the least recently used key first.
	order []catalogKey
}

func (c *catalogCache) get(key catalogKey) *catalog {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached := c.byKey[key]
	if cached != nil {
		c.touch(key)
	}
	return cached
}

func (c *catalogCache) put(key catalogKey, value *catalog) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[catalogKey]*catalog{}
	}
	c.byKey[key] = value
	c.touch(key)
	if len(c.order) > maxCachedCatalogs {
		delete(c.byKey, c.order[0])
		c.order = slices.Delete(c.order, 0, 1)
	}
}

func (c *catalogCache) touch(key catalogKey) {
	c.order = append(slices.DeleteFunc(c.order, func(k catalogKey) bool { return k == key }), key)
}
