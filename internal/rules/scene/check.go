package scene

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

var (
	checks       engine.Checks
	scriptChecks = script.NewChecker(&checks)

	badBackground = checks.Unfinished("background-size", `A background cannot be read, or is not exactly the size of "screen".`)
	badArea       = checks.Unfinished("bad-area", "An area is empty, or goes off the screen.")
	sameExit      = checks.Error("same-exit", "Two exits of a scene lead to the same place, and so have the same name.")
	selectorExit  = checks.Unfinished("selector-exit", "The selector has exits of its own, though its pins are derived.")
	badSlot       = checks.Error("bad-slot", "A step names a slot that there is not, or a companion starts in two.")
	loudCompanion = checks.Unfinished("companion-voice", `A companion, or whoever makes an offered remark, is a character whose voice is not "log".`)
	noSuchEnding  = checks.Unfinished("unknown-ending", "A location pays for an ending that the story does not have.")

	hiddenHotspot = checks.Warning("hidden-hotspot", "A hotspot or an exit is wholly under the HUD, or under earlier hotspots.")
	emptyScene    = checks.Warning("empty-scene", "A scene has nothing but exits.")
	noBackground  = checks.Warning("no-background", "A scene has no background.")
)

func (g *game) Check(in engine.Inspector) {
	for _, b := range g.source.GetBackgrounds() {
		g.checkBackground(in, b)
	}
	g.checkArea(in, engine.At(g.settings, "scene_rect"), corners(&contentv1.Area{Shape: &contentv1.Area_Rect{Rect: g.settings.GetSceneRect()}}))
	g.checkFloor(in, engine.At(g.settings, "walkboxes"), g.settings.GetWalkboxes())
	for _, s := range g.source.GetScenes() {
		g.checkScene(in, s)
	}
	g.checkCompanions(in)
	scripts := g.allScripts()
	g.checkVars(in, scripts)
	g.checkFlow(in, scripts)
	if in.Coherent() {
		g.checkUnused(in, scripts)
		g.checkRewards(in, scripts)
	}
}

func (g *game) checkBackground(in engine.Inspector, b *contentv1.Background) {
	at, screen := engine.At(b, "path"), g.settings.GetScreen()
	if !in.Sound(at, engine.At(g.settings, "screen")) {
		return
	}
	help := fmt.Sprintf("save it at %d×%d, or it would be stretched", screen.GetWidth(), screen.GetHeight())
	switch size, err := in.Measure(b.GetPath()); {
	case err != nil:
		in.Report(badBackground, at, err.Error(), help)
	case size != nil && (size.GetWidth() != screen.GetWidth() || size.GetHeight() != screen.GetHeight()):
		in.Report(badBackground, at, fmt.Sprintf("this picture is %d×%d, which is not the size of the screen", size.GetWidth(), size.GetHeight()), help)
	}
}

// checkArea reports whether an area is sound.
func (g *game) checkArea(in engine.Inspector, at engine.Place, points []*contentv1.Point) bool {
	screen, size, box := g.settings.GetScreen(), engine.At(g.settings, "screen"), bounds(points)
	switch {
	case !in.Sound(at, size, size.To("width"), size.To("height")) || min(box.GetX(), box.GetY()) < 0:
	case box.GetX()+box.GetWidth() > screen.GetWidth() || box.GetY()+box.GetHeight() > screen.GetHeight():
		in.Report(badArea, at, "this area goes off the screen", fmt.Sprintf("keep it within %d×%d", screen.GetWidth(), screen.GetHeight()))
	case !shows(points, box):
		in.Report(badArea, at, "this area is empty", "give it some width and height")
	default:
		return true
	}
	return false
}

func (g *game) checkFloor(in engine.Inspector, at engine.Place, floor *contentv1.Walkboxes) {
	for i, polygon := range floor.GetPolygons() {
		g.checkArea(in, at.To("polygons", i), polygon.GetPoints())
	}
}

