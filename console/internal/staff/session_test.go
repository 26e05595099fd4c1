package staff_test

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestSetupSignOutAndSignIn(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	v := stranger(t, app)
	const email = "author@example.com"
	setup := v.get("/console/setup?code=" + app.InvitationCode)
	home := setup.submit("/setup", "email", email, "password", "short").want(http.StatusUnprocessableEntity, "10 characters").
		submit("/setup", "email", email, "password", apptest.Password).want(http.StatusOK, "Emberfall", email)
	setup.submit("/setup", "email", "other@example.com", "password", apptest.Password).want(http.StatusNotFound, "used or expired")
	home.submit("/sign-out").want(http.StatusOK, "Sign in")

	v.get(ratPath+"?view=json").want(http.StatusOK, "Sign in").
		submit("/sign-in", "email", email, "password", "not the password").want(http.StatusForbidden, "do not match").
		submit("/sign-in", "email", email, "password", apptest.Password).want(http.StatusOK, `"id": "ash-rat"`)
}

func TestSignInLeadsOnlyToStaffPages(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	v := stranger(t, app)
	v.get("/console/setup?code="+app.InvitationCode).submit("/setup", "email", "a@example.com", "password", apptest.Password)
	for _, next := range []string{"https://elsewhere.invalid", "//elsewhere.invalid", `/\elsewhere.invalid`, `/console/../\elsewhere.invalid`, "/console/%2e%2e/play", "/play"} {
		landed := v.send(http.MethodPost, "/console/sign-in", url.Values{"email": {"a@example.com"}, "password": {apptest.Password}, "next": {next}})
		if landed.url.Path != "/console" {
			t.Errorf("next=%s led to %s", next, landed.url)
		}
	}
}

func TestExpiredSessionLosesNoWork(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	form := v.get(ratPath)
	v.app.Clock.Advance(365 * 24 * time.Hour)
	handedBack := form.save("at/hp", "31").want(http.StatusForbidden, "You are signed out")
	v.join(pb.Role_ROLE_EDITOR)
	handedBack.save().want(http.StatusOK, "Saved")
	v.wantStored("ash-rat", "hp", "31")
}

func TestRolesSeeOnlyButtonsThatWork(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	editor, viewer := member(t, app, pb.Role_ROLE_EDITOR), member(t, app, pb.Role_ROLE_VIEWER)
	editor.get(ratPath).save("at/hp", "13")
	// Buttons that only open something, send a search, run the solver or the diff, or steer the preview work for anyone.
	wantOnlySignOut := func(p *page) {
		for n := range p.want(http.StatusOK).root.Descendants() {
			if strings.Contains(attribute(n, "href"), "/new/") || n.Data == "button" && changes(n) {
				t.Errorf("%s offers %v", p.url, n.Attr)
			}
		}
	}
	for _, path := range []string{monstersPath, ratPath, ratPath + "?view=json", publishPath, packPath + "/new/realm.monsters"} {
		wantOnlySignOut(viewer.get(path))
	}
	wantOnlySignOut(editor.get(publishPath))

	viewer.get(ratPath).save("at/hp", "99").want(http.StatusForbidden, "Not saved")
	editor.wantStored("ash-rat", "hp", "13")
}

func changes(button *html.Node) bool {
	if attribute(button, "type") == "button" || attribute(button, "popovertarget") != "" {
		return false
	}
	for n := range button.Ancestors() {
		if n.Data == "form" {
			return attribute(n, "method") == "post" && !slices.Contains([]string{"sign-out", "preview", "solver", "diff"}, path.Base(attribute(n, "action")))
		}
	}
	return attribute(button, "form") != ""
}
