package staff_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/console/internal/staff"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

const viewer, editor, publisher, support, admin = pb.Role_ROLE_VIEWER, pb.Role_ROLE_EDITOR, pb.Role_ROLE_PUBLISHER, pb.Role_ROLE_SUPPORT, pb.Role_ROLE_ADMIN

// able lists, for the least role that a page needs, all that may use it.
var able = map[pb.Role][]pb.Role{
	viewer:    {viewer, editor, publisher, support, admin},
	editor:    {editor, publisher, admin},
	publisher: {publisher, admin},
	support:   {support, admin},
	admin:     {admin},
}

// everyone returns a visitor for each role, and two who are not staff.
func everyone(t *testing.T, app *apptest.App) (members map[pb.Role]*visitor, outsiders []*visitor) {
	members, player := map[pb.Role]*visitor{}, stranger(t, app)
	for _, role := range able[viewer] {
		members[role] = member(t, app, role)
	}
	player.client.Jar.SetCookies(apptest.Must(url.Parse(app.URL))(t), []*http.Cookie{{Name: "waystone_staff", Value: app.Player(t).Token}})
	return members, []*visitor{stranger(t, app), player}
}

func TestEachRoleAgainstEachPage(t *testing.T) {
	t.Parallel()
	members, outsiders := everyone(t, newApp(t))
	hook := members[admin].webhook()
	members[admin].tune("realm.startingCoin", 50)
	least := map[string]pb.Role{"/console/staff": admin, "/console/audit": admin, ratPath + "/delete": editor, balancePath + "/review": admin, packPath + "/levels/generate": editor}
	for _, path := range []string{"/console/keys", "/console/webhooks", "/console/webhooks/new", hook, hook + "/settings"} {
		least[path] = admin
	}
	hero := members[admin].app.Hero(t).ID
	for _, path := range []string{"", "/" + hero, "/" + hero + "/1/screen", "/" + hero + "/1/screen/map"} {
		least["/console/replay"+path] = support
	}
	sent := packPath + "/sends/" + members[admin].mail()
	least[packPath+"/sends"], least[sent] = support, support
	account := members[admin].accountOf(hero)
	for _, path := range []string{"", "/" + account, "/characters/" + hero, "/characters/" + hero + "/screen", "/characters/" + hero + "/screen/map"} {
		least["/console/players"+path] = support
	}
	parameters := map[string]string{"/compare": "from=1&to=2", "/rollback": "to=1", "/review": "revert=2", "/picture": "path=hero.svg"}
	filled := strings.NewReplacer("/console/packs/{pack}/sends/{send}", sent, "{account}", account, "{character}", hero, "{version}", "1", "{rest...}", "map", "/console/webhooks/{webhook}", hook, "{pack}", "emberfall", "map/{collection}/{key}", "map/realm.locations/saltwick", "{collection}", "realm.monsters", "{key}", "ash-rat", "{$}", "", "api/{name}", "api/waystone.v1.Reason")
	for _, route := range staff.Routes() {
		path, isPage := strings.CutPrefix(filled.Replace(route), "GET ")
		if !isPage {
			continue
		}
		address := path + "?" + parameters[path[strings.LastIndex(path, "/"):]]
		for role, v := range members {
			want := http.StatusOK
			if needs, ok := least[path]; ok && !slices.Contains(able[needs], role) {
				want = http.StatusForbidden
			}
			if got := v.get(address).status; got != want {
				t.Errorf("%s gets %d at %s, want %d", role, got, address, want)
			}
		}
		for _, v := range outsiders {
			if landed := v.get(address).url; landed.Path != "/console/sign-in" {
				t.Errorf("%s led an outsider to %s", address, landed)
			}
		}
	}
}

// A deed sets things up as an admin, and returns how anyone would then send a form.
type deed func(admin *visitor) func(*visitor)

// sending takes a form from the admin's page.
func sending(p *page, suffix string, typed ...string) func(*visitor) {
	return func(v *visitor) { (&page{visitor: v, url: p.url, root: p.root}).submit(suffix, typed...) }
}

