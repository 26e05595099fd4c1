package console_test

import (
	"context"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
	"github.com/waystone-games/waystone/services"
)

// A slowModel hands over each prompt, and answers once that has been taken.
type slowModel chan string

func (slowModel) Name() string { return "tortoise" }

func (m slowModel) Ask(ctx context.Context, prompt string) (string, error) {
	select {
	case m <- prompt:
		return `["One.", "<b>Two.</b>", "Three.", "Four.", "Five.", "Six."]`, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func TestAModelWritesARealmNPCsLines(t *testing.T) {
	t.Parallel()
	const npcs, hessa = "realm/npcs", "hessa-brandreth"
	model := make(slowModel)
	app := apptest.New(t, apptest.Front(console.New), apptest.Configure(func(_ *store.Options, o *services.Options) { o.Writer = model }))
	d := drawing{signedIn(t, app), t, app, app.Admin(t), "emberfall", ""}
	d.set(npcs, hessa, "/traits", "{}")
	d.open("/content/realm.npcs/" + hessa)
	d.Fill(at("/traits/backstory"), "She once kept bees.")
	d.Click("#write-lines")
	d.WaitText("#dialog", "Writing lines…")
	if prompt := <-model; !strings.Contains(prompt, "She once kept bees.") {
		t.Errorf("the prompt lacks what was just typed: %s", prompt)
	}
	d.WaitText("#written", "Written by tortoise")
	d.WaitText("#written", "<b>Two.</b>")
	d.Click("#written .cancel")
	d.Wait(at("/lines/5") + `[value="Six."]`)
}

func TestTemplatesWriteTheLinesThatADesignLacks(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := drawRoom(t)
	d.open("/content/levels.gdd")
	d.Click("#write-lines")
	d.WaitText("#written", "Made from templates: no API key is set.")
	d.WaitText("#written", "WREN")
	d.Click("#undo-lines")
	d.WaitText(".flash", "Undone")

	d.Click("#write-lines-MOLE")
	d.Click("#written .cancel")
	d.Click(".speakers a")
	d.Wait(at("/MOLE/5"))
	if got := d.stored(npcDialogue, "npc-dialogue"); strings.Contains(got, "WREN") {
		t.Errorf("only MOLE was to have lines: %s", got)
	}
}
