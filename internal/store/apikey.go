package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/apikey"
	"github.com/waystone-games/waystone/ent/invitation"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// keyPrefix tells a key from a token, for the server and for scanners of leaked secrets.
const keyPrefix = "wsk_"

// keyActor and a key's name stand where a member's email would.
const keyActor = "key:"

// Powers are what an API key may do.
type Powers struct {
	Role   pb.Role
	Scopes []pb.Scope
}

// Words names the role, if there is one, and then each scope.
func (p Powers) Words() (names []string) {
	if p.Role != pb.Role_ROLE_UNSPECIFIED {
		names = append(names, words.Enum(p.Role))
	}
	for _, scope := range p.Scopes {
		names = append(names, words.Enum(scope))
	}
	return names
}

// An APIKey lets a script or another service in, until it is revoked.
type APIKey struct {
	ID   uuid.UUID
	Name string
	Powers
	// Creator is empty for a key from the command line.
	Creator    string
	CreateTime time.Time
}

func apiKeyOf(row *ent.APIKey) APIKey {
	scopes := column(row.Scopes, func(scope int32) pb.Scope { return pb.Scope(scope) })
	return APIKey{row.ID, row.Name, Powers{pb.Role(row.Role), scopes}, row.Creator, row.CreateTime}
}

// CreateKey returns a new key and its secret, which is stored only as a hash.
func (s *Store) CreateKey(ctx context.Context, who Caller, name string, powers Powers) (key APIKey, secret string, err error) {
	switch name = strings.TrimSpace(name); {
	case name == "" || utf8.RuneCountInString(name) > 64 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		return key, "", fault.Invalid("name", "must be one line of 1 to 64 characters")
	case len(powers.Words()) == 0:
		return key, "", fault.Invalid("scopes", "a key needs a scope or a role")
	}
	secret = keyPrefix + rand.Text()
	scopes := column(powers.Scopes, func(scope pb.Scope) int32 { return int32(scope) })
	slices.Sort(scopes)
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		row, err := tx.db.APIKey.Create().SetHash(digest(secret)).SetName(name).SetCreator(who.email()).
			SetRole(int32(powers.Role)).SetScopes(slices.Compact(scopes)).SetCreateTime(s.Now()).Save(ctx)
		if err != nil {
			return err
		}
		key = apiKeyOf(row)
		return tx.audit(ctx, AuditEntry{Action: "create key", Subject: name + " " + row.ID.String(), Detail: "as " + strings.Join(key.Words(), ", ")})
	})
	return key, secret, err
}

// Keys returns every key, oldest first.
func (s *Store) Keys(ctx context.Context) ([]APIKey, error) {
	rows, err := s.db.APIKey.Query().Order(ent.Asc(apikey.FieldID)).All(ctx)
	keys := make([]APIKey, len(rows))
	for i, row := range rows {
		keys[i] = apiKeyOf(row)
	}
	return keys, err
}

// RevokeKey is [Tx.RevokeKey] for the command line.
func (s *Store) RevokeKey(ctx context.Context, id uuid.UUID) error {
	return s.transact(ctx, Caller{}, func(ctx context.Context, tx *Tx) error { return tx.RevokeKey(ctx, id) })
}

// RevokeKey ends a key at once, with the invitations made in its name.
func (tx *Tx) RevokeKey(ctx context.Context, id uuid.UUID) error {
	row, err := tx.db.APIKey.Query().Where(apikey.ID(id)).ForUpdate().Only(ctx)
	if err != nil {
		return missing(err, fault.New(pb.Reason_REASON_API_KEY_NOT_FOUND, "no key has the id {id}", "id", id.String()))
	}
	if err := tx.db.APIKey.DeleteOne(row).Exec(ctx); err != nil {
		return err
	}
	if _, err := tx.db.Invitation.Delete().Where(invitation.Inviter(keyActor + row.Name)).Exec(ctx); err != nil {
		return err
	}
	return tx.audit(ctx, AuditEntry{Action: "revoke key", Subject: row.Name + " " + id.String()})
}

func (s *Store) authenticateKey(ctx context.Context, secret string) (*Session, error) {
	row, err := s.db.APIKey.Query().Where(apikey.Hash(digest(secret))).Only(ctx)
	if err != nil {
		return nil, missing(err, errNotSignedIn)
	}
	key := apiKeyOf(row)
	return &Session{Staff: &Staff{ID: key.ID, Email: keyActor + key.Name, Role: key.Role, Scopes: key.Scopes}}, nil
}
