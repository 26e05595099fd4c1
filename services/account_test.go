package services_test

import (
	"fmt"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

const password = "a long winter night"

// zeroID is what many languages send for an id that was never set. It names nothing.
const zeroID = "00000000-0000-0000-0000-000000000000"

func linkEmail(t *testing.T, player *apptest.Client, email string) *pb.Account {
	t.Helper()
	return apptest.Must(player.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: email, Password: password}))(t).GetAccount()
}

func signInEmail(t *testing.T, app *apptest.App, email, password string, header ...string) (*pb.SignInEmailResponse, error) {
	return apptest.Dial(app.URL, "", header...).Account.SignInEmail(t.Context(), &pb.SignInEmailRequest{Email: email, Password: password})
}

func sessionOf(t *testing.T, c *apptest.Client) (*pb.Session, error) {
	reply, err := c.Account.GetSession(t.Context(), &pb.GetSessionRequest{})
	return reply.GetSession(), err
}

// signedOutSoon waits out another server's cache of a token, which keeps real time.
func signedOutSoon(t *testing.T, c *apptest.Client) {
	t.Helper()
	for ctx, _ := bounded(t); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if _, err := sessionOf(t, c); apptest.Info(err).GetReason() == "NOT_SIGNED_IN" {
			return
		}
	}
	t.Error("the token is still good")
}

func TestAnEmailCarriesCharactersToAnotherDevice(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero := app.Hero(t)
	account := linkEmail(t, hero.Client, "Ada@Example.com")
	if again := linkEmail(t, hero.Client, "ada@example.com"); len(again.GetIdentities()) != 2 || again.GetIdentities()[0].GetSubject() != "" {
		t.Errorf("after a retry the account is %v", again)
	}
	apptest.Refused(app.Player(t).Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "ADA@example.com", Password: password}))(t, "IDENTITY_TAKEN")
	apptest.Refused(signInEmail(t, app, "ada@example.com", "wrong"))(t, "WRONG_CREDENTIALS")
	apptest.Refused(signInEmail(t, app, "bob@example.com", password))(t, "WRONG_CREDENTIALS")
	apptest.Refused(hero.Account.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "ada@example.com", Password: password}))(t, "WRONG_CREDENTIALS")

	tablet := apptest.Dial(app.URL, apptest.Must(signInEmail(t, app, "aDa@example.com", password))(t).GetToken())
	apptest.Must(tablet.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: hero.ID}))(t)
	apptest.Must(tablet.Account.LinkDevice(t.Context(), &pb.LinkDeviceRequest{DeviceId: "tablet"}))(t)
	if got := apptest.Must(sessionOf(t, apptest.SignIn(t, app.URL, "tablet")))(t); got.GetAccountId() != account.GetId() {
		t.Errorf("the linked device signs in as %v", got)
	}

	apptest.Refused(tablet.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "thief@example.com", Password: "not the password"}))(t, "INVALID_REQUEST")
	linkEmail(t, tablet, "lovelace@example.com")
	apptest.Refused(signInEmail(t, app, "ada@example.com", password))(t, "WRONG_CREDENTIALS")

	apptest.Refused(tablet.Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: "wrong", NewPassword: "spring at last"}))(t, "INVALID_REQUEST")
	apptest.Must(tablet.Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: password, NewPassword: "spring at last"}))(t)
	apptest.Refused(sessionOf(t, hero.Client))(t, "NOT_SIGNED_IN")
	apptest.Must(sessionOf(t, tablet))(t)
	apptest.Refused(signInEmail(t, app, "lovelace@example.com", password))(t, "WRONG_CREDENTIALS")
	apptest.Must(signInEmail(t, app, "lovelace@example.com", "spring at last"))(t)
	apptest.Refused(app.Player(t).Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: "x", NewPassword: password}))(t, "NO_EMAIL")
}

func TestOneOfManyGetsAnEmail(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	players := []*apptest.Client{app.Player(t), app.Player(t), app.Player(t), app.Player(t)}
	_, errs := together(len(players), func(i int) (*pb.LinkEmailResponse, error) {
		return players[i].Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "ada@example.com", Password: password})
	})
	if got := reasons(errs); got[""] != 1 || got["IDENTITY_TAKEN"] != 3 {
		t.Errorf("outcomes are %v", got)
	}
}

