package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
	"github.com/google/uuid"
)

// Pack is a game. Its row is the lock for editing and publishing.
type Pack struct{ ent.Schema }

// Fields of a Pack.
func (Pack) Fields() []ent.Field {
	return []ent.Field{
		field.String("id"),
		field.Bytes("imported").Comment("The contents list of the files last published, to tell what they change next time."),
	}
}

// Document is a version of a document, shared by every release that has it.
type Document struct{ ent.Schema }

// Fields of a Document.
func (Document) Fields() []ent.Field {
	return []ent.Field{field.String("id").Comment("The hash of its JSON."), field.Bytes("json").Immutable()}
}

// Asset is a file, shared by every release that has it.
type Asset struct{ ent.Schema }

// Fields of an Asset.
func (Asset) Fields() []ent.Field {
	return []ent.Field{
		field.String("id").Comment("The hash of its data."),
		field.String("media_type").Immutable(),
		field.Bytes("data").Immutable(),
	}
}

// Release is an immutable snapshot of a pack.
type Release struct{ ent.Schema }

// Fields of a Release.
func (Release) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("pack_id"),
		field.Int32("number"),
		field.String("hash"),
		field.Bytes("contents").Comment("Its documents and assets in order, by hash, as JSON."),
		field.String("note"),
		field.String("publisher"),
		field.Bytes("balance").Optional().Comment("If it is a balance change, a JSON list of balance.Change."),
		field.Time("create_time"),
	}
}

// Edges of a Release.
func (Release) Edges() []ent.Edge { return []ent.Edge{belongsTo("pack", Pack.Type)} }

// Indexes of a Release.
func (Release) Indexes() []ent.Index {
	return []ent.Index{index.Fields("pack_id", "number").Unique(), index.Fields("pack_id", "hash")}
}

// World is where characters live, and points at the release that is live there. A preview's has
// no pack and no release, so that no question about a pack can find it.
type World struct{ ent.Schema }

// Fields of a World.
func (World) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("pack_id").Optional(),
		field.UUID("release_id", uuid.UUID{}).Optional(),
		field.Int64("epoch").Comment("Rises with every move of release_id."),
		field.Int64("herald_length").Default(0).Comment("The number of its newest Herald entry."),
		field.Bytes("controls").Optional().Comment("A waystone.state.v1.Controls."),
		field.Int64("controls_stamp").Default(0).Comment("Drawn at random with every change of the controls."),
	}
}

// Edges of a World.
func (World) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("pack", Pack.Type).Field("pack_id").Unique().Annotations(entsql.OnDelete(entsql.Cascade)),
		edge.To("release", Release.Type).Field("release_id").Unique().Annotations(entsql.OnDelete(entsql.NoAction)),
	}
}

// Indexes of a World.
func (World) Indexes() []ent.Index { return []ent.Index{index.Fields("pack_id").Unique()} }

// Move is one change of a world's live release: a publish or a rollback.
type Move struct{ ent.Schema }

// Fields of a Move.
func (Move) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("world_id"),
		field.Int64("epoch").Comment("The world's epoch after it."),
		reference("release_id"),
		field.Time("time"),
		field.Bytes("renames").Optional().Comment("The ids that it changed, as a JSON list of pack.Rename. Null if there are none."),
	}
}

// Edges of a Move.
func (Move) Edges() []ent.Edge {
	return []ent.Edge{belongsTo("world", World.Type), edge.To("release", Release.Type).Field("release_id").Unique().Required()}
}

// Indexes of a Move.
func (Move) Indexes() []ent.Index { return []ent.Index{index.Fields("world_id", "epoch").Unique()} }
