package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
	"github.com/google/uuid"
)

// Remark is something that staff noted about a player, or did to one. It is never pruned, and goes with its account or character.
type Remark struct{ ent.Schema }

// Fields of a Remark.
func (Remark) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("account_id"),
		field.UUID("character_id", uuid.UUID{}).Optional(),
		field.Int64("version").Default(0).Comment("That of the character's journal row, if it made one."),
		field.Int32("kind").Comment("A waystone.v1.RemarkKind."),
		field.Time("time"),
		field.String("author"),
		field.String("summary"),
		field.String("text"),
		field.String("former_name").Default("").Comment("For a rename, the name before it."),
	}
}

// Edges of a Remark.
func (Remark) Edges() []ent.Edge {
	return []ent.Edge{
		belongsTo("account", Account.Type),
		edge.To("character", Character.Type).Field("character_id").Unique().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

// Indexes of a Remark.
func (Remark) Indexes() []ent.Index {
	return []ent.Index{index.Fields("account_id", "id"), index.Fields("character_id", "version")}
}
