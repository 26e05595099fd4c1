package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// PlayTotal adds up one kind of thing that a pack's players did in one hour. It names no player.
type PlayTotal struct{ ent.Schema }

// Fields of a PlayTotal.
func (PlayTotal) Fields() []ent.Field {
	return []ent.Field{
		// Derived from all but the count and the amount.
		reference("id"),
		field.String("pack_id"),
		field.Time("hour"),
		field.Int32("release_number"),
		field.String("mods"),
		field.String("system"),
		field.Int32("kind").Comment("An engine.MarkKind: how a fight ended, or which way coin moved."),
		field.String("topic").Comment("The foe's collection, or the currency."),
		field.String("subject").Comment("The foe's id, or the source's."),
		field.Int32("cause").Comment("A waystone.v1.Cause."),
		field.String("cause_name").Comment("What the lab calls it."),
		field.Int64("count"),
		field.Int64("amount"),
	}
}

// Indexes of a PlayTotal.
func (PlayTotal) Indexes() []ent.Index { return []ent.Index{index.Fields("pack_id", "hour")} }

// Pulse is how busy one server was in one minute.
type Pulse struct{ ent.Schema }

// Fields of a Pulse.
func (Pulse) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.Time("minute"),
		field.Int64("actions"),
		field.Int64("refusals"),
		field.Int64("faults"),
		field.Bytes("players").Comment("The lowest hashes of the accounts that it served, 4 bytes each."),
	}
}

// Indexes of a Pulse.
func (Pulse) Indexes() []ent.Index { return []ent.Index{index.Fields("minute")} }
