package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
)

func TestProtocTakesTheExport(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my protos")
	for range 2 { // The second overwrites the first.
		if got := waystone(t, "protos", dir); got.code != 0 {
			t.Fatalf("%+v", got)
		}
	}
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if strings.Contains(path, "state") {
			t.Errorf("%s is not for clients", path)
		}
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("protoc"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this needs protoc: run scripts/need.sh protoc")
	}

	// C# files all go into one folder, so no two protos may have the same base name.
	out := t.TempDir()
	protoc := exec.CommandContext(t.Context(), "protoc", append([]string{"--cpp_out=" + out, "--csharp_out=" + out}, files...)...)
	protoc.Dir = dir
	if said, err := protoc.CombinedOutput(); err != nil || len(said) > 0 {
		t.Fatalf("protoc: %v\n%s", err, said)
	}
	for name, want := range map[string]string{
		"TravelService.cs":                       "A route from where the character stands.",
		"ErrorDetails.cs":                        "class ErrorInfo",
		"waystone/v1/travel_service.pb.h":        "class StartTravelRequest",
		"waystone/content/v1/realm_content.pb.h": "class Location",
		"google/rpc/error_details.pb.h":          "class RetryInfo",
		"google/protobuf/timestamp.pb.h":         "Timestamp",
	} {
		if !strings.Contains(string(apptest.Must(os.ReadFile(filepath.Join(out, name)))(t)), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func TestServeRefusesAMistypedOrigin(t *testing.T) {
	t.Parallel()
	got := waystone(t, "serve", "--cors-origin", "http://localhost:5173", "--cors-origin", "https://example.com/game")
	if got.code != 1 || !strings.Contains(got.err, "--cors-origin") || !strings.Contains(got.err, "a browser sends only https://example.com") {
		t.Errorf("%+v", got)
	}
}
