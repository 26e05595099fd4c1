package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// PasswordReset lets its holder choose a player's password, once.
type PasswordReset struct{ ent.Schema }

// Fields of a PasswordReset.
func (PasswordReset) Fields() []ent.Field {
	return []ent.Field{field.String("id").Comment("The hash of its code."), reference("identity_id"), field.Time("expire_time")}
}

// Edges of a PasswordReset.
func (PasswordReset) Edges() []ent.Edge { return []ent.Edge{belongsTo("identity", Identity.Type)} }

// Indexes of a PasswordReset.
func (PasswordReset) Indexes() []ent.Index { return []ent.Index{index.Fields("identity_id")} }

// Allowance is a rate limit that all servers share, such as that on guesses at one email's password.
type Allowance struct{ ent.Schema }

// Fields of an Allowance.
func (Allowance) Fields() []ent.Field {
	return []ent.Field{
		field.String("id").Comment("The hash of what is limited."),
		field.Time("whole_time").Comment("When nothing of it will be spent any more."),
	}
}
