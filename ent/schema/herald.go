package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
	"github.com/google/uuid"
)

// HeraldEntry is a line of a world's shared log. It holds ids and not names, so that a deleted
// character's name goes with it.
type HeraldEntry struct{ ent.Schema }

// Annotations of a HeraldEntry.
func (HeraldEntry) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Table("herald")}
}

// Fields of a HeraldEntry.
func (HeraldEntry) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("world_id"),
		field.Int64("number").Comment("Taken under the world's lock, so entries commit in this order."),
		field.Time("time"),
		field.Int32("kind").Comment("A waystone.v1.HeraldKind."),
		field.UUID("actor_id", uuid.UUID{}).Optional(),
		field.UUID("other_id", uuid.UUID{}).Optional(),
		field.Bool("private").Comment("Only the other character may read it."),
		field.Int32("amount"),
		field.String("detail"),
		field.Int32("days").Optional().Nillable().Comment("Set on an entry of the Hall of Legends: how long the win took."),
	}
}

// Edges of a HeraldEntry.
func (HeraldEntry) Edges() []ent.Edge {
	return []ent.Edge{
		belongsTo("world", World.Type),
		edge.To("actor", Character.Type).Field("actor_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull)),
		edge.To("other", Character.Type).Field("other_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull)),
	}
}

// Indexes of a HeraldEntry.
func (HeraldEntry) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("world_id", "private", "number").Unique(),
		index.Fields("world_id", "number").StorageKey("herald_legends").Annotations(entsql.IndexWhere("days IS NOT NULL")),
		index.Fields("actor_id"),
		index.Fields("other_id", "number"),
	}
}
