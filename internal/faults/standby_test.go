//go:build linux

package faults

import (
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

// A commit whose wait for the standby is broken off shows on the primary, where a retry finds it.
func TestNoRetryIsAcknowledgedBeforeTheStandbyHasIt(t *testing.T) {
	t.Parallel()
	r, ctx := newRig(t, false), t.Context()
	player, shop := r.client(waystone.Options{Credentials: waystone.Device("a patient device")}), r.client(waystone.Options{Token: r.key})
	join := func(name string) (*pb.JoinOverworldResponse, error) {
		return player.Overworld.JoinOverworld(ctx, &pb.JoinOverworldRequest{PackId: overworldPack, Name: name})
	}
	walker, customer := apptest.Must(join("Walker"))(t).GetCharacter().GetId(), apptest.Must(join("Customer"))(t).GetCharacter().GetId()
	r.db.addStandby()
	r.db.replication.each((*link).silence)

	calls := map[string]func() (any, error){
		"a new character": func() (any, error) { return join("Latecomer") },
		"an action": func() (any, error) {
			return player.Overworld.MoveHero(ctx, &pb.MoveHeroRequest{CharacterId: walker, Steps: "N"})
		},
		"a grant": func() (any, error) {
			return shop.Grant.CreateGrant(ctx, &pb.CreateGrantRequest{OrderId: "order", CharacterId: customer, Bundle: &pb.Bundle{Coin: 1}})
		},
	}
	answered := make(chan string, len(calls))
	for name, call := range calls {
		r.clients.Go(func() {
			if _, err := call(); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			answered <- name
		})
	}
	await(t, "several retries of each", func() bool {
		r.db.primary().exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
		return len(answered) == len(calls) || r.failures.Load() >= int64(4*len(calls))
	})
	for range len(answered) {
		t.Errorf("%s was acknowledged while only the primary had it", <-answered)
	}
	r.db.replication.each((*link).cut) // The standby connects again.
	r.clients.Wait()
}
