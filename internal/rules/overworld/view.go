package overworld

import (
	"slices"
	"strings"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

const (
	windowWidth, windowHeight = 48, 16
	maxStars                  = 5
)

func (g *game) View(t *engine.Turn, view *pb.Character) {
	h := g.hero(t)
	view.Overworld = &pb.Wanderer{
		X: h.GetX(), Y: h.GetY(), Wild: h.wild(),
		Level: h.GetLevel(), Xp: h.GetXp(), NextLevelXp: int32(min(g.xpFor(h.GetLevel()+1), ratio.Ceiling)),
		Hp: h.GetHp(), MaxHp: h.maxHP(), Atk: h.atk(), Def: h.def(),
		Weapon: &pb.Gear{Item: named(h.weapon()), Plus: h.GetWeapon().GetPlus()},
		Armor:  &pb.Gear{Item: named(h.armor()), Plus: h.GetArmor().GetPlus()},
		Gold:   h.GetGold(), Vault: h.GetVault(), Wins: h.GetWins(),
		Turns: h.GetTurns(), DailyTurns: g.settings.GetDailyTurns(), Asleep: h.asleep(),
		Depth: min(h.GetDepth(), int32(len(g.guardians))), Rungs: int32(len(g.guardians)),
		Satchel: h.satchelView(), SatchelSlots: g.settings.GetSatchelMax(),
	}
	if h.GetIndoors() {
		view.Overworld.Building = h.cell().building.named()
	}
}

func named(it *item) *pb.Named { return &pb.Named{Id: it.GetId(), Name: it.GetName()} }

func (b *building) named() *pb.Named { return &pb.Named{Id: b.GetKey(), Name: b.GetName()} }

func (h hero) satchelView() (view []*pb.ItemStack) {
	for it, n := range h.stacks() {
		view = append(view, &pb.ItemStack{Item: named(it), Quantity: n})
	}
	return view
}

// Look returns what the hero sees. The others are the world's heroes, with or without this one.
func Look(t *engine.Turn, others []*pb.Standing) (*pb.LookAroundResponse, error) {
	g, err := engine.GameOf[*game](t)
	if err != nil {
		return nil, err
	}
	h := g.hero(t)
	if h.GetIndoors() {
		return &pb.LookAroundResponse{Sight: &pb.LookAroundResponse_Menu{Menu: h.menu()}}, nil
	}
	return &pb.LookAroundResponse{Sight: &pb.LookAroundResponse_Surroundings{Surroundings: h.surroundings(others)}}, nil
}

func (h hero) surroundings(others []*pb.Standing) *pb.Surroundings {
	size := point{min(windowWidth, h.land.width), min(windowHeight, h.land.height)}
	view := &pb.Surroundings{
		X: min(max(h.GetX()-windowWidth/2, 0), h.land.width-size.x),
		Y: min(max(h.GetY()-windowHeight/2, 0), h.land.height-size.y),
	}
	figures := map[point]rune{}
	for _, other := range others {
		if !other.GetIndoors() && other.GetName() != h.turn.Name {
			figures[point{other.GetX(), other.GetY()}] = rivalGlyph
		}
	}
	figures[h.position()] = heroGlyph
	view.Rows = draw(point{view.GetX(), view.GetY()}, size, func(p point) rune {
		if figure, ok := figures[p]; ok {
			return figure
		}
		if b := h.land.at(p).building; b != nil {
			return []rune(b.GetGlyph())[0]
		}
		return h.land.glyphAt(p)
	})
	return view
}

func draw(corner, size point, glyph func(point) rune) []string {
	rows, row := make([]string, size.y), make([]rune, size.x)
	for y := range size.y {
		for x := range size.x {
			row[x] = glyph(corner.plus(point{x, y}))
		}
		rows[y] = string(row)
	}
	return rows
}

func (h hero) menu() *pb.Menu {
	b := h.cell().building
	menu := &pb.Menu{
		Building: b.named(), Flavor: b.GetFlavor(), Verbs: b.verbs,
		RestCost: h.settings.GetRestCost(), HealCostPerHp: h.settings.GetHealCostPerHp(),
		MaxBet: h.settings.GetGambleMaxBet(), GamesLeft: h.settings.GetGambleDailyCap(),
		Guardian: h.nextGuardian().GetName(), Boss: h.boss.GetName(), BossMinLevel: h.settings.GetWyrmMinLevel(),
	}
	if !h.asleep() {
		menu.GamesLeft = max(0, menu.GetGamesLeft()-h.GetGames())
	}
	if b.offers(verbBuy) {
		menu.Stock = h.stock
	}
	if gold, sellable := h.sellPrice(); sellable {
		menu.SellPrice = &gold
	}
	quote := func(slot string, piece *statev1.Piece) {
		if gold, ore, possible := h.forgePrice(piece); possible {
			menu.Forge = append(menu.Forge, &pb.ForgeQuote{Slot: slot, Gold: gold, Ore: &pb.ItemStack{Item: named(h.ore()), Quantity: ore}})
		}
	}
	quote("weapon", h.GetWeapon())
	quote("armor", h.GetArmor())
	return menu
}

// Standing returns what anyone may know of a hero, or nil if the character is not one. It fits the
// turn's state to its content first, so that must be a copy that is not saved.
func Standing(t *engine.Turn) *pb.Standing {
	g, err := engine.GameOf[*game](t)
	if err != nil || t.State.GetOverworld() == nil {
		return nil
	}
	g.Adopt(t)
	h := g.hero(t)
	stars := "★x" + itoa(h.GetWins())
	if h.GetWins() <= maxStars {
		stars = strings.Repeat("★", int(h.GetWins()))
	}
	return &pb.Standing{
		Name: t.Name, X: h.GetX(), Y: h.GetY(), Indoors: h.GetIndoors(), Level: h.GetLevel(), Xp: h.GetXp(), Hp: h.GetHp(), MaxHp: h.maxHP(),
		Gold: h.GetGold(), Vault: h.GetVault(), Satchel: h.satchelView(), Wins: h.GetWins(), Stars: stars,
	}
}

// Require refuses content that has no overworld.
func Require(content *engine.Content) error {
	_, err := engine.GameOf[*game](&engine.Turn{Content: content})
	return err
}

// Atlas returns the whole map.
func Atlas(content *engine.Content) (*pb.Atlas, error) {
	g, err := engine.GameOf[*game](&engine.Turn{Content: content})
	if err != nil {
		return nil, err
	}
	atlas := &pb.Atlas{
		Name: g.source.GetWorld().GetName(), Width: g.land.width, Height: g.land.height, Theme: themeOf(g.settings.GetWatchTheme()),
		GlyphRoles: map[string]string{}, RoleColors: map[string]string{},
	}
	for _, r := range slices.Concat(authorRoles, engineRoles) {
		atlas.RoleColors[r.name] = r.color
	}
	known := func(role string) string {
		if atlas.GetRoleColors()[role] == "" {
			return defaultRole
		}
		return role
	}
	atlas.Rows = draw(point{}, point{g.land.width, g.land.height}, func(p point) rune {
		glyph := g.land.glyphAt(p)
		atlas.GlyphRoles[string(glyph)] = known(g.land.at(p).terrain.GetColor())
		return glyph
	})
	for _, placed := range g.source.GetWorld().GetLocations() {
		b := g.buildings[placed.GetKey()]
		atlas.Buildings = append(atlas.Buildings, &pb.Landmark{Building: b.named(), X: placed.GetX(), Y: placed.GetY(), Glyph: b.GetGlyph(), Role: known(b.GetColor())})
	}
	return atlas, nil
}
