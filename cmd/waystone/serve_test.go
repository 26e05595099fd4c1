package main

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestStartupProblemsGetOneLineOfAdvice(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	running := start(t, command(t, "serve", "--data", data))
	closed := apptest.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	_ = closed.Close()
	for name, tc := range map[string]struct{ flag, advice string }{
		"busy port":        {"--listen=" + strings.TrimPrefix(running.url, "http://"), "--listen"},
		"no port":          {"--listen=7420", "HOST:PORT"},
		"busy data folder": {"--data=" + data, "--data"},
		"no server":        {fmt.Sprintf("--database-url=postgres://me:hunter2@%s/game", closed.Addr()), "--database-url"},
		"no database":      {"--database-url=" + strings.Replace(pgtest.Empty(t), "@/", "@/no_", 1), "does not exist"},
		"malformed URL":    {"--database-url=postgres://me:hunter2/@:x/game", "postgres://USER"},
		"no programs":      {"--postgres-bin=" + t.TempDir(), "--postgres-bin"},
		"lone direct URL":  {"--database-direct-url=postgres:///game", "needs --database-url"},
		"mail, no links":   {"--smtp-url=smtp://me:hunter2@mail.example.com", "--public-url"},
		"public path":      {"--public-url=https://example.com/game", "--public-url"},
		"plain issuer":     {"--oidc-client=http://id.example.com=game", "https"},
		"half a limit":     {"--sign-in-limit=100", "100/10s"},
		"named proxy":      {"--trusted-proxy=nginx", "10.0.0.0/8"},
		"lone certificate": {"--tls-cert=cert.pem", "--tls-key"},
		"no calls":         {"--max-calls=0", "--max-calls"},
		"unknown flag":     {"--lisen=:80", "--listen"},
	} {
		got := waystone(t, "serve", "--data", t.TempDir(), tc.flag)
		if got.code != 1 || got.out != "" || strings.Count(got.err, "\n") != 1 || !strings.Contains(got.err, tc.advice) || strings.Contains(got.err, "hunter2") {
			t.Errorf("%s: got %+v, want one line about %s", name, got, tc.advice)
		}
		t.Log(got.err)
	}
}

func TestPackFoldersArePublishedWhenTheyChange(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	database := "--database-url=" + pgtest.Empty(t)
	first, second := packFolder(t, "pack.json", `"Emberfall"`, `"First"`), packFolder(t, "pack.json", `"Emberfall"`, `"Second"`)
	for _, tc := range []struct {
		flags []string
		want  string
	}{{[]string{"--pack", first}, "First 1"}, {[]string{"--pack", first}, "First 1"}, {[]string{"--pack", second}, "Second 2"}, {nil, "Second 2"}} {
		s := start(t, command(t, append([]string{"serve", database}, tc.flags...)...))
		if link := s.await(t, `Play +(\S+)`); strings.HasSuffix(link, "/play?pack=emberfall") != (tc.flags != nil) {
			t.Errorf("with %v the link is %s", tc.flags, link)
		}
		live := apptest.Must(apptest.Dial(s.url, "").Pack.ListPacks(t.Context(), &pb.ListPacksRequest{}))(t).GetPacks()[0]
		if got := fmt.Sprint(live.GetName(), " ", live.GetReleaseNumber()); got != tc.want {
			t.Errorf("with %v the live release is %s, want %s", tc.flags, got, tc.want)
		}
		s.stop(t)
	}
	flawed := packFolder(t, "realm/monsters.json", `"hp": 12,`, `"hp": 0,`)
	if got := waystone(t, "serve", database, "--pack", flawed); got.code != 2 || !strings.Contains(got.err, "error[out-of-band]") {
		t.Errorf("a flawed pack gave %+v", got)
	}
}

func TestStreamsListenOnTheDirectURLAndEndWithTheServer(t *testing.T) {
	t.Parallel()
	url := pgtest.Empty(t)
	s := start(t, command(t, "serve", "--database-url="+url, "--database-direct-url="+url+"&application_name=direct"))
	player := apptest.SignIn(t, s.url, "a listening device")
	made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t).GetCharacter()
	stream := apptest.Must(player.Event.StreamEvents(t.Context(), &pb.StreamEventsRequest{CharacterId: made.GetId(), Cursor: &pb.EventCursor{Version: made.GetVersion()}}))(t)

	db := apptest.Must(pgx.Connect(t.Context(), url))(t)
	defer func() { _ = db.Close(t.Context()) }()
	var listener string
	for db.QueryRow(t.Context(), "SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'").Scan(&listener) != nil {
		time.Sleep(5 * time.Millisecond)
	}
	if listener != "direct" {
		t.Errorf("the listener is named %q", listener)
	}

	// This server keeps real time.
	apptest.Must(player.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: made.GetId(), RouteId: "harvest-lane"}))(t)
	for !slices.ContainsFunc(stream.Msg().GetEvents(), func(e *pb.Event) bool { return e.GetArrived() != nil }) {
		if !stream.Receive() {
			t.Fatalf("no arrival came: %v", stream.Err())
		}
	}
	s.stop(t)
	apptest.Refused(stream.Receive(), stream.Err())(t, "SERVER_STOPPING")
}

// A fidget takes its sword off and puts it on for ever, and remembers each reply.
type fidget struct {
	token, id string
	replies   []proto.Message
}

func (f *fidget) act(t *testing.T, url string, n int) (proto.Message, error) {
	client, requestID := apptest.Dial(url, f.token).Character, fmt.Sprint(n)
	if n%2 == 0 {
		return client.UnequipItem(t.Context(), &pb.UnequipItemRequest{CharacterId: f.id, ItemId: "notched-sword", RequestId: requestID})
	}
	return client.EquipItem(t.Context(), &pb.EquipItemRequest{CharacterId: f.id, ItemId: "notched-sword", RequestId: requestID})
}

func TestEveryAcknowledgedActionSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := start(t, command(t, "serve", "--data", data))
	fidgets := make([]*fidget, suite.Size(4, 16))
	var underway, stopped sync.WaitGroup
	for i := range fidgets {
		name := fmt.Sprint("Fidget ", i)
		player := apptest.SignIn(t, s.url, name)
		made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: name}))(t)
		f := &fidget{token: player.Token, id: made.GetCharacter().GetId()}
		fidgets[i] = f
		underway.Add(1)
		ready := sync.OnceFunc(underway.Done)
		stopped.Go(func() {
			defer ready()
			for n := 0; ; n++ {
				reply, err := f.act(t, s.url, n)
				if err != nil {
					return
				}
				if f.replies = append(f.replies, reply); n == 20 {
					ready()
				}
			}
		})
	}
	underway.Wait()
	if err := s.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	stopped.Wait()
	_ = s.Wait()

	s = start(t, command(t, "serve", "--data", data))
	for _, f := range fidgets {
		for n, first := range f.replies {
			if again := apptest.Must(f.act(t, s.url, n))(t); !proto.Equal(again, first) {
				t.Fatalf("action %d was answered %v\nand is now answered %v", n, first, again)
			}
		}
		// Whether or not the action in flight got through, a retry leaves it done once.
		apptest.Must(f.act(t, s.url, len(f.replies)))(t)
		now := apptest.Must(apptest.Dial(s.url, f.token).Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: f.id}))(t)
		if got, want := now.GetCharacter().GetVersion(), int64(1+len(f.replies)+1); got != want || len(f.replies) <= 20 {
			t.Errorf("after %d acknowledged actions the version is %d, want %d", len(f.replies), got, want)
		}
	}
}