func from(path, suffix string, typed ...string) deed {
	return func(admin *visitor) func(*visitor) { return sending(admin.get(path), suffix, typed...) }
}

// edited first gives the draft an edit.
func edited(then deed) deed {
	return func(admin *visitor) func(*visitor) {
		admin.get(ratPath).save("at/hp", "13")
		return then(admin)
	}
}

func uploading(path, field string, typed ...string) deed {
	return func(*visitor) func(*visitor) {
		return func(v *visitor) {
			v.upload(path, field, "moth.svg", `<svg xmlns="http://www.w3.org/2000/svg"/>`, typed...)
		}
	}
}

func posting(path, form string) deed {
	values, _ := url.ParseQuery(form)
	return func(*visitor) func(*visitor) { return func(v *visitor) { v.send(http.MethodPost, path, values) } }
}

func onAColleague(action string) deed {
	return func(admin *visitor) func(*visitor) {
		session := apptest.Must(admin.app.Staff(admin.t, viewer).Account.GetSession(admin.t.Context(), &pb.GetSessionRequest{}))(admin.t)
		return posting("/console/staff/"+action, "role=editor&id="+session.GetSession().GetStaff().GetId())(admin)
	}
}

// webhook makes one, which this server does not send, and returns its page's path.
func (v *visitor) webhook() string {
	settings := &pb.WebhookSettings{Url: "https://hooks.invalid", Types: []string{"release.published"}}
	return "/console/webhooks/" + apptest.Must(v.api.Webhook.CreateWebhook(v.t.Context(), &pb.CreateWebhookRequest{Settings: settings}))(v.t).GetWebhook().GetId()
}

// mail sends a message to everyone, and returns the send's id.
func (v *visitor) mail() string {
	return apptest.Must(v.api.Admin.CreateSend(v.t.Context(), &pb.CreateSendRequest{PackId: "emberfall", Message: "Hello", Audience: new(pb.Audience)}))(v.t).GetSend().GetId()
}

func onAWebhook(action, form string) deed {
	return func(admin *visitor) func(*visitor) { return posting(admin.webhook()+action, form)(admin) }
}

func (v *visitor) accountOf(characterID string) string {
	req := &pb.GetPlayerRequest{Player: &pb.GetPlayerRequest_CharacterId{CharacterId: characterID}}
	return apptest.Must(v.api.Admin.GetPlayer(v.t.Context(), req))(v.t).GetPlayer().GetAccount().GetId()
}

// onAPlayer sends a form about one who has an email, a grant and a ban.
func onAPlayer(path, form string) deed {
	return func(admin *visitor) func(*visitor) {
		t, hero := admin.t, admin.app.Hero(admin.t)
		account := apptest.Must(hero.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "ada@example.com", Password: apptest.Password}))(t).GetAccount().GetId()
		apptest.Must(admin.api.Grant.CreateGrant(t.Context(), &pb.CreateGrantRequest{OrderId: "one", CharacterId: hero.ID, Bundle: &pb.Bundle{Coin: 1}}))(t)
		posting("/console/players/"+account+"/ban", "length=1h&reason=why")(admin)(admin)
		return posting("/console/players/"+strings.NewReplacer("{account}", account, "{character}", "characters/"+hero.ID).Replace(path), form+"&reason=why")(admin)
	}
}

