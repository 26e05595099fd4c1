package store

import (
	"context"
	"errors"
	"time"

	"github.com/waystone-games/waystone/ent/allowance"
	"github.com/waystone-games/waystone/internal/rate"
)

// A door, with an email after it, names what a password opens.
const (
	playerDoor = "player "
	staffDoor  = "staff "
)

// guessers is how many addresses' worth of guesses an email gets in all. So no one address can lock its owner out.
const guessers = 5

// A quota is a rate limit that holds across servers.
type quota struct {
	name  string
	limit rate.Limit
}

func (q quota) id() string { return digest(q.name) }

// draw takes a call from each quota in turn, until one has none. Then it returns how long to wait.
func (tx *Tx) draw(ctx context.Context, quotas ...quota) (wait time.Duration, err error) {
	now := tx.store.Now()
	for _, q := range quotas {
		// The upsert locks the row, new or not.
		err := tx.db.Allowance.Create().SetID(q.id()).SetWholeTime(now).OnConflictColumns(allowance.FieldID).Ignore().Exec(ctx)
		if err != nil {
			return 0, err
		}
		row, err := tx.db.Allowance.Get(ctx, q.id())
		if err != nil {
			return 0, err
		}
		debt, wait := q.limit.Take(row.WholeTime.Sub(now))
		if wait > 0 {
			return wait, nil
		}
		if err := row.Update().SetWholeTime(now.Add(debt)).Exec(ctx); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

func (s *Store) guessQuotas(who Caller, door string) []quota {
	limit := s.options.PasswordLimit
	if limit.Off() {
		return nil
	}
	return []quota{{door + " " + who.Address.String(), limit}, {door, rate.Limit{Count: guessers * limit.Count, Period: limit.Period}}}
}

// tryPassword returns wrong unless a password has the hash, which is empty if nobody has the email.
// A guess is paid for beforehand, so that many at once cannot pass the limit, and given back unless it proves wrong.
func (s *Store) tryPassword(ctx context.Context, who Caller, door, password, hash string, wrong error) error {
	quotas := s.guessQuotas(who, door)
	err := s.transact(ctx, who, func(ctx context.Context, tx *Tx) error {
		wait, err := tx.draw(ctx, quotas...)
		if wait > 0 {
			return rate.Refusal("wrong passwords for this email", wait)
		}
		return err
	})
	if err != nil {
		return err
	}
	var matches bool
	if hash == "" {
		_, err = s.hashPassword(ctx, password) // An unknown email takes as long as a wrong password.
	} else {
		matches, err = checkPassword(ctx, password, hash)
	}
	if err == nil && !matches {
		return wrong
	}
	return errors.Join(err, s.refund(ctx, quotas))
}

// refund outlives a caller who hangs up, or the retries of a player who waits on a busy server would lock them out.
func (s *Store) refund(ctx context.Context, quotas []quota) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commitTimeout)
	defer cancel()
	for _, q := range quotas {
		if _, err := s.pool.Exec(ctx, `UPDATE allowances SET whole_time = whole_time - $2::interval WHERE id = $1`, q.id(), q.limit.Cost()); err != nil {
			return err
		}
	}
	return nil
}
