package console_test

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/waystone-games/waystone/console"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/browsertest"
	"github.com/waystone-games/waystone/internal/mail/mailtest"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

func TestAGuestKeepsLosesRecoversAndDeletesAnAccount(t *testing.T) {
	t.Parallel()
	mailbox := mailtest.New(t, mailtest.StartTLS)
	app := apptest.New(t, apptest.Front(console.New), apptest.Configure(func(_ *store.Options, o *services.Options) { o.Mail = mailbox.Sender(t) }))
	auditor, page := browsertest.NewAuditor(t), browsertest.New(t)
	see := func(selector, text string) {
		t.Helper()
		page.WaitText(selector, text)
		auditor.Audit(page, text)
	}
	signIn := url.Values{"email": {" Ada@example.com "}, "password": {"a long winter night"}}
	page.Go(app.URL + "/play")
	page.Fill("#name", "Wren"+browsertest.Enter)
	page.Wait(".game")
	page.Go(app.URL + "/play")
	page.Click(`[href="/play/account"]`)
	see("#link", "Only this browser")
	page.Fill(`[name="email"]`, "ada@example.com")
	page.Fill(`[name="password"]`, signIn.Get("password")+browsertest.Enter)
	page.WaitText(".address", "ada@example.com")

	library := newGamer(t, app)
	library.create("Guest")
	library.header.Set("User-Agent", "Mozilla/5.0 (Windows NT 10.0) Gecko/20100101 Firefox/140.0")
	library.send(http.MethodPost, "/play/sign-in", url.Values{"email": signIn["email"], "password": {"wrong"}}).has(http.StatusForbidden).says("do not match")
	library.send(http.MethodPost, "/play/sign-in", signIn).has(http.StatusOK).says("Wren")
	var records []map[string]any
	if copied := library.open("/play/account/export").html; json.Unmarshal([]byte(copied), &records) != nil || !strings.Contains(copied, "Wren") || strings.Contains(copied, "Guest") {
		t.Errorf("the export is %s", copied)
	}
	page.Go(app.URL + "/play/account")
	page.Click("summary")
	see("#sessions", "Firefox on Windows")
	page.Click(`[value="revoke"]`)
	page.WaitText(".notice", "has ended")
	library.open("/play").has(http.StatusOK).says("Your session has ended")
	library.open("/play").has(http.StatusOK).says("Guest")

	page.Click(`[value="sign-out"]`)
	if page.WaitText(".notice", "signed out"); page.Has(".roster") {
		t.Error("the characters are still there for the next person at this browser")
	}
	page.Click(`[href="/play/sign-in"]`)
	page.Click(`[href="/play/forgot"]`)
	page.WaitText("h1", "Lost password")
	page.Fill(`[name="email"]`, "ada@example.com"+browsertest.Enter)
	see(".notice", "on its way")
	link := regexp.MustCompile(`/play/reset\?code=\w+`).FindString(mailbox.Next(t).Text)
	page.Go(app.URL + link)
	see("h1", "New password")
	page.Fill(`[name="new_password"]`, "spring at last"+browsertest.Enter)
	page.WaitText(".address", "ada@example.com")
	_, code, _ := strings.Cut(link, "=")
	library.send(http.MethodPost, "/play/reset", url.Values{"code": {code}, "new_password": {"summer is here"}}).has(http.StatusNotFound).says("used or expired")

	page.Click(`[href="/play/account/delete"]`)
	see("h1", "Delete your account")
	page.Fill(`[name="password"]`, "spring at last"+browsertest.Enter)
	page.WaitText(".notice", "are deleted")
	library.create("Wren")
}

func TestVisitorsAreLimitedByTheirOwnAddress(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Front(console.New), apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.Limits = services.Limits{SignIn: rate.Limit{Count: 1, Period: 150 * time.Second}, TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}
	}))
	guess := func(from string) gameScreen {
		visitor := newGamer(t, app)
		visitor.header.Set("X-Forwarded-For", from)
		return visitor.send(http.MethodPost, "/play/sign-in", url.Values{"email": {"ada@example.com"}, "password": {"guess"}})
	}
	guess("198.51.100.1").has(http.StatusForbidden).says("do not match")
	guess("198.51.100.1").has(http.StatusTooManyRequests).says("Wait 3 minutes")
	guess("198.51.100.2").has(http.StatusForbidden).says("do not match")
}
