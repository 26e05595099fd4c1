package services_test

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func (d desk) ban(account string, length time.Duration, reason string) (*pb.BanPlayerResponse, error) {
	return d.Admin.BanPlayer(d.t.Context(), &pb.BanPlayerRequest{AccountId: account, Duration: durationpb.New(length), Reason: reason, Message: "Cool off"})
}

func TestABanHoldsOnEveryReplicaAndLapses(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	replica := app.Replica(t)
	d, hero, bystander := newDesk(t, app), app.Hero(t), app.Hero(t).On(replica)
	account, far := linkEmail(t, hero.Client, "ada@example.com").GetId(), hero.On(replica)
	apptest.Must(hero.Account.LinkDevice(t.Context(), &pb.LinkDeviceRequest{DeviceId: "ada's own telephone"}))(t)
	look := func(h *apptest.Hero) (*pb.GetCharacterResponse, error) {
		return h.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: h.ID})
	}
	soon := func(h *apptest.Hero, reason string) {
		apptest.Eventually(t, func() bool { _, err := look(h); return apptest.Info(err).GetReason() == reason })
	}
	far.Get()
	var streams []receiver
	for _, f := range []follower{followers["Connect"], followers["gRPC-Web"], followers["long poll"]} {
		streams = append(streams, f.fromNow(t, app, hero.Token, hero.ID), f.fromNow(t, replica, hero.Token, hero.ID))
	}

	apptest.Refused(d.ban(account, time.Second, "x"))(t, "INVALID_REQUEST")
	apptest.Refused(d.ban(hero.ID, time.Hour, "x"))(t, "ACCOUNT_NOT_FOUND")
	end := apptest.Must(d.ban(account, time.Hour, "botting"))(t).GetEndTime().AsTime()
	_, err := look(hero)
	if meta := apptest.Info(err).GetMetadata(); len(meta) != 2 || meta["message"] != "Cool off" || meta["end_time"] != end.Format(time.RFC3339) {
		t.Errorf("the refusal is %v, with %v", err, meta)
	}
	for _, stream := range streams {
		apptest.Refused(stream.end())(t, "BANNED")
	}
	apptest.Refused(look(far))(t, "BANNED")
	apptest.Refused(sessionOf(t, far.Client))(t, "BANNED")
	apptest.Refused(signInEmail(t, replica, "ada@example.com", password))(t, "BANNED")
	apptest.Refused(signInEmail(t, replica, "ada@example.com", "not the password"))(t, "WRONG_CREDENTIALS")
	apptest.Refused(far.Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: "ada's own telephone"}))(t, "BANNED")
	export(t, far.Client, 500)
	bystander.Get()

	app.Clock.Advance(time.Hour)
	far.Get()
	apptest.Must(signInEmail(t, replica, "ada@example.com", password))(t)
	if ban := d.player(hero.ID).GetPlayer().GetBan(); ban != nil {
		t.Errorf("a ban that has lapsed shows as %v", ban)
	}

	apptest.Must(d.ban(account, time.Hour, "again"))(t)
	soon(far, "BANNED") // It has no stream now, so only its cached session's age tells it.
	apptest.Must(d.Admin.LiftBan(t.Context(), &pb.LiftBanRequest{AccountId: account, Reason: "a mistake"}))(t)
	hero.Get()
	soon(far, "")
	wantInOrder(t, d.timeline(hero.ID, 2), "Created", "Banned until ", "[botting]", "[again]", "Ban lifted [a mistake]")
}
