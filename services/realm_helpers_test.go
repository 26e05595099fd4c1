package services_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/content"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/store"
)

// biography has the bot play Emberfall to its end, and returns the last state that it had in each
// situation that a character can be in.
func biography(t testing.TB, start time.Time) map[string]*statev1.Character {
	t.Helper()
	turn := &engine.Turn{State: new(statev1.Character), Now: start, Seed: 1}
	turn.Adopt(rules.Compile(pack.Decode(pack.Read(content.Packs()["emberfall"]))))
	bot, states := turn.Content.Games[0].NewBot(dice.New(1, "bot")), map[string]*statev1.Character{}
	for {
		hero := turn.State.GetRealm()
		for situation, holds := range map[string]bool{
			"fighting": hero.GetFight() != nil, "travelling": hero.GetJourney() != nil, "talking": hero.GetTalkingTo() != "",
			"offered fights": len(hero.GetHunt().GetOffers()) > 0 && hero.GetFight() == nil,
			"buffed":         len(hero.GetBuffs()) > 0, "on quests": len(hero.GetErrands()) > 2 && hero.GetFight() == nil && hero.GetJourney() == nil, "finished": true,
		} {
			if holds {
				states[situation] = proto.CloneOf(turn.State)
			}
		}
		action, wait := bot.Next(turn)
		switch turn.Events = nil; {
		case action != nil:
			apptest.Must(0, turn.Step(action))(t)
		case wait == 0:
			// The bot is too tidy to run out of room.
			laden := proto.CloneOf(turn.State)
			laden.Realm.Waiting, laden.Realm.Carried = laden.GetRealm().GetCarried(), nil
			states["with loot waiting"] = laden
			return states
		default:
			turn.Now = turn.Now.Add(wait)
			turn.Settle()
		}
	}
}

// implant makes a hero with a state that would take hours to reach.
func implant(t testing.TB, app *apptest.App, db *pgx.Conn, state *statev1.Character) *apptest.Hero {
	t.Helper()
	hero := app.Hero(t)
	apptest.Must(db.Exec(t.Context(), `UPDATE characters SET state = $2, renown = $3, stamp = 1 WHERE id = $1`,
		hero.ID, apptest.Must(proto.Marshal(state))(t), state.GetRealm().GetRenown()))(t)
	return hero
}

// see returns a hero as the rules have it now.
func see(t testing.TB, app *apptest.App, hero *apptest.Hero) *engine.Turn {
	t.Helper()
	session := apptest.Must(app.Store.Authenticate(t.Context(), hero.Token))(t)
	return apptest.Must(app.Store.See(t.Context(), store.Caller{Session: session}, hero.ID))(t).Turn
}

// act sends an action to whichever RPC takes it, and returns the reply or the error, as JSON.
func act(ctx context.Context, app *apptest.App, hero *apptest.Hero, action engine.Action, requestID string) (reply string, ok bool) {
	request := proto.Clone(action).ProtoReflect()
	request.Set(request.Descriptor().Fields().ByName("character_id"), protoreflect.ValueOfString(hero.ID))
	request.Set(request.Descriptor().Fields().ByName("request_id"), protoreflect.ValueOfString(requestID))
	methods := everyRPC()
	method := methods[slices.IndexFunc(methods, func(m protoreflect.MethodDescriptor) bool { return m.Input() == request.Descriptor() })]
	url := fmt.Sprintf("%s/%s/%s", app.URL, method.Parent().FullName(), method.Name())
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(protojson.Format(request.Interface())))
	req.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + hero.Token}}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error(), false
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body), response.StatusCode == http.StatusOK && json.Valid(body)
}

// history returns all that has happened to a hero, oldest first.
func history(t testing.TB, hero *apptest.Hero) (events []*pb.Event) {
	t.Helper()
	for req := (&pb.ListEventsRequest{CharacterId: hero.ID, PageSize: 500}); ; {
		page := apptest.Must(hero.Character.ListEvents(t.Context(), req))(t)
		if events, req.PageToken = append(events, page.GetEvents()...), page.GetNextPageToken(); req.GetPageToken() == "" {
			slices.Reverse(events)
			return events
		}
	}
}
