package services_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

const equipped = "character.equipment_changed"

func (a author) deliveries(r *apptest.Receiver) []*pb.Delivery {
	a.t.Helper()
	return apptest.Must(a.Webhook.ListDeliveries(a.t.Context(), &pb.ListDeliveriesRequest{WebhookId: r.ID}))(a.t).GetDeliveries()
}

// tried returns a webhook's newest delivery, once it has had so many attempts.
func (a author) tried(r *apptest.Receiver, attempts int) (newest *pb.Delivery) {
	a.t.Helper()
	apptest.Eventually(a.t, func() bool {
		if all := a.deliveries(r); len(all) > 0 {
			newest = all[0]
		}
		return len(newest.GetAttempts()) >= attempts
	})
	return newest
}

func (a author) ping(r *apptest.Receiver) {
	a.t.Helper()
	apptest.Must(a.Webhook.PingWebhook(a.t.Context(), &pb.PingWebhookRequest{WebhookId: r.ID}))(a.t)
}

func answering(status int) func(*http.Request) int { return func(*http.Request) int { return status } }

func TestWebhooksTellOfChosenEventsAndOfReleases(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.SendingWebhooks)
	ada, hero, reader := author{app.Admin(t), t}, app.Hero(t), newAnalyst(t, app, 0)
	fidget(t, hero, 1)
	chosen := apptest.Receive(t, ada.Client, "emberfall", equipped)
	releases := apptest.Receive(t, ada.Client, "", "release.published", "release.rolled_back")
	elsewhere := apptest.Receive(t, ada.Client, "hollowmere", equipped, "release.published")
	reader.catchUp()
	fidget(t, hero.On(app.Replica(t)), 20)
	hero.Walk("harvest-lane")

	got := chosen.Await(t, 40)
	for _, want := range reader.catchUp()[:40] {
		sent := new(pb.WorldEvent)
		if hook := got[want.GetId()]; protojson.Unmarshal(hook.Data, sent) != nil || !proto.Equal(sent, want) || hook.Type != equipped {
			t.Fatalf("the feed has %v, and the receiver %s", want, hook)
		}
	}
	apptest.Must(app.Store.Import(t.Context(), emberfall(t, monsters+".json", `"hp": 12`, `"hp": 9`), store.ImportMerge))(t)
	apptest.Must(ada.Authoring.RollBackRelease(t.Context(), &pb.RollBackReleaseRequest{PackId: "emberfall", Number: 1}))(t)
	moves := map[string]string{}
	for _, hook := range releases.Await(t, 2) {
		var moved pb.ReleaseMoved
		apptest.Must(0, protojson.Unmarshal(hook.Data, &moved))(t)
		moves[hook.Type] = fmt.Sprint(moved.GetPreviousReleaseNumber(), " to ", moved.GetReleaseNumber())
	}
	if fmt.Sprint(moves) != "map[release.published:1 to 2 release.rolled_back:2 to 1]" || len(ada.deliveries(chosen)) != 40 || len(ada.deliveries(elsewhere)) > 0 {
		t.Errorf("the moves are %v, or something that was not chosen was queued", moves)
	}

	apptest.Must(hero.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: hero.ID}))(t)
	if left := ada.deliveries(chosen); len(left) > 0 {
		t.Errorf("the log keeps %d events of a deleted character", len(left))
	}
}

