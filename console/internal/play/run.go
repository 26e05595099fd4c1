package play

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A climb is what the screens of a run know.
type climb struct {
	view
	run   *pb.Run
	bar   *pb.RunBar
	cards *pb.RunCards
	log   runLog
	// target is the slot of the enemy that cards are aimed at.
	target int32
	// payout is what the realm made of the run's end.
	payout []line
}

func climbing(character *pb.Character) bool {
	mode := character.GetRun().GetMode()
	return mode != pb.RunMode_RUN_MODE_UNSPECIFIED && mode != pb.RunMode_RUN_MODE_ENDED
}

func hostsRun(character *pb.Character) bool { return character.GetRun().GetHosted() }

func (v climb) live() bool { return climbing(v.character) }

func (v climb) act() exhibit { return v.runArt.acts.of(v.bar.GetActName()) }

func (v climb) scenery() string { return cmp.Or(v.act().art, v.runArt.cover) }

func (v climb) fight() *pb.RunFight { return v.run.GetRoom().GetFight() }

// heading is the name that the realm gives the run, or else that of the pack.
func (v climb) heading() string {
	return cmp.Or(v.attraction("run").GetName(), v.title)
}

// A runMove is an action as a button spells it: a verb and, after a colon, its object.
type runMove string

func moveOf(verb pb.RunVerb, object string) runMove { return runMove(verb.String() + ":" + object) }

// moveAt is a move whose object is an index or a card's uid.
func moveAt[N int | int32](verb pb.RunVerb, n N) runMove { return moveOf(verb, strconv.Itoa(int(n))) }

func bareMove(verb pb.RunVerb) runMove { return moveAt(verb, 0) }

// allows reports whether the move is legal, at any target.
func (v climb) allows(move runMove) bool {
	return slices.ContainsFunc(v.run.GetLegal(), func(a *pb.RunAction) bool {
		if a.GetNode() != "" {
			return move == moveOf(a.GetVerb(), a.GetNode())
		}
		return move == moveAt(a.GetVerb(), max(a.GetUid(), a.GetIndex()))
	})
}

// control returns the attributes of the button that makes a move.
func (v climb) control(move runMove, key string) templ.OrderedAttributes {
	attrs := templ.OrderedAttributes{{Key: "name", Value: "do"}, {Key: "value", Value: string(move)}, {Key: "disabled", Value: !v.allows(move)}}
	return append(attrs, shortcut(key).Items()...)
}

func (c *client) showRun(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Run.GetRun(r.Context(), &pb.GetRunRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	character, part := res.GetCharacter(), r.PathValue("part")
	page, known := runParts[part]
	switch {
	case !known:
		c.site.NotFound(w, r)
		return nil
	case part != "" && !climbing(character):
		web.Redirect(w, r, runScreen.of(character.GetId()))
		return nil
	case hostsRun(character) && res.GetRun().GetBar() == nil:
		web.Redirect(w, r, worldScreen.of(character.GetId()))
		return nil
	}
	events, err := c.history(r.Context(), character, chronicleEvents)
	if err != nil {
		return err
	}
	v := climb{run: res.GetRun(), bar: res.GetRun().GetBar(), cards: res.GetCards()}
	if v.view, err = c.viewOf(w, r, character); err != nil {
		return err
	}
	v.log, v.target = v.narrateRun(events), aimAt(v.fight(), r.FormValue("target"))
	if end := lastIndex(events, endsRun); end >= 0 && !v.live() {
		v.payout = v.chronicle(slices.DeleteFunc(changeFrom(events[end:]), endsRun))
	}
	c.site.Render(w, r, http.StatusOK, page(v))
	return nil
}

func endsRun(e *pb.Event) bool { return e.GetRunEnded() != nil }

// aimAt returns the slot asked for if its enemy stands, or else the first whose does.
func aimAt(fight *pb.RunFight, asked string) (slot int32) {
	for _, e := range fight.GetEnemies() {
		if e.GetHp() > 0 && (slot == 0 || strconv.Itoa(int(e.GetSlot())) == asked) {
			slot = e.GetSlot()
		}
	}
	return slot
}

// incoming totals the blows that the enemies show.
func incoming(fight *pb.RunFight) (damage int64) {
	for _, e := range fight.GetEnemies() {
		for _, a := range e.GetAttacks() {
			damage += int64(a.GetDamage()) * int64(a.GetHits())
		}
	}
	return damage
}

// held returns a card of the deck as it is now.
func (v climb) held(uid int32) *pb.RunCard {
	for _, card := range v.cards.GetDeck() {
		if card.GetUid() == uid {
			return card
		}
	}
	return nil
}

func relicFacts(relic *pb.RunRelic) []string {
	facts := []string{relic.GetText()}
	if relic.GetEvery() > 0 {
		facts = append(facts, "Counted "+words.OutOf(relic.GetCount(), relic.GetEvery()))
	}
	return facts
}

func relicKind(relic *pb.RunRelic) string {
	return words.Capital(words.Enum(relic.GetRarity())) + " relic"
}

// stacksOf groups the copies of each card, keeping upgraded ones apart.
func stacksOf(cards []*pb.RunCard) (stacks [][]*pb.RunCard) {
	for _, card := range cards {
		i := slices.IndexFunc(stacks, func(stack []*pb.RunCard) bool {
			return stack[0].GetCard().GetId() == card.GetCard().GetId() && stack[0].GetUpgraded() == card.GetUpgraded()
		})
		if i < 0 {
			i, stacks = len(stacks), append(stacks, nil)
		}
		stacks[i] = append(stacks[i], card)
	}
	return stacks
}