var deeds = []struct {
	route string
	least pb.Role
	deed  deed
}{
	{"/packs", editor, from("/console/packs", "/packs", "name", "Mist", "source", ".nothing")},
	{"/content/{collection}", editor, posting(monstersPath, "key=ash-rat&field=hp&verb=set&value=20")},
	{"/new/{collection}", editor, from(packPath+"/new/realm.monsters", "/realm.monsters", "at/id", "moth")},
	{"/content/{collection}/{key}", editor, from(ratPath, "/ash-rat", "at/hp", "20")},
	{"/{key}/undo", editor, edited(from(ratPath+"/history", "/ash-rat/undo"))},
	{"/{key}/restore", editor, edited(func(admin *visitor) func(*visitor) {
		_, form := admin.get(ratPath + "/history").inputs("/ash-rat/undo")
		admin.get(ratPath).save("at/hp", "14")
		return posting(ratPath+"/restore", form.Encode())(admin)
	})},
	{"/rename", editor, from(ratPath+"/rename", "/rename", "id", "rat")},
	{"/duplicate", editor, from(ratPath, "/duplicate")},
	{"/delete", editor, from(ratPath+"/delete", "/delete")},
	{"/revert", editor, edited(from(ratPath, "/revert"))},
	{"/begin", editor, posting(packPath+"/content/realm.npcs/hessa-brandreth/begin", "")},
	{"/map", editor, posting(packPath+"/map", "do=move&key=saltwick&x=1&y=2")},
	{"/pick", editor, uploading(packPath+"/pick", "picture")},
	{"/art", editor, uploading(packPath+"/art", "pictures")},
	{"/picture", editor, uploading(packPath+"/picture?path=hero.svg", "picture", "do", "replace")},
	{"/sheets/{collection}", editor, importing(monstersSheet, "id,hp\nash-rat,20")},
	{"/translations/import", editor, importing(translationsPath+"/import", "_key,translation (de)\nrealm/monsters/ash-rat#/name,Ratte")},
	{"/levels/begin", editor, posting("/console/packs/hollowmere/levels/begin", "starter=platformer")},
	{"/levels/generate", editor, posting(packPath+"/levels/generate", "seed=77")},
	{"/levels/import", editor, func(*visitor) func(*visitor) {
		return func(v *visitor) { v.upload(packPath+"/levels/import", "files", "cell.tmx", cellMap, "apply", "") }
	}},
	{"/lines", editor, posting(packPath+"/lines", "npc=hessa-brandreth")},
	{"/lab/tune/accept", editor, posting(packPath+"/lab/tune/accept", url.Values{
		"patches": {`{"patches":[{"collection":"realm/monsters","key":"ash-rat","values":[{"pointer":"/hp","json":"20"}]}]}`},
	}.Encode())},
	{"/drafts", editor, from(packPath+"/drafts", "/drafts", "name", "winter")},
	{"/discard", editor, edited(from(packPath+"/drafts", "/discard"))},
	{"{pack}/undo", editor, func(admin *visitor) func(*visitor) {
		return sending(admin.get(ratPath+"/delete").submit("/delete"), "/undo")
	}},
	{"/publish", publisher, edited(from(publishPath, "/publish"))},
	{"/unschedule", publisher, edited(func(admin *visitor) func(*visitor) {
		return sending(admin.get(publishPath).submit("/publish", "when", "later", "at", "2030-04-01T00:00"), "/unschedule")
	})},
	{"/rollback", publisher, func(admin *visitor) func(*visitor) {
		admin.tune("realm.startingCoin", 50)
		return sending(admin.get(packPath+"/rollback?to=1"), "to=1")
	}},
	{"/balance/apply", admin, func(admin *visitor) func(*visitor) {
		return sending(admin.get(balancePath).submit("/review", slots, "18"), "/apply")
	}},
	{"{account}/note", support, onAPlayer("{account}/note", "text=hello")},
	{"{account}/reset", support, onAPlayer("{account}/reset", "")},
	{"{account}/ban", support, onAPlayer("{account}/ban", "length=24h")},
	{"{account}/lift", support, onAPlayer("{account}/lift", "")},
	{"{character}/adjust", support, onAPlayer("{character}/adjust", "coin=5")},
	{"{character}/rename", support, onAPlayer("{character}/rename", "name=Linnet")},
	{"{character}/free", support, onAPlayer("{character}/free", "")},
	{"{character}/reverse", support, onAPlayer("{character}/reverse", "order=one")},
	{"/controls/switch", admin, from(packPath+"/controls?q=harvest-lane", "/switch", "off", "")},
	{"/controls/maintenance", admin, from(packPath+"/controls", "/maintenance", "enabled", "")},
	{"/controls/client", admin, from(packPath+"/controls", "/client", "version", "2")},
	{"/controls/announce", admin, from(packPath+"/controls", "/announce", "message", "Hello")},
	{"/controls/withdraw", admin, func(admin *visitor) func(*visitor) {
		made := apptest.Must(admin.api.Admin.CreateAnnouncement(admin.t.Context(), &pb.CreateAnnouncementRequest{PackId: "emberfall", Message: "Hello"}))(admin.t)
		return posting(packPath+"/controls/withdraw", "id="+made.GetAnnouncement().GetId())(admin)
	}},
	{"/controls/retire", admin, func(admin *visitor) func(*visitor) {
		admin.tune("realm.startingCoin", 50)
		return posting(packPath+"/controls/retire", "release=1")(admin)
	}},
	{"/sends", admin, func(admin *visitor) func(*visitor) {
		admin.app.Hero(admin.t)
		return posting(packPath+"/sends", "message=Hello")(admin)
	}},
	{"/sends/cancel", admin, func(admin *visitor) func(*visitor) {
		admin.app.Hero(admin.t).Hold()
		return posting(packPath+"/sends/cancel", "id="+admin.mail())(admin)
	}},
	{"/staff", admin, from("/console/staff", "/staff", "email", "ada@example.com", "role", "editor")},
	{"/staff/revoke", admin, func(admin *visitor) func(*visitor) {
		admin.get("/console/staff").submit("/staff", "email", "ada@example.com", "role", "editor")
		return sending(admin.get("/console/staff"), "/revoke")
	}},
	{"/staff/role", admin, onAColleague("role")},
	{"/staff/remove", admin, onAColleague("remove")},
	{"/keys", admin, posting("/console/keys", "name=shop&scope=grants")},
	{"/keys/revoke", admin, func(admin *visitor) func(*visitor) {
		admin.app.Key(admin.t, pb.Scope_SCOPE_FEED)
		return sending(admin.get("/console/keys"), "/revoke")
	}},
	{"/webhooks", admin, posting("/console/webhooks", "url=https://hooks.invalid&type=release.published")},
	{"{webhook}/settings", admin, onAWebhook("/settings", "url=https://other.invalid&type=release.published")},
	{"{webhook}/secret", admin, onAWebhook("/secret", "")},
	{"{webhook}/ping", admin, onAWebhook("/ping", "")},
	{"{webhook}/redeliver", admin, onAWebhook("/redeliver", "")},
	{"{webhook}/remove", admin, onAWebhook("/remove", "")},
	{"/account", viewer, posting("/console/account", url.Values{
		"current_password": {apptest.Password}, "new_password": {"a new password"}, "repeated_password": {"a new password"},
	}.Encode())},
}

