package services_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/protobuf/types/known/wrapperspb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

var impatient = apptest.Configure(func(_ *store.Options, o *services.Options) { o.StallTimeout = time.Second })

// loaded starts a server, and returns a function that waits until one of its gauges has a value.
func loaded(t *testing.T, limits services.Limits) (_ *apptest.App, await func(gauge string, want float64)) {
	registry := prometheus.NewRegistry()
	app := apptest.New(t, apptest.Configure(func(_ *store.Options, o *services.Options) { o.Limits, o.Metrics = limits, registry }))
	return app, func(gauge string, want float64) {
		t.Helper()
		for ctx, _ := bounded(t); ctx.Err() == nil; time.Sleep(time.Millisecond) {
			for _, family := range apptest.Must(registry.Gather())(t) {
				if family.GetName() == gauge && family.GetMetric()[0].GetGauge().GetValue() == want {
					return
				}
			}
		}
		t.Fatalf("%s never became %v", gauge, want)
	}
}

// hang makes every list of packs wait.
func hang(t *testing.T, app *apptest.App) (resume func()) {
	db := database(t, app)
	apptest.Must(db.Exec(t.Context(), "BEGIN; LOCK TABLE worlds"))(t)
	return func() { apptest.Must(db.Exec(t.Context(), "COMMIT"))(t) }
}

func TestOverloadIsRefusedAtOnceAndPassesByItself(t *testing.T) {
	t.Parallel()
	app, await := loaded(t, services.Limits{MaxCalls: 3})
	hero := app.Hero(t)
	list := func(int) (*pb.ListPacksResponse, error) {
		return hero.Pack.ListPacks(t.Context(), &pb.ListPacksRequest{})
	}
	resume, stuck := hang(t, app), make(chan []error)
	go func() {
		_, errs := together(3, list)
		stuck <- errs
	}()
	const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%"pack_id" >%'`
	ctx, _ := bounded(t)
	for db := database(t, app); ctx.Err() == nil && query[int](t, db, waiting) < 3; {
		time.Sleep(20 * time.Millisecond)
	}
	await("waystone_calls_in_progress", 3)

	_, errs := together(50, list)
	if got := reasons(errs); got["OVERLOADED"] != 50 || connect.CodeOf(errs[0]) != connect.CodeUnavailable || apptest.Info(errs[0]).GetMetadata()["retry_delay"] == "" {
		t.Errorf("the calls past the limit got %v, such as %v", got, errs[0])
	}
	for path, want := range map[string]int{"/livez": http.StatusOK, "/assets/ab": http.StatusServiceUnavailable} {
		reply, err := http.DefaultClient.Do(apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+path, nil))(t))
		if err != nil {
			t.Fatal(err)
		}
		if _ = reply.Body.Close(); reply.StatusCode != want {
			t.Errorf("%s gave %s", path, reply.Status)
		}
	}

	resume()
	if got := reasons(<-stuck); got[""] != 3 {
		t.Errorf("the calls in progress got %v", got)
	}
	await("waystone_calls_in_progress", 0)
	hero.Walk("harvest-lane")
}

func TestACallThatTheDatabaseHoldsEndsAtItsTimeout(t *testing.T) {
	t.Parallel()
	app, await := loaded(t, services.Limits{CallTimeout: 200 * time.Millisecond})
	hang(t, app)
	apptest.Refused(apptest.Dial(app.URL, "").Pack.ListPacks(t.Context(), &pb.ListPacksRequest{}))(t, "DEADLINE_EXCEEDED")
	await("waystone_calls_in_progress", 0)
}

func TestStreamsPollsAndSlowSendersLeaveActionsTheirSlots(t *testing.T) {
	t.Parallel()
	app, await := loaded(t, services.Limits{MaxCalls: 1, MaxStreams: 2})
	hero, follow := app.Hero(t), followers["Connect"]
	follow.fromNow(t, app, hero.Token, hero.ID)
	polled := poll(t, hero)
	await("waystone_streams_in_progress", 2)
	apptest.Refused(follow.from(t, app, hero.Token, hero.ID, nil)())(t, "OVERLOADED")
	// The server asks for the body once it has admitted the caller.
	slow := send(t, app, "POST /waystone.v1.PackService/ListPacks HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
	apptest.Must(slow.Read(make([]byte, 1)))(t)

	hero.Walk("harvest-lane")
	apptest.Must(0, <-polled)(t)
}

// poll waits in the background for a new hero's next events.
func poll(t *testing.T, hero *apptest.Hero) <-chan error {
	polled := make(chan error, 1)
	go func() {
		_, err := hero.Event.PollEvents(t.Context(), &pb.PollEventsRequest{CharacterId: hero.ID, Cursor: &pb.EventCursor{Version: 1}})
		polled <- err
	}()
	return polled
}

// send writes some of a request, and leaves the connection open.
func send(t *testing.T, app *apptest.App, text string) net.Conn {
	conn := apptest.Must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(app.URL, "http://")))(t)
	t.Cleanup(func() { _ = conn.Close() })
	apptest.Must(0, conn.SetDeadline(time.Now().Add(time.Minute)))(t)
	apptest.Must(io.WriteString(conn, text))(t)
	return conn
}

