package services_test

import (
	"fmt"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

func TestTheJournalReplaysBeforeAndAfterPruning(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero := app.Hero(t).Walk("harvest-lane")
	play := func(fights int) {
		for range fights {
			hero.Engage("rat-nest")
			hero.Finish()
			app.Clock.Advance(7 * time.Second)
			apptest.Refused(hero.Character.ClaimLoot(t.Context(), &pb.ClaimLootRequest{CharacterId: hero.ID, RequestId: "-"}))(t, "NO_LOOT_WAITING")
		}
	}
	play(5)
	apptest.Must(app.Store.Import(t.Context(), emberfall(t, monsters+".json", `"hp": 12`, `"hp": 9`), store.ImportMerge))(t)
	play(5)
	app.Clock.Advance(3 * 24 * time.Hour)
	old := replay(t, app, hero.ID)
	play(1)
	all := replay(t, app, hero.ID)

	if err := app.Store.Prune(t.Context(), time.Hour); err != nil {
		t.Fatal(err)
	}
	if kept := replay(t, app, hero.ID); old <= 64 || kept != all-old/64*64 {
		t.Errorf("of %d rows, %d of them old, pruning kept %d", all, old, kept)
	}
	wantStretches(t, app, hero.ID, fmt.Sprintf("1-%d pruned, %d starting_point, %d-%d verified", old/64*64, old/64*64+1, old/64*64+2, all))
}
