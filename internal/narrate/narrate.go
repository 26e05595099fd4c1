// Package narrate puts events into English, with a pack's names for things. The player's screens and
// support's timeline both use it, so that staff read what the player read.
package narrate

import (
	"cmp"
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A Tone says how a line bears on the player. Each is a class in the screens' stylesheet.
type Tone string

// The tones.
const (
	Plain   Tone = "plain"
	Good    Tone = "good"
	Bad     Tone = "bad"
	Notable Tone = "notable"
	Quiet   Tone = "quiet"
	Flavour Tone = "flavour"
)

// A Line is an event in words. The zero Line is for one that goes untold.
type Line struct {
	Text string
	Tone Tone
}

func say(t Tone, format string, args ...any) Line { return Line{fmt.Sprintf(format, args...), t} }

// A Teller has the names of a pack's documents, in one language. It is safe for concurrent use.
type Teller struct {
	coinName    string
	mods        shelf
	renownRanks shelf
	regionRanks map[string]shelf

	regions, locations, encounters, monsters, abilities, statuses, items, buffs, npcs, quests shelf
	cards, relics, enemies, runStatuses, runEvents                                            shelf
	scenes, sceneItems                                                                        shelf
}

// New takes a whole pack or its catalogue, and what chooses the language of a text.
func New(pack *contentv1.Pack, read func(*contentv1.Text) string) *Teller {
	realm, run := pack.GetRealm(), pack.GetRun()
	c := &Teller{
		coinName:    cmp.Or(read(realm.GetSettings().GetCoinName()), "coin"),
		mods:        shelve(pack.GetMods(), read),
		renownRanks: shelve(realm.GetSettings().GetRenownRanks(), read),
		regionRanks: map[string]shelf{},
		regions:     shelve(realm.GetRegions(), read),
		locations:   shelve(realm.GetLocations(), read),
		encounters:  shelve(realm.GetEncounters(), read),
		monsters:    shelve(realm.GetMonsters(), read),
		abilities:   shelve(realm.GetAbilities(), read),
		statuses:    shelve(realm.GetStatuses(), read),
		items:       shelve(realm.GetItems(), read),
		buffs:       shelve(realm.GetBuffs(), read),
		npcs:        shelve(realm.GetNpcs(), read),
		quests:      shelve(realm.GetQuests(), read),
		cards:       shelve(run.GetCards(), read),
		relics:      shelve(run.GetRelics(), read),
		enemies:     shelve(run.GetTurnEnemies(), read),
		runStatuses: shelve(run.GetStatuses(), read),
		runEvents:   shelve(run.GetRunEvents(), read),
		scenes:      shelf{},
		sceneItems:  shelf{},
	}
	for _, region := range realm.GetRegions() {
		c.regionRanks[region.GetId()] = shelve(region.GetRanks(), read)
	}
	for _, scene := range pack.GetScenes().GetScenes() {
		c.scenes[scene.GetId()] = read(scene.GetTitle())
	}
	for _, item := range pack.GetScenes().GetItems() {
		c.sceneItems[item.GetId()] = read(item.GetLabel())
	}
	return c
}

// A shelf has the names of one collection, by id.
type shelf map[string]string

func shelve[D interface {
	GetId() string
	GetName() *contentv1.Text
}](docs []D, read func(*contentv1.Text) string) shelf {
	s := make(shelf, len(docs))
	for _, doc := range docs {
		s[doc.GetId()] = read(doc.GetName())
	}
	return s
}

// name never fails: old events name documents that a release has since removed, and those go by their ids.
func (s shelf) name(id string) string { return cmp.Or(s[id], id) }

func (s shelf) list(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = s.name(id)
	}
	return cmp.Or(words.Lineup(names), "none")
}
