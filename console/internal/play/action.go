package play

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A form is what the player posted.
type form struct {
	characterID, requestID string
	values                 url.Values
}

func formOf(r *http.Request) form {
	return form{characterID: characterID(r), requestID: valid(web.RequestID(r)), values: r.PostForm}
}

func (f form) text(name string) string { return valid(f.values.Get(name)) }

// number returns 0 for a field that is absent, and -1, which the API refuses, for one that is no number.
func (f form) number(name string) int32 {
	if !f.values.Has(name) {
		return 0
	}
	return int32(wholeNumber(f.values.Get(name), 32))
}

// next returns the address to go on to. A fight's target stays chosen from round to round, as does a story's verb.
func (f form) next() string {
	if screen(f.text("then")) == storyScreen {
		return storyScreen.of(f.characterID) + either(f.values.Has("verb"), "?verb="+verbNamed(f.text("verb")).id, "")
	}
	if then := screen(f.text("then")); slices.Contains([]screen{inventoryScreen, resultScreen, questScreen, wanderScreen, inboxScreen}, then) {
		return then.of(f.characterID)
	}
	if npcID := f.text("npc"); npcID != "" {
		return visitOf(npcID, f.values).screen().of(f.characterID)
	}
	next := either(screen(f.text("then")) == runScreen, runScreen, worldScreen).of(f.characterID)
	if target := f.number("target"); target > 1 {
		return next + "?target=" + strconv.Itoa(int(target))
	}
	return next
}

// A reply is what every action's response has in common.
type reply interface {
	GetCharacter() *pb.Character
	GetEvents() []*pb.Event
}

// An action makes the call that a form stands for.
type action func(context.Context, form) (reply, error)

// act answers a form with a redirect, and leaves a line for the next screen if it was refused.
func (c *client) act(do action) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		f := formOf(r)
		next := f.next()
		res, err := do(r.Context(), f)
		switch refusal := web.RefusalOf(err); {
		case playersDoing(refusal):
			web.SetFlash(w, r, web.Flash{Text: explain(refusal), Problem: true})
		case err != nil:
			return err
		case slices.ContainsFunc(res.GetEvents(), endsFight):
			next = resultScreen.of(f.characterID)
		}
		web.Redirect(w, r, next)
		return nil
	}
}

// actAndTell also puts what happened into words, for an action whose effect is easy to miss.
func (c *client) actAndTell(do action) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return c.act(func(ctx context.Context, f form) (reply, error) {
			res, err := do(ctx, f)
			if err != nil {
				return nil, err
			}
			cat, err := c.catalogOf(ctx, res.GetCharacter())
			if err != nil {
				return nil, err
			}
			web.SetFlash(w, r, web.Flash{Text: joinLines(cat.chronicle(res.GetEvents()))})
			return res, nil
		})(w, r)
	}
}

func (c *client) travel(ctx context.Context, f form) (reply, error) {
	return c.site.Travel.StartTravel(ctx, &pb.StartTravelRequest{CharacterId: f.characterID, RequestId: f.requestID, RouteId: f.text("route")})
}

func (c *client) hunt(ctx context.Context, f form) (reply, error) {
	return c.site.Hunt.StartHunt(ctx, &pb.StartHuntRequest{CharacterId: f.characterID, RequestId: f.requestID})
}

func (c *client) startFight(ctx context.Context, f form) (reply, error) {
	return c.site.Combat.StartFight(ctx, &pb.StartFightRequest{CharacterId: f.characterID, RequestId: f.requestID, OfferId: f.text("offer")})
}

// playRound reads the move from the button pressed: "attack", "defend", "flee", "ability:ID" or "item:ID".
func (c *client) playRound(ctx context.Context, f form) (reply, error) {
	req := &pb.PlayRoundRequest{CharacterId: f.characterID, RequestId: f.requestID, FightId: f.text("fight"), Round: f.number("round")}
	switch kind, id, _ := strings.Cut(f.text("move"), ":"); kind {
	case "attack":
		req.Action = &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{Target: f.number("target")}}
	case "ability":
		req.Action = &pb.PlayRoundRequest_Ability{Ability: &pb.AbilityAction{AbilityId: id, Target: f.number("target")}}
	case "defend":
		req.Action = &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}
	case "item":
		req.Action = &pb.PlayRoundRequest_Item{Item: &pb.ItemAction{ItemId: id}}
	case "flee":
		req.Action = &pb.PlayRoundRequest_Flee{Flee: &pb.FleeAction{}}
	}
	return c.site.Combat.PlayRound(ctx, req)
}

func (c *client) equip(ctx context.Context, f form) (reply, error) {
	return c.site.Character.EquipItem(ctx, &pb.EquipItemRequest{CharacterId: f.characterID, RequestId: f.requestID, ItemId: f.text("item")})
}

func (c *client) unequip(ctx context.Context, f form) (reply, error) {
	return c.site.Character.UnequipItem(ctx, &pb.UnequipItemRequest{CharacterId: f.characterID, RequestId: f.requestID, ItemId: f.text("item")})
}

func (c *client) use(ctx context.Context, f form) (reply, error) {
	return c.site.Character.UseItem(ctx, &pb.UseItemRequest{CharacterId: f.characterID, RequestId: f.requestID, ItemId: f.text("item")})
}

func (c *client) discard(ctx context.Context, f form) (reply, error) {
	return c.site.Character.DiscardItem(ctx, &pb.DiscardItemRequest{
		CharacterId: f.characterID, RequestId: f.requestID, ItemId: f.text("item"), Quantity: f.number("quantity"),
	})
}

func (c *client) claim(ctx context.Context, f form) (reply, error) {
	return c.site.Character.ClaimLoot(ctx, &pb.ClaimLootRequest{CharacterId: f.characterID, RequestId: f.requestID})
}