func TestADeliveryBacksOffFailsAndIsRedelivered(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app := apptest.New(t, apptest.SendingWebhooks)
	_, key, err := app.Store.CreateKey(t.Context(), store.Caller{}, "ops", store.Powers{Role: pb.Role_ROLE_ADMIN}) // It outlasts a session.
	ada := author{apptest.Dial(app.URL, apptest.Must(key, err)(t)), t}
	r := apptest.Receive(t, ada.Client, "", equipped)
	r.Answer(answering(http.StatusServiceUnavailable))
	ada.ping(r)
	start, waited := app.Clock.Now(), time.Duration(0)
	d := ada.tried(r, 1)
	for d.GetState() == pb.DeliveryState_DELIVERY_STATE_PENDING {
		wait := d.GetNextTime().AsTime().Sub(app.Clock.Now())
		if wait <= waited {
			t.Fatalf("after waiting %v it waits %v", waited, wait)
		}
		waited = wait
		app.Clock.Advance(wait)
		d = ada.tried(r, len(d.GetAttempts())+1)
	}
	if d.GetState() != pb.DeliveryState_DELIVERY_STATE_FAILED || len(d.GetAttempts()) != 11 || d.GetAttempts()[0].GetStatus() != 503 || app.Clock.Now().Sub(start) < 72*time.Hour {
		t.Fatalf("the delivery is %v", d)
	}
	r.Answer(nil)
	apptest.Refused(ada.Webhook.Redeliver(t.Context(), &pb.RedeliverRequest{WebhookId: r.ID, DeliveryId: zeroID}))(t, "DELIVERY_NOT_FOUND")
	apptest.Must(ada.Webhook.Redeliver(t.Context(), &pb.RedeliverRequest{WebhookId: r.ID}))(t)
	if d = ada.tried(r, 12); d.GetState() != pb.DeliveryState_DELIVERY_STATE_SUCCEEDED || r.Await(t, 1)[d.GetMessageId()].Type != "ping" {
		t.Errorf("redelivered, it is %v", d)
	}
}

func TestAReceiverThatHangsHoldsUpNobody(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.SendingWebhooks)
	ada, hero := author{app.Admin(t), t}, app.Hero(t)
	dead, live := apptest.Receive(t, ada.Client, "", equipped), apptest.Receive(t, ada.Client, "", equipped)
	hanging, release := make(chan struct{}, 1000), make(chan struct{})
	dead.Answer(func(*http.Request) int {
		hanging <- struct{}{}
		<-release
		return http.StatusOK
	})
	fidget(t, hero, 20)
	<-hanging // More of them than the store has connections.
	fidget(t, hero, 20)
	live.Await(t, 80)
	close(release)
	dead.Await(t, 80)
}

func TestAWebhookIsPausedByGoneAndOutlivesItsSecret(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.SendingWebhooks)
	ada := author{app.Admin(t), t}
	r := apptest.Receive(t, ada.Client, "", equipped)
	r.Answer(answering(http.StatusGone))
	ada.ping(r)
	ada.tried(r, 1)
	ada.ping(r)
	hook := apptest.Must(ada.Webhook.GetWebhook(t.Context(), &pb.GetWebhookRequest{WebhookId: r.ID}))(t).GetWebhook()
	if !hook.GetSettings().GetPaused() || hook.GetPending() != 2 {
		t.Fatalf("the webhook is %v", hook)
	}
	secret := apptest.Must(ada.Webhook.RotateWebhookSecret(t.Context(), &pb.RotateWebhookSecretRequest{WebhookId: r.ID}))(t).GetSecret()
	r.Answer(nil)
	hook.Settings.Paused = false
	apptest.Must(ada.Webhook.UpdateWebhook(t.Context(), &pb.UpdateWebhookRequest{WebhookId: r.ID, Settings: hook.GetSettings()}))(t)
	r.Await(t, 1) // With the secret before.
	r.Trust(secret)
	app.Clock.Advance(time.Minute)
	r.Await(t, 2)

	kept := query[string](t, database(t, app), `SELECT concat((SELECT array_agg(a) FROM audit_entries a), (SELECT array_agg(encode(reply, 'escape')) FROM receipts))`)
	if strings.Contains(kept, "whsec_") || strings.Contains(kept, "hush") {
		t.Errorf("a secret is in %s", kept)
	}
}

