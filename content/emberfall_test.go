package content_test

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/sim"
)

// emberfall returns the pack, which must have neither error nor warning.
func emberfall(t *testing.T) *contentv1.Pack {
	t.Helper()
	checked := pack.Check(pack.Read(content.Packs()["emberfall"]))
	if len(checked.Diagnostics) > 0 {
		t.Fatal(checked.Diagnostics)
	}
	return checked.Content
}

func count[T any](list []T, counts func(T) bool) (n int) {
	for _, v := range list {
		if counts(v) {
			n++
		}
	}
	return n
}

func TestEmberfallIsAWholeWorld(t *testing.T) {
	realm := emberfall(t).GetRealm()
	for what, n := range map[string]struct{ got, least int }{
		"regions with ranks": {count(realm.GetRegions(), func(r *contentv1.Region) bool { return len(r.GetRanks()) > 1 }), 3},
		"places":             {len(realm.GetLocations()), 14},
		"common monsters":    {count(realm.GetMonsters(), func(m *contentv1.Monster) bool { return !m.GetBoss() }), 24},
		"bosses with phases": {count(realm.GetMonsters(), func(m *contentv1.Monster) bool { return m.GetBoss() && len(m.GetPhases()) > 0 }), 3},
		"items":              {len(realm.GetItems()), 50},
		"item sets":          {len(realm.GetItemSets()), 2},
		"NPCs with dialogue": {count(realm.GetNpcs(), func(n *contentv1.Npc) bool { return n.GetDialogue() != "" }), 8},
		"quests":             {len(realm.GetQuests()), 12},
		"repeatable quests":  {count(realm.GetQuests(), (*contentv1.Quest).GetRepeatable), 1},
	} {
		if n.got < n.least {
			t.Errorf("there are %d %s, want at least %d", n.got, what, n.least)
		}
	}
	if settings := realm.GetSettings(); settings.GetFinalQuest() == "" || settings.GetEnding().GetArt() == "" {
		t.Error("there is no final quest, or no picture of the ending")
	}
	for _, route := range realm.GetRoutes() {
		if route.GetCondition() != nil && route.GetShutLine() == nil {
			t.Errorf("%s does not say why it is shut", route.GetId())
		}
	}
}

func wantArt[T interface {
	GetId() string
	GetArt() string
}](t *testing.T, documents []T) {
	t.Helper()
	for _, d := range documents {
		if d.GetArt() == "" {
			t.Errorf("%s has no picture", d.GetId())
		}
	}
}

func TestEverythingInEmberfallHasAPicture(t *testing.T) {
	realm := emberfall(t).GetRealm()
	wantArt(t, realm.GetRegions())
	wantArt(t, realm.GetLocations())
	wantArt(t, realm.GetMonsters())
	wantArt(t, realm.GetNpcs())
	wantArt(t, realm.GetItems())
	wantArt(t, realm.GetAbilities())
	wantArt(t, realm.GetStatuses())
	wantArt(t, realm.GetBuffs())
}

