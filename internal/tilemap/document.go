package tilemap

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
	"github.com/waystone-games/waystone/internal/tilemap/tiled"
)

// A studio may give a level, a spawn or a goal keys of its own. They go through Tiled as JSON in a property.
const (
	spawnsKey = "spawns"
	goalKey   = "goal"
)

func levelSchema() *schema.Message { return schema.Content().Collection(level.Levels).Message }

func ownKeys(m *schema.Message, object *jsontree.Node) []*jsontree.Node {
	if object == nil || object.Kind != jsontree.Object {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(object.Children), func(n *jsontree.Node) bool { return m.Field(n.Key) != nil })
}

// withOwnKeys adds to a level what only its document has.
func withOwnKeys(l *contentv1.Level, document *jsontree.Node) tiled.Level {
	extra := func(m *schema.Message, object *jsontree.Node) string {
		if keys := ownKeys(m, object); len(keys) > 0 {
			return string((&jsontree.Node{Kind: jsontree.Object, Children: keys}).Line())
		}
		return ""
	}
	m := levelSchema()
	own := tiled.Level{Level: l, Extra: extra(m, document), GoalExtra: extra(m.Field(goalKey).Message, document.Get(goalKey))}
	for i := range l.GetSpawns() {
		own.SpawnExtras = append(own.SpawnExtras, extra(m.Field(spawnsKey).Message, document.Get(spawnsKey).At(i)))
	}
	return own
}

// documentOf undoes [withOwnKeys].
func documentOf(l tiled.Level, notes *mapfile.Notes) *jsontree.Node {
	room := pack.MaxDocumentBytes
	add := func(m *schema.Message, object *jsontree.Node, extra string) {
		if extra == "" || object == nil {
			return
		}
		if room -= len(extra); room >= 0 {
			if keys, err := jsontree.Parse([]byte(extra)); err == nil && keys.Kind == jsontree.Object {
				object.Children = append(object.Children, ownKeys(m, keys)...)
				return
			}
		}
		notes.Add(mapfile.BadExtra, 1, extra)
	}
	m, document := levelSchema(), pack.Encode(level.Levels, l.Level)
	if len(l.GetSpawns()) == 0 {
		document, _ = document.With(&jsontree.Node{Kind: jsontree.Array}, spawnsKey) // A game loops over them.
	}
	for i, extra := range l.SpawnExtras {
		add(m.Field(spawnsKey).Message, document.Get(spawnsKey).At(i), extra)
	}
	add(m.Field(goalKey).Message, document.Get(goalKey), l.GoalExtra)
	add(m, document, l.Extra)
	return document
}
