package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/receipt"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// commitTimeout bounds a write, which its caller cannot cancel.
const commitTimeout = time.Minute

// A patience is how long a transaction waits for a lock, how long Postgres waits for its next
// statement before it frees its locks, and how long it may take in all.
type patience struct{ lock, idle, whole time.Duration }

var (
	patient = patience{commitTimeout, commitTimeout, commitTimeout}
	// brisk is for a character or two, whose players are waiting.
	brisk = patience{lockPatience, 2 * answerTimeout, 2 * answerTimeout}
	// steady is for a long run of quick statements.
	steady = patience{lockPatience, 2 * answerTimeout, commitTimeout}
)

// A Request can be sent again without acting again.
type Request interface {
	proto.Message
	GetRequestId() string
}

// Tx is a transaction on behalf of a caller.
type Tx struct {
	store *Store
	db    *ent.Client
	who   Caller
	// hints are the topics of what it has changed, for feeds to hear of after the commit.
	hints []uuid.UUID
	// signals are raised then too.
	signals []signal
	// written are the changes to count then.
	written []*change
	// revoked are the hashes of the tokens that it has ended, or whose ban it has changed.
	revoked []string
	// mentioned is the character whose name the reply may hold, if any.
	mentioned uuid.UUID
}

func (tx *Tx) wake(s signal) { tx.signals = append(tx.signals, s) }

// transact commits what do wrote, unless it fails. A caller who hangs up does not stop it.
func (s *Store) transact(ctx context.Context, who Caller, do func(context.Context, *Tx) error) error {
	return s.transactWithin(ctx, who, patient, do)
}

// limitSQL also has Postgres end a transaction whose server has frozen, and so free its locks.
const limitSQL = `SELECT set_config('lock_timeout', $1, true), set_config('idle_in_transaction_session_timeout', $2, true)`

// transactWithin is like transact, but may give up sooner.
func (s *Store) transactWithin(ctx context.Context, who Caller, p patience, do func(context.Context, *Tx) error) (err error) {
	if err := s.transactions.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.transactions.Release(1)
	defer func() {
		if hasCode(err, readOnly) {
			s.pool.Reset() // After a failover, its connections lead to what is now a standby.
		}
	}()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.whole)
	defer cancel()
	defer func() {
		if errors.Is(err, sql.ErrTxDone) { // Its time ran out between two statements.
			err = cmp.Or(ctx.Err(), err)
		}
	}()
	tx, err := s.db.Tx(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // After a commit it does nothing.
	work := &Tx{store: s, db: tx.Client(), who: who}
	if err := work.limit(ctx, p); err != nil {
		return err
	}
	if err := do(ctx, work); err != nil {
		return err
	}
	defer s.hints.add(work.hints...) // A commit that reports an error may still have happened.
	for _, signal := range work.signals {
		defer signal.raise()
	}
	defer func() {
		for _, hash := range work.revoked {
			s.sessions.Invalidate(hash)
		}
	}()
	if err := tx.Commit(); err != nil {
		return err
	}
	for _, c := range work.written {
		s.count(c.turn)
	}
	return nil
}

// limit sets how long Postgres waits, for the rest of the transaction.
func (tx *Tx) limit(ctx context.Context, p patience) error {
	_, err := tx.db.ExecContext(ctx, limitSQL, fmt.Sprint(p.lock.Milliseconds()), fmt.Sprint(p.idle.Milliseconds()))
	return err
}

// lock waits for any other transaction that has locked the same id.
func (tx *Tx) lock(ctx context.Context, id uuid.UUID) error {
	_, err := tx.db.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(binary.BigEndian.Uint64(id[8:])))
	return err
}

// erasedReceipt replaces the hash of a request whose reply told of a character that is now deleted.
const erasedReceipt = ""

// Once runs a call that has no character's journal to remember it. Within [RetryWindow], the
// same caller's same request gets the first reply and do is not run. An error undoes everything.
func Once[R proto.Message](ctx context.Context, s *Store, who Caller, req Request, do func(context.Context, *Tx) (R, error)) (reply R, err error) {
	err = s.transact(ctx, who, func(ctx context.Context, tx *Tx) (err error) {
		if req.GetRequestId() == "" {
			reply, err = do(ctx, tx)
			return err
		}
		id := requestKey(who.id(), req.GetRequestId())
		if err := tx.lock(ctx, id); err != nil {
			return err
		}
		request, err := encode(req)
		if err != nil {
			return err
		}
		hash := digest(nameOf(req) + " " + string(request))
		// Locking a row is a write, so a repeat too waits for a synchronous standby, which may still lack the first.
		switch first, err := tx.db.Receipt.Query().Where(receipt.ID(id)).ForUpdate().Only(ctx); {
		case ent.IsNotFound(err):
		case err != nil:
			return err
		case first.RequestHash == erasedReceipt:
			return errNoCharacter
		case first.RequestHash != hash:
			return errReused(req.GetRequestId())
		default:
			reply = blank[R]()
			return proto.Unmarshal(first.Reply, reply)
		}
		if reply, err = do(ctx, tx); err != nil {
			return err
		}
		encoded, err := encode(reply)
		if err != nil {
			return err
		}
		return tx.db.Receipt.Create().SetID(id).SetRequestHash(hash).SetReply(encoded).SetNillableCharacterID(orNull(tx.mentioned)).SetCreateTime(s.Now()).Exec(ctx)
	})
	return reply, err
}

// requestKey is the primary key under which a character's or a caller's request is remembered.
func requestKey(owner uuid.UUID, requestID string) uuid.UUID {
	return uuid.NewSHA1(owner, []byte(requestID))
}

func orNull(id uuid.UUID) *uuid.UUID {
	if id == uuid.Nil {
		return nil
	}
	return &id
}

func errReused(requestID string) error {
	return fault.New(pb.Reason_REASON_REQUEST_ID_REUSED, `{field}: "{request_id}" was already used for a different request`,
		"field", "request_id", "request_id", requestID)
}

func encode(m proto.Message) ([]byte, error) {
	return proto.MarshalOptions{Deterministic: true}.Marshal(m)
}

func nameOf(m proto.Message) string { return string(m.ProtoReflect().Descriptor().FullName()) }

// blank returns an empty message of a generated type.
func blank[M proto.Message]() M {
	var none M
	m, _ := none.ProtoReflect().New().Interface().(M)
	return m
}
