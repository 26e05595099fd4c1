package services_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func perMinute(count int) rate.Limit { return rate.Limit{Count: count, Period: time.Minute} }

func limited(t *testing.T, limits services.Limits) *apptest.App {
	return apptest.New(t, apptest.Configure(func(_ *store.Options, o *services.Options) { o.Limits = limits }))
}

// retryDelay checks that a call was limited, and that its detail and its metadata agree.
func retryDelay(t *testing.T, err error) time.Duration {
	t.Helper()
	if failed, ok := errors.AsType[*connect.Error](err); ok && failed.Code() == connect.CodeResourceExhausted && apptest.Info(err).GetReason() == "RATE_LIMITED" {
		for _, detail := range failed.Details() {
			info, _ := apptest.Must(detail.Value())(t).(*errdetails.RetryInfo)
			if delay := info.GetRetryDelay().AsDuration(); delay == apptest.Must(time.ParseDuration(apptest.Info(err).GetMetadata()["retry_delay"]))(t) {
				return delay
			}
		}
	}
	t.Fatalf("got %v, want a rate limit with a delay", err)
	return 0
}

func TestABusyAccountWaitsAndNobodyElse(t *testing.T) {
	t.Parallel()
	app := limited(t, services.Limits{Account: perMinute(7)})
	phone, tablet, neighbour, key := apptest.SignIn(t, app.URL, "ada"), apptest.SignIn(t, app.URL, "ada"), app.Player(t), app.Key(t, pb.Scope_SCOPE_STORAGE)
	for range 7 {
		apptest.Must(sessionOf(t, phone))(t)
		apptest.Must(sessionOf(t, key))(t)
	}
	_, err := sessionOf(t, tablet)
	apptest.Must(sessionOf(t, neighbour))(t)
	apptest.Must(sessionOf(t, key))(t)
	app.Clock.Advance(retryDelay(t, err) - time.Millisecond)
	apptest.Refused(sessionOf(t, tablet))(t, "RATE_LIMITED")
	app.Clock.Advance(time.Millisecond)
	apptest.Must(sessionOf(t, tablet))(t)
}

func TestAnAddressIsLimitedAndOnlyAProxyMayNameAnother(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		proxies  []netip.Prefix
		format   string
		admitted int
	}{
		"forged":        {nil, "198.51.100.%d", 3},
		"forwarded":     {loopback, "198.51.100.%d", 9},
		"half forged":   {loopback, "198.51.100.%d, 203.0.113.7", 3},
		"one household": {loopback, "2001:db8::%d", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := limited(t, services.Limits{SignIn: perMinute(3), Address: perMinute(20), TrustedProxies: tc.proxies})
			from := func(i int) *apptest.Client {
				return apptest.Dial(app.URL, "forged", "X-Forwarded-For", fmt.Sprintf(tc.format, i+1))
			}
			_, errs := together(9, func(i int) (*pb.SignInResponse, error) {
				return from(i).Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: fmt.Sprint(i)})
			})
			if got := reasons(errs); got[""] != tc.admitted || got["RATE_LIMITED"] != 9-tc.admitted {
				t.Errorf("outcomes of signing in are %v", got)
			}
			_, errs = together(30, func(int) (*pb.Session, error) { return sessionOf(t, from(0)) })
			if got := reasons(errs); got["NOT_SIGNED_IN"] < 11 || got["RATE_LIMITED"] < 11 {
				t.Errorf("outcomes of other calls are %v", got)
			}
		})
	}
}

func TestGuessingIsLimitedByEmailAcrossServers(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Configure(func(s *store.Options, o *services.Options) {
		s.PasswordLimit, o.Limits.TrustedProxies = perMinute(2), loopback
	}))
	servers, staff := []*apptest.App{app, app.Replica(t)}, app.Admin(t)
	linkEmail(t, app.Player(t), "ada@example.com")
	staffEmail := apptest.Must(sessionOf(t, staff))(t).GetStaff().GetEmail()
	for name, door := range map[string]struct{ email, password string }{
		"player": {"ada@example.com", password}, "staff": {staffEmail, apptest.Password}, "nobody": {"bob@example.com", ""},
	} {
		try := func(n, address int, password string) (_ any, err error) {
			from := []string{"X-Forwarded-For", fmt.Sprint("198.51.100.", address)}
			if name == "staff" {
				return apptest.Dial(servers[n%2].URL, "", from...).Account.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: door.email, Password: password})
			}
			return signInEmail(t, servers[n%2], door.email, password, from...)
		}
		_, errs := together(12, func(n int) (any, error) { return try(n, 1, "guess") })
		if got := reasons(errs); got["WRONG_CREDENTIALS"] != 2 || got["RATE_LIMITED"] != 10 {
			t.Errorf("%s: one address got %v", name, got)
		}
		for n := 0; n < 3 && door.password != ""; n++ {
			apptest.Must(try(n, 2, door.password))(t)
		}
		_, errs = together(12, func(n int) (any, error) { return try(n, 10+n, "guess") })
		if got := reasons(errs); got["WRONG_CREDENTIALS"] != 8 || got["RATE_LIMITED"] != 4 {
			t.Errorf("%s: many addresses got %v", name, got)
		}
		if door.password != "" {
			_, err := try(0, 2, door.password)
			app.Clock.Advance(retryDelay(t, err))
			apptest.Must(try(1, 2, door.password))(t)
		}
	}
}

func TestAPasswordThatWasNeverCheckedIsNoGuess(t *testing.T) {
	t.Parallel()
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	var calling atomic.Bool
	app := apptest.New(t, apptest.Configure(func(o *store.Options, _ *services.Options) {
		now := o.Now
		o.PasswordLimit, o.Now = perMinute(1), func() time.Time {
			if calling.Load() {
				hangUp() // The clock is read as the guess is paid for.
			}
			return now()
		}
	}))
	linkEmail(t, app.Player(t), "ada@example.com")
	calling.Store(true)
	if _, _, err := app.Store.SignInEmail(ctx, store.Caller{}, "ada@example.com", password); !errors.Is(err, context.Canceled) {
		t.Fatalf("hanging up gave %v", err)
	}
	if _, _, err := app.Store.SignInEmail(t.Context(), store.Caller{}, "ada@example.com", password); err != nil {
		t.Error(err)
	}
}