func TestUnlinkingEndsItsSessionsAndSparesTheLastIdentity(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	phone := apptest.SignIn(t, app.URL, "phone")
	account := linkEmail(t, phone, "ada@example.com")
	device, email := account.GetIdentities()[0].GetId(), account.GetIdentities()[1].GetId()
	laptop := apptest.Dial(app.URL, apptest.Must(signInEmail(t, app, "ada@example.com", password))(t).GetToken())
	unlink := func(by *apptest.Client, id, password string) (*pb.UnlinkIdentityResponse, error) {
		return by.Account.UnlinkIdentity(t.Context(), &pb.UnlinkIdentityRequest{IdentityId: id, Password: password})
	}
	apptest.Must(unlink(app.Player(t), device, ""))(t)
	apptest.Must(sessionOf(t, phone))(t)
	apptest.Refused(unlink(phone, email, ""))(t, "INVALID_REQUEST")
	for range 2 {
		apptest.Must(unlink(laptop, device, ""))(t)
	}
	apptest.Refused(sessionOf(t, phone))(t, "NOT_SIGNED_IN")
	if got := apptest.Must(sessionOf(t, apptest.SignIn(t, app.URL, "phone")))(t); got.GetAccountId() == account.GetId() {
		t.Error("the unlinked device still opens the account")
	}
	apptest.Refused(unlink(laptop, email, password))(t, "LAST_IDENTITY")

	linked, errs := together(25, func(i int) (*pb.LinkDeviceResponse, error) {
		return laptop.Account.LinkDevice(t.Context(), &pb.LinkDeviceRequest{DeviceId: fmt.Sprint("spare ", i)})
	})
	if got := reasons(errs); got[""] != 19 || got["TOO_MANY_IDENTITIES"] != 6 {
		t.Fatalf("outcomes are %v: %v", got, linked)
	}
	all := apptest.Must(laptop.Account.GetAccount(t.Context(), &pb.GetAccountRequest{}))(t).GetAccount().GetIdentities()
	_, errs = together(len(all), func(i int) (*pb.UnlinkIdentityResponse, error) { return unlink(laptop, all[i].GetId(), password) })
	if got := reasons(errs); got[""] != 19 || got["LAST_IDENTITY"] != 1 {
		t.Errorf("outcomes are %v", got)
	}
}

func TestAStudiosServerTradesAnExternalID(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	studio, admin := app.Key(t, pb.Scope_SCOPE_IDENTITY), app.Admin(t)
	trade := func(by *apptest.Client, provider, id string) *pb.Session {
		token := apptest.Must(by.Account.SignInExternal(t.Context(), &pb.SignInExternalRequest{ExternalId: &pb.ExternalId{Provider: provider, Id: id}}))(t).GetToken()
		return apptest.Must(sessionOf(t, apptest.Dial(app.URL, token)))(t)
	}
	ada := linkEmail(t, app.Player(t), "ada@example.com").GetId()
	first := trade(studio, "steam", "7656").GetAccountId()
	if first == "" || first != trade(studio, "steam", "7656").GetAccountId() || first == trade(studio, "epic", "7656").GetAccountId() {
		t.Error("external ids and accounts are not one to one")
	}
	if trade(studio, "email", "ada@example.com").GetAccountId() == ada {
		t.Error("an external id opened an email's account")
	}
	link := func(account, id string) (*pb.LinkExternalResponse, error) {
		return studio.Account.LinkExternal(t.Context(), &pb.LinkExternalRequest{AccountId: account, ExternalId: &pb.ExternalId{Provider: "steam", Id: id}})
	}
	apptest.Refused(link(ada, "7656"))(t, "IDENTITY_TAKEN")
	apptest.Refused(link(ada, "a\x00b"))(t, "INVALID_REQUEST")
	apptest.Refused(link("0195f3a0-0000-7000-8000-000000000000", "1815"))(t, "ACCOUNT_NOT_FOUND")
	apptest.Refused(link(zeroID, "1815"))(t, "ACCOUNT_NOT_FOUND")
	apptest.Must(link(ada, "1815"))(t)
	if trade(admin, "steam", "1815").GetAccountId() != ada {
		t.Error("the linked id opens another account")
	}
	audited := apptest.Must(admin.Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Action: "sign in as player"}))(t).GetEntries()
	if len(audited) != 1 || audited[0].GetSubject() != "account "+ada {
		t.Errorf("the audit log has %v, want only what the admin did", audited)
	}
}

