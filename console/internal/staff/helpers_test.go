package staff_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/waystone-games/waystone/console"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

func TestMain(m *testing.M) { apptest.Main(m) }

const (
	packPath     = "/console/packs/emberfall"
	monstersPath = packPath + "/content/realm.monsters"
	ratPath      = monstersPath + "/ash-rat"
	publishPath  = packPath + "/publish"
)

// A visitor is a browser with no script.
type visitor struct {
	t      *testing.T
	app    *apptest.App
	client *http.Client
	// api is set once the visitor has joined the staff.
	api *apptest.Client
	// site is where its forms come from, as a browser says it.
	site string
}

func newApp(t *testing.T) *apptest.App {
	t.Helper()
	return apptest.New(t, apptest.Front(console.New))
}

func stranger(t *testing.T, app *apptest.App) *visitor {
	t.Helper()
	stayHere := func(r *http.Request, _ []*http.Request) error {
		if !strings.HasPrefix(r.URL.String(), app.URL+"/console") {
			t.Errorf("redirected to %s", r.URL)
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &visitor{t: t, app: app, client: &http.Client{Jar: apptest.Must(cookiejar.New(nil))(t), CheckRedirect: stayHere}}
}

func member(t *testing.T, app *apptest.App, role pb.Role) *visitor {
	t.Helper()
	v := stranger(t, app)
	v.join(role)
	return v
}

func (v *visitor) join(role pb.Role) {
	v.t.Helper()
	v.api = v.app.Staff(v.t, role)
	v.client.Jar.SetCookies(apptest.Must(url.Parse(v.app.URL))(v.t), []*http.Cookie{{Name: "waystone_staff", Value: v.api.Token, Path: "/console"}})
}

func (v *visitor) draft() *pb.Draft {
	v.t.Helper()
	return apptest.Must(v.api.Authoring.GetDraft(v.t.Context(), &pb.GetDraftRequest{PackId: "emberfall"}))(v.t).GetDraft()
}

// wantStored checks values of a monster in the draft. Pairs alternates keys and their JSON.
func (v *visitor) wantStored(key string, pairs ...string) {
	v.t.Helper()
	reply := apptest.Must(v.api.Authoring.GetDocument(v.t.Context(), &pb.GetDocumentRequest{PackId: "emberfall", Collection: "realm/monsters", Key: key}))(v.t)
	tree := apptest.Must(jsontree.Parse([]byte(reply.GetDocument().GetJson())))(v.t)
	for i := 0; i < len(pairs); i += 2 {
		if got := string(cmp.Or(tree.Get(pairs[i]), new(jsontree.Node)).Compact()); got != pairs[i+1] {
			v.t.Errorf("%s has %s %s, want %s", key, pairs[i], got, pairs[i+1])
		}
	}
}

type page struct {
	*visitor
	status int
	url    *url.URL
	source string
	root   *html.Node
}

func (v *visitor) get(path string) *page {
	v.t.Helper()
	return v.send(http.MethodGet, path, nil)
}

func (v *visitor) send(method, path string, form url.Values) *page {
	v.t.Helper()
	return v.request(method, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (v *visitor) request(method, path, contentType string, body io.Reader) *page {
	v.t.Helper()
	req := apptest.Must(http.NewRequestWithContext(v.t.Context(), method, v.app.URL+path, body))(v.t)
	req.Header.Set("Content-Type", contentType)
	if v.site != "" {
		req.Header.Set("Sec-Fetch-Site", v.site)
	}
	resp, err := v.client.Do(req)
	if err != nil {
		v.t.Fatal(err)
	}
	defer func() { _ = resp.Body.Close() }()
	source := string(apptest.Must(io.ReadAll(resp.Body))(v.t))
	return &page{v, resp.StatusCode, resp.Request.URL, source, apptest.Must(html.Parse(strings.NewReader(source)))(v.t)}
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func has(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// valueOf returns what a browser would send for a control.
func valueOf(n *html.Node) (value string, sent bool) {
	switch kind := attribute(n, "type"); {
	case kind == "checkbox", kind == "radio":
		return cmp.Or(attribute(n, "value"), "on"), has(n, "checked")
	case n.Data == "textarea":
		return strings.ReplaceAll(cmp.Or(n.FirstChild, new(html.Node)).Data, "\n", "\r\n"), true
	case n.Data == "select":
		for option := range n.Descendants() {
			if option.Data == "option" && (!sent || has(option, "selected")) {
				value, sent = attribute(option, "value"), true
			}
		}
		return value, sent
	default:
		return attribute(n, "value"), n.Data == "input" && kind != "file"
	}
}

// inputs returns the address and the values of the first form whose action has a suffix.
func (p *page) inputs(suffix string) (action string, values url.Values) {
	p.t.Helper()
	for form := range p.root.Descendants() {
		if form.Data != "form" || !strings.HasSuffix(attribute(form, "action"), suffix) {
			continue
		}
		values := url.Values{}
		for n := range form.Descendants() {
			if value, sent := valueOf(n); sent && attribute(n, "name") != "" && !has(n, "disabled") {
				values.Add(attribute(n, "name"), value)
			}
		}
		return attribute(form, "action"), values
	}
	p.t.Fatalf("%s has no form that posts to %s", p.url, suffix)
	return "", nil
}

// submit posts a form's inputs. Typed alternates names and values.
func (p *page) submit(suffix string, typed ...string) *page {
	p.t.Helper()
	action, values := p.inputs(suffix)
	for i := 0; i < len(typed); i += 2 {
		values.Set(typed[i], typed[i+1])
	}
	return p.send(http.MethodPost, action, values)
}

// save posts the editor, which posts to the page that it is on.
func (p *page) save(typed ...string) *page {
	p.t.Helper()
	return p.submit(p.url.EscapedPath(), typed...)
}

// want checks the status, and that the page says each thing.
func (p *page) want(status int, says ...string) *page {
	p.t.Helper()
	var words []string
	for n := range p.root.Descendants() {
		if n.Type == html.TextNode {
			words = append(words, strings.Fields(n.Data)...)
		}
	}
	text := strings.Join(words, " ")
	if p.status != status {
		p.t.Fatalf("%s: got status %d, want %d: %s", p.url, p.status, status, text)
	}
	for _, want := range says {
		if !strings.Contains(text, want) {
			p.t.Errorf("%s does not say %q: %s", p.url, want, text)
		}
	}
	return p
}
