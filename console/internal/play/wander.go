package play

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/tiles"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// taleLines is how much of what has happened the overworld's screen tells.
const taleLines = 12

// A wander is what the overworld's screens know of a hero.
type wander struct {
	character *pb.Character
	hero      *pb.Wanderer
	atlas     *pb.Atlas
	flash     web.Flash

	// A hero has either surroundings or a menu.
	surroundings *pb.Surroundings
	menu         *pb.Menu
	tale         []line
	// halted means that the last thing to happen was a foe barring the way.
	halted bool
}

func (v wander) url(s screen) string { return s.of(v.character.GetId()) }

func (c *client) wanderOf(w http.ResponseWriter, r *http.Request) (v wander, err error) {
	seen, err := c.site.Overworld.LookAround(r.Context(), &pb.LookAroundRequest{CharacterId: characterID(r)})
	if err != nil {
		return v, err
	}
	v = wander{character: seen.GetCharacter(), hero: seen.GetCharacter().GetOverworld(), surroundings: seen.GetSurroundings(), menu: seen.GetMenu()}
	v.atlas, err = c.site.Atlas(r.Context(), v.character.GetPackId(), v.character.GetReleaseHash())
	v.flash = web.TakeFlash(w, r)
	return v, err
}

func (c *client) showWander(w http.ResponseWriter, r *http.Request) error {
	v, err := c.wanderOf(w, r)
	if err != nil {
		return err
	}
	events, err := c.history(r.Context(), v.character, chronicleEvents)
	if err != nil {
		return err
	}
	v.halted = len(events) > 0 && events[len(events)-1].GetWalked().GetHalt() == pb.Halt_HALT_FOE
	v.tale = tell(events)
	c.site.Render(w, r, http.StatusOK, wanderPage(v))
	return nil
}

// sheet draws the ground from the atlas, which has its colours, and takes the heroes from the view.
func (v wander) sheet() *tiles.Sheet {
	seen, colors := v.surroundings, v.atlas.GetRoleColors()
	sheet := tiles.NewSheet(v.atlas, int(seen.GetX()), int(seen.GetY()), len([]rune(seen.GetRows()[0])), len(seen.GetRows()))
	for y, row := range seen.GetRows() {
		for x, glyph := range []rune(row) {
			if glyph == '☻' {
				sheet.Mark(tiles.Mark{X: seen.GetX() + int32(x), Y: seen.GetY() + int32(y), Glyph: "☻", Color: colors["other_player"], Label: "Another hero"})
			}
		}
	}
	sheet.Mark(tiles.Mark{X: v.hero.GetX(), Y: v.hero.GetY(), Glyph: "@", Color: colors["player"], Label: "You", Solid: true})
	return sheet
}

func (v wander) offers(verb string) bool { return slices.Contains(v.menu.GetVerbs(), verb) }

// A square is the screen of the other heroes.
type square struct {
	wander
	ranking *pb.GetRankingResponse
	// news is the newest public entries or, if read is set, what the hero had not read.
	news []*pb.HeraldEntry
	read bool
}

// showSquare reads the Herald only for a form, because reading moves the hero's place in it.
func (c *client) showSquare(w http.ResponseWriter, r *http.Request) (err error) {
	s := square{read: r.Method == http.MethodPost}
	if s.wander, err = c.wanderOf(w, r); err != nil {
		return err
	}
	packID := s.character.GetPackId()
	if s.ranking, err = c.site.Overworld.GetRanking(r.Context(), &pb.GetRankingRequest{PackId: packID}); err != nil {
		return err
	}
	if s.read {
		unread, err := c.site.Overworld.ReadHerald(r.Context(), &pb.ReadHeraldRequest{CharacterId: s.character.GetId(), RequestId: formOf(r).requestID})
		if err != nil {
			return err
		}
		s.news = unread.GetEntries()
	} else {
		now, err := c.site.Overworld.WatchOverworld(r.Context(), &pb.WatchOverworldRequest{PackId: packID})
		if err != nil {
			return err
		}
		s.news = now.GetHerald()
	}
	slices.Reverse(s.news)
	c.site.Render(w, r, http.StatusOK, squarePage(s))
	return nil
}

// wanderAction reads the call from the button pressed: a verb and, after a colon, its object.
func (c *client) wanderAction(ctx context.Context, f form) (reply, error) {
	api, id, once := c.site.Overworld, f.characterID, f.requestID
	switch verb, object, _ := strings.Cut(f.text("do"), ":"); verb {
	case "move":
		return api.MoveHero(ctx, &pb.MoveHeroRequest{CharacterId: id, RequestId: once, Steps: object})
	case "fight":
		return api.FightFoe(ctx, &pb.FightFoeRequest{CharacterId: id, RequestId: once})
	case "flee":
		return api.FleeFoe(ctx, &pb.FleeFoeRequest{CharacterId: id, RequestId: once})
	case "quaff":
		return api.QuaffPotion(ctx, &pb.QuaffPotionRequest{CharacterId: id, RequestId: once})
	case "leave":
		return api.LeaveBuilding(ctx, &pb.LeaveBuildingRequest{CharacterId: id, RequestId: once})
	case "rest":
		return api.TakeRest(ctx, &pb.TakeRestRequest{CharacterId: id, RequestId: once})
	case "deposit":
		return api.DepositGold(ctx, &pb.DepositGoldRequest{CharacterId: id, RequestId: once, Amount: f.number("amount")})
	case "withdraw":
		return api.WithdrawGold(ctx, &pb.WithdrawGoldRequest{CharacterId: id, RequestId: once, Amount: f.number("amount")})
	case "gamble":
		return api.GambleGold(ctx, &pb.GambleGoldRequest{CharacterId: id, RequestId: once, Amount: f.number("amount")})
	case "heal":
		return api.HealWounds(ctx, &pb.HealWoundsRequest{CharacterId: id, RequestId: once})
	case "buy":
		return api.BuyWare(ctx, &pb.BuyWareRequest{CharacterId: id, RequestId: once, ItemId: object})
	case "sell":
		return api.SellWeapon(ctx, &pb.SellWeaponRequest{CharacterId: id, RequestId: once})
	case "forge":
		return api.ForgeGear(ctx, &pb.ForgeGearRequest{CharacterId: id, RequestId: once, Slot: object})
	case "descend":
		return api.DescendRung(ctx, &pb.DescendRungRequest{CharacterId: id, RequestId: once})
	case "challenge":
		return api.ChallengeBoss(ctx, &pb.ChallengeBossRequest{CharacterId: id, RequestId: once})
	case "ambush":
		return api.AmbushPlayer(ctx, &pb.AmbushPlayerRequest{CharacterId: id, RequestId: once, Target: f.text("hero")})
	case "post":
		return api.PostNote(ctx, &pb.PostNoteRequest{CharacterId: id, RequestId: once, Recipient: f.text("hero"), Text: f.text("note")})
	default:
		return api.ResumeOverworld(ctx, &pb.ResumeOverworldRequest{CharacterId: id, RequestId: once})
	}
}
