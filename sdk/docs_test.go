package sdk_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

var played = regexp.MustCompile(`^Wren[ \w]* reaches .+ in \ds\nFighting: .+\nOutcome: (OUTCOME_)?VICTORY\n(Loot: \d+ \S+\n)+$`)

func wantPlayed(t *testing.T, out string) {
	t.Helper()
	if !played.MatchString(out) {
		t.Errorf("the example printed:\n%s", out)
	}
}

func TestTheGoExample(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	example := filepath.Join(t.TempDir(), "example")
	run(t, ".", "go", "build", "-o", example, "./go/example")
	n := newNetwork(t)
	for range 2 { // The second finds its name taken.
		wantPlayed(t, run(t, ".", example, n.URL))
	}
}

// Each block of code must be, but for its indentation, part of the file that the last link before it names.
func TestTheDocsQuoteRealCode(t *testing.T) {
	t.Parallel()
	flat := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, name := range []string{"sdk.md", "engines.md"} {
		text := string(apptest.Must(os.ReadFile("../docs/" + name))(t))
		blocks := regexp.MustCompile("(?s)```(?:go|js|ts|gdscript)\n(.*?)```").FindAllStringSubmatchIndex(text, -1)
		if len(blocks) == 0 {
			t.Errorf("%s quotes nothing", name)
		}
		for _, at := range blocks {
			links := regexp.MustCompile(`\]\(\.\./sdk/([^)]+\.\w+)\)`).FindAllStringSubmatch(text[:at[0]], -1)
			quote, source := text[at[2]:at[3]], links[len(links)-1][1]
			if !strings.Contains(flat(string(apptest.Must(os.ReadFile(source))(t))), flat(quote)) {
				t.Errorf("%s quotes code that is not in sdk/%s:\n%s", name, source, quote)
			}
		}
	}
}

// The SDKs go by the protos, so a read that is not marked would fail at the first lost packet.
func TestEveryReadCanBeRetried(t *testing.T) {
	t.Parallel()
	read := regexp.MustCompile(`^(Get|List|Poll|Search)[A-Z]`)
	protoregistry.GlobalFiles.RangeFilesByPackage("waystone.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			for methods, i := file.Services().Get(s).Methods(), 0; i < methods.Len(); i++ {
				m := methods.Get(i)
				if read.MatchString(string(m.Name())) && m.Options().(*descriptorpb.MethodOptions).IdempotencyLevel == nil {
					t.Errorf("%s needs an idempotency_level", m.FullName())
				}
			}
		}
		return true
	})
}