func TestOnePlayerCannotTakeEverySlot(t *testing.T) {
	t.Parallel()
	app, _ := loaded(t, services.Limits{MaxCalls: 32})
	greedy, other := app.Hero(t), app.Hero(t)
	release := sync.OnceFunc(greedy.Hold())
	ctx, _ := bounded(t)
	limited, stop := context.WithCancel(ctx)
	defer stop()
	_, errs := together(24, func(int) (_ any, err error) {
		for limited.Err() == nil {
			_, err = greedy.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: greedy.ID, RouteId: "harvest-lane"})
			if apptest.Info(err).GetReason() == "RATE_LIMITED" {
				stop()
				_, failed := other.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: other.ID})
				release()
				return nil, cmp.Or(failed, err)
			}
		}
		return nil, err
	})
	if got := reasons(errs); got["RATE_LIMITED"] == 0 || got["OVERLOADED"] > 0 {
		t.Errorf("got %v", got)
	}
	greedy.Get()
}

func TestStalledClientsAreCutOffAndQuietOnesAreNot(t *testing.T) {
	t.Parallel()
	cut := make(chan struct{})
	app := apptest.New(t, impatient, apptest.Front(func(api http.Handler, _ *slog.Logger) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", api)
		mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
			var err error
			for page := make([]byte, 1<<20); err == nil; {
				_, err = w.Write(page)
			}
			close(cut)
		})
		return mux
	}))
	hero := app.Hero(t)
	polled, stream := poll(t, hero), followers["Connect"].fromNow(t, app, hero.Token, hero.ID)

	const head = " HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 10000\r\n\r\n{"
	send(t, app, "GET /endless HTTP/1.1\r\nHost: a\r\n\r\n")
	trickle := send(t, app, "POST "+rpc.PackServiceListPacksProcedure+head)
	go func() {
		for err := error(nil); err == nil; time.Sleep(50 * time.Millisecond) {
			_, err = io.WriteString(trickle, " ")
		}
	}()
	for conn, want := range map[net.Conn]string{
		send(t, app, "GET /livez HTTP/1.1\r\nHo"):                              "",
		send(t, app, "POST "+rpc.PackServiceListPacksProcedure+head):           "deadline_exceeded",
		send(t, app, "POST "+rpc.CharacterServiceListCharactersProcedure+head): "",
		send(t, app, "POST /nowhere"+head):                                     "",
		trickle:                                                                "",
	} {
		got, err := io.ReadAll(conn)
		if errors.Is(err, os.ErrDeadlineExceeded) || !strings.Contains(string(got), want) {
			t.Errorf("got %q and %v, want %q and then the end", got, err, want)
		}
	}
	select {
	case <-cut:
	case <-time.After(time.Minute):
		t.Error("a reader that has stopped still has its response")
	}

	hero.Walk("harvest-lane")
	apptest.Must(0, <-polled)(t)
	apptest.Must(stream())(t)
}

func TestAGRPCRequestThatNeverEndsIsCutOff(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, impatient)
	ctx, _ := bounded(t)
	client := connect.NewClient[pb.ListPacksRequest, pb.ListPacksResponse](&http.Client{Transport: overHTTP2(t)}, app.URL+rpc.PackServiceListPacksProcedure, connect.WithGRPC())
	unended := client.CallBidiStream(ctx)
	defer func() { _, _ = unended.CloseRequest(), unended.CloseResponse() }()
	apptest.Must(0, unended.Send(&pb.ListPacksRequest{}))(t)
	apptest.Refused(unended.Receive())(t, "DEADLINE_EXCEEDED")
}

func overHTTP2(t *testing.T) http.RoundTripper {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

func TestUnreadableRequestsGetAReasonInEveryProtocol(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	token := app.Player(t).Token
	web := &http.Client{Transport: apptest.Signed(overHTTP2(t), token)}
	for protocol, option := range map[string]connect.ClientOption{
		"Connect": connect.WithClientOptions(), "gzip": connect.WithSendGzip(), "gRPC": connect.WithGRPC(), "gRPC-Web": connect.WithGRPCWeb(),
	} {
		// Each request's first field is a string, which must be UTF-8.
		for want, body := range map[string][]byte{"INVALID_REQUEST": {0xff}, "REQUEST_TOO_LARGE": bytes.Repeat([]byte("a"), 20_000)} {
			t.Run(protocol+" "+want, func(t *testing.T) {
				dial := func(procedure string) *connect.Client[wrapperspb.BytesValue, wrapperspb.BytesValue] {
					return connect.NewClient[wrapperspb.BytesValue, wrapperspb.BytesValue](web, app.URL+procedure, option)
				}
				req := connect.NewRequest(wrapperspb.Bytes(body))
				apptest.Refused(dial(rpc.CharacterServiceGetCharacterProcedure).CallUnary(t.Context(), req))(t, want)
				stream := apptest.Must(dial(rpc.EventServiceStreamEventsProcedure).CallServerStream(t.Context(), connect.NewRequest(req.Msg)))(t)
				apptest.Refused(stream.Receive(), stream.Err())(t, want)
			})
		}
	}
}
