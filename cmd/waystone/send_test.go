package main

import (
	"encoding/json"
	"flag"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/suite"
	"github.com/waystone-games/waystone/internal/throng"
)

var sendPlayers = flag.Int("send-players", 5000, "how many players the test of a killed server sends to")

func TestASendOutlivesItsServersAndServesEachOnce(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	ctx, url := t.Context(), pgtest.Empty(t)
	serve := func() *server { return start(t, command(t, "serve", "--database-url="+url)) }
	s, db := serve(), apptest.Must(pgx.Connect(ctx, url))(t)
	defer func() { _ = db.Close(ctx) }()
	made := apptest.Must(apptest.SignIn(t, s.url, "the first device").Character.CreateCharacter(ctx, &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t)
	apptest.Must(0, throng.Copy(ctx, db, made.GetCharacter().GetId(), *sendPlayers-1))(t)
	var admin struct{ Key string }
	apptest.Must(0, json.Unmarshal([]byte(waystone(t, "keys", "create", "--scope=admin", "--json", "--database-url="+url).out), &admin))(t)

	req := &pb.CreateSendRequest{PackId: "emberfall", Audience: new(pb.Audience), Message: "Sorry", Bundle: &pb.Bundle{Coin: 7}, RequestId: "amends"}
	began, send := time.Now(), apptest.Must(apptest.Dial(s.url, admin.Key).Admin.CreateSend(ctx, req))(t).GetSend()
	await := func(reached func() bool) {
		for client := apptest.Dial(s.url, admin.Key); !reached(); time.Sleep(5 * time.Millisecond) {
			send = apptest.Must(client.Admin.GetSend(ctx, &pb.GetSendRequest{SendId: send.GetId()}))(t).GetSend()
		}
	}
	for kill := range int32(3) {
		await(func() bool { return send.GetServed() > kill*send.GetRecipients()/5 })
		apptest.Must(0, s.Process.Kill())(t)
		_ = s.Wait() // It was killed.
		var waiting bool
		if apptest.Must(0, db.QueryRow(ctx, "SELECT EXISTS (SELECT FROM recipients)").Scan(&waiting))(t); kill == 0 && !waiting {
			t.Fatal("the send was over before its server was killed")
		}
		s = serve()
	}
	serve() // Two finish it together.
	if again := apptest.Must(apptest.Dial(s.url, admin.Key).Admin.CreateSend(ctx, req))(t).GetSend(); again.GetId() != send.GetId() {
		t.Errorf("the same request made the sends %s and %s", send.GetId(), again.GetId())
	}
	await(func() bool { return send.GetState() == pb.SendState_SEND_STATE_DONE })
	t.Logf("served %d in %v", send.GetServed(), time.Since(began))

	var once int
	apptest.Must(0, db.QueryRow(ctx, `SELECT count(*) FROM characters c WHERE version = 2 AND position($1::bytea IN state) > 0
		AND (SELECT action FROM journal WHERE character_id = c.id AND version = 2) LIKE '%.Parcel'`, []byte(send.GetId())).Scan(&once))(t)
	if once != *sendPlayers || int(send.GetServed()) != once || send.GetCoinMoved() != 7*int64(once) {
		t.Errorf("%d of %d have exactly one parcel, and the send is %v", once, *sendPlayers, send)
	}
}
