package console_test

import (
	"bytes"
	"html"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/scene"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestEmberfallsStoryIsFinishedByClicking(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	way := scene.Prove(rules.Compile(pack.Check(pack.Read(content.Packs()["emberfall"])).Content)).GetEndings()[0]
	app, r := apptest.New(t, apptest.Front(console.New)), reader{browsertest.New(t)}
	r.Prefer("dark")
	r.Go(app.URL + "/play?pack=emberfall")
	r.Fill("#name", "Wren"+browsertest.Enter)
	r.Click("#start-story")
	r.Wait(".theatre")
	r.skip()

	var outlined bool
	for _, move := range way.GetMoves() {
		if move.GetApplyVerb() != nil && !outlined {
			outlined = true
			r.Press(browsertest.F1)
			r.Until(`getComputedStyle(document.querySelector(".hotspots polygon")).stroke !== "none"`)
			r.Press(browsertest.F1)
			r.Until(`getComputedStyle(document.querySelector(".hotspots polygon")).stroke === "none"`)
			r.Until(`document.querySelector("#music").currentTime > 0`)
		}
		r.follow(move)
	}
	r.WaitText(`#ending[data-ending="`+way.GetEndingId()+`"]`, "You receive 60")
	browsertest.NewAuditor(t).Audit(r.Page, "the ending")
	r.Click("#continue")
	r.WaitText(".side .lines", "You see the tale to its end.")
}

func TestAStoryIsPlayedWithTheRingAndKeys(t *testing.T) {
	t.Parallel()
	r := enterStudy(t, newStudy(t))
	before := r.Spot(`[data-actor="ida"]`, 0.5, 1)
	r.RightClickAt(r.Exposed(shape("desk")))
	r.Click(`#ring [data-verb="look"]`)
	r.WaitText(".bubble", "Oak, and inky.")
	if after := r.Spot(`[data-actor="ida"]`, 0.5, 1); after.X <= before.X || after.Y < r.Spot("polygon.ground", 0, 0).Y {
		t.Errorf("Ida went from %v to %v, which is no nearer the desk, or off the floor", before, after)
	}
	r.skip()
	r.Wait(`[name="verb"][value="use"]:checked`)

	// The key lies on the desk, and is listed first.
	r.RightClickAt(r.Spot(shape("key"), 0.5, 0.5))
	r.Press(browsertest.Escape)
	if r.Has("#ring, #pause") {
		t.Error("Escape did not just close the ring")
	}
	r.RightClickAt(r.Spot(shape("key"), 0.5, 0.5))
	r.Press(browsertest.ArrowLeft)
	r.WaitText("#status", "Take Brass key")
	r.press(browsertest.Enter)
	r.Click(`[value="item:key"]`)
	r.WaitText("#status", "Use Brass key")
	r.Click(`[value="item:key"]`)
	r.WaitText(".bubble", "I polish it.")
	r.skip()
	wantPhoto(t, r)

	r.press("q")
	r.WaitText("#log", "Moth: Keys open chests.")
	r.press("1")
	r.press(browsertest.ArrowRight)
	r.WaitText("h1", "The study") // A player has no reviewing walk.

	r.Focus(`[value="hotspot:exit:map"]`)
	r.press(browsertest.Enter)
	r.WaitText("[data-pin]", "The vault")
	r.click(shape("exit:vault"))
	r.Click(`[value="item:key"]`)
	r.click(shape("chest"))
	r.WaitText("#ending", "It is full of ink.")
	r.click(`[value="start"]`)
	r.WaitText("h1", "The study")

	r.press(browsertest.Escape)
	r.Click(`#pause [data-tool="sound"]`)
	r.Wait(`.bar [data-tool="sound"][aria-pressed="false"]`)
	r.Click("#pause summary")
	r.Click(`[value="abandon"]`)
	r.Click("#start-story")
	r.WaitText("#title", "The study")
}

func TestAStoryResumesAfterAReloadAndIsAccessible(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	auditor := browsertest.NewAuditor(t)
	app := newStudy(t)
	r := enterStudy(t, app)
	_, id := otherClient(t, app, r.Page)
	reload := func() { r.Go(app.URL + "/play/" + id) }
	auditor.Audit(r.Page, "a scene")

	r.Press("3")
	r.click(shape("clerk"))
	r.press("1")
	reload()
	r.WaitText("#dialog :disabled s", "Why?")
	if box, divider := r.Spot("#dialog", 1, 0), r.Spot(".divider", 0, 0); box.X > divider.X {
		t.Errorf("the dialogue reaches %v, past the divider at %v", box.X, divider.X)
	}
	auditor.Audit(r.Page, "a dialogue")
	r.press("2")

	ground := r.Style(".bar", "background-color")
	r.Press("2")
	r.click(shape("bell"))
	reload()
	r.WaitText(".bubble", "Who rang?")
	r.skip()
	r.WaitText("#note", "midnight")
	if r.Has("#inventory") || r.Style(".bar", "background-color") == ground {
		t.Error("the cutscene has not hidden the HUD and changed the theme")
	}
	auditor.Audit(r.Page, "a cutscene")
	r.Press(" ")
	r.WaitText("#asides", "He knows who rang.")
	if r.Has(`.bubble, [value="listen"]`) {
		t.Error("listening has played the cutscene again, or is still on offer")
	}
	r.press("c")
	r.WaitText("#log", "He knows who rang.")
	r.press(browsertest.Escape)
	auditor.Audit(r.Page, "the pause menu")
}

