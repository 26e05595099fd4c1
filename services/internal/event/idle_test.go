package event_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/apptest"
)

const (
	idleStreams = 10_000
	// crowdVariable makes the test binary a crowd of clients, whose memory is then not the server's.
	crowdVariable = "WAYSTONE_TEST_CROWD"
)

func TestMain(m *testing.M) {
	if protocol := os.Getenv(crowdVariable); protocol != "" {
		if err := crowd(protocol, os.Args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	apptest.Main(m)
}

// crowd opens a stream on a connection of its own for each copy of the hero, says so, and holds them
// until its input ends. It fails if any stream ends.
func crowd(protocol, url string) error {
	failed := make(chan error, 1)
	for n := range idleStreams {
		transport, options := &http.Transport{Protocols: new(http.Protocols)}, []connect.ClientOption{}
		if protocol == "gRPC" {
			transport.Protocols.SetUnencryptedHTTP2(true)
			options = append(options, connect.WithGRPC())
		} else {
			transport.Protocols.SetHTTP1(true)
		}
		client := rpc.NewEventServiceClient(&http.Client{Transport: apptest.Signed(transport, fmt.Sprint("token-", n))}, url, options...)
		stream, err := client.StreamEvents(context.Background(), &pb.StreamEventsRequest{CharacterId: fmt.Sprintf("00000000-0000-4000-8000-%012d", n)})
		if err != nil {
			return err
		}
		if !stream.Receive() {
			return stream.Err()
		}
		go func() {
			for stream.Receive() {
			}
			failed <- fmt.Errorf("a stream ended: %w", stream.Err())
		}()
	}
	fmt.Println("open")
	go func() {
		_, err := io.Copy(io.Discard, os.Stdin)
		failed <- err
	}()
	return <-failed
}

// copySQL gives the one hero many copies, each with an account and a token.
const copySQL = `
WITH copy AS (
	SELECT n, gen_random_uuid() AS account, ('00000000-0000-4000-8000-' || lpad(n::text, 12, '0'))::uuid AS id FROM generate_series(0, $1 - 1) n
), a AS (
	INSERT INTO accounts SELECT (jsonb_populate_record(a, jsonb_build_object('id', account))).* FROM accounts a, copy
), s AS (
	INSERT INTO sessions SELECT (jsonb_populate_record(s, jsonb_build_object(
		'id', encode(sha256(('token-' || n)::bytea), 'hex'), 'account_id', account))).* FROM sessions s, copy
), c AS (
	INSERT INTO characters SELECT (jsonb_populate_record(c, jsonb_build_object(
		'id', copy.id, 'account_id', account, 'name_key', n))).* FROM characters c, copy
)
INSERT INTO journal SELECT (jsonb_populate_record(j, jsonb_build_object('id', copy.id, 'character_id', copy.id))).* FROM journal j, copy`

// BenchmarkIdleStreams reports what streams cost the server while nothing happens, over a minute of
// its clock for each iteration.
func BenchmarkIdleStreams(b *testing.B) {
	for _, protocol := range []string{"Connect", "gRPC"} {
		b.Run(protocol, func(b *testing.B) {
			app := apptest.New(b)
			app.Hero(b)
			db := apptest.Must(pgx.Connect(b.Context(), app.DatabaseURL))(b)
			defer func() { _ = db.Close(b.Context()) }()
			apptest.Must(db.Exec(b.Context(), copySQL, idleStreams))(b)
			apptest.Must(db.Exec(b.Context(), "VACUUM ANALYZE"))(b)
			emptyLive, emptyHeld := memory()

			clients := exec.CommandContext(b.Context(), os.Args[0], app.URL)
			clients.Env, clients.Stderr = append(os.Environ(), crowdVariable+"="+protocol), b.Output()
			hold, said := apptest.Must(clients.StdinPipe())(b), apptest.Must(clients.StdoutPipe())(b)
			apptest.Must(0, clients.Start())(b)
			apptest.Must(bufio.NewReader(said).ReadString('\n'))(b)

			before := transactions(b, db)
			for b.Loop() {
				for range 12 {
					app.Clock.Advance(5 * time.Second)
					time.Sleep(time.Second) // For the poll and the heartbeats that are now due.
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(transactions(b, db)-before)/float64(b.N), "transactions/min")
			live, held := memory()
			b.ReportMetric((live-emptyLive)/idleStreams/1024, "live-KiB/stream")
			b.ReportMetric((held-emptyHeld)/idleStreams/1024, "held-KiB/stream")
			_ = hold.Close() // Wait reports what matters.
			apptest.Must(0, clients.Wait())(b)
		})
	}
}

// memory returns the bytes of live objects and stacks, and those plus the free room among the objects.
func memory() (live, held float64) {
	runtime.GC()
	runtime.GC() // The first leaves what pools hold.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse), float64(stats.HeapInuse + stats.StackInuse)
}

// transactions counts those of every connection to the database, its own and autovacuum's included.
func transactions(b *testing.B, db *pgx.Conn) (n int64) {
	time.Sleep(11 * time.Second) // An idle connection reports its figures within ten.
	err := db.QueryRow(b.Context(), "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = current_database()").Scan(&n)
	return apptest.Must(n, err)(b)
}
