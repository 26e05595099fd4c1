package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestReplayConfirmsCharactersOrNamesWhatDiffers(t *testing.T) {
	t.Parallel()
	url := apptest.Database(t)
	at := "--database-url=" + url
	player := apptest.SignIn(t, start(t, command(t, "serve", at)).url, "device-1")
	var id string
	for _, name := range []string{"Moss", "Wren"} {
		id = apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: name}))(t).GetCharacter().GetId()
		apptest.Must(player.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}))(t)
	}
	want := func(code int, text string, args ...string) string {
		t.Helper()
		got := waystone(t, append([]string{"replay", at}, args...)...)
		if got.code != code || !strings.Contains(got.out+got.err, text) {
			t.Errorf("replay %q gave %+v, want code %d and %q", args, got, code, text)
		}
		return got.out
	}
	want(0, "replays to its stored state", id)
	want(0, id, "--pack-id=emberfall", "--name=wren")
	want(0, "2 characters: 4 rows verified", "--pack-id=emberfall", "--all")
	want(1, "no such character", "--pack-id=emberfall", "--name=Nobody")
	want(1, "--name or --all", "--all")

	db := apptest.Must(pgx.Connect(t.Context(), url))(t)
	defer func() { _ = db.Close(t.Context()) }()
	apptest.Must(db.Exec(t.Context(), "UPDATE characters SET renown = 999 WHERE name = 'Wren'"))(t)
	want(2, "first differs at version 2\n  1              verified\n  2              differs from what is stored\n    character.renown: stored 999, replayed 0\n", id)
	var report replayReport
	if err := json.Unmarshal([]byte(want(2, id, "--pack-id=emberfall", "--all", "--json")), &report); err != nil || report.Matches || len(report.Journals) != 1 || report.Journals[0].FirstMismatch != 2 {
		t.Errorf("the report is %+v (error: %v)", report, err)
	}
}
