package services_test

import (
	"regexp"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/mail/mailtest"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

func withMail(t *testing.T, server *mailtest.Server) apptest.Option {
	return apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.Mail, o.PublicURL = server.Sender(t), "https://play.example.com"
	})
}

var resetLink = regexp.MustCompile(`(?m)^https://play\.example\.com/play/reset\?code=(\w+)\r?$`)

// mailedCode asks for a reset for Ada, and reads the mail.
func mailedCode(t *testing.T, app *apptest.App, server *mailtest.Server) string {
	t.Helper()
	const email = "ada@example.com"
	asker := apptest.Dial(app.URL, "", "X-Forwarded-Host", "evil.example")
	apptest.Must(asker.Account.RequestPasswordReset(t.Context(), &pb.RequestPasswordResetRequest{Email: email}))(t)
	got := server.Next(t)
	link := resetLink.FindStringSubmatch(got.Text)
	if got.To != email || link == nil {
		t.Fatalf("the mail is %+v", got)
	}
	return link[1]
}

func resetPassword(t *testing.T, app *apptest.App, code, password string) (*pb.ResetPasswordResponse, error) {
	return apptest.Dial(app.URL, "").Account.ResetPassword(t.Context(), &pb.ResetPasswordRequest{Code: code, NewPassword: password})
}

func TestAMailedLinkResetsAPasswordOnce(t *testing.T) {
	t.Parallel()
	server := mailtest.New(t, mailtest.StartTLS)
	app := apptest.New(t, withMail(t, server))
	hero := app.Hero(t)
	linkEmail(t, hero.Client, "ada@example.com")
	stream := followers["Connect"].fromNow(t, app, hero.Token, hero.ID)
	apptest.Must(hero.Account.RequestPasswordReset(t.Context(), &pb.RequestPasswordResetRequest{Email: "nobody@example.com"}))(t)

	stale := mailedCode(t, app, server)
	app.Clock.Advance(time.Hour)
	apptest.Refused(resetPassword(t, app, stale, "spring at last"))(t, "RESET_NOT_FOUND")

	code, spare := mailedCode(t, app, server), mailedCode(t, app, server)
	apptest.Refused(resetPassword(t, app, code, "short"))(t, "INVALID_REQUEST")
	replies, errs := together(3, func(int) (*pb.ResetPasswordResponse, error) { return resetPassword(t, app, code, "spring at last") })
	if got := reasons(errs); got[""] != 1 || got["RESET_NOT_FOUND"] != 2 {
		t.Fatalf("outcomes are %v", got)
	}
	fresh := apptest.Dial(app.URL, replies[0].GetToken()+replies[1].GetToken()+replies[2].GetToken())
	apptest.Must(fresh.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: hero.ID}))(t)
	apptest.Refused(resetPassword(t, app, spare, "summer is here"))(t, "RESET_NOT_FOUND")
	apptest.Refused(sessionOf(t, hero.Client))(t, "NOT_SIGNED_IN")
	apptest.Refused(stream.end())(t, "NOT_SIGNED_IN")
	apptest.Refused(signInEmail(t, app, "ada@example.com", password))(t, "WRONG_CREDENTIALS")
	apptest.Must(signInEmail(t, app, "ada@example.com", "spring at last"))(t)
	if len(server.Inbox) > 0 {
		t.Errorf("mail went to %s", server.Next(t).To)
	}
}

func TestAResetShutsOutWhoeverHadTheEmailFirst(t *testing.T) {
	t.Parallel()
	server := mailtest.New(t, mailtest.StartTLS)
	app := apptest.New(t, withMail(t, server))
	signIn := func() *pb.SignInResponse {
		return apptest.Must(apptest.Dial(app.URL, "").Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: "the squatter's"}))(t)
	}
	account := linkEmail(t, apptest.Dial(app.URL, signIn().GetToken()), "ada@example.com").GetId()

	ada := apptest.Must(resetPassword(t, app, mailedCode(t, app, server), "spring at last"))(t)
	if ada.GetSession().GetAccountId() != account || signIn().GetSession().GetAccountId() == account {
		t.Error("the account is not Ada's alone")
	}
}

func TestAMailboxGetsFiveLinksAnHourAndAnOldAddressNone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	player := app.Player(t)
	linkEmail(t, player, "ada@example.com")
	apptest.Refused(player.Account.RequestPasswordReset(t.Context(), &pb.RequestPasswordResetRequest{Email: "ada@example.com"}))(t, "NO_MAIL")
	var codes []string
	for range 8 {
		if reset := apptest.Must(app.Store.ResetToMail(t.Context(), "Ada@example.com"))(t); reset != nil {
			codes = append(codes, reset.Code)
		}
	}
	if len(codes) != 5 {
		t.Fatalf("%d links would be mailed", len(codes))
	}
	linkEmail(t, player, "lovelace@example.com")
	apptest.Refused(resetPassword(t, app, codes[0], "spring at last"))(t, "RESET_NOT_FOUND")
}

func TestSupportIssuesALinkOnTheRecord(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, withMail(t, mailtest.New(t, mailtest.StartTLS)))
	support, admin, guest := app.Staff(t, pb.Role_ROLE_SUPPORT), app.Admin(t), app.Player(t)
	ada := linkEmail(t, app.Player(t), "ada@example.com").GetId()
	byID := func(id string) (*pb.CreatePasswordResetResponse, error) {
		return support.Account.CreatePasswordReset(t.Context(), &pb.CreatePasswordResetRequest{Player: &pb.CreatePasswordResetRequest_AccountId{AccountId: id}})
	}
	byEmail := func(email string) (*pb.CreatePasswordResetResponse, error) {
		return support.Account.CreatePasswordReset(t.Context(), &pb.CreatePasswordResetRequest{Player: &pb.CreatePasswordResetRequest_Email{Email: email}})
	}
	apptest.Refused(byID(apptest.Must(sessionOf(t, guest))(t).GetAccountId()))(t, "NO_EMAIL")
	apptest.Refused(byID("0195f3a0-0000-7000-8000-000000000000"))(t, "ACCOUNT_NOT_FOUND")
	apptest.Refused(byEmail("bob@example.com"))(t, "ACCOUNT_NOT_FOUND")
	apptest.Must(byEmail("ADA@example.com"))(t)
	link := resetLink.FindStringSubmatch(apptest.Must(byID(ada))(t).GetUrl())
	if got := apptest.Must(resetPassword(t, app, link[1], "spring at last"))(t).GetSession(); got.GetAccountId() != ada {
		t.Errorf("the link signs in %v", got)
	}
	audited := apptest.Must(admin.Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Action: "issue password reset"}))(t).GetEntries()
	if len(audited) != 2 || audited[0].GetSubject() != "account "+ada {
		t.Errorf("the audit log has %v", audited)
	}
}