// Every change by staff is audited, so the log shows whether a form did anything.
func TestEachRoleAndAnotherSiteAgainstEachForm(t *testing.T) {
	t.Parallel()
	changeNothing := []string{"/preview", "/balance", "/balance/review", "/solver", "/solver/step", "/levels/survey", "/lab", "/lab/diff", "/lab/report", "/lab/sweep", "/lab/tune", "/lab/run", "/live", "/live/trace", "/sends/new"}
	for _, route := range staff.Routes() {
		ends := func(suffix string) bool { return strings.HasSuffix(route, suffix) }
		tried := slices.ContainsFunc(changeNothing, ends)
		for _, tc := range deeds {
			tried = tried || ends(tc.route)
		}
		if strings.HasPrefix(route, "POST") && !tried {
			t.Errorf("%s is not tried", route)
		}
	}
	for i, tc := range deeds {
		if i%suite.Size(4, 1) != 0 {
			continue
		}
		t.Run(tc.route, func(t *testing.T) {
			t.Parallel()
			members, outsiders := everyone(t, newApp(t))
			send := tc.deed(members[admin])
			latest := func() string {
				return apptest.Must(members[admin].api.Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{PageSize: 1}))(t).String()
			}
			forged := *members[admin]
			forged.site = "cross-site"
			unable := append([]*visitor{&forged}, outsiders...)
			for role, v := range members {
				if !slices.Contains(able[tc.least], role) {
					unable = append(unable, v)
				}
			}
			before := latest()
			for _, v := range unable {
				if send(v); latest() != before {
					t.Fatalf("it was done: %s", latest())
				}
			}
			if send(members[tc.least]); latest() == before {
				t.Errorf("%s could not do it", tc.least)
			}
		})
	}
}
