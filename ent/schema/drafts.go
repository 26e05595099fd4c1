package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Draft is a named set of unpublished changes to a pack. It changes only under the pack's lock.
type Draft struct{ ent.Schema }

// Fields of a Draft.
func (Draft) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("pack_id"),
		field.String("name"),
		field.Int64("stamp").Comment("Drawn anew with every change to the row or its edits."),
		field.Bytes("arrangement").Comment("Its changes to the order of documents and to assets, as JSON."),
		field.Bytes("pushed").Comment("The fingerprint of the files last pushed or published, and whose they were, as JSON."),
		field.String("editor").Comment("Who changed it last or, if it is scheduled, who set that."),
		field.Time("update_time"),
		field.Time("publish_time").Optional().Nillable().Comment("Set while it waits to be published."),
		field.String("note").Default("").Comment("For the release that it is to become."),
		field.String("failure").Default("").Comment("Why it was not published at its time."),
	}
}

// Edges of a Draft.
func (Draft) Edges() []ent.Edge { return []ent.Edge{belongsTo("pack", Pack.Type)} }

// Indexes of a Draft.
func (Draft) Indexes() []ent.Index {
	return []ent.Index{index.Fields("pack_id", "name").Unique(), index.Fields("publish_time")}
}

// Edit is a draft's change to one document.
type Edit struct{ ent.Schema }

// Fields of an Edit. Its serial id orders added documents.
func (Edit) Fields() []ent.Field {
	return []ent.Field{
		reference("draft_id"),
		field.String("collection"),
		field.String("key"),
		field.String("base").Comment("The hash of the live version that was edited. Empty if there was none."),
		field.Bytes("json").Comment("Empty if the document is removed."),
	}
}

// Edges of an Edit.
func (Edit) Edges() []ent.Edge { return []ent.Edge{belongsTo("draft", Draft.Type)} }

// Indexes of an Edit.
func (Edit) Indexes() []ent.Index {
	return []ent.Index{index.Fields("draft_id", "collection", "key").Unique()}
}

// Revision is one save of a document. It outlives its draft.
type Revision struct{ ent.Schema }

// Fields of a Revision. Its serial id orders a pack's revisions, which are made under the pack's lock.
func (Revision) Fields() []ent.Field {
	return []ent.Field{
		field.String("pack_id"),
		field.String("draft"),
		field.String("collection"),
		field.String("key"),
		reference("change"),
		field.String("action"),
		field.String("editor"),
		field.Time("time"),
		field.Bytes("before").Comment("Empty if there was no document."),
		field.Bytes("after").Comment("Empty if there is none."),
		field.Bytes("base").Comment("Empty unless it settled a conflict. Then it is the version that the edit began from."),
	}
}

// Edges of a Revision.
func (Revision) Edges() []ent.Edge { return []ent.Edge{belongsTo("pack", Pack.Type)} }

// Indexes of a Revision.
func (Revision) Indexes() []ent.Index {
	return []ent.Index{index.Fields("pack_id", "collection", "key", "id"), index.Fields("change"), index.Fields("time")}
}
