package store

import (
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	staffSessionLife = 12 * time.Hour
	// revocationDelay is how long another server may still honour a player's token that is revoked or banned.
	// Staff tokens are looked up on every call.
	revocationDelay = 2 * time.Second
)

// A Session is what a token stands for.
type Session struct {
	// Account is zero for staff, and Staff is nil for a player.
	Account uuid.UUID
	Staff   *Staff
	// Preview means that the account is a preview's, whose world and character have the same id.
	Preview bool
	// Identity and UserAgent are what a player signed in with.
	Identity  uuid.UUID
	UserAgent string
	// The times are zero for an API key.
	CreateTime, ExpireTime time.Time

	tokenHash string
	ban       ban
}

// ID names a session to its owner. The token cannot be worked out from it.
func (s *Session) ID() string { return s.tokenHash }

func sessionOf(row *ent.Session) *Session {
	return &Session{Account: row.AccountID, Identity: row.IdentityID, UserAgent: row.UserAgent, CreateTime: row.CreateTime, ExpireTime: row.ExpireTime, tokenHash: row.ID}
}

// A Caller is whoever a call is made for. The zero Caller is nobody.
type Caller struct {
	// Session is nil if the caller is not signed in.
	Session   *Session
	Languages engine.Languages
	// ReplayVersion is set only for staff who may read any character as it was at that version.
	// It may be [Present].
	ReplayVersion int64
	// PlayRPC names a call that plays a pack, such as "NpcService/SellItem". Only those heed its [Controls].
	PlayRPC, ClientVersion string
	// Address and UserAgent are set only for a call that shows credentials.
	Address   netip.Addr
	UserAgent string
	// Journaled, if it is set, may be given the reply to an action as the journal has it.
	Journaled *Encoded
}

// Encoded is a message with its bytes.
type Encoded struct {
	Message proto.Message
	Bytes   []byte
}

func (c Caller) account() uuid.UUID {
	if c.Session == nil {
		return uuid.Nil
	}
	return c.Session.Account
}

// Previewing reports whether the caller has a preview's token.
func (c Caller) Previewing() bool { return c.Session != nil && c.Session.Preview }

func (c Caller) id() uuid.UUID {
	if c.Session != nil && c.Session.Staff != nil {
		return c.Session.Staff.ID
	}
	return c.account()
}

func (c Caller) email() string {
	if c.Session == nil || c.Session.Staff == nil {
		return ""
	}
	return c.Session.Staff.Email
}

var errNotSignedIn = fault.New(pb.Reason_REASON_NOT_SIGNED_IN, `sign in, and send the token as "Authorization: Bearer TOKEN"`)

// sessionSQL reads the ban in the same trip, which every player makes every [revocationDelay].
const sessionSQL = `
SELECT s.account_id, s.staff_id, s.identity_id, s.user_agent, s.create_time, s.expire_time, a.ban_end_time, COALESCE(a.ban_message, '')
FROM sessions s LEFT JOIN accounts a ON a.id = s.account_id
WHERE s.id = $1 AND s.expire_time > $2`

// Authenticate returns the session of a token that is still good. Its account may be banned: see [Store.CheckBan].
func (s *Store) Authenticate(ctx context.Context, token string) (*Session, error) {
	if token == "" {
		return nil, errNotSignedIn
	}
	if strings.HasPrefix(token, keyPrefix) {
		return s.authenticateKey(ctx, token)
	}
	hash := digest(token)
	// One that seems to have expired may have been renewed through another server.
	if found, cached := s.sessions.GetIfPresent(hash); cached && s.Now().Before(found.ExpireTime) {
		return found, nil
	}
	var staffID uuid.UUID
	found := &Session{Preview: strings.HasPrefix(token, PreviewTokenPrefix), tokenHash: hash}
	err := s.pool.QueryRow(ctx, sessionSQL, hash, s.Now()).
		Scan(&found.Account, &staffID, &found.Identity, &found.UserAgent, &found.CreateTime, &found.ExpireTime, &found.ban.end, &found.ban.message)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, errNotSignedIn
	} else if err != nil {
		return nil, err
	}
	if staffID == uuid.Nil {
		s.sessions.Set(hash, found)
	} else if found.Staff, err = s.staff(ctx, staffID); err != nil {
		return nil, err
	}
	return found, nil
}

// SignOut revokes a session's token.
func (s *Store) SignOut(ctx context.Context, revoked *Session) error {
	if revoked.tokenHash == "" {
		return fault.New(pb.Reason_REASON_NOT_ALLOWED, "an API key does not sign out; revoke it with waystone keys revoke")
	}
	defer s.hints.add(revoked.Account)
	defer s.sessions.Invalidate(revoked.tokenHash)
	return ent.MaskNotFound(s.db.Session.DeleteOneID(revoked.tokenHash).Exec(ctx))
}

func (tx *Tx) issueToken(ctx context.Context, started *Session) (string, error) {
	token := "ws_" + rand.Text()
	if started.Preview {
		token = PreviewTokenPrefix + rand.Text()
	}
	started.tokenHash, started.CreateTime = digest(token), tx.store.Now()
	row := tx.db.Session.Create().SetID(started.tokenHash).SetNillableIdentityID(orNull(started.Identity)).
		SetUserAgent(started.UserAgent).SetCreateTime(started.CreateTime).SetExpireTime(started.ExpireTime)
	if started.Staff != nil {
		row.SetStaffID(started.Staff.ID)
	} else {
		row.SetAccountID(started.Account)
	}
	return token, row.Exec(ctx)
}