func TestARenewedTokenAndItsStreamOutliveTheFirstExpiry(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	app := apptest.New(t)
	hero, replica := app.Hero(t), app.Replica(t)
	next := followers["Connect"].fromNow(t, replica, hero.Token, hero.ID)
	app.Clock.Advance(29 * day)
	renewed := apptest.Must(hero.Account.RenewSession(t.Context(), &pb.RenewSessionRequest{}))(t)
	if s := renewed.GetSession(); renewed.GetToken() != hero.Token || s.GetExpireTime().AsTime().Sub(s.GetServerTime().AsTime()) != 30*day {
		t.Fatalf("the renewal is %v", renewed)
	}
	app.Clock.Advance(29 * day)
	started := apptest.Must(hero.On(replica).Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.ID, RouteId: "harvest-lane"}))(t)
	wantEvents(t, next.eventsUpTo(t, started.GetCharacter().GetVersion()), started.GetEvents())
	app.Clock.Advance(day)
	apptest.Refused(next.end())(t, "NOT_SIGNED_IN")
	apptest.Refused(hero.Account.RenewSession(t.Context(), &pb.RenewSessionRequest{}))(t, "NOT_SIGNED_IN")
}

func TestARevokedSessionEndsOnEveryServer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	hero, replica := app.Hero(t), app.Replica(t)
	linkEmail(t, hero.Client, "ada@example.com")
	app.Clock.Advance(time.Minute)
	stolen := apptest.Must(signInEmail(t, replica, "ada@example.com", password, "User-Agent", "Thief/1.0"))(t).GetToken()
	thief, next := apptest.Dial(replica.URL, stolen), followers["gRPC-Web"].fromNow(t, replica, stolen, hero.ID)
	listed := apptest.Must(hero.Account.ListSessions(t.Context(), &pb.ListSessionsRequest{}))(t).GetSessions()
	if len(listed) != 2 || listed[0].GetUserAgent() != "Thief/1.0" || listed[1].GetId() != apptest.Must(sessionOf(t, hero.Client))(t).GetId() {
		t.Fatalf("the sessions are %v", listed)
	}
	revoke := &pb.RevokeSessionRequest{SessionId: listed[0].GetId()}
	apptest.Refused(sessionOf(t, apptest.Dial(app.URL, revoke.GetSessionId())))(t, "NOT_SIGNED_IN")
	apptest.Must(app.Player(t).Account.RevokeSession(t.Context(), revoke))(t)
	apptest.Must(thief.Account.RenewSession(t.Context(), &pb.RenewSessionRequest{}))(t)
	apptest.Must(sessionOf(t, thief))(t)

	apptest.Must(hero.Account.RevokeSession(t.Context(), revoke))(t)
	apptest.Refused(thief.Account.LinkDevice(t.Context(), &pb.LinkDeviceRequest{DeviceId: "back door"}))(t, "NOT_SIGNED_IN")
	apptest.Refused(next.end())(t, "NOT_SIGNED_IN")
	signedOutSoon(t, thief)

	spare := apptest.Dial(replica.URL, apptest.Must(signInEmail(t, app, "ada@example.com", password))(t).GetToken())
	apptest.Must(sessionOf(t, spare))(t)
	apptest.Must(hero.Account.RevokeOtherSessions(t.Context(), &pb.RevokeOtherSessionsRequest{}))(t)
	signedOutSoon(t, spare)
	apptest.Must(sessionOf(t, hero.Client))(t)
}

func TestAnAccountKeepsItsHundredFreshestSessions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	idle, active := apptest.SignIn(t, app.URL, "phone"), apptest.SignIn(t, app.URL, "phone")
	apptest.Must(sessionOf(t, idle))(t)
	app.Clock.Advance(time.Minute)
	together(98, func(int) (*pb.SignInResponse, error) {
		return idle.Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: "phone"})
	})
	app.Clock.Advance(time.Minute)
	apptest.Must(active.Account.RenewSession(t.Context(), &pb.RenewSessionRequest{}))(t)
	for range 3 {
		apptest.SignIn(t, app.URL, "phone")
	}
	apptest.Refused(sessionOf(t, idle))(t, "NOT_SIGNED_IN")
	if listed := apptest.Must(active.Account.ListSessions(t.Context(), &pb.ListSessionsRequest{PageSize: 500}))(t).GetSessions(); len(listed) != 100 {
		t.Errorf("it has %d sessions", len(listed))
	}
}
