package services_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestBadRequestsSayWhyAndChangeNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero := app.Hero(t)
	db := database(t, app)
	before := snapshot(t, db)
	for _, tc := range []struct{ method, body, code, mention string }{
		{"TravelService.StartTravel", `"characterId": "7", "routeId": "harvest-lane"`, "invalid_argument", "character_id"},
		{"TravelService.StartTravel", `HERO`, "invalid_argument", "route_id"},
		{"TravelService.StartTravel", `HERO, "routeId": 7`, "invalid_argument", "routeId"},
		{"TravelService.StartTravel", `HERO, "routeId": "harvest-lane", "requestId": "\u0000"`, "invalid_argument", "request_id"},
		{"TravelService.StartTravel", `HERO, "routeId": "` + strings.Repeat("a", 20_000) + `"`, "resource_exhausted", "larger than"},
		{"CombatService.PlayRound", `HERO, "round": 1`, "invalid_argument", "action"},
		{"CombatService.PlayRound", `HERO, "round": 1, "attack": {"target": -1}`, "invalid_argument", "attack.target"},
		{"CharacterService.CreateCharacter", `"packId": "emberfall", "name": "  "`, "invalid_argument", "name"},
		{"CharacterService.CreateCharacter", `"packId": "emberfall", "name": "a\u0000b"`, "invalid_argument", "name"},
		{"CharacterService.CreateCharacter", `"packId": "emberfall", "name": "a\u202eb"`, "invalid_argument", "name"},
		{"CharacterService.CreateCharacter", `"packId": "emberfall", "name": "` + strings.Repeat("a", 25) + `"`, "invalid_argument", "name"},
		{"CharacterService.ListCharacters", `"pageToken": "nonsense"`, "invalid_argument", "page_token"},
		{"PackService.ListPacks", `"pageToken": "Ilx1MDAwMCI"`, "invalid_argument", "page_token"},
		{"CharacterService.CreateCharacter", `"packId": "nowhere", "name": "Wren"`, "not_found", "nowhere"},
		{"TravelService.StartTravel", `HERO, "routeId": "corpse-road"`, "not_found", "corpse-road"},
		{"HuntService.StartHunt", `HERO`, "failed_precondition", "nothing to hunt"},
		{"CombatService.PlayRound", `HERO, "round": 1, "defend": {}`, "failed_precondition", "fight"},
	} {
		body := "{" + strings.Replace(tc.body, "HERO", `"characterId": "`+hero.ID+`"`, 1) + "}"
		if got := post(t, app, hero.Token, protoreflect.FullName("waystone.v1."+tc.method), body); got.Code != tc.code || !strings.Contains(got.Message, tc.mention) {
			t.Errorf("%s %.100s: got %v, want %s about %s", tc.method, tc.body, got, tc.code, tc.mention)
		}
	}
	_, err := hero.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.ID})
	if info := apptest.Info(err); info.GetReason() != "INVALID_REQUEST" || info.GetMetadata()["field"] != "route_id" {
		t.Errorf("the ErrorInfo is %v", info)
	}
	if snapshot(t, db) != before {
		t.Error("a bad request changed something")
	}
}

func TestFailuresReachTheLogAndNotTheClient(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ sabotage, logged string }{
		"SQL":   {"ALTER TABLE characters RENAME TO gone", "SQLSTATE"},
		"panic": {`UPDATE characters SET state = ''`, "goroutine"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log bytes.Buffer
			app := apptest.New(t, apptest.Log(slog.New(slog.NewJSONHandler(&log, nil))))
			hero := app.Hero(t)
			apptest.Must(database(t, app).Exec(t.Context(), tc.sabotage))(t)

			_, err := hero.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: hero.ID})
			if err == nil || err.Error() != "internal: the server failed; its log has the cause" || len(apptest.Info(err).GetMetadata()) > 0 {
				t.Errorf("the client got %v", err)
			}
			for _, want := range []string{tc.logged, `"procedure":"/waystone.v1.CharacterService/GetCharacter"`, `"account":`} {
				if !strings.Contains(log.String(), want) {
					t.Errorf("the log lacks %s:\n%s", want, &log)
				}
			}
		})
	}
}
