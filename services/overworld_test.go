package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/store"
)

// newDell serves the rules' test world, which is a bare folder of Understone's files.
func newDell(t *testing.T) *apptest.App {
	app := apptest.New(t)
	apptest.Must(app.Store.Import(t.Context(), pack.ReadDir("../internal/rules/overworld/testdata/dell"), store.ImportOnce))(t)
	return app
}

type wanderer struct {
	*apptest.Client
	t        *testing.T
	id, name string
}

func join(t *testing.T, app *apptest.App, name string) wanderer {
	player := app.Player(t)
	joined := apptest.Must(player.Overworld.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "dell", Name: name}))(t).GetCharacter()
	return wanderer{player, t, joined.GetId(), joined.GetName()}
}

func (w wanderer) move(steps string) {
	w.t.Helper()
	apptest.Must(w.Overworld.MoveHero(w.t.Context(), &pb.MoveHeroRequest{CharacterId: w.id, Steps: steps}))(w.t)
}

func (w wanderer) ambush(name, requestID string) (*pb.AmbushPlayerResponse, error) {
	return w.Overworld.AmbushPlayer(w.t.Context(), &pb.AmbushPlayerRequest{CharacterId: w.id, Target: name, RequestId: requestID})
}

func (w wanderer) post(name, text string) (*pb.PostNoteResponse, error) {
	return w.Overworld.PostNote(w.t.Context(), &pb.PostNoteRequest{CharacterId: w.id, Recipient: name, Text: text})
}

func (w wanderer) read() []*pb.HeraldEntry {
	w.t.Helper()
	return apptest.Must(w.Overworld.ReadHerald(w.t.Context(), &pb.ReadHeraldRequest{CharacterId: w.id}))(w.t).GetEntries()
}

func wantNews(t *testing.T, entries []*pb.HeraldEntry, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range entries {
		got = append(got, entry.GetText())
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("the Herald has %q\nwant %q", got, want)
	}
}

func TestJoiningResumesOnlyOnesOwnHero(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	ada, stranger := join(t, app, " Ada "), app.Player(t).Overworld
	app.Clock.Advance(24 * time.Hour)
	again := apptest.Must(ada.Overworld.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "dell", Name: "Ada"}))(t).GetCharacter()
	if again.GetId() != ada.id || again.GetOverworld().GetAsleep() {
		t.Errorf("joining again gave %v", again)
	}
	for name, reason := range map[string]string{"Ada": "NAME_TAKEN", "龍": "INVALID_REQUEST", "a\x00": "INVALID_REQUEST"} {
		apptest.Refused(stranger.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "dell", Name: name}))(t, reason)
	}
	apptest.Refused(stranger.JoinOverworld(t.Context(), &pb.JoinOverworldRequest{PackId: "emberfall", Name: "Bo"}))(t, "SYSTEM_NOT_IN_PACK")
	lower := &pb.JoinOverworldRequest{PackId: "dell", Name: "ada", RequestId: "1"}
	if first := apptest.Must(stranger.JoinOverworld(t.Context(), lower))(t); !proto.Equal(first, apptest.Must(stranger.JoinOverworld(t.Context(), lower))(t)) {
		t.Error("a retry got another reply")
	}
}

func TestAWinIsInTheHeraldTheHallAndTheWatch(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	bo, ada := join(t, app, "bo"), join(t, app, "Ada")
	ada.move("S")
	apptest.Must(ada.Overworld.FightFoe(t.Context(), &pb.FightFoeRequest{CharacterId: ada.id}))(t)
	ada.move("NEEEEEEN")
	apptest.Must(ada.Overworld.DescendRung(t.Context(), &pb.DescendRungRequest{CharacterId: ada.id}))(t)
	apptest.Must(bo.post("Ada", "a <secret> {actor}"))(t)
	app.Clock.Advance(49 * time.Hour)
	apptest.Must(ada.Overworld.ChallengeBoss(t.Context(), &pb.ChallengeBossRequest{CharacterId: ada.id}))(t)
	bo.move("EEE")

	public := []string{"Ada has come to these lands.", "Ada has reached level 2.", "Ada has slain Old Moss at level 2, and begins again as a legend."}
	wantNews(t, ada.read(), append(public, "bo writes: a <secret> {actor}")...)
	wantNews(t, ada.read())
	anyone := apptest.Dial(app.URL, "").Overworld
	watch := apptest.Must(anyone.WatchOverworld(t.Context(), &pb.WatchOverworldRequest{PackId: "dell"}))(t)
	wantNews(t, watch.GetHerald(), append([]string{"bo has come to these lands."}, public...)...)

	ranking := apptest.Must(anyone.GetRanking(t.Context(), &pb.GetRankingRequest{PackId: "dell"}))(t)
	first, legend := ranking.GetHeroes()[0], ranking.GetLegends()[0]
	if first.GetName() != "Ada" || first.GetStars() != "★" || legend.GetName() != "Ada" || legend.GetLevel() != 2 || legend.GetDays() != 2 {
		t.Errorf("the ranking is %v", ranking)
	}
	seen := apptest.Must(ada.Overworld.LookAround(t.Context(), &pb.LookAroundRequest{CharacterId: ada.id}))(t).GetSurroundings()
	atlas := apptest.Must(anyone.GetAtlas(t.Context(), &pb.GetAtlasRequest{PackId: "dell"}))(t).GetAtlas()
	if row := seen.GetRows()[1]; !strings.HasPrefix(row, "@.,☻") || atlas.GetGlyphRoles()["≈"] != "water" || len(atlas.GetBuildings()) != 4 {
		t.Errorf("Ada sees %s, and the atlas is %v", row, atlas)
	}

}

