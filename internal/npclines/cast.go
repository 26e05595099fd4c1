package npclines

import (
	"cmp"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
)

const realmNPCs = "realm/npcs"

var dialogue = pack.Address{Collection: level.Dialogue, Key: "npc-dialogue"}

// An NPC is an entity of a game design, or a person of a realm.
type NPC struct {
	ID string
	// Home is the document that holds its lines, and key where in it.
	Home pack.Address
	key  string
	// Silent means that it has no lines yet.
	Silent bool

	title, tagline, language string
	name, description        string
	personality              *contentv1.Personality
}

// Cast returns every NPC of a pack, given with its decoded content.
func Cast(source *pack.Source, content *contentv1.Pack) (npcs []NPC) {
	gdd, manifest := content.GetLevels().GetGdd(), content.GetManifest()
	for _, e := range gdd.GetEntities() {
		if e.GetKind() == contentv1.EntityKind_ENTITY_KIND_NPC && e.GetId() != "" {
			npcs = append(npcs, NPC{
				ID: e.GetId(), Home: dialogue, key: e.GetId(), Silent: isEmpty(source.Find(dialogue).Tree().Get(e.GetId())),
				title: gdd.GetTitle(), tagline: gdd.GetTagline(), language: manifest.GetLanguage(),
				name: e.GetId(), description: e.GetDesc(), personality: e.GetPersonality(),
			})
		}
	}
	compiled := rules.Compile(&contentv1.Pack{Manifest: manifest})
	say := func(text *contentv1.Text) string { return compiled.Say(text, nil) }
	for i, doc := range source.In(realmNPCs) {
		if n := content.GetRealm().GetNpcs()[i]; n.GetId() != "" {
			npcs = append(npcs, NPC{
				ID: n.GetId(), Home: doc.Address, key: "lines", Silent: isEmpty(doc.Tree().Get("lines")),
				title: say(manifest.GetName()), tagline: say(manifest.GetDescription()), language: manifest.GetLanguage(),
				name: say(n.GetName()), description: strings.TrimSpace(n.GetPersonality() + " " + say(n.GetDescription())), personality: n.GetTraits(),
			})
		}
	}
	return npcs
}

// Describes reports whether a collection's documents describe NPCs, or hold their lines.
func Describes(collection string) bool {
	return collection == level.Designs || collection == level.Dialogue || collection == realmNPCs
}

// isEmpty is false for a value of the wrong type, which is still somebody's work.
func isEmpty(lines *jsontree.Node) bool {
	return lines == nil || lines.Kind == jsontree.Null || (lines.Kind == jsontree.Array && len(lines.Children) == 0)
}

// Pick returns the NPCs with some ids or, if none is given, those that are silent.
func Pick(npcs []NPC, ids []string) ([]NPC, error) {
	for _, id := range ids {
		if !slices.ContainsFunc(npcs, func(n NPC) bool { return n.ID == id }) {
			return nil, fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, `no NPC has the id "{id}"`, "id", id)
		}
	}
	return slices.DeleteFunc(slices.Clone(npcs), func(n NPC) bool { return !slices.Contains(ids, n.ID) && (len(ids) > 0 || !n.Silent) }), nil
}

// Edits puts lines into a pack, which may have changed since they were written. It fails if a
// document that should hold some has gone, or is not an object.
func Edits(source *pack.Source, all []Written) (edits []pack.Edit, err error) {
	trees := map[pack.Address]*jsontree.Node{}
	for _, w := range all {
		if trees[w.Home] == nil {
			trees[w.Home], edits = source.Find(w.Home).Tree(), append(edits, pack.Edit{Address: w.Home})
		}
		if w.Home == dialogue {
			trees[w.Home] = cmp.Or(trees[w.Home], &jsontree.Node{Kind: jsontree.Object})
		}
		if trees[w.Home] == nil || trees[w.Home].Kind != jsontree.Object {
			return nil, fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, `the lines of "{id}" belong in {document}, which is gone or is not an object`, "id", w.ID, "document", w.Home.String())
		}
		lines := &jsontree.Node{Kind: jsontree.Array}
		for _, line := range w.Lines {
			lines.Children = append(lines.Children, jsontree.Text(line))
		}
		trees[w.Home], _ = trees[w.Home].With(lines, w.key) // It is an object.
	}
	for i, e := range edits {
		edits[i].Next = pack.DocumentOf(e.Address, trees[e.Address])
	}
	return edits, nil
}
