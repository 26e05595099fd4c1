package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Character is the truth about one character. Most actions change no indexed column, so that
// Postgres can update the row in its page.
type Character struct{ ent.Schema }

// Fields of a Character.
func (Character) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("account_id"),
		reference("world_id"),
		field.String("name"),
		field.String("name_key").Comment("The name with its case folded."),
		field.String("search_key").Default("").Annotations(entsql.Annotation{Collation: "C"}).Comment("Folded even where case tells two names apart, and in the order of its bytes."),
		field.Time("create_time").Immutable(),
		field.Bytes("state").Comment("A waystone.state.v1.Character."),
		field.Int64("version").Comment("The number of its newest journal row."),
		field.Int64("stamp").Comment("Random with each version, which a restored database could reach a second time."),
		// Not a foreign key: a preview's character names a snapshot.
		reference("release_id"),
		field.Int64("epoch").Comment("The world's epoch when the character moved to its release."),
		field.String("mods").Default("").Comment("The ids of the release's mods that it plays with, in order, between commas."),
		field.Int32("level").Comment("Its level in the overworld, copied from the state for ranking. 0 if it has none."),
		field.Int32("xp").Comment("Likewise."),
		field.Int32("renown").Comment("Its renown in the realm, copied likewise."),
		field.Int64("herald_read").Default(0).Comment("The number of the last Herald entry that it has read."),
	}
}

// Edges of a Character.
func (Character) Edges() []ent.Edge {
	return []ent.Edge{belongsTo("account", Account.Type), belongsTo("world", World.Type)}
}

// Indexes of a Character.
func (Character) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("world_id", "name_key").Unique(),
		index.Fields("account_id"),
		index.Fields("search_key", "id"),
		index.Fields("world_id", "level", "xp").Annotations(entsql.IndexWhere("level > 0")),
		index.Fields("world_id", "renown", "id").Annotations(entsql.IndexWhere("renown > 0"), entsql.DescColumns("renown")),
	}
}

// JournalEntry is one change to a character, with every input that led to it.
type JournalEntry struct{ ent.Schema }

// Annotations of a JournalEntry.
func (JournalEntry) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Table("journal")}
}

// Fields of a JournalEntry.
func (JournalEntry) Fields() []ent.Field {
	return []ent.Field{
		// Derived from the character and the request id, so the primary key also finds retries.
		reference("id"),
		reference("character_id"),
		field.Int64("version"),
		field.String("request_id"),
		field.String("action").Comment("The request's message name. Empty if time, a new release or another character made the change."),
		field.Bytes("request").Optional(),
		field.Bytes("reply").Optional().Comment("Null if the request was refused, but had settled something first."),
		field.Bytes("counterpart").Optional().Comment("A waystone.state.v1.Counterpart, if the action took another character."),
		mention("counterpart_id"),
		field.Bytes("events").Optional().Comment("A waystone.state.v1.Events, or null if there are none."),
		field.Time("time"),
		// Not a foreign key: every action would lock the one live release's row.
		reference("release_id"),
		field.Int64("epoch"),
		field.String("mods").Default(""),
		field.Int32("rules_version"),
		field.Int64("seed"),
		field.String("languages").Default("").Comment("The caller's, between commas. Events and a story's cues hold text in one of them."),
		field.String("switches").Default("").Comment("Those that the rules asked about and found off, one on each line."),
		field.Bytes("checkpoint").Optional().Comment("On some rows, the state after the change."),
	}
}

// Edges of a JournalEntry.
func (JournalEntry) Edges() []ent.Edge { return []ent.Edge{belongsTo("character", Character.Type)} }

// Indexes of a JournalEntry.
func (JournalEntry) Indexes() []ent.Index {
	return []ent.Index{index.Fields("character_id", "version").Unique(), mentions("counterpart_id")}
}

// Receipt is the reply to a call that has no character's journal to be kept in.
type Receipt struct{ ent.Schema }

// Fields of a Receipt.
func (Receipt) Fields() []ent.Field {
	return []ent.Field{
		// Derived from the caller and the request id.
		reference("id"),
		field.String("request_hash"),
		field.Bytes("reply").Optional(),
		mention("character_id"),
		field.Time("create_time"),
	}
}

// Indexes of a Receipt.
func (Receipt) Indexes() []ent.Index {
	return []ent.Index{index.Fields("create_time"), mentions("character_id")}
}
