package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
	"github.com/google/uuid"
)

// Preview is a draft being played. Its account, its world and its character all have its id.
type Preview struct{ ent.Schema }

// Fields of a Preview.
func (Preview) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.UUID("owner_id", uuid.UUID{}).Comment("The member of staff, or the API key, that made it."),
		field.Bytes("report").Comment("A waystone.v1.Preview, less what its character's state holds."),
		field.Time("update_time"),
		field.Time("expire_time"),
	}
}

// Indexes of a Preview.
func (Preview) Indexes() []ent.Index { return []ent.Index{index.Fields("owner_id")} }

// Snapshot is what a preview plays in place of a release.
type Snapshot struct{ ent.Schema }

// Fields of a Snapshot.
func (Snapshot) Fields() []ent.Field {
	return []ent.Field{
		// Derived from the preview and the hash.
		reference("id"),
		reference("preview_id"),
		field.String("pack_id"),
		field.String("hash"),
		field.Bytes("content").Comment("A waystone.content.v1.Pack."),
		field.Int32("subject").Comment("The place in its collection of the document that is shown."),
		field.Bytes("assets").Comment("The hash of each, by path, as JSON."),
	}
}

// Edges of a Snapshot.
func (Snapshot) Edges() []ent.Edge { return []ent.Edge{belongsTo("preview", Preview.Type)} }

// Indexes of a Snapshot.
func (Snapshot) Indexes() []ent.Index { return []ent.Index{index.Fields("preview_id")} }
