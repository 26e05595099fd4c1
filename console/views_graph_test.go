package console_test

import (
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const dialogues = "realm/dialogs"

func TestADialogueIsEditedAsAGraph(t *testing.T) {
	t.Parallel()
	const key = "hessa-brandreth"
	d := draw(t, "emberfall")
	d.set(dialogues, key, "/pace", "1.50")
	was := d.stored(dialogues, key)

	d.open("/content/realm.npcs/" + key)
	d.Click("#outline " + byID("node/nodes/1"))
	d.WaitText(".crumb", "Hessa Brandreth")
	d.Fill(at("/nodes/1/id"), "sister")
	was = d.want(dialogues, key, was, `"id":"ilse"`, `"id":"sister"`, `"gotoNode":"ilse"`, `"gotoNode":"sister"`)

	// By keyboard: the menu's first entry is a new node.
	d.Click(byID("exit/nodes/0/choices/0"))
	d.Press(browsertest.Enter)
	d.WaitText("#open-node", "node-1")
	d.Press("<b>Duck.</b>")
	d.WaitText(`[data-node="/nodes/2"]`, "<b>Duck.</b>")
	d.Click(byID("add/nodes/2/choices"))
	d.Wait(at("/nodes/2/choices/0/text") + ":focus")
	d.Press("Right.")
	was = d.want(dialogues, key, was,
		`get behind something."}}`, `get behind something."}},{"gotoNode":"node-1"}`,
		`],"pace"`, `,{"id":"node-1","lines":[{"text":"<b>Duck.</b>"}],"choices":[{"id":"choice-1","text":"Right."}]}],"pace"`)
	game := d.Frame("#preview iframe")
	game.WaitText("button", "How do I stay alive")

	target := d.middle(byID("node/nodes/2")) // This scrolls the graph back into view.
	d.Drag(d.middle(byID("exit/nodes/0/choices/1/steps/0")), target)
	d.WaitText(`[data-node="/nodes/1"]`, "Unreachable")
	d.want(dialogues, key, was, `"gotoNode":"sister"`, `"gotoNode":"node-1"`)
	d.Click("#undo")
	d.want(dialogues, key, was)

	d.Click(byID("node/nodes/1"))
	d.WaitText("#open-node", "sister")
	d.Click("#remove-node")
	d.WaitText(".exit.dead", "sister?")
}

func TestAnNPCIsGivenADialogue(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	const npc = `{"id":"hessa-brandreth","name":"Hessa","location":"lantern-rest"}`
	d := draw(t, "emberfall")
	d.set("realm/npcs", "hessa-brandreth", "", npc)
	d.open("/content/realm.npcs/hessa-brandreth")
	d.Click("#begin-outlined")
	d.Fill(at("/nodes/0/lines/0/text"), "Wipe your feet.")
	d.want(dialogues, "hessa-brandreth-2", `{"id":"hessa-brandreth-2","nodes":[{"id":"greeting","lines":[{"text":"Wipe your feet."}]}]}`)
	d.want("realm/npcs", "hessa-brandreth", npc, `}`, `,"dialogue":"hessa-brandreth-2"}`)
	d.Frame("#preview iframe").WaitText("body", "Wipe your feet.")
}
