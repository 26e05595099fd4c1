package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/postgres/pgtest"
	"github.com/waystone-games/waystone/internal/suite"
)

func TestAGameMovesFromThePrivateClusterWhileItRuns(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	data, file, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "game.backup"), "--database-url="+pgtest.Empty(t)
	s := start(t, command(t, "serve", "--data", data))
	player := apptest.SignIn(t, s.url, "a moving device")
	id := newCharacter(t, player).GetId()
	if got := waystone(t, "backup", file, "--data", data); got.code != 0 {
		t.Fatalf("backup gave %+v", got)
	}
	saved := apptest.Must(os.ReadFile(file))(t)

	for _, tc := range []struct {
		code   int
		advice string
		args   []string
	}{
		{0, "whole", []string{"restore", "--check", file}},
		{1, "not empty", []string{"restore", file, "--data", data}},
		{1, "no data folder", []string{"backup", file, "--data", filepath.Join(data, "typo")}},
		{1, "no game", []string{"backup", file, elsewhere}},
		{1, "not a file", []string{"backup", t.TempDir(), "--data", data}},
	} {
		if got := waystone(t, tc.args...); got.code != tc.code || !strings.Contains(got.err, tc.advice) {
			t.Errorf("%v gave %+v", tc.args, got)
		}
	}
	if !bytes.Equal(apptest.Must(os.ReadFile(file))(t), saved) || len(apptest.Must(os.ReadDir(filepath.Dir(file)))(t)) != 1 {
		t.Error("a failed backup touched the last one, or left a file")
	}

	piped := command(t, "restore", "-", elsewhere)
	piped.Stdin, piped.Stderr = strings.NewReader(waystone(t, "backup", "-", "--data", data).out), t.Output()
	apptest.Must(0, piped.Run())(t)
	moved := start(t, command(t, "serve", elsewhere))
	apptest.Must(apptest.Dial(moved.url, player.Token).Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}))(t)
	if got := waystone(t, "replay", id, elsewhere); got.code != 0 {
		t.Errorf("replay gave %+v", got)
	}
}

func TestAVariableCannotSwapTheDatabaseThatWasTyped(t *testing.T) {
	t.Parallel()
	for variable, flag := range map[string]string{"WAYSTONE_DATABASE_URL": "--data=" + t.TempDir(), "WAYSTONE_DATABASE_DIRECT_URL": "--database-url=" + pgtest.Empty(t)} {
		for _, name := range []string{"backup", "restore"} {
			cmd := command(t, name, "-", flag)
			cmd.Env = append(cmd.Env, variable+"="+apptest.Database(t))
			if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), variable) {
				t.Errorf("%s with %s gave %.200q", name, variable, said)
			}
		}
	}
}
