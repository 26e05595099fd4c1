package console_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/suite"
)

const storyScenes = "scenes/scenes"

// on returns where a pixel of a scene's picture is.
func (d drawing) on(x, y float64) browsertest.Spot {
	d.t.Helper()
	return d.Spot("#backdrop .covered", x/640, y/380)
}

// outlined waits for the server to have drawn a shape.
func (d drawing) outlined(pointer, corners string) {
	d.t.Helper()
	d.Wait(fmt.Sprintf(`html:not([aria-busy]) %s [points=%q]`, byID("shape"+pointer), corners))
	d.Until(fmt.Sprintf(`!document.documentElement.ariaBusy && document.querySelector("[name=part]").value === %q`, pointer))
}

func TestAHotspotIsDrawnOnItsBackground(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	const key, chest = "hut", `{"setFlag":"chest-emptied"}]}}]}`
	d := draw(t, "lowtide")
	was := d.stored(storyScenes, key)
	d.open("/content/scenes.scenes/" + key)
	d.Wait("#backdrop image")

	d.Click("#draw-hotspots")
	d.Drag(d.on(300, 100), d.on(360, 140))
	d.Wait(at("/hotspots/2/label") + ":focus")
	d.Press("<b>Oar</b>")
	d.WaitText(byID("shape/hotspots/2"), "<b>Oar</b>")
	was = d.want(storyScenes, key, was, chest, chest+`,{"id":"hotspot-1","label":"<b>Oar</b>","area":{"rect":[300,100,60,40]}}`)

	d.Drag(d.on(330, 120), d.on(340, 130))
	d.outlined("/hotspots/2", "310,110 370,110 370,150 310,150")
	d.Drag(d.on(370, 150), d.on(390, 170))
	d.outlined("/hotspots/2", "310,110 390,110 390,170 310,170")
	was = d.want(storyScenes, key, was, "[300,100,60,40]", "[310,110,80,60]")

	d.Focus(byID("shape/hotspots/2"))
	d.Press(browsertest.ArrowRight + browsertest.ArrowRight)
	d.outlined("/hotspots/2", "312,110 392,110 392,170 312,170")
	was = d.want(storyScenes, key, was, "[310,110,", "[312,110,")
	d.Press(browsertest.Enter + browsertest.Delete)
	d.outlined("/hotspots/2", "392,110 392,170 312,170")
	d.want(storyScenes, key, was, `"rect":[312,110,80,60]`, `"polygon":[[392,110],[392,170],[312,170]]`)
	d.Click("#undo")
	d.outlined("/hotspots/2", "312,110 392,110 392,170 312,170")
	d.want(storyScenes, key, was)

	// A scene's first walkbox joins the floor that it had from the settings.
	d.Click("#draw-walkboxes")
	for _, corner := range [][2]float64{{100, 180}, {200, 180}, {150, 220}, {100, 180}} {
		d.ClickAt(d.on(corner[0], corner[1]))
	}
	d.outlined("/walkboxes/1", "100,180 200,180 150,220")
	was = d.want(storyScenes, key, was, `"left"}]`, `"left"}],"walkboxes":[[[24,220],[616,220],[632,258],[8,258]],[[100,180],[200,180],[150,220]]]`)

	d.Click("#draw-exits")
	d.ClickAt(d.on(620, 100))
	d.Wait(at("/exits/1/to") + ":focus")
	d.want(storyScenes, key, was, `"left"}`, `"left"},{"label":"A way out","side":"right"}`)
	d.Click("#remove-shape")
	d.WaitText("#open-shape", "Background")
	d.want(storyScenes, key, was)
}

// spoil lets Low Tide's only rope be used up on the net.
func (d drawing) spoil() {
	d.set(storyScenes, "hut", "/hotspots/0/onUseWith", `{"rope":[{"takeAway":{"item":"rope"}}]}`)
}

func TestAuthorStepsIntoADeadEnd(t *testing.T) {
	t.Parallel()
	d := draw(t, "lowtide")
	d.spoil()
	d.open("/publish")
	d.WaitText("#problems", "can no longer be finished")
	d.Wait("#publish:disabled")

	d.Click("#verdict a")
	d.WaitText("#verdict", "Solved, with dead ends.")
	d.WaitText("#dead-end button:has(.badge)", "Use Rope on Net")
	game := d.Frame("#stepper iframe")
	game.WaitText("h1", "The Shore")
	holdsRope := func(want bool) {
		t.Helper()
		d.Until(fmt.Sprintf(`(() => {
			const game = document.querySelector("#stepper iframe").contentDocument;
			return game.querySelector("h1")?.textContent.includes("The Hut") && Boolean(game.querySelector('[value="item:rope"]')) === %t;
		})()`, want))
	}
	d.Click("#dead-end button:has(.badge)")
	d.WaitText("#step-note", "Use Rope on Net")
	holdsRope(false)
	d.Click("#step-back")
	d.WaitText("#step-note", "Take Net")
	holdsRope(true)
	d.Press(browsertest.ArrowRight)
	d.WaitText("#step-note", "Use Rope on Net")
	holdsRope(false)

	d.Click("#ending-away summary")
	d.Wait(`#ending-away [value="0"][aria-current]`)
	d.Click("#ending-away li:last-child button")
	game.WaitText("#ending", "The ebb takes the boat")
}

