package play

import (
	"net/http"
	"slices"
	"time"

	"github.com/waystone-games/waystone/console/internal/floorplan"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	// chronicleEvents reaches back past a few fights, whose rounds the chronicle leaves out.
	chronicleEvents = 120
	chronicleLines  = 6
	// maxCompany is the longest page that ListNpcs gives.
	maxCompany = 500
)

// A place is the world screen of a hero who is standing still.
type place struct {
	view
	hunt    *pb.Hunt
	chart   *pb.Map
	company []*pb.Npc
	log     *pb.QuestLog
	lately  []line
	// plan may be nil.
	plan *floorplan.Plan
	// arrival is what followed on coming here, until the hero goes hunting.
	arrival []*pb.Event
}

// staleIn returns when the offers lapse, or rest changes their danger, whichever is sooner.
func (p place) staleIn() time.Duration {
	lapse, rested := p.until(p.hunt.GetExpireTime()), p.until(p.hero.GetFullHpTime())
	if rested > 0 {
		return min(lapse, rested)
	}
	return lapse
}

// mainScreen returns where a character's play goes on.
func mainScreen(character *pb.Character) screen {
	switch {
	case hostsRun(character) && climbing(character):
		return runScreen
	case hostsStory(character) && adventuring(character):
		return storyScreen
	case character.GetRealm() != nil:
		return worldScreen
	case character.GetOverworld() == nil && character.GetRun() != nil:
		return runScreen
	case character.GetOverworld() == nil && character.GetScenes() != nil:
		return storyScreen
	}
	return wanderScreen
}

func (c *client) showWorld(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Character.GetCharacter(r.Context(), &pb.GetCharacterRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	if s := mainScreen(res.GetCharacter()); s != worldScreen {
		web.Redirect(w, r, s.of(characterID(r)))
		return nil
	}
	v, err := c.viewOf(w, r, res.GetCharacter())
	switch {
	case err != nil:
		return err
	case v.fighting():
		return c.showFight(w, r, v)
	}

	events, err := c.history(r.Context(), v.character, chronicleEvents)
	if err != nil {
		return err
	}
	quests, err := c.questLog(r)
	if err != nil {
		return err
	}
	p := place{view: v, log: quests.GetQuestLog(), lately: v.chronicle(slices.DeleteFunc(slices.Clone(events), speaks))}
	slices.Reverse(p.lately)
	p.lately = p.lately[:min(len(p.lately), chronicleLines)]
	if v.hero.GetJourney() != nil {
		c.site.Render(w, r, http.StatusOK, journeyPage(v, p.log, p.lately))
		return nil
	}
	if i := lastIndex(events, arrives); i > lastIndex(events, func(e *pb.Event) bool { return e.GetHunted() != nil }) {
		p.arrival = changeFrom(events[i:])
	}
	return c.showPlace(w, r, p)
}

func (c *client) showPlace(w http.ResponseWriter, r *http.Request, p place) error {
	hunt, err := c.site.Hunt.GetHunt(r.Context(), &pb.GetHuntRequest{CharacterId: p.character.GetId()})
	if err != nil {
		return err
	}
	chart, err := c.site.Travel.GetMap(r.Context(), &pb.GetMapRequest{CharacterId: p.character.GetId()})
	if err != nil {
		return err
	}
	company, err := c.site.Npc.ListNpcs(r.Context(), &pb.ListNpcsRequest{CharacterId: p.character.GetId(), PageSize: maxCompany})
	if err != nil {
		return err
	}
	if p.plan, err = c.floorPlan(r.Context(), p.view); err != nil {
		return err
	}
	p.hunt, p.chart, p.company = hunt.GetHunt(), chart.GetMap(), company.GetNpcs()
	c.site.Render(w, r, http.StatusOK, placePage(p))
	return nil
}

// lineup names an offer's monsters, such as "Wolf ×2, Crow".
func lineup(monsters []*pb.Named) string {
	names := make([]string, len(monsters))
	for i, m := range monsters {
		names[i] = m.GetName()
	}
	return words.Lineup(names)
}