func TestHeroesWhoLeaveAtOnceTakeTheirNotesAndNames(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	heroes := make([]wanderer, 30)
	for i := range heroes {
		heroes[i] = join(t, app, fmt.Sprint("Hero ", i))
	}
	reader := join(t, app, "Reader")
	for i, hero := range heroes {
		apptest.Must(hero.post(heroes[i^1].name, "farewell"))(t)
	}
	apptest.Must(heroes[0].post("Reader", "remember me"))(t)
	_, errs := together(len(heroes), func(i int) (*pb.DeleteCharacterResponse, error) {
		return heroes[i].Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: heroes[i].id})
	})
	if got := reasons(errs); got[""] != len(heroes) {
		t.Errorf("outcomes are %v", got)
	}
	wantNews(t, reader.read(), "Reader has come to these lands.")
}

func TestHeroesWhoAmbushEachOtherAtOnceNeitherDeadlockNorMakeGold(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	replica := app.Replica(t)
	heroes := make([]wanderer, 24)
	for i := range heroes {
		if heroes[i] = join(t, app, fmt.Sprint("Hero ", i)); i%2 == 1 {
			heroes[i].Client = apptest.Dial(replica.URL, heroes[i].Token)
		}
	}
	app.Clock.Advance(24 * time.Hour)
	replies, errs := together(len(heroes), func(i int) (*pb.AmbushPlayerResponse, error) { return heroes[i].ambush(heroes[i^1].name, "pounce") })
	// Whoever strikes first has woken, so the other is refused.
	if got := reasons(errs); got[""] != 12 || got["TARGET_AWAKE"] != 12 {
		t.Fatalf("outcomes are %v", got)
	}
	var total, robbed int32
	for i, hero := range heroes {
		if replies[i] != nil && !proto.Equal(replies[i], apptest.Must(hero.ambush(heroes[i^1].name, "pounce"))(t)) {
			t.Errorf("%s's retry got another reply", hero.name)
		}
	}
	for _, hero := range heroes {
		hero.move("E") // A victim's server still has the row from before.
		total += apptest.Must(hero.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: hero.id}))(t).GetCharacter().GetOverworld().GetGold()
		for _, event := range apptest.Must(hero.Character.ListEvents(t.Context(), &pb.ListEventsRequest{CharacterId: hero.id}))(t).GetEvents() {
			robbed += event.GetRobbed().GetGold()
		}
	}
	deadlocks := query[int](t, database(t, app), "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")
	if total != 2400 || robbed == 0 || deadlocks > 0 {
		t.Errorf("the heroes hold %d of 2400 gold after %d was stolen, with %d deadlocks", total, robbed, deadlocks)
	}
	apptest.Refused(heroes[0].ambush("hero 1", ""))(t, "PLAYER_NOT_FOUND")
	apptest.Refused(heroes[0].ambush("\x00", ""))(t, "PLAYER_NOT_FOUND")
	apptest.Refused(heroes[0].ambush(" Hero 0", ""))(t, "TARGET_IS_SELF")
}

func TestAReaderMissesNothingThatIsWrittenMeanwhile(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	reader, writers := join(t, app, "Reader"), make([]wanderer, 12)
	for i := range writers {
		writers[i] = join(t, app, fmt.Sprint("Writer ", i))
	}
	reader.read()
	counts, errs := together(3*len(writers), func(i int) (int, error) {
		if i%3 == 0 {
			reply, err := reader.Overworld.ReadHerald(t.Context(), &pb.ReadHeraldRequest{CharacterId: reader.id})
			return len(reply.GetEntries()), err
		}
		_, err := writers[i/3].post("Reader", "hello")
		return 0, err
	})
	total := len(reader.read())
	for _, n := range counts {
		total += n
	}
	if got := reasons(errs); total != 24 || len(got) != 1 {
		t.Errorf("%d of 24 notes were read, and the outcomes are %v", total, got)
	}

	// Public entries are served from the newest 500 only. Private ones never expire.
	apptest.Must(reader.post("Writer 0", "old"))(t)
	apptest.Must(database(t, app).Exec(t.Context(), "UPDATE worlds SET herald_length = herald_length + 500"))(t)
	wantNews(t, writers[0].read(), "Reader writes: old")
}

func TestOnlyStaffAndKeysBestow(t *testing.T) {
	t.Parallel()
	app := newDell(t)
	ada := join(t, app, "Ada")
	_, secret, err := app.Store.CreateKey(t.Context(), store.Caller{}, "storyteller", store.Powers{Role: pb.Role_ROLE_SUPPORT})
	master := apptest.Dial(app.URL, apptest.Must(secret, err)(t)).Overworld
	gift := &pb.BestowGiftRequest{PackId: "dell", Name: "Ada", Reason: "a fine song", Gold: 20, RequestId: "1"}

	apptest.Refused(ada.Overworld.BestowGift(t.Context(), gift))(t, "NOT_ALLOWED")
	apptest.Must(ada.Overworld.ResumeOverworld(t.Context(), &pb.ResumeOverworldRequest{CharacterId: ada.id, RequestId: "1"}))(t)
	for range 2 {
		if gold := apptest.Must(master.BestowGift(t.Context(), gift))(t).GetCharacter().GetOverworld().GetGold(); gold != 120 {
			t.Errorf("Ada has %d gold", gold)
		}
	}
	apptest.Refused(app.Admin(t).Overworld.BestowGift(t.Context(), gift))(t, "DAILY_LIMIT")
	wantNews(t, ada.read(), "Ada has come to these lands.", "Fortune smiles on Ada: a fine song")
	if n := query[int](t, database(t, app), "SELECT count(*) FROM audit_entries WHERE actor = 'key:storyteller'"); n != 1 {
		t.Errorf("the key has %d audit entries", n)
	}
}
