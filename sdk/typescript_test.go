package sdk_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

// run returns what a command prints in a folder.
func run(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// tool returns a program that npm ci installs.
func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(apptest.Must(filepath.Abs("../node_modules/.bin/" + name))(t))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("this needs Node: run npm ci")
	}
	return path
}

// newProject packs the SDK and installs it in an empty project, beside the example and the test scripts.
func newProject(t *testing.T) string {
	tool(t, "tsc")
	project := t.TempDir()
	run(t, "..", "npm", "pack", "--silent", "--workspace", "sdk/typescript", "--pack-destination", project)
	tarballs := apptest.Must(filepath.Glob(filepath.Join(project, "*.tgz")))(t)
	for _, dir := range []string{"typescript/test", "typescript/example"} {
		if err := os.CopyFS(project, os.DirFS(dir)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(project, "package.json"), []byte(`{"type": "module"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(project, "tsconfig.json")); err != nil {
		t.Fatal(err)
	}
	run(t, project, "npm", "install", "--engine-strict", "--prefer-offline", "--no-audit", "--no-fund", tarballs[0])
	return project
}

func accountIn(t *testing.T, text string) (a account) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		t.Fatalf("the game ended with %s", text)
	}
	return a
}

func TestTypeScript(t *testing.T) {
	t.Parallel()
	project := newProject(t)
	for name, test := range map[string]func(*testing.T){
		"the example": func(t *testing.T) {
			n := newNetwork(t)
			for range 2 { // The second finds its name taken.
				wantPlayed(t, run(t, project, "node", "play.js", n.URL))
			}
		},
		"the types": func(t *testing.T) {
			run(t, project, tool(t, "tsc"), "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "browser.ts")
		},
		"its behaviour": func(t *testing.T) {
			run(t, project, "node", "--expose-gc", "behaviour.js", newNetwork(t).URL)
		},
		"an issuer and a limit": func(t *testing.T) {
			n, token := guarded(t)
			run(t, project, "node", "guarded.js", n.URL, token)
			n.want(t, "SignInIdToken", 2)
			n.want(t, "GetAccount", 2)
		},
		"a lossy network in Node": func(t *testing.T) {
			n := newNetwork(t)
			n.spoil(4)
			script := fmt.Sprintf(`import("./game.js").then(({play}) => play(%q, %d)).then(console.log)`, n.URL, fights)
			accountIn(t, run(t, project, "node", "--eval", script)).check(t, n)
		},
		"a lossy network in Chromium": func(t *testing.T) { playInChromium(t, project) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func playInChromium(t *testing.T, project string) {
	run(t, project, tool(t, "esbuild"), "page.js", "--bundle", "--format=esm", "--log-level=warning", "--outfile=bundle.js")
	site, stranger := httptest.NewServer(http.FileServer(http.Dir(project))), httptest.NewServer(http.FileServer(http.Dir(project)))
	t.Cleanup(site.Close)
	t.Cleanup(stranger.Close)
	n := newNetwork(t, apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.CORSOrigins = []services.Origin{services.Origin(site.URL)}
	}))
	page := browsertest.New(t)

	page.Go(stranger.URL + "/page.html?server=" + n.URL)
	page.WaitText("#result", "Failed to fetch")
	n.want(t, "ListPacks", 0)

	n.script("ListPacks", none)
	n.spoil(5)
	page.Go(fmt.Sprintf("%s/page.html?server=%s&fights=%d", site.URL, n.URL, fights))
	accountIn(t, page.Text("#result")).check(t, n)
}
