package load

import (
	"errors"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func serversOf(t *testing.T, apps ...*apptest.App) (servers []*url.URL) {
	for _, app := range apps {
		servers = append(servers, apptest.Must(url.Parse(app.URL))(t))
	}
	return servers
}

func TestACrowdPlaysEverySystemAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, overGRPC := range []bool{false, true} {
		app := apptest.New(t)
		crowd := apptest.Must(Gather(t.Context(), Options{Servers: serversOf(t, app, app.Replica(t)), Players: 4, GRPC: overGRPC, Errands: true}))(t)
		counts := newTally()
		for range 120 {
			app.Clock.Advance(5 * time.Second)
			for _, p := range crowd.players {
				p.step(t.Context(), counts, time.Now())
			}
		}
		report := counts.report(time.Second)
		for _, want := range []string{"CombatService/PlayRound", "OverworldService/MoveHero", "RunService/PlayCard", "SceneService/ApplyVerb", "StorageService/WriteStorage"} {
			if !slices.ContainsFunc(report.RPCs, func(r RPCReport) bool { return r.RPC == want && r.Calls > r.Refused }) {
				t.Errorf("no call of %s succeeded", want)
			}
		}
		if report.Failed > 0 || report.Refused > report.Calls/20 {
			t.Errorf("too much went wrong:\n%s", report)
		}
		apptest.Must(0, crowd.Dismiss(t.Context()))(t)
		db, left := apptest.Must(pgx.Connect(t.Context(), app.DatabaseURL))(t), 0
		if err := errors.Join(db.QueryRow(t.Context(), "SELECT count(*) FROM accounts").Scan(&left), db.Close(t.Context())); err != nil || left > 0 {
			t.Errorf("%d accounts are left: %v", left, err)
		}
	}
}

func TestACrowdWaitsOutTheLimitOnDeletingAccounts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.Limits.SignIn = rate.Limit{Count: 3, Period: time.Minute}
	}))
	crowd := apptest.Must(Gather(t.Context(), Options{Servers: serversOf(t, app), Players: 3}))(t)
	done := make(chan error, 1)
	go func() { done <- crowd.Dismiss(t.Context()) }()
	for {
		select {
		case err := <-done:
			apptest.Must(0, err)(t)
			return
		case <-time.After(200 * time.Millisecond):
			app.Clock.Advance(time.Minute)
		}
	}
}

func TestAnUnknownPackIsNamed(t *testing.T) {
	t.Parallel()
	crowd, err := Gather(t.Context(), Options{Servers: serversOf(t, apptest.New(t)), Players: 1, Packs: []string{"emberfell"}})
	if crowd.HangUp(); err == nil || !strings.Contains(err.Error(), `"emberfell"`) {
		t.Errorf("got %v", err)
	}
}

func TestPercentilesAreWithinOnePercent(t *testing.T) {
	t.Parallel()
	dice, counts, m := rand.New(rand.NewPCG(1, 1)), newTally(), methodOf(new(pb.PlayRoundRequest))
	latencies := make([]float64, 10_000)
	for i := range latencies {
		latencies[i] = 2 * math.Exp(8*dice.Float64())
		counts.add(m, time.Duration(latencies[i]*float64(time.Millisecond)), nil)
	}
	slices.Sort(latencies)
	r := counts.report(time.Second)
	for got, want := range map[float64]float64{r.P50Millis: latencies[4999], r.P99Millis: latencies[9899], r.MaxMillis: latencies[9999]} {
		if math.Abs(got/want-1) > 0.01 {
			t.Errorf("got %v ms, want %v", got, want)
		}
	}
}

func TestAnOverloadIsAFailureAndNoRefusal(t *testing.T) {
	t.Parallel()
	counts, m := newTally(), methodOf(new(pb.PlayRoundRequest))
	counts.add(m, 0, connect.NewError(connect.CodeFailedPrecondition, errors.New("wrong round")))
	counts.add(m, 0, connect.NewError(connect.CodeResourceExhausted, errors.New("busy")))
	counts.add(m, 0, nil)
	if r := counts.report(time.Second); r.Refused != 1 || r.Failed != 1 || r.CallsPerSecond != 2 || r.Changes != 1 || !strings.Contains(r.RPCs[0].FirstError, "busy") {
		t.Errorf("got %+v", r)
	}
}
