package play

import (
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	accountPath = home + "/account"
	exportPath  = accountPath + "/export"
	erasePath   = accountPath + "/delete"
	// everySession is the size of a page that holds all of an account's.
	everySession = 500
)

// A profile is what the account's pages show. A newcomer's has no account.
type profile struct {
	sheet
	account  *pb.Account
	sessions []*pb.Session
	current  *pb.Session
}

func (p profile) linkedEmail() string {
	for _, identity := range p.account.GetIdentities() {
		if identity.GetKind() == pb.IdentityKind_IDENTITY_KIND_EMAIL {
			return identity.GetSubject()
		}
	}
	return ""
}

// otherWays are the identities that a player with an email could do without.
func (p profile) otherWays() []*pb.Identity {
	return slices.DeleteFunc(slices.Clone(p.account.GetIdentities()), func(i *pb.Identity) bool {
		return p.linkedEmail() == "" || i.GetKind() == pb.IdentityKind_IDENTITY_KIND_EMAIL || i.GetId() == p.current.GetIdentityId()
	})
}

func (c *client) loadProfile(w http.ResponseWriter, r *http.Request, refused error) (p profile, err error) {
	if !newcomer(r) {
		own, err := c.site.Account.GetSession(r.Context(), &pb.GetSessionRequest{})
		if err != nil {
			return p, err
		}
		account, err := c.site.Account.GetAccount(r.Context(), &pb.GetAccountRequest{})
		if err != nil {
			return p, err
		}
		listed, err := c.site.Account.ListSessions(r.Context(), &pb.ListSessionsRequest{PageSize: everySession})
		if err != nil {
			return p, err
		}
		p.current, p.account, p.sessions = own.GetSession(), account.GetAccount(), listed.GetSessions()
	}
	p.sheet, err = c.loadSheet(w, r, refused)
	return p, err
}

func (c *client) showAccount(w http.ResponseWriter, r *http.Request) error {
	keepDevice(w, r)
	return c.renderAccount(w, r, nil)
}

func (c *client) renderAccount(w http.ResponseWriter, r *http.Request, refused error) error {
	p, err := c.loadProfile(w, r, refused)
	if err == nil {
		c.site.Render(w, r, p.status, accountPage(p))
	}
	return err
}

func (c *client) changeAccount(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, f, calls := r.Context(), formOf(r), c.site.Account
	done, next := "", accountPath
	switch f.text("do") {
	case "link":
		done, err = "Your characters are kept under your email now.", c.adoptEmail(w, r)
	case "email":
		done = "Your email is changed."
		_, err = calls.LinkEmail(ctx, &pb.LinkEmailRequest{Email: f.email(), Password: f.text("password")})
	case "password":
		done = "Your password is changed, and your other sessions have ended."
		_, err = calls.ChangePassword(ctx, &pb.ChangePasswordRequest{CurrentPassword: f.text("password"), NewPassword: f.text("new_password")})
	case "revoke":
		done = "That session has ended."
		_, err = calls.RevokeSession(ctx, &pb.RevokeSessionRequest{SessionId: f.text("id")})
	case "revoke-others":
		done = "Your other sessions have ended."
		_, err = calls.RevokeOtherSessions(ctx, &pb.RevokeOtherSessionsRequest{})
	case "unlink":
		done = "That no longer signs in to your account."
		_, err = calls.UnlinkIdentity(ctx, &pb.UnlinkIdentityRequest{IdentityId: f.text("id")})
	case "sign-out":
		done, next = "You are signed out.", home
		if _, err = calls.SignOut(ctx, &pb.SignOutRequest{}); err == nil {
			memberCookie.Clear(w, r)
		}
	}
	if err != nil {
		return c.renderAccount(w, r, err)
	}
	web.SetFlash(w, r, web.Flash{Text: done})
	web.Redirect(w, r, next)
	return nil
}

// adoptEmail makes the email this browser's only way in. Its device id would let it straight back
// in after a sign-out, or after its session was revoked.
func (c *client) adoptEmail(w http.ResponseWriter, r *http.Request) error {
	ctx, f := r.Context(), formOf(r)
	guest, err := c.site.Account.GetSession(ctx, &pb.GetSessionRequest{})
	if err != nil {
		return err
	}
	if _, err := c.site.Account.LinkEmail(ctx, &pb.LinkEmailRequest{Email: f.email(), Password: f.text("password")}); err != nil {
		return err
	}
	member, err := c.site.Account.SignInEmail(ctx, &pb.SignInEmailRequest{Email: f.email(), Password: f.text("password")})
	if err != nil {
		return err
	}
	if memberCookie.Get(r) == "" {
		unlink := &pb.UnlinkIdentityRequest{IdentityId: guest.GetSession().GetIdentityId()}
		if _, err := c.site.Account.UnlinkIdentity(web.WithToken(ctx, member.GetToken()), unlink); err != nil {
			return err
		}
		tokenCookie.Clear(w, r)
	}
	memberCookie.Set(w, r, member.GetToken())
	return nil
}

func (c *client) confirmErase(w http.ResponseWriter, r *http.Request) error {
	return c.renderErase(w, r, nil)
}

// renderErase asks only what a banned player may.
func (c *client) renderErase(w http.ResponseWriter, r *http.Request, refused error) error {
	own, err := c.site.Account.GetAccount(r.Context(), &pb.GetAccountRequest{})
	if err != nil {
		return err
	}
	s, err := c.loadSheet(w, r, refused)
	if err == nil {
		c.site.Render(w, r, s.status, erasePage(profile{sheet: s, account: own.GetAccount()}))
	}
	return err
}

func (c *client) erase(w http.ResponseWriter, r *http.Request) error {
	f := formOf(r)
	if _, err := c.site.Account.DeleteAccount(r.Context(), &pb.DeleteAccountRequest{AccountId: f.text("id"), Password: f.text("password")}); err != nil {
		return c.renderErase(w, r, err)
	}
	either(memberCookie.Get(r) != "", memberCookie, tokenCookie).Clear(w, r)
	web.SetFlash(w, r, web.Flash{Text: "Your account and all its characters are deleted."})
	web.Redirect(w, r, home)
	return nil
}

// renew keeps a player who comes back signed in.
func (c *client) renew(w http.ResponseWriter, r *http.Request) error {
	if memberCookie.Get(r) == "" {
		return nil // A device signs in again by itself.
	}
	renewed, err := c.site.Account.RenewSession(r.Context(), &pb.RenewSessionRequest{})
	if err == nil {
		memberCookie.Set(w, r, renewed.GetToken())
	}
	return err
}

// agentName shortens a browser's User-Agent to what a player knows it by.
func agentName(agent string) string {
	find := func(marks ...string) string {
		for pair := range slices.Chunk(marks, 2) {
			if strings.Contains(agent, pair[0]) {
				return pair[1]
			}
		}
		return ""
	}
	browser := find("Edg/", "Edge", "Firefox/", "Firefox", "Chrome/", "Chrome", "Safari/", "Safari")
	system := find("Android", "Android", "iPhone", "iPhone", "iPad", "iPad", "Windows", "Windows", "CrOS", "ChromeOS", "Mac OS", "macOS", "Linux", "Linux")
	if browser != "" && system != "" {
		return browser + " on " + system
	}
	return either(agent == "", "A game", agent)
}

func identityName(i *pb.Identity) string {
	return either(i.GetKind() == pb.IdentityKind_IDENTITY_KIND_DEVICE, "A device", strings.TrimPrefix(i.GetProvider(), "https://"))
}
