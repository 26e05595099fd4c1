package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Send is a message and goods for many characters.
type Send struct{ ent.Schema }

// Fields of a Send.
func (Send) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("world_id"),
		field.Int64("epoch").Comment("The world's epoch when it was made, which its ids belong to."),
		field.Bytes("report").Comment("A waystone.v1.Send, with its progress."),
		field.Bool("running"),
	}
}

// Edges of a Send.
func (Send) Edges() []ent.Edge { return []ent.Edge{belongsTo("world", World.Type)} }

// Indexes of a Send.
func (Send) Indexes() []ent.Index {
	return []ent.Index{index.Fields("world_id", "id"), index.Fields("id").StorageKey("sends_running").Annotations(entsql.IndexWhere("running"))}
}

// Recipient is a character that a send has yet to serve, or could not serve in full. The commit that serves one deletes it.
type Recipient struct{ ent.Schema }

// Fields of a Recipient.
func (Recipient) Fields() []ent.Field {
	return []ent.Field{
		reference("send_id"),
		// Not a foreign key: making a send would lock every character's row.
		reference("character_id"),
		field.Int32("coin"),
		field.String("problem").Optional().Comment("Null while it waits."),
	}
}

// Edges of a Recipient.
func (Recipient) Edges() []ent.Edge { return []ent.Edge{belongsTo("send", Send.Type)} }

// Indexes of a Recipient.
func (Recipient) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("send_id", "id").StorageKey("recipients_waiting").Annotations(entsql.IndexWhere("problem IS NULL")),
		index.Fields("send_id", "id").StorageKey("recipients_failed").Annotations(entsql.IndexWhere("problem IS NOT NULL")),
		index.Fields("character_id").StorageKey("recipients_failed_characters").Annotations(entsql.IndexWhere("problem IS NOT NULL")),
	}
}
