package services_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/store"
)

// rewritten returns Emberfall with every value of every realm document passed through a function.
func rewritten(t *testing.T, change func(f *schema.Field, topLevel bool, value any) any) *pack.Source {
	files := packtest.Bundled(t, "emberfall")
	var walk func(m *schema.Message, value any, topLevel bool)
	walkField := func(f *schema.Field, value any, topLevel bool) any {
		if list, ok := value.([]any); ok && f.Desc.IsList() {
			for i, item := range list {
				walk(f.Message, item, false)
				list[i] = change(f, false, item)
			}
		} else {
			walk(f.Message, value, false)
		}
		return change(f, topLevel, value)
	}
	walk = func(m *schema.Message, value any, topLevel bool) {
		if m != nil && m.Shape == contentv1.Shape_SHAPE_INLINE {
			walkField(m.Fields[0], value, false)
		} else if object, ok := value.(map[string]any); ok && m != nil && m.Shape == contentv1.Shape_SHAPE_UNSPECIFIED {
			for key := range object {
				object[key] = walkField(m.Field(key), object[key], topLevel)
			}
		}
	}
	for _, c := range schema.Content().Collections {
		if file := files[c.GetPath()+".json"]; file != nil && c.System == "realm" {
			var whole any
			apptest.Must(0, json.Unmarshal(file.Data, &whole))(t)
			documents, _ := whole.([]any)
			for _, document := range append(documents, whole) {
				walk(c.Message, document, true)
			}
			file.Data = apptest.Must(json.Marshal(whole))(t)
		}
	}
	return pack.Read(files)
}

const renamedPrefix = "new_"

func everythingRenamed(t *testing.T) *pack.Source {
	return rewritten(t, func(f *schema.Field, topLevel bool, value any) any {
		if id, ok := value.(string); ok && (strings.HasPrefix(f.GetRef(), "realm/") || (topLevel && f.Key() == "id")) {
			return renamedPrefix + id
		}
		return value
	})
}

// everythingChanged has shorter quests, weaker monsters, and less room for everything.
func everythingChanged(t *testing.T) *pack.Source {
	return rewritten(t, func(f *schema.Field, _ bool, value any) any {
		switch f.Desc.FullName() {
		case "waystone.content.v1.Quest.steps":
			if steps, ok := value.([]any); ok {
				return steps[:1]
			}
		case "waystone.content.v1.Monster.hp", "waystone.content.v1.RealmSettings.inventory_slots", "waystone.content.v1.MaterialCategory.capacity",
			"waystone.content.v1.Bag.capacity", "waystone.content.v1.Item.stack_size":
			return 1
		case "waystone.content.v1.Equipment.slot":
			return "head"
		}
		return value
	})
}

func everythingRemoved(*testing.T) *pack.Source {
	return pack.Read(fstest.MapFS{
		"pack.json":            {Data: []byte(`{"id": "emberfall", "name": "Ashes"}`)},
		"realm/settings.json":  {Data: []byte(`{"startLocation": "void", "baseStats": {"maxHp": 5}}`)},
		"realm/locations.json": {Data: []byte(`[{"id": "void", "name": "The Void"}]`)},
	})
}

// A crowd is a hero in each situation, on a server whose clock has not yet reached any of their deadlines.
type crowd struct {
	*apptest.App
	t      *testing.T
	heroes map[string]*apptest.Hero
	admin  *apptest.Client
}

func newCrowd(t *testing.T) crowd {
	t.Parallel()
	app := apptest.New(t)
	c, db := crowd{app, t, map[string]*apptest.Hero{}, app.Admin(t)}, database(t, app)
	for situation, state := range biography(t, app.Clock.Now()) {
		c.heroes[situation] = implant(t, app, db, state)
	}
	if len(c.heroes) < 8 {
		t.Fatalf("the bot was only ever %v", slices.Sorted(maps.Keys(c.heroes)))
	}
	return c
}

func (c crowd) publish(source *pack.Source) {
	apptest.Must(c.Store.Import(c.t.Context(), source, store.ImportOverwrite))(c.t)
}

func (c crowd) rollBack() {
	apptest.Must(c.admin.Authoring.RollBackRelease(c.t.Context(), &pb.RollBackReleaseRequest{PackId: "emberfall", Number: 1}))(c.t)
}

// look calls every RPC that reads a hero.
func (c crowd) look(hero *apptest.Hero) *statev1.Hero {
	c.t.Helper()
	for _, method := range []protoreflect.FullName{
		"TravelService.GetMap", "HuntService.GetHunt", "CharacterService.GetInventory", "CharacterService.ListLeaders", "NpcService.ListNpcs", "NpcService.GetQuestLog",
	} {
		if failed := post(c.t, c.App, hero.Token, "waystone.v1."+method, `{"characterId": "`+hero.ID+`"}`); failed != (failure{}) {
			c.t.Fatalf("%s: %v", method, failed)
		}
	}
	return see(c.t, c.App, hero).State.GetRealm()
}

// achievements is what no release may take from a hero.
func achievements(hero *statev1.Hero) string {
	return fmt.Sprint(holdings(hero), hero.GetRenown(), hero.GetReputation(), hero.GetKills(), hero.GetDone(), len(hero.GetErrands()), hero.GetCleared(),
		hero.GetPurchases(), hero.GetDryKills(), hero.GetBuffs(), hero.GetStory().GetFlags(), hero.GetStory().GetSpent())
}

