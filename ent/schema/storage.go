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

// StorageEntry is a value that a studio keeps on an account or on one of its characters.
type StorageEntry struct{ ent.Schema }

// Annotations of a StorageEntry.
func (StorageEntry) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Table("storage")}
}

// Fields of a StorageEntry.
func (StorageEntry) Fields() []ent.Field {
	return []ent.Field{
		// Derived from the holder, the writer and the key.
		reference("id"),
		reference("account_id"),
		field.UUID("character_id", uuid.UUID{}).Optional(),
		field.Int32("writer").Comment("A waystone.v1.StorageWriter."),
		field.String("key"),
		field.Bytes("value"),
		field.Int64("version"),
		field.Time("update_time"),
	}
}

// Edges of a StorageEntry.
func (StorageEntry) Edges() []ent.Edge {
	return []ent.Edge{
		belongsTo("account", Account.Type),
		edge.To("character", Character.Type).Field("character_id").Unique().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

// Indexes of a StorageEntry.
func (StorageEntry) Indexes() []ent.Index {
	return []ent.Index{index.Fields("account_id", "character_id", "writer"), index.Fields("character_id")}
}