func TestTheSolverIsCancelledAndNothingElseWaitsForIt(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "lowtide")
	was := d.stored(storyScenes, "hut")
	d.set("scenes/settings", "settings", "/solverLimit", "2000000")
	d.set("scenes/vars", "", "", `{"id":"knots","max":1000000}`)
	d.set(storyScenes, "hut", "/hotspots/0/onUse", `[{"addVar":{"name":"knots"}}]`)
	d.open("/problems")
	if strings.Contains(d.Text("main"), "inconclusive") {
		t.Error("the list of problems ran the solver")
	}
	d.open("/publish")
	d.WaitText("#solving progress + p", "states so far")
	d.Fill("#note", "Knots")
	d.Click("#publish")
	d.WaitText("#solving progress + p", "Publishing follows")
	d.Click("#solving button")
	d.WaitText("#solving", "Cancelled.")

	d.set(storyScenes, "hut", "", was)
	d.open("/publish")
	d.Fill("#note", "No knots")
	d.Click("#publish")
	d.WaitText(".flash", "is live")
}

func TestScenesAreShownAsAGraph(t *testing.T) {
	t.Parallel()
	d := draw(t, "lowtide")
	d.set(storyScenes, "", "", `{"id":"map","title":"The Chart"}`)
	d.set("scenes/settings", "settings", "/selector", `"map"`)
	d.set(storyScenes, "hut", "/exits/-", `{"to":"map","label":"The chart","side":"right","needs":"rigged"}`)
	d.open("/scenes")
	d.WaitText(`[data-scene="shore"] .head`, "Start")
	d.WaitText(`[data-scene="shore"] .ending`, "away")
	d.WaitText(`[data-scene="hut"] .selector .lock`, "rigged")
	d.WaitText(`[data-scene="map"] .exit.selector`, "The Hut")
	d.Wait("#graph .wire.neighbour[marker-start] ~ .wire.selector[marker-start]")
	d.Click(`[data-scene="hut"] .selector a`)
	d.WaitText("#open-shape", "The chart")
}

func TestAStorysFormsKeepWhatAFileMeans(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	const settings, line = "scenes/settings", `{"en":"No.","de":"Nein."}`
	d := draw(t, "lowtide")
	d.set(settings, "settings", "/useWithFail", line)
	was := d.stored(settings, "settings")
	d.open("/content/scenes.settings/settings")
	d.Fill(at("/useWithFail/0/en"), "Never.")
	was = d.want(settings, "settings", was, "No.", "Never.")
	d.Click(byID("add/useWithFail"))
	d.Fill(at("/useWithFail/1"), "Still no.")
	d.want(settings, "settings", was, `{"en":"Never.","de":"Nein."}`, `[{"en":"Never.","de":"Nein."},"Still no."]`)

	was = d.stored(storyScenes, "hut")
	d.open("/content/scenes.scenes/hut?view=form")
	for _, press := range [][2]string{{"add/actors", "remove/actors"}, {"add/actors", "remove/actors/0"}, {"remove/actors/0", "add/actors"}} {
		d.Click(byID(press[0]))
		d.Wait("html:not([aria-busy]) " + byID(press[1]))
	}
	d.want(storyScenes, "hut", was, `"left"}]`, `"left"}],"actors":[]`)
	d.Click(byID("remove/actors"))
	d.WaitText(at("/actors"), "Left out")
	d.want(storyScenes, "hut", was)

	d.set("scenes/items", "sail", "/onUseWith", `{"rope":[{"say":{"text":"Enough rope."}}]}`)
	was = d.stored("scenes/items", "sail")
	d.open("/content/scenes.items/sail")
	d.Fill(at("/onUseWith/rope/0/say/text"), "Enough cloth.")
	d.Click(at("/onUseWith/rope~key"))
	d.Click(`#finder [data-value="cloth"]`)
	d.Wait(at("/onUseWith/cloth~key"))
	d.want("scenes/items", "sail", was, `"rope":[`, `"cloth":[`, "Enough rope.", "Enough cloth.")
}

func TestASoundIsUploadedHeardAndPicked(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	d := draw(t, "lowtide")
	d.open("/new/scenes.sounds")
	d.Fill(at("/id"), "gull")
	d.Click(at("/path"))
	d.WaitText("#finder", "Nothing matches")
	d.Upload("#finder [type=file]", silence(t))
	d.Until(`(() => {
		const audio = document.querySelector(".picker audio");
		if (audio) audio.preload = "auto";
		return audio?.seekable.length === 1 && audio.seekable.end(0) === 1;
	})()`)
	d.Click("#save")
	d.Wait("#more")
	d.want("scenes/sounds", "gull", `{"id":"gull","path":"sounds/gull.wav"}`)

	d.open("/art?q=gull.wav")
	d.Wait(".gallery audio")
	d.open("/content/scenes.backgrounds/hut")
	d.Click(at("/path"))
	d.Wait("#finder li img")
	if d.Has(`#finder [data-value$=".wav"]`) {
		t.Error("a picture's field offers a sound")
	}
}

// silence writes a second of it as a WAV file.
func silence(t *testing.T) string {
	const header = "RIFF\x64\x1f\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x40\x1f\x00\x00"
	path := filepath.Join(t.TempDir(), "gull.wav")
	if err := os.WriteFile(path, []byte(header+strings.Repeat("\x80", 8000)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
