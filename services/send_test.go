package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

func (k keeper) trySend(req *pb.CreateSendRequest) (*pb.CreateSendResponse, error) {
	req.PackId, req.Message = k.pack, "Sorry"
	return k.Admin.CreateSend(k.t.Context(), req)
}

func (k keeper) awaitSend(id string, reached func(*pb.Send) bool) (send *pb.Send) {
	k.t.Helper()
	apptest.Eventually(k.t, func() bool {
		send = apptest.Must(k.Admin.GetSend(k.t.Context(), &pb.GetSendRequest{SendId: id}))(k.t).GetSend()
		return reached(send)
	})
	return send
}

func sendIsDone(s *pb.Send) bool { return s.GetState() == pb.SendState_SEND_STATE_DONE }

func (k keeper) send(req *pb.CreateSendRequest) *pb.Send {
	k.t.Helper()
	return k.awaitSend(apptest.Must(k.trySend(req))(k.t).GetSend().GetId(), sendIsDone)
}

func parcels(t *testing.T, hero *apptest.Hero, id string) []*pb.Parcel {
	t.Helper()
	return apptest.Must(hero.Inbox.GetInbox(t.Context(), &pb.GetInboxRequest{CharacterId: id}))(t).GetParcels()
}

func TestASendWaitsInTheInboxOfTheCharacterLastPlayed(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, hero := newKeeper(t, app, "emberfall"), app.Hero(t)
	alt := apptest.Must(hero.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Alt"}))(t).GetCharacter()
	app.Clock.Advance(time.Minute)
	before := hero.Walk("harvest-lane").Get().GetRealm().GetCoin()

	apptest.Refused(k.trySend(&pb.CreateSendRequest{Audience: new(pb.Audience), Bundle: bundleOf(0, "pot-lod", 1)}))(t, "GOOD_NOT_FOUND")
	send := k.send(&pb.CreateSendRequest{Audience: new(pb.Audience), Bundle: bundleOf(30, "pot-lid", 1)})
	if got := parcels(t, hero, hero.ID); send.GetServed() != 1 || len(got) != 1 || got[0].GetMessage() != "Sorry" || len(parcels(t, hero, alt.GetId())) > 0 {
		t.Fatalf("the send is %v, and the inbox %v", send, got)
	}
	claimed := apptest.Must(hero.Inbox.ClaimParcel(ctx, &pb.ClaimParcelRequest{CharacterId: hero.ID, ParcelId: send.GetId()}))(t)
	if claimed.GetCharacter().GetRealm().GetCoin() != before+30 || holds(t, hero, "pot-lid") != 1 {
		t.Errorf("the claim gave %v", claimed)
	}
	account := apptest.Must(hero.Account.GetSession(ctx, new(pb.GetSessionRequest)))(t).GetSession().GetAccountId()
	if twice := apptest.Must(k.trySend(&pb.CreateSendRequest{Audience: &pb.Audience{Csv: []byte("Alt\n" + account)}, ValidateOnly: true}))(t); twice.GetSend().GetRecipients() != 1 {
		t.Errorf("a player who is listed twice gives %v", twice)
	}
	k.send(&pb.CreateSendRequest{Audience: &pb.Audience{EveryCharacter: true}})
	if len(parcels(t, hero, hero.ID)) != 1 || len(parcels(t, hero, alt.GetId())) != 1 {
		t.Error("a message to every character missed one")
	}
	replay(t, app, hero.ID)
}

func TestADryRunCountsAnAudienceAndChangesNothing(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, idle, active := newKeeper(t, app, "emberfall"), app.Hero(t), app.Hero(t)
	apptest.Must(idle.Account.LinkEmail(ctx, &pb.LinkEmailRequest{Email: "idle@example.com", Password: apptest.Password}))(t)
	account := apptest.Must(active.Account.GetSession(ctx, new(pb.GetSessionRequest)))(t).GetSession().GetAccountId()
	noon := timestamppb.New(app.Clock.Now().Add(time.Minute))
	app.Clock.Advance(time.Hour)
	active.Walk("harvest-lane")
	late := app.Hero(t)
	apptest.Must(idle.Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "hollowmere", Name: "Elsewhere"}))(t)
	newShop(t, app).sell("no-play", idle.ID, &pb.Bundle{Coin: 1}, delivered)
	table := func(text string) *pb.Audience { return &pb.Audience{Csv: []byte(text)} }
	for name, tc := range map[string]struct {
		audience *pb.Audience
		want     string
	}{
		"everyone":       {new(pb.Audience), "3 for 6 []"},
		"created before": {&pb.Audience{CreatedBefore: noon}, "2 for 4 []"},
		"created after":  {&pb.Audience{CreatedAfter: noon}, "1 for 2 []"},
		"played after":   {&pb.Audience{PlayedAfter: noon}, "2 for 4 []"},
		"renown":         {&pb.Audience{MinRenown: 1000}, "0 for 0 []"},
		"a bare list":    {table("IDLE@example.com\r\n" + account + "\r\n\r\n" + strings.ToUpper(late.Get().GetName()) + "\r\nNobody\r\n" + late.ID), "3 for 6 [5]"},
		"coin by row":    {table("\uFEFFCharacter ID;Coin\n" + idle.ID + ";5\n" + late.ID + ";40\n" + account + ";1\n"), "2 for 45 [4]"},
		"a filtered one": {&pb.Audience{Csv: []byte(idle.ID + "\n" + late.ID), CreatedAfter: noon}, "1 for 2 []"},
	} {
		got := apptest.Must(k.trySend(&pb.CreateSendRequest{Audience: tc.audience, Bundle: &pb.Bundle{Coin: 2}, ValidateOnly: true}))(t)
		lines := []int32{}
		for _, row := range got.GetUnmatched() {
			lines = append(lines, row.GetLine())
		}
		if counted := fmt.Sprint(got.GetSend().GetRecipients(), " for ", got.GetSend().GetCoin(), " ", lines); counted != tc.want {
			t.Errorf("%s: counted %s, want %s", name, counted, tc.want)
		}
	}
	for text, reason := range map[string]string{
		"": "INVALID_REQUEST", "name\n": "AUDIENCE_UNMATCHED", idle.ID + "\nNobody": "AUDIENCE_UNMATCHED",
		"id,coin\n" + idle.ID + ",-5": "INVALID_REQUEST", "id,coin\n" + idle.ID + ",1\n" + idle.ID + ",2": "INVALID_REQUEST",
	} {
		apptest.Refused(k.trySend(&pb.CreateSendRequest{Audience: table(text)}))(t, reason)
	}
	if sends := apptest.Must(k.Admin.ListSends(ctx, &pb.ListSendsRequest{PackId: "emberfall"}))(t).GetSends(); len(sends) > 0 {
		t.Errorf("counts and refusals made %v", sends)
	}
}

