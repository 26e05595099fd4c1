// Package schema models Waystone's tables. After a change here, run `make generate`; the drift
// test then prints the SQL for a new file in ent/migrations.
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

// randomID is a primary key that a restored database cannot hand out a second time.
func randomID() ent.Field {
	return field.UUID("id", uuid.UUID{}).Default(func() uuid.UUID { return uuid.Must(uuid.NewV7()) })
}

func reference(name string) ent.Field { return field.UUID(name, uuid.UUID{}) }

// mention is the id of a character whose name a row may hold. The row outlives the character, and the name must not.
func mention(name string) ent.Field { return field.UUID(name, uuid.UUID{}).Optional() }

func mentions(name string) ent.Index {
	return index.Fields(name).Annotations(entsql.IndexWhere(name + " IS NOT NULL"))
}

// belongsTo is a foreign key whose row goes when its parent does.
func belongsTo(name string, parent any) ent.Edge {
	return edge.To(name, parent).Field(name + "_id").Unique().Required().Annotations(entsql.OnDelete(entsql.Cascade))
}

// Account is a player.
type Account struct{ ent.Schema }

// Fields of an Account.
func (Account) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.Time("create_time").Immutable(),
		field.Int64("storage_version").Default(0).Comment("That of the last write to its storage."),
		field.Time("ban_end_time").Optional().Nillable().Comment("It may be past."),
		field.String("ban_message").Default(""),
	}
}

// Identity is a way to sign in to an account.
type Identity struct{ ent.Schema }

// Fields of an Identity.
func (Identity) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		reference("account_id"),
		field.Int32("kind").Comment("A waystone.v1.IdentityKind."),
		field.String("provider").Comment("Empty for a device or an email."),
		field.String("subject").Sensitive().Comment("For a device, the hash of its id. An email is in lower case."),
		field.String("password_hash").Sensitive().Default("").Comment("Only an email has one."),
		field.Time("create_time").Immutable(),
	}
}

// Edges of an Identity.
func (Identity) Edges() []ent.Edge { return []ent.Edge{belongsTo("account", Account.Type)} }

// Indexes of an Identity.
func (Identity) Indexes() []ent.Index {
	return []ent.Index{index.Fields("subject", "kind", "provider").Unique(), index.Fields("account_id")}
}

// Staff is someone who works on the game.
type Staff struct{ ent.Schema }

// Annotations of Staff.
func (Staff) Annotations() []schema.Annotation { return []schema.Annotation{entsql.Table("staff")} }

// Fields of Staff.
func (Staff) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("email").Unique().Comment("In lower case."),
		field.String("password_hash").Sensitive(),
		field.Int32("role").Comment("A waystone.v1.Role."),
		field.Time("create_time").Immutable(),
	}
}

// APIKey lets a script or another service act with a staff role, some scopes or both.
type APIKey struct{ ent.Schema }

// Fields of an APIKey.
func (APIKey) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.String("hash").Unique().Sensitive(),
		field.String("name"),
		field.Int32("role").Comment("A waystone.v1.Role, which may be unspecified."),
		field.JSON("scopes", []int32{}).Comment("Each a waystone.v1.Scope."),
		field.String("creator"),
		field.Time("create_time").Immutable(),
	}
}

// Invitation lets its holder become staff, once.
type Invitation struct{ ent.Schema }

// Fields of an Invitation.
func (Invitation) Fields() []ent.Field {
	return []ent.Field{
		field.String("id").Comment("The hash of its code."),
		field.Int32("role").Comment("A waystone.v1.Role."),
		field.String("email").Comment("In lower case. If it is empty, anyone may become the first admin, until there is any staff."),
		field.String("inviter").Comment("An email. If it is empty, it may also replace a member's password."),
		field.Time("expire_time"),
	}
}

// Session is a token that was given to a player or to staff.
type Session struct{ ent.Schema }

// Annotations of a Session.
func (Session) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Checks(map[string]string{"one_holder": "(account_id IS NULL) <> (staff_id IS NULL)"})}
}

// Fields of a Session.
func (Session) Fields() []ent.Field {
	return []ent.Field{
		field.String("id").Comment("The hash of its token."),
		field.UUID("account_id", uuid.UUID{}).Optional(),
		field.UUID("staff_id", uuid.UUID{}).Optional(),
		field.UUID("identity_id", uuid.UUID{}).Optional().Comment("What a player signed in with."),
		field.String("user_agent").Default(""),
		field.Time("create_time").Immutable(),
		field.Time("expire_time"),
	}
}

// Edges of a Session.
func (Session) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("account", Account.Type).Field("account_id").Unique().Annotations(entsql.OnDelete(entsql.Cascade)),
		edge.To("identity", Identity.Type).Field("identity_id").Unique().Annotations(entsql.OnDelete(entsql.SetNull)),
		edge.To("staff", Staff.Type).Field("staff_id").Unique().Annotations(entsql.OnDelete(entsql.Cascade)),
	}
}

// Indexes of a Session.
func (Session) Indexes() []ent.Index {
	return []ent.Index{index.Fields("account_id"), index.Fields("identity_id"), index.Fields("expire_time")}
}

// AuditEntry is a change that staff made. It names them by email, so that it outlives them.
type AuditEntry struct{ ent.Schema }

// Fields of an AuditEntry.
func (AuditEntry) Fields() []ent.Field {
	return []ent.Field{
		randomID(),
		field.Time("time"),
		field.String("actor"),
		field.String("action"),
		field.String("pack_id").Default("").Comment("Empty if it concerns no pack."),
		field.String("subject"),
		field.String("detail").Default("").Comment("What changed, for a reader."),
		field.String("draft").Default(""),
		field.String("collection").Default(""),
		field.String("key").Default(""),
		field.Int32("release_number").Default(0),
		mention("character_id"),
	}
}

// Indexes of an AuditEntry.
func (AuditEntry) Indexes() []ent.Index {
	return []ent.Index{index.Fields("time", "id"), index.Fields("action", "time"), mentions("character_id")}
}