func (g *game) checkScene(in engine.Inspector, s *contentv1.Scene) {
	at, selector := engine.At(s), s.GetId() == g.settings.GetSelector()
	script.Distinct(scriptChecks, in, at.To("hotspots"), s.GetHotspots(), "id", (*contentv1.Hotspot).GetId)
	script.Distinct(scriptChecks, in, at.To("triggers"), s.GetTriggers(), "id", (*contentv1.SceneTrigger).GetId)
	script.Distinct(scriptChecks, in, at.To("actors", "actors"), s.GetActors().GetActors(), "character", (*contentv1.Actor).GetCharacter)
	g.checkFloor(in, at.To("walkboxes"), s.GetWalkboxes())
	g.checkSpots(in, s)
	if selector && len(s.GetExits()) > 0 {
		in.Report(selectorExit, at.To("exits"), "the selector's exits are derived", "remove these, and give each scene that should have a pin an exit to the selector")
	}
	for i, e := range s.GetExits() {
		same := func(earlier *contentv1.Exit) bool { return exitID(earlier) == exitID(e) }
		if slices.ContainsFunc(s.GetExits()[:i], same) && !selector {
			in.Report(sameExit, at.To("exits", i), fmt.Sprintf("an earlier exit is also %q", exitID(e)), `make one of them a hotspot whose "onUse" has a "goTo"`)
		}
	}
	if selector || !in.Sound(at) {
		return
	}
	if len(s.GetHotspots())+len(s.GetTriggers())+len(s.GetOnEnter()) == 0 {
		in.Report(emptyScene, at.To("id"), fmt.Sprintf("the scene %q has nothing but exits", s.GetId()), "give it a hotspot")
	}
	if s.GetBackground() == "" {
		in.Report(noBackground, at.To("background"), fmt.Sprintf("the scene %q has no background, so players see a placeholder", s.GetId()), "name one from scenes/backgrounds")
	}
}

// checkSpots takes them in the order of a click. One that comes and goes covers nothing.
func (g *game) checkSpots(in engine.Inspector, s *contentv1.Scene) {
	visible := g.settings.GetSceneRect()
	earlier := pile{width: g.settings.GetScreen().GetWidth(), rows: map[int32]*scanline{}}
	check := func(at engine.Place, area *contentv1.Area, lasting bool) {
		points := corners(area)
		if !g.checkArea(in, at, points) || !in.Sound(engine.At(g.settings, "scene_rect")) {
			return
		}
		if !shows(points, visible) {
			in.Report(hiddenHotspot, at, "this is wholly under the top bar or the HUD", `move it into "sceneRect"`)
		} else if earlier.hides(points, visible) {
			in.Report(hiddenHotspot, at, "this is wholly covered by earlier hotspots", "list it before them, or move it")
		}
		if lasting {
			earlier.covers = append(earlier.covers, points)
		}
	}
	for i, h := range s.GetHotspots() {
		check(engine.At(s, "hotspots", i, "area"), h.GetArea(), h.GetWhen() == nil)
	}
	for i, e := range s.GetExits() {
		if e.GetArea() != nil {
			check(engine.At(s, "exits", i, "area"), e.GetArea(), true)
		} else if e.GetSide() != contentv1.Side_SIDE_UNSPECIFIED && in.Sound(engine.At(g.settings, "scene_rect")) {
			check(engine.At(s, "exits", i, "side"), g.strip(e.GetSide()), true)
		}
	}
}

func (g *game) checkVoice(in engine.Inspector, at engine.Place, characterID string) {
	who := g.characters[characterID]
	if characterID == "" || who != nil && who.GetVoice() != contentv1.Voice_VOICE_LOG && in.Sound(engine.At(who, "voice")) {
		in.Report(loudCompanion, at, "only a character whose voice is \"log\" can be a companion, or offer a remark", `name one that has "voice": "log"`)
	}
}

func (g *game) checkCompanions(in engine.Inspector) {
	for _, c := range g.source.GetCompanions() {
		g.checkVoice(in, engine.At(c, "character"), c.GetCharacter())
	}
	slots := g.settings.GetCompanionSlots()
	for i, slot := range slots {
		same := func(earlier *contentv1.CompanionSlot) bool { return earlier.GetCompanion() == slot.GetCompanion() }
		if slot.GetCompanion() != "" && slices.ContainsFunc(slots[:i], same) {
			in.Report(badSlot, engine.At(g.settings, "companion_slots", i, "companion"), "this companion is in an earlier slot too", "leave this slot empty: {}")
		}
	}
}

func (g *game) checkRewards(in engine.Inspector, scripts script.List) {
	var endings []string
	for _, e := range scripts.Effects() {
		if e.GetEnd() != nil {
			sorted.Add(&endings, e.GetEnd().GetId())
		}
	}
	for _, l := range g.locations {
		for i, reward := range l.GetStory().GetRewards() {
			if id := reward.GetEnding(); id != "" && !sorted.Has(endings, id) {
				in.Report(noSuchEnding, engine.At(l, "story", "rewards", i, "ending"), fmt.Sprintf("the story has no ending %q", id), "its endings are "+strings.Join(endings, ", "))
			}
		}
	}
}
