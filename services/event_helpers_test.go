package services_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/apptest"
)

// news is a message of a stream, or the answer to a poll.
type news interface {
	GetEvents() []*pb.Event
	GetCursor() *pb.EventCursor
	GetLiveReleaseHash() string
}

// A receiver waits for the next news.
type receiver func() (news, error)

// A follower is one way to follow a character, until the context ends.
type follower func(ctx context.Context, t *testing.T, url, token string, req *pb.StreamEventsRequest) receiver

var followers = map[string]follower{
	"Connect":   overHTTP1(connect.WithProtoJSON()),
	"gRPC-Web":  overHTTP1(connect.WithGRPCWeb()),
	"gRPC":      overGRPC,
	"long poll": byPolling,
}

func overHTTP1(protocol connect.ClientOption) follower {
	return func(ctx context.Context, t *testing.T, url, token string, req *pb.StreamEventsRequest) receiver {
		client := rpc.NewEventServiceClient(&http.Client{Transport: apptest.Signed(http.DefaultTransport, token)}, url, protocol)
		return receiverOf(apptest.Must(client.StreamEvents(ctx, req))(t))
	}
}

func receiverOf(stream *connect.ServerStreamForClient[pb.StreamEventsResponse]) receiver {
	return func() (news, error) {
		stream.Receive()
		return stream.Msg(), stream.Err()
	}
}

func overGRPC(ctx context.Context, t *testing.T, url, token string, req *pb.StreamEventsRequest) receiver {
	conn := apptest.Must(grpc.NewClient(strings.TrimPrefix(url, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	stream := apptest.Must(pb.NewEventServiceClient(conn).StreamEvents(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token), req))(t)
	return func() (news, error) { return stream.Recv() }
}

// byPolling answers at once the first time, as a stream does.
func byPolling(ctx context.Context, _ *testing.T, url, token string, req *pb.StreamEventsRequest) receiver {
	client := apptest.Dial(url, token).Event
	poll := &pb.PollEventsRequest{CharacterId: req.GetCharacterId(), Cursor: req.GetCursor(), Wait: durationpb.New(0)}
	return func() (news, error) {
		answer, err := client.PollEvents(ctx, poll)
		poll.Cursor, poll.LiveReleaseHash, poll.Wait = answer.GetCursor(), answer.GetLiveReleaseHash(), nil
		return answer, err
	}
}

// bounded makes a test fail, and not hang, if news never comes.
func bounded(t *testing.T) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, cancel
}

// from follows a character from a cursor, which may be nil.
func (f follower) from(t *testing.T, app *apptest.App, token, id string, cursor *pb.EventCursor) receiver {
	ctx, _ := bounded(t)
	return f(ctx, t, app.URL, token, &pb.StreamEventsRequest{CharacterId: id, Cursor: cursor})
}

// fromNow follows a character, and takes the first message.
func (f follower) fromNow(t *testing.T, app *apptest.App, token, id string) receiver {
	t.Helper()
	next := f.from(t, app, token, id, nil)
	if first := apptest.Must(next())(t); len(first.GetEvents()) > 0 || first.GetCursor().GetVersion() == 0 || first.GetLiveReleaseHash() == "" {
		t.Fatalf("the first message is %v", first)
	}
	return next
}

// eventsUpTo receives until the cursor has reached a version.
func (next receiver) eventsUpTo(t *testing.T, version int64) (events []*pb.Event) {
	t.Helper()
	for {
		got := apptest.Must(next())(t)
		if events = append(events, got.GetEvents()...); got.GetCursor().GetVersion() >= version {
			return events
		}
	}
}

// end receives until there is an error.
func (next receiver) end() (news, error) {
	for {
		if got, err := next(); err != nil {
			return got, err
		}
	}
}

// eachFollower runs a test for each way to follow, on an app of its own.
func eachFollower(t *testing.T, test func(*testing.T, follower), names ...string) {
	t.Parallel()
	for name, follow := range followers {
		if len(names) == 0 || slices.Contains(names, name) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, follow)
			})
		}
	}
}

// journalEvents reads a character's events after a version from the table.
func journalEvents(t *testing.T, db *pgx.Conn, id string, after int64) (events []*pb.Event) {
	t.Helper()
	for _, encoded := range query[[][]byte](t, db, "SELECT array_agg(events ORDER BY version) FROM journal WHERE character_id = $1 AND version > $2", id, after) {
		var stored statev1.Events
		if err := proto.Unmarshal(encoded, &stored); err != nil {
			t.Fatal(err)
		}
		events = append(events, stored.GetEvents()...)
	}
	return events
}

func wantEvents(t *testing.T, got, want []*pb.Event) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b *pb.Event) bool { return proto.Equal(a, b) }) {
		t.Errorf("got %d events: %v\nwant %d: %v", len(got), got, len(want), want)
	}
}

// fidget takes a hero's sword off and puts it on, which takes no time, and returns the version.
func fidget(t *testing.T, hero *apptest.Hero, times int) int64 {
	t.Helper()
	for range times {
		apptest.Must(hero.Character.UnequipItem(t.Context(), &pb.UnequipItemRequest{CharacterId: hero.ID, ItemId: "notched-sword"}))(t)
		apptest.Must(hero.Character.EquipItem(t.Context(), &pb.EquipItemRequest{CharacterId: hero.ID, ItemId: "notched-sword"}))(t)
	}
	return hero.Get().GetVersion()
}
