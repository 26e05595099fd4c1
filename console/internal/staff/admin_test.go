package staff_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

const (
	balancePath = packPath + "/balance"
	slots       = "set/realm.inventorySlots"
	coin        = "set/realm.startingCoin"
)

func (v *visitor) tune(name string, value float64) {
	v.t.Helper()
	apptest.Must(v.api.Admin.UpdateBalance(v.t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", Values: map[string]float64{name: value}}))(v.t)
}

func (p *page) wantTyped(name, want string) *page {
	p.t.Helper()
	if _, values := p.inputs("/review"); values.Get(name) != want {
		p.t.Errorf("%s holds %q, want %q", name, values.Get(name), want)
	}
	return p
}

func TestABalancePageLeftOpenUndoesNothing(t *testing.T) {
	t.Parallel()
	admin := member(t, newApp(t), pb.Role_ROLE_ADMIN)
	opened := admin.get(balancePath)
	admin.tune("realm.startingCoin", 50)
	review := opened.submit("/review", slots, "18").want(http.StatusOK, "Inventory slots 16 → 18", "Apply 1 change")

	admin.tune("realm.inventorySlots", 17)
	again := review.submit("/apply", "note", "<b>Roomier</b>").want(http.StatusConflict, "Not applied.", "Inventory slots 17 → 18", "<b>Roomier</b>")
	again.submit("/apply", "note", "<b>Roomier</b>").want(http.StatusOK, "Release 4 is live.", "<b>Roomier</b>").
		wantTyped(slots, "18").wantTyped(coin, "50")
	again.submit("/apply", "note", "<b>Roomier</b>").want(http.StatusOK, "Release 4 is live.")

	admin.get(balancePath+"/review?revert=3").want(http.StatusOK, "Nothing to revert")
	admin.get(balancePath+"/review?revert=2").want(http.StatusOK, "Starting coin 50 → 10", "Revert release 2")
	admin.get(balancePath).submit("/review", "default", "realm.inventorySlots").want(http.StatusOK, "Inventory slots 18 → 20")
	admin.get(balancePath).submit("/review").want(http.StatusOK, "Nothing to review")
}

func TestABadSettingIsExplainedAndLosesNothing(t *testing.T) {
	t.Parallel()
	opened := member(t, newApp(t), pb.Role_ROLE_ADMIN).get(balancePath)
	for typed, says := range map[string]string{"": "must be a number", "1,5": "must be a number", "NaN": "must be a number", "2.5": "must be a whole number", "0": "outside its band"} {
		opened.submit("/review", slots, typed, coin, "33").want(http.StatusUnprocessableEntity, says).wantTyped(slots, typed).wantTyped(coin, "33")
	}
	opened.submit("/review", "set/run.goldFight.min", "21").want(http.StatusUnprocessableEntity, "must not be above the second")
}

func TestOnlyAdminsAdminister(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	admin := member(t, app, pb.Role_ROLE_ADMIN)
	_, change := admin.get(balancePath).submit("/review", slots, "18").inputs("/apply")
	_, self := admin.get("/console/staff").inputs("/remove")
	self.Set("role", "viewer")
	for _, role := range []pb.Role{pb.Role_ROLE_VIEWER, pb.Role_ROLE_EDITOR, pb.Role_ROLE_PUBLISHER, pb.Role_ROLE_SUPPORT} {
		v := member(t, app, role)
		if shown := v.get(balancePath).want(http.StatusOK, "Inventory slots", "An admin can change them."); strings.Contains(shown.source, slots) {
			t.Errorf("%s gets boxes to type in", role)
		}
		v.get("/console/account").want(http.StatusOK, "Change your password")
		v.get("/console/audit").want(http.StatusForbidden, "admin role")
		v.get("/console/staff").want(http.StatusForbidden, "admin role")
		v.send(http.MethodPost, balancePath+"/apply", change).want(http.StatusForbidden, "admin role")
		for _, path := range []string{"", "/role", "/remove", "/revoke"} {
			v.send(http.MethodPost, "/console/staff"+path, self).want(http.StatusForbidden, "admin role")
		}
	}
	admin.get(balancePath).wantTyped(slots, "16")
	admin.send(http.MethodPost, "/console/staff/role", self).want(http.StatusOK, "make someone else an admin first")
}

func TestInvitationsAreListedAndRevoked(t *testing.T) {
	t.Parallel()
	admin := member(t, newApp(t), pb.Role_ROLE_ADMIN)
	admin.get("/console/staff").submit("/staff", "email", "ada", "role", "editor").want(http.StatusUnprocessableEntity, "valid email")
	if made := admin.get("/console/staff").submit("/staff", "email", "ada@example.com", "role", "editor"); !strings.Contains(made.source, admin.app.URL+"/console/setup?code=") {
		t.Errorf("no link in %s", made.source)
	}
	listed := admin.get("/console/staff").want(http.StatusOK, "ada@example.com Editor")
	if strings.Contains(listed.source, "code=") {
		t.Error("the link is shown again")
	}
	if after := listed.submit("/revoke").want(http.StatusOK, "Revoked."); strings.Contains(after.source, "ada@") {
		t.Error("the invitation is still listed")
	}
}

func TestThePasswordFormNeverHandsAPasswordBack(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	v := member(t, app, pb.Role_ROLE_VIEWER)
	change := func(v *visitor, current, repeated string) *page {
		answer := v.send(http.MethodPost, "/console/account", url.Values{"current_password": {current}, "new_password": {"a new password"}, "repeated_password": {repeated}})
		if strings.Contains(answer.source, current) || strings.Contains(answer.source, "a new password") {
			t.Errorf("a password is in %s", answer.source)
		}
		return answer
	}
	change(stranger(t, app), apptest.Password, "a new password").want(http.StatusOK, "Sign in to Waystone")
	change(v, "a guess", "a new password").want(http.StatusUnprocessableEntity, "is not your password")
	change(v, apptest.Password, "a typo").want(http.StatusUnprocessableEntity, "is not the same")
	change(v, apptest.Password, "a new password").want(http.StatusOK, "Your password is changed")
}

func TestTheAuditPageFiltersAndLinks(t *testing.T) {
	t.Parallel()
	admin := member(t, newApp(t), pb.Role_ROLE_ADMIN)
	admin.get(ratPath).save("at/hp", "15")
	found := admin.get("/console/audit?q=ash-rat&action=edit&pack=emberfall&from=2000-01-01T00:00").want(http.StatusOK, "hp 12 → 15")
	if !strings.Contains(found.source, `href="`+ratPath+`"`) || strings.Contains(found.source, "Published from files") {
		t.Errorf("the search gives %s", found.source)
	}
	admin.get("/console/audit?to=2000-01-01T00:00").want(http.StatusOK, "Nothing matches")
	for _, params := range []string{"from=yesterday", "page=x", "q=%00"} {
		admin.get("/console/audit?"+params).want(http.StatusUnprocessableEntity, "Start over")
	}
}
