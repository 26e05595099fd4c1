package play

import (
	"net/http"
	"slices"
	"time"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	// chronicleEvents reaches back past a few fights, whose rounds the chronicle leaves out.
	chronicleEvents = 120
	chronicleLines  = 6
)

// A place is the world screen of a hero who is standing still.
type place struct {
	view
	hunt   *pb.Hunt
	chart  *pb.Map
	lately []line
}

// staleIn returns when the offers lapse, or rest changes their danger, whichever is sooner.
func (p place) staleIn() time.Duration {
	lapse, rested := p.until(p.hunt.GetExpireTime()), p.until(p.hero.GetFullHpTime())
	if rested > 0 {
		return min(lapse, rested)
	}
	return lapse
}

func (c *client) showWorld(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Character.GetCharacter(r.Context(), &pb.GetCharacterRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	if res.GetCharacter().GetRealm() == nil {
		web.Redirect(w, r, wanderScreen.of(characterID(r)))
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
	lately := v.chronicle(events)
	slices.Reverse(lately)
	lately = lately[:min(len(lately), chronicleLines)]
	if v.hero.GetJourney() != nil {
		c.site.Render(w, r, http.StatusOK, journeyPage(v, lately))
		return nil
	}
	return c.showPlace(w, r, v, lately)
}

func (c *client) showPlace(w http.ResponseWriter, r *http.Request, v view, lately []line) error {
	hunt, err := c.site.Hunt.GetHunt(r.Context(), &pb.GetHuntRequest{CharacterId: v.character.GetId()})
	if err != nil {
		return err
	}
	chart, err := c.site.Travel.GetMap(r.Context(), &pb.GetMapRequest{CharacterId: v.character.GetId()})
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, placePage(place{view: v, hunt: hunt.GetHunt(), chart: chart.GetMap(), lately: lately}))
	return nil
}

// lineup names an offer's monsters, such as "Wolf ×2, Crow".
func lineup(monsters []*pb.Named) string {
	var names []string
	numbers := map[string]int32{}
	for _, m := range monsters {
		if numbers[m.GetName()]++; numbers[m.GetName()] == 1 {
			names = append(names, m.GetName())
		}
	}
	for i, name := range names {
		names[i] = times(name, numbers[name])
	}
	return list(names)
}
