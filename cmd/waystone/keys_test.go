package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestKeysWorkWhetherOrNotTheServerIsRunning(t *testing.T) {
	t.Parallel()
	data := "--data=" + t.TempDir()
	create := func(scope string) (key keyView) {
		t.Helper()
		if got := waystone(t, "keys", "create", "--scope", scope, "--name", "ci", "--json", data); json.Unmarshal([]byte(got.out), &key) != nil {
			t.Fatalf("keys create gave %+v", got)
		}
		return key
	}
	admin := create("admin")
	s := start(t, command(t, "serve", data))
	viewer := create("viewer")

	publish := &pb.PublishDraftRequest{PackId: "emberfall"}
	apptest.Refused(apptest.Dial(s.url, admin.Key).Authoring.PublishDraft(t.Context(), publish))(t, "NOTHING_TO_PUBLISH")
	apptest.Refused(apptest.Dial(s.url, viewer.Key).Authoring.PublishDraft(t.Context(), publish))(t, "NOT_ALLOWED")
	apptest.Refused(apptest.Dial(s.url, admin.Key).Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t, "NOT_ALLOWED")

	if got := waystone(t, "keys", "revoke", admin.ID.String(), data); got != (outcome{}) {
		t.Errorf("keys revoke gave %+v", got)
	}
	apptest.Refused(apptest.Dial(s.url, admin.Key).Authoring.PublishDraft(t.Context(), publish))(t, "NOT_SIGNED_IN")
	if got := waystone(t, "keys", "list", data).out; !strings.Contains(got, viewer.ID.String()) || strings.Contains(got, admin.ID.String()) || strings.Contains(got, viewer.Key) {
		t.Errorf("keys list printed:\n%s", got)
	}
}

func TestReadingTheWrongFolderMakesNoDatabase(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "missing")
	for _, args := range [][]string{{"keys", "list"}, {"replay", "--pack-id=emberfall", "--all"}} {
		if got := waystone(t, append(args, "--data="+missing)...); got.code != 1 || !strings.Contains(got.err, "there is no data folder") {
			t.Errorf("%s gave %+v", args, got)
		}
	}
	if _, err := os.Stat(missing); err == nil {
		t.Error("the folder was made")
	}
}
