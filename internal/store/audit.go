package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/auditentry"
	"github.com/waystone-games/waystone/ent/predicate"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/diff"
)

// The most that an entry's detail tells.
const (
	detailLines     = 20
	detailLineRunes = 240
)

// An AuditEntry is one thing that staff, or the server, did. It never holds a secret.
type AuditEntry struct {
	AuditCursor
	// Actor is empty for the server.
	Actor, Action, Subject, Detail string
	// The rest say where the subject is, as far as each applies.
	PackID, Draft string
	Document      pack.Address
	Release       int32
	// character is the one whose name the subject, or a quotation in the detail, holds.
	character uuid.UUID
}

// An AuditCursor is an entry's place in the log.
type AuditCursor struct {
	Time time.Time
	ID   uuid.UUID
}

// audit records an entry as the caller's, now.
func (tx *Tx) audit(ctx context.Context, e AuditEntry) error {
	return tx.db.AuditEntry.Create().SetTime(tx.store.Now()).SetActor(tx.who.email()).
		SetAction(e.Action).SetSubject(e.Subject).SetDetail(e.Detail).SetPackID(e.PackID).SetDraft(e.Draft).
		SetCollection(e.Document.Collection).SetKey(e.Document.Key).SetReleaseNumber(e.Release).SetNillableCharacterID(orNull(e.character)).Exec(ctx)
}

func (d *Draft) auditEntry(action, detail string) AuditEntry {
	return AuditEntry{Action: action, Subject: "draft " + d.Name, Detail: detail, PackID: d.Live.PackID, Draft: d.Name}
}

func (r ReleaseInfo) auditEntry(action, detail string) AuditEntry {
	return AuditEntry{Action: action, Subject: fmt.Sprint("release ", r.Number), Detail: detail, PackID: r.PackID, Release: r.Number}
}

// auditEntry is for a move that staff made with a player's character.
func (t *Turn) auditEntry(action proto.Message) AuditEntry {
	return t.staffEntry(strings.TrimSuffix(string(action.ProtoReflect().Descriptor().Name()), "Request"), prototext.MarshalOptions{}.Format(action))
}

func (t *Turn) staffEntry(action, detail string) AuditEntry {
	return AuditEntry{
		Action:  action,
		Subject: fmt.Sprintf("character %s (%s)", t.Name, t.ID),
		Detail:  fmt.Sprintf("%.*s", detailLines*detailLineRunes, detail),
		PackID:  t.edition.Release.PackID,

		character: t.row.ID,
	}
}

// AuditLog returns the entries that match a request, newest first, from the one after a cursor.
func (s *Store) AuditLog(ctx context.Context, req *pb.ListAuditEntriesRequest, after AuditCursor, limit int) ([]AuditEntry, error) {
	query := s.db.AuditEntry.Query().Where(auditFilters(req)...)
	if after.ID != uuid.Nil {
		query.Where(auditentry.TimeLTE(after.Time), auditentry.Or(auditentry.TimeLT(after.Time), auditentry.IDLT(after.ID)))
	}
	rows, err := query.Order(ent.Desc(auditentry.FieldTime, auditentry.FieldID)).Limit(limit).All(ctx)
	entries := make([]AuditEntry, len(rows))
	for i, row := range rows {
		entries[i] = AuditEntry{
			AuditCursor{row.Time, row.ID}, row.Actor, row.Action, row.Subject, row.Detail,
			row.PackID, row.Draft, pack.Address{Collection: row.Collection, Key: row.Key}, row.ReleaseNumber, row.CharacterID,
		}
	}
	return entries, err
}

func auditFilters(req *pb.ListAuditEntriesRequest) (all []predicate.AuditEntry) {
	add := func(wanted bool, p predicate.AuditEntry) {
		if wanted {
			all = append(all, p)
		}
	}
	add(req.GetActor() != "", auditentry.ActorContainsFold(req.GetActor()))
	add(req.GetAction() != "", auditentry.Action(req.GetAction()))
	add(req.GetPackId() != "", auditentry.PackID(req.GetPackId()))
	add(req.GetStartTime() != nil, auditentry.TimeGTE(req.GetStartTime().AsTime()))
	add(req.GetEndTime() != nil, auditentry.TimeLT(req.GetEndTime().AsTime()))
	for word := range strings.FieldsSeq(req.GetQuery()) {
		all = append(all, auditentry.Or(auditentry.ActorContainsFold(word), auditentry.ActionContainsFold(word),
			auditentry.SubjectContainsFold(word), auditentry.DetailContainsFold(word)))
	}
	return all
}

// actionsSQL steps through the index from one action to the next, where DISTINCT would read every entry.
const actionsSQL = `
WITH RECURSIVE seen AS (
	SELECT min(action) AS action FROM audit_entries
	UNION ALL
	SELECT (SELECT min(action) FROM audit_entries WHERE action > seen.action) FROM seen WHERE action IS NOT NULL
)
SELECT array_remove(array_agg(action ORDER BY action), NULL) FROM seen`

// AuditActions returns each action that the log has.
func (s *Store) AuditActions(ctx context.Context) (actions []string, err error) {
	err = s.pool.QueryRow(ctx, actionsSQL).Scan(&actions)
	return actions, err
}

// describe says how two versions of a stored pack differ, a line for each value.
func describe(from, to *pack.Source) string {
	var lines []string
	differences := diff.Stored(from, to)
	for i, d := range differences {
		if len(lines) >= detailLines {
			lines = append(lines[:detailLines], fmt.Sprintf("and %d more", len(differences)-i))
			break
		}
		name := strings.TrimSpace(d.Collection + " " + d.Name)
		if len(d.Fields) == 0 {
			lines = append(lines, fmt.Sprintf("%.*s: %s", detailLineRunes, name, d.Kind))
		}
		for _, c := range d.Fields[:min(len(d.Fields), detailLines)] {
			lines = append(lines, fmt.Sprintf("%.*s", detailLineRunes, name+": "+c.String()))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\x00", "") // Postgres takes no NUL in text.
}

// OverrideGoals records that the caller publishes a draft whatever its goals say.
func (tx *Tx) OverrideGoals(ctx context.Context, d *Draft, detail string) error {
	return tx.audit(ctx, d.auditEntry("override goals", detail))
}