func TestATakeSaysWhoNoLongerHadIt(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, rich, spent := newKeeper(t, app, "emberfall"), app.Hero(t), app.Hero(t)
	purse := rich.Get().GetRealm().GetCoin()
	send := k.send(&pb.CreateSendRequest{Take: true, Audience: &pb.Audience{Csv: fmt.Appendf(nil, "character_id,coin\n%s,3\n%s,%d", rich.ID, spent.ID, purse+90)}})
	problems := apptest.Must(k.Admin.ListSendProblems(ctx, &pb.ListSendProblemsRequest{SendId: send.GetId()}))(t).GetProblems()
	if send.GetServed() != 1 || send.GetCoinMoved() != int64(purse)+3 || len(problems) != 1 || problems[0].GetCharacterId() != spent.ID || problems[0].GetProblem() != "no longer had 90 coin" {
		t.Errorf("the send is %v, with %v", send, problems)
	}
	if rich.Get().GetRealm().GetCoin() != purse-3 || spent.Get().GetRealm().GetCoin() != 0 || parcels(t, rich, rich.ID)[0].GetMessage() != "Sorry" {
		t.Errorf("they are left as %v and %v", rich.Get(), spent.Get())
	}
	replay(t, app, spent.ID)
	apptest.Must(spent.Character.DeleteCharacter(ctx, &pb.DeleteCharacterRequest{CharacterId: spent.ID}))(t)
	if n := query[int](t, database(t, app), "SELECT count(*) FROM recipients"); n > 0 {
		t.Errorf("%d rows outlive the character", n)
	}
}

func TestASendGoesRoundLockedAndBrokenCharactersAndCanBeStopped(t *testing.T) {
	t.Parallel()
	app, ctx := apptest.New(t), t.Context()
	k, free, locked, broken := newKeeper(t, app, "emberfall"), app.Hero(t), app.Hero(t), app.Hero(t)
	apptest.Must(database(t, app).Exec(ctx, `UPDATE characters SET state = '\xff' WHERE id = $1`, broken.ID))(t)
	release := locked.Hold()
	var ids []string
	for range 2 {
		ids = append(ids, apptest.Must(k.trySend(&pb.CreateSendRequest{Audience: new(pb.Audience)}))(t).GetSend().GetId())
		k.awaitSend(ids[len(ids)-1], func(s *pb.Send) bool { return s.GetServed() == 1 && s.GetFailed() == 1 })
	}
	if stopped := apptest.Must(k.Admin.CancelSend(ctx, &pb.CancelSendRequest{SendId: ids[0]}))(t).GetSend(); stopped.GetState() != pb.SendState_SEND_STATE_CANCELED {
		t.Errorf("the send is %v", stopped)
	}
	release()
	k.awaitSend(ids[1], sendIsDone)
	if got := parcels(t, locked, locked.ID); len(got) != 1 || got[0].GetId() != ids[1] || len(parcels(t, free, free.ID)) != 2 {
		t.Errorf("the character that was locked has %v", got)
	}
}

func TestATakeReachesACharacterThatIsPinnedBeforeARename(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero := app.Hero(t).Walk("harvest-lane")
	hero.Engage("rat-nest")
	apptest.Must(app.Store.Import(t.Context(), everythingRenamed(t), store.ImportOverwrite))(t)
	send := newKeeper(t, app, "emberfall").send(&pb.CreateSendRequest{Take: true, Audience: new(pb.Audience), Bundle: bundleOf(0, renamedPrefix+"hearth-tonic", 2)})
	if send.GetServed() != 1 || holds(t, hero, "hearth-tonic") != 0 {
		t.Errorf("the send is %v", send)
	}
}