func TestAStoryScalesByWholeNumbers(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	r := enterStudy(t, newStudy(t))
	for _, tc := range []struct {
		width, height  int64
		across, down   float64
		dividerAtPixel float64
	}{{2560, 1440, 1280, 760, 788}, {1280, 720, 640, 380, 394}} {
		r.Resize(tc.width, tc.height)
		from, to := r.Spot(".theatre", 0, 0), r.Spot(".theatre", 1, 1)
		if to.X-from.X != tc.across || to.Y-from.Y != tc.down || r.Spot(".divider", 0, 0).X-from.X != tc.dividerAtPixel {
			t.Errorf("%+v: the screen is from %v to %v", tc, from, to)
		}
	}
	r.Resize(360, 740)
	r.Until("document.documentElement.scrollWidth <= 360")
	r.Click(`.things [value="hotspot:bell"]`)
	r.WaitText(".bubble", "Who rang?")
}

func TestAStoryOfAnotherSizeKeepsItsHUD(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	r := enterStudy(t, newStudy(t, `"player"`, `"screen": [800, 300], "sceneRect": [0, 0, 800, 300], "windowScale": 1, "player"`))
	from, to := r.Spot("#picture", 0, 0), r.Spot("#picture", 1, 1)
	if to.X-from.X != 800 || to.Y-from.Y != 300 || r.Spot(".bar", 0, 1).Y > from.Y || r.Spot("#status", 0, 0).Y < to.Y {
		t.Errorf("the picture is from %v to %v, or covered", from, to)
	}
	r.ClickAt(browsertest.Spot{X: from.X + 390, Y: from.Y + 90})
	r.WaitText(".bubble", "Who rang?")
}

func TestAuthorWalksThroughAStorysScenes(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := newStudy(t)
	page := signedIn(t, app)
	page.Go(app.URL + "/console/packs/study/content/scenes.scenes/vault?view=form")
	game := page.Frame("#preview iframe")
	game.WaitText("h1", "The vault")
	game.Click(`[name="verb"][value="look"]`)
	for _, step := range []struct{ key, title string }{{browsertest.ArrowRight, "The town"}, {browsertest.ArrowLeft, "The vault"}} {
		game.WaitText("html:not([data-playing])", "")
		page.Press(step.key)
		game.WaitText("h1", step.title)
	}
	game.WaitText("html:not([data-playing])", "")
	page.Fill(at("/title"), "The strongroom")
	game.WaitText("h1", "The strongroom")
}

func TestAStoryIsPlayedWithoutScript(t *testing.T) {
	t.Parallel()
	g := newGamer(t, serveFolders(t, []string{"study", "ford"}, []string{
		`"name": "The Hut",`, `"name": "The Hut", "story": {"name": "The Ledger", "rewards": [{"effects": [{"coin": 7}]}]},`,
	}))
	hut := g.enterFord("Wren").says("The Ledger")
	g.open(hut.path + "/story").says("<h1>The Hut")
	hut.press("/story", "do", "start")
	s := g.open(hut.path).says("The study").omits("review:")
	s.press("/story", "do", "review:on").says("only for authors", "The study")
	s = g.open(hut.path).press("/story", "do", "hotspot:key", "verb", "take").says("You gain Brass key.", `value="take" data-phrase="Take" checked`)
	s = s.press("/story", "do", "hotspot:key", "verb", "take").has(http.StatusOK).says("That is no longer there.")
	s = s.press("/story", "do", "hotspot:exit:map").press("/story", "do", "hotspot:exit:vault")
	s.press("/story", "do", "hotspot:chest", "with", "key").says("It is full of ink.", "You receive 7 pennies.", "Back to The Hut")
	g.open(hut.path).says("You see the tale to its end.")
}

func TestAStorysTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `</template></svg><img id='bad' src=x>&amp;`
	var edits []string
	for _, text := range []string{"The study", "Brass key", "Moth", "We are shut.", "Why?", "midnight", "The town"} {
		edits = append(edits, `"`+text+`"`, `"`+hostile+`"`)
	}
	app := newStudy(t, edits...)
	newGamer(t, app).open("/play?pack=study").press("/play", "name", "Ash").says(html.EscapeString(hostile)).omits("<img id")

	r := enterStudy(t, app)
	r.Press("4")
	r.ClickAt(r.Exposed(shape("key")))
	r.WaitText(".bubble", hostile)
	r.skip()
	r.Press("3")
	r.ClickAt(r.Exposed(shape("clerk")))
	r.WaitText(".bubble", hostile)
	r.skip()
	r.WaitText(".replies", hostile)
	r.press("2")
	r.Press("2")
	r.Click(`[value="item:key"]`)
	r.WaitText("#status", hostile)
	r.WaitText("h1", hostile)
	r.Until(`!document.querySelector("#bad")`)
}

func wantPhoto(t *testing.T, r reader) {
	t.Helper()
	dir := t.TempDir()
	r.SaveDownloads(dir)
	r.Press(browsertest.F2)
	var saved []string
	apptest.Eventually(t, func() bool {
		saved = apptest.Must(filepath.Glob(filepath.Join(dir, "*.png")))(t)
		return len(saved) > 0
	})
	photo := apptest.Must(png.Decode(bytes.NewReader(apptest.Must(os.ReadFile(saved[0]))(t))))(t)
	if size := photo.Bounds().Size(); size.X != 1280 || size.Y != 484 || photo.At(640, 100) == photo.At(640, 400) {
		t.Errorf("the photo is %v, or blank", size)
	}
}
