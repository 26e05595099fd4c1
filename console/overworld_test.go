package console_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

// publishDell publishes the rules' small test world, with a theme.
func publishDell(t *testing.T, app *apptest.App, theme string) {
	dir := filepath.Join(t.TempDir(), "dell")
	if err := os.CopyFS(dir, os.DirFS("../internal/rules/overworld/testdata/dell")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "world.json")
	world := strings.Replace(string(apptest.Must(os.ReadFile(path))(t)), `"daily_turns"`, fmt.Sprintf(`"watch_theme": %q, "daily_turns"`, theme), 1)
	if err := os.WriteFile(path, []byte(world), 0o600); err != nil {
		t.Fatal(err)
	}
	apptest.Must(app.Store.Import(t.Context(), pack.ReadDir(dir), store.ImportMerge))(t)
}

func joinDell(t *testing.T, app *apptest.App, name string) (*apptest.Client, string) {
	player := app.Player(t)
	return player, apptest.Must(player.Overworld.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "dell", Name: name}))(t).GetCharacter().GetId()
}

func TestAnOverworldIsWonByKeyboard(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New))
	publishDell(t, app, "phosphor")
	rival, rivalID := joinDell(t, app, "<b>Bo</b>")
	page := browsertest.New(t)
	lately := func(text string) { t.Helper(); page.WaitText(".side", text) }

	page.Go(app.URL + "/play?pack=dell")
	page.Fill("#name", "Ada")
	page.Press(browsertest.Enter)
	page.WaitText("#position", "0, 1")
	page.Press("w")
	page.WaitText("h1", "The Inn")
	page.Click("#do-deposit")
	lately("You put 100 gold in the vault.")
	page.Click("#do-withdraw")
	lately("You take 100 gold")
	page.Press("l")
	page.WaitText("#position", "0, 0")
	page.Press("dd")
	page.Click(`[id="do-buy:spear"]`)
	lately("You buy Spear for 21 gold.")
	page.Press("l")
	page.WaitText("#position", "2, 0")
	page.Press("ss")
	page.WaitText("#position", "foes live here")
	page.Press("f")
	lately("You beat Vole in 1 round (+3 gold, +4 XP).")
	page.Press(strings.Repeat(browsertest.ArrowRight, 4) + "ww")
	page.WaitText("h1", "The Hole")
	page.Press("e")
	lately("You reach level 2")
	page.Press("c")
	lately("Hall of Legends")

	app.Clock.Advance(24 * time.Hour)
	apptest.Must(rival.Overworld.PostNote(t.Context(), &pb.PostNoteRequest{CharacterId: rivalID, Recipient: "Ada", Text: "<i>well done</i>"}))(t)
	page.Click(`.rail a[href$="/heroes"]`)
	page.WaitText(".rank", "Ada ★")
	page.Click("#read")
	page.WaitText(".herald", "<b>Bo</b> writes: <i>well done</i>")
	page.Fill("#victim", "<b>Bo</b>")
	page.Click("#do-ambush")
	page.WaitText(".notice", "has been up today")
}

func TestTheWatchFollowsAWorld(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	var down atomic.Bool
	app := apptest.New(t, apptest.Front(func(api http.Handler, log *slog.Logger) http.Handler {
		pages := console.New(api, log)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				http.Error(w, "down", http.StatusBadGateway)
				return
			}
			pages.ServeHTTP(w, r)
		})
	}))
	page := browsertest.New(t)
	for _, theme := range []string{"amber", "ice", "ember", "phosphor"} {
		publishDell(t, app, theme)
		app.Clock.Advance(time.Second)
		page.Go(app.URL + "/watch/dell")
		want := apptest.Must(apptest.Dial(app.URL, "").Overworld.GetAtlas(t.Context(), &pb.GetAtlasRequest{PackId: "dell"}))(t).GetAtlas().GetTheme()
		for property, color := range map[string]string{"--text": want.GetText(), "--accent": want.GetAccent(), "--back": want.GetBackground()} {
			if got := page.Style(".watch", property); got != color {
				t.Errorf("%s: %s is %s, and the API says %s", theme, property, got, color)
			}
		}
	}
	page.WaitText(".clock", "day")

	bo, id := joinDell(t, app, "<b>Bo</b>")
	joinDell(t, app, "Cy")
	apptest.Must(bo.Overworld.PostNote(t.Context(), &pb.PostNoteRequest{CharacterId: id, Recipient: "Cy", Text: "private"}))(t)
	app.Clock.Advance(8 * time.Hour)
	page.WaitText(".clock", "20:00 UTC, night")
	if text := page.Text(".watch"); !strings.Contains(text, "<b>Bo</b> has come") || strings.Contains(text, "private") {
		t.Errorf("the Watch says %s", text)
	}
	down.Store(true)
	page.Wait(".lost:not([hidden])")
	down.Store(false)
	page.Wait(".watch:has(.lost[hidden])")

	page.Go(app.URL + "/watch/emberfall")
	page.WaitText("h1", "Not Found")
}
