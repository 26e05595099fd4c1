package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
	"github.com/google/uuid"
)

// Grant is what was given under one order. It is never pruned, and outlives its character.
type Grant struct{ ent.Schema }

// Fields of a Grant.
func (Grant) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("order_id").Unique(),
		field.String("request_hash").Comment("Of the character and the bundle, to tell a retry from another order."),
		field.UUID("character_id", uuid.UUID{}).Optional(),
		field.String("pack_id"),
		field.Int64("epoch").Comment("The world's epoch when it was made, which its ids belong to."),
		field.Bytes("bundle").Comment("A waystone.v1.Bundle."),
		field.String("granter"),
		field.Time("create_time").Immutable(),
		field.Time("reverse_time").Optional().Nillable(),
		field.Bytes("shortfall").Optional().Comment("A waystone.v1.Bundle."),
	}
}

// Edges of a Grant.
func (Grant) Edges() []ent.Edge {
	return []ent.Edge{edge.To("character", Character.Type).Field("character_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull))}
}

// Indexes of a Grant.
func (Grant) Indexes() []ent.Index { return []ent.Index{index.Fields("character_id", "id")} }

// Arrival is what one commit added to a world's journals, until it has its place in the feed.
type Arrival struct{ ent.Schema }

// Fields of an Arrival. Its serial id orders any two that share a character.
func (Arrival) Fields() []ent.Field {
	return []ent.Field{
		// Not a foreign key: every commit would lock the world's row.
		reference("world_id"),
		field.Time("time").Comment("That of its oldest entry."),
		field.Bytes("entries").Comment("The ids of the journal rows that have events, 16 bytes each."),
	}
}

// FeedPage is a stretch of a world's feed, which numbers its journal rows from 1 with no gap.
type FeedPage struct{ ent.Schema }

// Fields of a FeedPage.
func (FeedPage) Fields() []ent.Field {
	return []ent.Field{
		reference("world_id"),
		field.Int64("last").Comment("The number of its last entry."),
		field.Time("time").Comment("That of its oldest entry."),
		field.Bytes("entries").Comment("The ids of journal rows, 16 bytes each."),
	}
}

// Edges of a FeedPage.
func (FeedPage) Edges() []ent.Edge { return []ent.Edge{belongsTo("world", World.Type)} }

// Indexes of a FeedPage.
func (FeedPage) Indexes() []ent.Index {
	return []ent.Index{index.Fields("world_id", "last").Unique(), index.Fields("time")}
}

// Webhook is a receiver of events.
type Webhook struct{ ent.Schema }

// Fields of a Webhook.
func (Webhook) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("url").Sensitive(),
		field.Strings("types"),
		field.String("pack_id").Comment("Empty for every pack."),
		field.Bool("paused"),
		field.String("secret").Sensitive().Comment("In the clear, since it signs."),
		field.String("former_secret").Sensitive().Default(""),
		field.Time("secret_time").Comment("When the secret was drawn."),
		field.Time("create_time").Immutable(),
	}
}

// Delivery is one message for one webhook: its outbox, and then its log.
type Delivery struct{ ent.Schema }

// Fields of a Delivery.
func (Delivery) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("webhook_id"),
		// Not a foreign key: a player would wait for whoever writes a delivery.
		field.UUID("character_id", uuid.UUID{}).Optional(),
		field.String("message_id"),
		field.String("type"),
		field.Bytes("body"),
		field.Int32("state").Comment("A waystone.v1.DeliveryState."),
		field.Time("create_time").Immutable(),
		field.Time("next_time").Optional().Nillable().Comment("While it is pending: when it is due, or when the server that took it is given up on."),
		field.Int32("failures").Default(0).Comment("Since it was last queued."),
		field.Bytes("log").Optional().Comment("A waystone.v1.Delivery with only its attempts."),
	}
}

// Edges of a Delivery.
func (Delivery) Edges() []ent.Edge { return []ent.Edge{belongsTo("webhook", Webhook.Type)} }

// Indexes of a Delivery.
func (Delivery) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("webhook_id", "id"),
		index.Fields("webhook_id", "state", "id"),
		index.Fields("webhook_id", "next_time").Annotations(entsql.IndexWhere("next_time IS NOT NULL")),
		index.Fields("character_id"),
		index.Fields("create_time"),
	}
}