func TestWebhookRefusals(t *testing.T) {
	t.Parallel()
	admin := apptest.New(t).Admin(t) // This server sends nothing.
	create := func(url, kind, packID string) (*pb.CreateWebhookResponse, error) {
		return admin.Webhook.CreateWebhook(t.Context(), &pb.CreateWebhookRequest{Settings: &pb.WebhookSettings{Url: url, Types: []string{kind}, PackId: packID}})
	}
	apptest.Refused(create("http://localhost:9000", equipped, ""))(t, "INVALID_REQUEST")
	apptest.Refused(create("https://hooks.invalid", "equipment_changed", ""))(t, "INVALID_REQUEST")
	apptest.Refused(create("https://hooks.invalid", equipped, "nowhere"))(t, "PACK_NOT_FOUND")
	for range 32 {
		apptest.Must(create(" https://hooks.invalid\n", equipped, ""))(t)
	}
	apptest.Refused(create("https://hooks.invalid", equipped, ""))(t, "TOO_MANY_WEBHOOKS")
}

func TestAKeyIsMadeAndRevokedOverTheAPI(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	admin, feed := app.Admin(t), &pb.ReadFeedRequest{PackId: "emberfall"}
	apptest.Refused(admin.Admin.CreateApiKey(t.Context(), &pb.CreateApiKeyRequest{Name: "idle"}))(t, "INVALID_REQUEST")
	apptest.Refused(admin.Admin.CreateApiKey(t.Context(), &pb.CreateApiKeyRequest{Name: "two\nlines", Role: pb.Role_ROLE_VIEWER}))(t, "INVALID_REQUEST")
	made := apptest.Must(admin.Admin.CreateApiKey(t.Context(), &pb.CreateApiKeyRequest{Name: "charts", Scopes: []pb.Scope{pb.Scope_SCOPE_FEED}}))(t)
	charts := apptest.Dial(app.Replica(t).URL, made.GetSecret())
	apptest.Must(charts.Feed.ReadFeed(t.Context(), feed))(t)
	if listed := apptest.Must(admin.Admin.ListApiKeys(t.Context(), &pb.ListApiKeysRequest{}))(t).GetApiKeys(); len(listed) != 1 || !strings.Contains(listed[0].GetCreator(), "@") {
		t.Errorf("the keys are %v", listed)
	}
	revoke := &pb.RevokeApiKeyRequest{ApiKeyId: made.GetApiKey().GetId()}
	apptest.Must(admin.Admin.RevokeApiKey(t.Context(), revoke))(t)
	apptest.Refused(charts.Feed.ReadFeed(t.Context(), feed))(t, "NOT_SIGNED_IN")
	apptest.Refused(admin.Admin.RevokeApiKey(t.Context(), revoke))(t, "API_KEY_NOT_FOUND")
}

// Deleting a character locks its deliveries in any order, so a courier that waited for one could deadlock with it.
func TestACourierWaitsForNoLockedDelivery(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.SendingWebhooks)
	ada := author{app.Admin(t), t}
	r := apptest.Receive(t, ada.Client, "emberfall", equipped)
	r.Answer(answering(http.StatusBadGateway))
	for range 2 {
		ada.ping(r)
		ada.tried(r, 1)
	}
	posted, locked := make(chan struct{}, 2), make(chan struct{})
	r.Answer(func(*http.Request) int {
		posted <- struct{}{}
		<-locked
		return http.StatusOK
	})
	apptest.Must(ada.Webhook.Redeliver(t.Context(), &pb.RedeliverRequest{WebhookId: r.ID}))(t)
	_, _ = <-posted, <-posted
	eraser := apptest.Must(database(t, app).Begin(t.Context()))(t)
	apptest.Must(eraser.Exec(t.Context(), "DELETE FROM deliveries WHERE id = $1", ada.deliveries(r)[1].GetId()))(t)
	close(locked)
	if got := ada.tried(r, 2); got.GetState() != pb.DeliveryState_DELIVERY_STATE_SUCCEEDED {
		t.Errorf("the other delivery is %v", got)
	}
}
