package waystone

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

// renewalPause is how long a token is left alone after a renewal that came to nothing.
const renewalPause = time.Minute

// SignIn signs in now, in place of whoever was signed in, and keeps the credentials for when the
// token is refused. If it fails, nothing changes.
func (c *Client) SignIn(ctx context.Context, credentials Credentials) error {
	return c.session.locked(ctx, func() error { return c.session.signIn(ctx, credentials) })
}

// SignOut forgets the token and the credentials, and revokes the token. An error means that the
// server may still honour it.
func (c *Client) SignOut(ctx context.Context) error {
	s := c.session
	return s.locked(ctx, func() error {
		_, err := s.account.SignOut(ctx, &pb.SignOutRequest{})
		s.forget()
		if ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN {
			return nil
		}
		return err
	})
}

// A session keeps a token good. However many calls need one, only one of them signs in or renews.
type session struct {
	account waystonev1connect.AccountServiceClient
	clock   *clock
	options Options
	token   atomic.Pointer[string]

	lock        *semaphore.Weighted
	credentials Credentials
	// renewAt is by the server's clock. It is zero for a token of unknown age, which is renewed at once.
	renewAt time.Time
	// fixed marks a token that cannot be renewed, such as an API key.
	fixed bool
}

func newSession(account waystonev1connect.AccountServiceClient, clock *clock, options Options) *session {
	s := &session{account: account, clock: clock, options: options, lock: semaphore.NewWeighted(1), credentials: options.Credentials}
	s.token.Store(new(strings.TrimSpace(options.Token)))
	return s
}

func (s *session) current() string { return *s.token.Load() }

func (s *session) locked(ctx context.Context, do func() error) error {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.lock.Release(1)
	return do()
}

// ensure returns the token for a call, or "" if there is no way to get one.
func (s *session) ensure(ctx context.Context) (string, error) {
	err := s.locked(ctx, func() error {
		if s.current() != "" && !s.fixed && !s.clock.now().Before(s.renewAt) {
			s.renew(ctx)
		}
		if s.current() != "" || s.credentials == nil {
			return nil
		}
		err := s.signIn(ctx, s.credentials)
		if ReasonOf(err) == pb.Reason_REASON_WRONG_CREDENTIALS {
			s.credentials = nil // To try them at every call would use up the account's attempts.
		}
		return err
	})
	return s.current(), err
}

// reject drops a token that the server refused, and reports whether another can be had.
func (s *session) reject(ctx context.Context, token string) (another bool) {
	err := s.locked(ctx, func() error {
		if s.current() == token {
			s.keep("", nil)
		}
		another = s.current() != "" || s.credentials != nil
		return nil
	})
	return err == nil && another
}

func (s *session) signIn(ctx context.Context, credentials Credentials) error {
	token, about, err := credentials(ctx, s.account)
	if err == nil {
		s.credentials = credentials
		s.keep(token, about)
	}
	return err
}

// renew cannot fail a call, since the token that it leaves may still be good.
func (s *session) renew(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	reply, err := s.account.RenewSession(ctx, &pb.RenewSessionRequest{})
	switch {
	case err == nil:
		s.keep(reply.GetToken(), reply.GetSession())
	case ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN:
		s.keep("", nil)
	case ReasonOf(err) == pb.Reason_REASON_NOT_ALLOWED:
		s.fixed = true
	default:
		s.renewAt = s.clock.now().Add(renewalPause)
	}
}

func (s *session) forget() {
	s.credentials = nil
	s.keep("", nil)
}

// keep takes a token, to be renewed when half of its time is gone.
func (s *session) keep(token string, about *pb.Session) {
	s.renewAt, s.fixed = time.Time{}, false
	if about != nil {
		now := about.GetServerTime().AsTime()
		s.renewAt = now.Add(max(about.GetExpireTime().AsTime().Sub(now)/2, renewalPause))
	}
	if old := s.token.Swap(&token); *old != token && s.options.OnToken != nil {
		s.options.OnToken(token)
	}
}