func TestARenameCarriesEverythingOverAndARollbackCarriesItBack(t *testing.T) {
	c := newCrowd(t)
	before := map[string]*statev1.Hero{}
	for situation, hero := range c.heroes {
		before[situation] = c.look(hero)
	}
	c.publish(everythingRenamed(t))
	id := regexp.MustCompile(`"[a-z][^"]*"`)
	for situation, hero := range c.heroes {
		after := proto.CloneOf(c.look(hero))
		if after.GetFight() != nil || after.GetJourney() != nil {
			if !proto.Equal(after, before[situation]) {
				t.Errorf("%s: the publish reached a pinned hero", situation)
			}
			continue
		}
		// These ids are no documents'.
		after.Story.Node = ""
		for _, offer := range after.GetHunt().GetOffers() {
			offer.Id = ""
		}
		for _, quoted := range id.FindAllString(fmt.Sprint(after), -1) {
			if !strings.HasPrefix(quoted, `"`+renamedPrefix) {
				t.Errorf("%s: %s was not renamed", situation, quoted)
			}
		}
	}
	c.rollBack()
	for situation, hero := range c.heroes {
		if after := c.look(hero); !proto.Equal(after, before[situation]) {
			t.Errorf("%s: was %v\nand is %v", situation, before[situation], after)
		}
	}
}

func TestWhatIsRemovedLiesDormantAndReturns(t *testing.T) {
	c := newCrowd(t)
	before := map[string]string{}
	for situation, hero := range c.heroes {
		before[situation] = achievements(c.look(hero))
	}
	c.publish(everythingRenamed(t))
	c.publish(everythingRemoved(t))
	for situation, hero := range c.heroes {
		c.look(hero)
		inventory := apptest.Must(hero.Character.GetInventory(t.Context(), &pb.GetInventoryRequest{CharacterId: hero.ID}))(t)
		view := inventory.GetCharacter().GetRealm()
		if pinned := view.GetFight() != nil || view.GetJourney() != nil; pinned == (view.GetLocation().GetId() == "void") || pinned == (len(inventory.GetInventory().GetWorn()) == 0) {
			t.Errorf("%s: %v", situation, inventory)
		}
	}
	c.rollBack()
	for situation, hero := range c.heroes {
		if after := achievements(c.look(hero)); after != before[situation] {
			t.Errorf("%s: had %s\nand has %s", situation, before[situation], after)
		}
	}
}

func TestEveryonePlaysOnThroughEveryKindOfPublish(t *testing.T) {
	c := newCrowd(t)
	rng := dice.New(1, "publish")
	for i, next := range []func(*testing.T) *pack.Source{everythingChanged, everythingRenamed, everythingRemoved, nil} {
		if next == nil {
			c.rollBack()
		} else {
			c.publish(next(t))
		}
		for _, situation := range slices.Sorted(maps.Keys(c.heroes)) {
			for range 8 {
				c.Clock.Advance(time.Duration(rng.Pick(60)) * time.Second)
				if legal := see(t, c.App, c.heroes[situation]).Legal(); len(legal) > 0 {
					if reply, ok := act(t.Context(), c.App, c.heroes[situation], legal[rng.Pick(int64(len(legal)))], ""); !ok {
						t.Fatalf("publish %d, %s: %s", i, situation, reply)
					}
				}
			}
			c.look(c.heroes[situation])
		}
	}
}

func TestARollbackSaysWhatItWouldRevert(t *testing.T) {
	t.Parallel()
	ada := author{apptest.New(t).Admin(t), t}
	ada.edit(monsters, "ash-rat", `"hp":12`, `"hp":15`)
	live := apptest.Must(ada.publish())(t).GetRelease()
	rollBack := func(number int32, liveHash string, validateOnly bool) (*pb.RollBackReleaseResponse, error) {
		return ada.Authoring.RollBackRelease(t.Context(), &pb.RollBackReleaseRequest{PackId: "emberfall", Number: number, LiveHash: liveHash, ValidateOnly: validateOnly})
	}
	want := &pb.Difference{Collection: monsters, Name: "ash-rat", Key: "ash-rat", Title: "Ash Rat", ArtUrl: ada.get(monsters, "ash-rat").GetArtUrl(), Edit: pb.Edit_EDIT_CHANGED, Fields: []*pb.FieldChange{{Pointer: "/hp", Field: "hp", From: "15", To: "12"}}}
	if got := apptest.Must(rollBack(1, "", true))(t).GetDifferences(); len(got) != 1 || !proto.Equal(got[0], want) {
		t.Errorf("it would revert %v", got)
	}
	apptest.Refused(rollBack(9, "", false))(t, "RELEASE_NOT_FOUND")
	apptest.Refused(rollBack(2, "", false))(t, "NOTHING_TO_PUBLISH")
	apptest.Refused(rollBack(1, "0000", false))(t, "STALE_ETAG")
	apptest.Must(rollBack(1, live.GetHash(), false))(t)
	ada.edit(monsters, "ash-rat", `"hp":12`, `"hp":13`)
	if next := apptest.Must(ada.publish())(t).GetRelease(); next.GetNumber() != 3 || !strings.Contains(ada.get(monsters, "ash-rat").GetJson(), `"hp":13`) {
		t.Errorf("the next publish gave %v", next)
	}
}