func TestEmberfallIsWonInAnEvening(t *testing.T) {
	report, err := sim.Run(t.Context(), rules.Compile(emberfall(t)).Games[0], sim.Plan{Days: 10, Seed: 1, Seeds: 20}, sim.Crew{Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	if won := report.Metric("win").Mean(); won < 1 {
		t.Fatalf("the bot won %.1f%% of its runs: %v", 100*won, report.Obstacles)
	}
	if minutes := report.Metric("minutes_to_win").Percentile(50); minutes < 90 || minutes > 240 {
		t.Errorf("the median win takes %d minutes, want 90 to 240", minutes)
	}
	if deaths := report.Metric("deaths").Mean(); deaths > 3 {
		t.Errorf("the bot died %.2f times a run, want at most 3", deaths)
	}
}

// A fight is one that the bot had, with the character as it stood before the first round.
type fight struct {
	start *engine.Turn
	// after is the time since the character was made.
	after time.Duration
	won   bool
}

func (f *fight) encounter() string { return f.start.State.GetRealm().GetFight().GetEncounter() }

// spy is a game whose bot notes every fight that it has.
type spy struct {
	engine.Game
	bot    engine.Bot
	born   time.Time
	fights []*fight
	open   *fight
}

func (s *spy) NewBot(rng *dice.Stream) engine.Bot {
	s.bot = s.Game.NewBot(rng)
	return s
}

func (s *spy) Outcome(t *engine.Turn) engine.Outcome { return s.bot.Outcome(t) }

func (s *spy) Next(t *engine.Turn) (engine.Action, time.Duration) {
	if s.born.IsZero() {
		s.born = t.Now
	}
	if ended := outcome(t); ended != pb.Outcome_OUTCOME_UNSPECIFIED && s.open != nil {
		s.open.won, s.open = ended == pb.Outcome_OUTCOME_VICTORY, nil
	}
	if s.open == nil && t.State.GetRealm().GetFight() != nil {
		s.open = &fight{start: fork(t), after: t.Now.Sub(s.born)}
		s.fights = append(s.fights, s.open)
	}
	return s.bot.Next(t)
}

func fork(t *engine.Turn) *engine.Turn {
	state := new(statev1.Character)
	proto.Merge(state, t.State)
	return &engine.Turn{State: state, Content: t.Content, Now: t.Now, Seed: t.Seed}
}

func outcome(t *engine.Turn) pb.Outcome {
	for _, event := range t.Events {
		if ended := event.GetFightEnded(); ended != nil {
			return ended.GetOutcome()
		}
	}
	return pb.Outcome_OUTCOME_UNSPECIFIED
}

// fights returns those of one whole run of the bot.
func fights(t *testing.T, game engine.Game, seed uint64) []*fight {
	t.Helper()
	s := &spy{Game: game}
	if _, err := sim.Run(t.Context(), s, sim.Plan{Days: 10, Seed: seed, Seeds: 1}, sim.Crew{}); err != nil || len(s.fights) == 0 {
		t.Fatalf("seed %d gave %d fights: %v", seed, len(s.fights), err)
	}
	return s.fights
}

func TestTheFirstFightComesWithinAMinute(t *testing.T) {
	game := rules.Compile(emberfall(t)).Games[0]
	for seed := range uint64(3) {
		if first := fights(t, game, seed)[0]; first.after > time.Minute || !first.won {
			t.Errorf("seed %d: the first fight came after %v, and won is %t", seed, first.after, first.won)
		}
	}
}

// habits are what a player does besides attacking the first monster. They need only what the
// screen shows, and use no item and no ability of any gear.
type habits struct{ interrupts, braces, killsHealers bool }

func (h habits) move(shown *pb.Fight) *pb.PlayRoundRequest {
	foes := slices.DeleteFunc(shown.GetMonsters(), func(foe *pb.Foe) bool { return foe.GetHp() == 0 })
	boss, target := foes[0], foes[0]
	if h.killsHealers {
		target = foes[len(foes)-1]
	}
	pommel := shown.GetAbilities()[0]
	req := &pb.PlayRoundRequest{Round: shown.GetRound()}
	switch intent := boss.GetIntent(); {
	case h.interrupts && intent.GetInterruptible() && intent.GetWindupLeft() == 0 && pommel.GetCooldownLeft() == 0:
		req.Action = &pb.PlayRoundRequest_Ability{Ability: &pb.AbilityAction{AbilityId: pommel.GetAbility().GetId(), Target: boss.GetSlot()}}
	case h.braces && intent.GetTelegraph() != "" && !intent.GetInterruptible() && intent.GetWindupLeft() == 0:
		req.Action = &pb.PlayRoundRequest_Defend{Defend: &pb.DefendAction{}}
	default:
		req.Action = &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{Target: target.GetSlot()}}
	}
	return req
}

// play has the fight again with these habits, and with the full HP that the bot does not always wait for.
func (h habits) play(t *testing.T, f *fight) pb.Outcome {
	t.Helper()
	turn := fork(f.start)
	look := func() *pb.Hero {
		view := new(pb.Character)
		turn.View(view)
		return view.GetRealm()
	}
	hero, full := turn.State.GetRealm(), look().GetStats().GetMaxHp()
	hero.Hp, hero.GetFight().GetFighters()[0].Hp = full, full
	for outcome(turn) == pb.Outcome_OUTCOME_UNSPECIFIED {
		if err := turn.Step(h.move(look().GetFight())); err != nil {
			t.Fatal(err)
		}
	}
	return outcome(turn)
}

func TestEachBossTeachesItsLesson(t *testing.T) {
	game := rules.Compile(emberfall(t)).Games[0]
	reader := habits{interrupts: true, braces: true, killsHealers: true}
	// Each boss beats a player who has every habit but the one that it teaches.
	unschooled := map[string]habits{
		"the-tenth-stroke":     {braces: true, killsHealers: true},
		"the-last-watch":       {interrupts: true, killsHealers: true},
		"the-long-observation": {interrupts: true, braces: true},
	}
	for seed := range uint64(10) {
		all := fights(t, game, seed)
		for encounter, without := range unschooled {
			i := slices.IndexFunc(all, func(f *fight) bool { return f.won && f.encounter() == encounter })
			if i < 0 {
				t.Fatalf("seed %d: the bot never won %s", seed, encounter)
			}
			for h, want := range map[habits]pb.Outcome{{}: pb.Outcome_OUTCOME_DEFEAT, without: pb.Outcome_OUTCOME_DEFEAT, reader: pb.Outcome_OUTCOME_VICTORY} {
				if got := h.play(t, all[i]); got != want {
					t.Errorf("seed %d, %s: %+v gave %v, want %v", seed, encounter, h, got, want)
				}
			}
		}
	}
}
