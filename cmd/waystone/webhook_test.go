package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

func TestNoWebhookIsMissedAcrossSIGKILL(t *testing.T) {
	t.Parallel()
	database := apptest.Database(t)
	s := start(t, command(t, "serve", "--database-url", database, "--webhook-allow", "127.0.0.1"))
	key := strings.TrimSpace(waystone(t, "keys", "create", "--scope", "admin", "--database-url", database).out)
	receiver := apptest.Receive(t, apptest.Dial(s.url, key), "", "character.equipment_changed")
	player := apptest.SignIn(t, s.url, "phone")
	made := apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t)

	// The server dies with some deliveries made, some in flight, some queued and some events not yet swept.
	f := &fidget{token: player.Token, id: made.GetCharacter().GetId()}
	var playing sync.WaitGroup
	playing.Go(func() {
		for n := 0; ; n++ {
			reply, err := f.act(t, s.url, n)
			if err != nil {
				return
			}
			f.replies = append(f.replies, reply)
			time.Sleep(5 * time.Millisecond) // Or there would be thousands to wait for.
		}
	})
	receiver.Await(t, 10)
	receiver.Answer(func(r *http.Request) int {
		_ = s.Process.Kill() // Another post may have done it.
		<-r.Context().Done()
		return http.StatusInternalServerError
	})
	playing.Wait()
	_ = s.Wait()
	receiver.Answer(nil)

	// Its successor starts once the dead server's leases have run out.
	later := func() time.Time { return time.Now().Add(time.Minute) }
	successor := apptest.Must(store.Open(t.Context(), store.Options{URL: database, Now: later, Webhooks: apptest.LocalSender()}))(t)
	defer successor.Close()
	apptest.Eventually(t, func() bool {
		var all strings.Builder
		for _, hook := range receiver.Await(t, len(f.replies)) {
			all.Write(hook.Data)
		}
		for n := range f.replies {
			if !strings.Contains(all.String(), fmt.Sprintf(`"version":"%d"`, n+2)) {
				return false
			}
		}
		return true
	})
}
