package play

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	signInPath = home + "/sign-in"
	forgotPath = home + "/forgot"
	resetPath  = home + "/reset"
)

// A sheet is a page with a form that takes an email or a password.
type sheet struct {
	// pack lends its picture, and may be nil.
	pack   *pb.Pack
	flash  web.Flash
	status int
	// The rest are from the request: which form was refused, and what it held that may be shown again.
	sent, email, code string
	// guest means that this browser has characters of its own.
	guest bool
}

func (f form) email() string { return strings.TrimSpace(f.text("email")) }

// loadSheet takes the error of a form that was just sent, and returns it unless the player can mend it.
func (c *client) loadSheet(w http.ResponseWriter, r *http.Request, refused error) (sheet, error) {
	refusal, f := web.RefusalOf(refused), formOf(r)
	if refused != nil && !playersDoing(refusal) {
		return sheet{}, refused
	}
	packs, err := c.playablePacks(r.Context())
	if err != nil {
		return sheet{}, err
	}
	s := sheet{
		flash: web.TakeFlash(w, r), status: cmp.Or(refusal.Status, http.StatusOK),
		sent: f.text("do"), email: f.email(), code: valid(r.FormValue("code")), guest: tokenCookie.Get(r) != "",
	}
	if len(packs) > 0 {
		s.pack = packs[0]
	}
	if refused != nil {
		s.flash = web.Flash{Text: explainCredentials(refusal, s.sent), Problem: true}
	}
	return s, nil
}

func explainCredentials(refusal web.Refusal, sent string) string {
	switch {
	case refusal.Reason == pb.Reason_REASON_IDENTITY_TAKEN:
		return "Another account has that email. If it is yours, sign in to it."
	case faults(refusal, "email"):
		return "That does not look like an email address."
	case faults(refusal, "code"):
		return "This link is incomplete. Open the whole of it, or ask for a new one."
	case faults(refusal, "new_password"), faults(refusal, "password") && sent == "link":
		return "Choose a password of 10 to 256 characters."
	case faults(refusal, "password"), faults(refusal, "current_password"):
		return "That is not your password."
	}
	return explain(refusal)
}

func explainWait(refusal web.Refusal) string {
	wait, _ := time.ParseDuration(refusal.Metadata["retry_delay"])
	return "That was too many tries. Wait " + either(wait < time.Minute, "a moment", words.Count(int(wait/time.Minute)+1, "minute")) + ", and try again."
}

// show serves a sheet to anyone, whatever their cookies.
func (c *client) show(page func(sheet) templ.Component) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { c.renderSheet(w, r, page, nil) }
}

func (c *client) renderSheet(w http.ResponseWriter, r *http.Request, page func(sheet) templ.Component, refused error) {
	s, err := c.loadSheet(w, r, refused)
	if err != nil {
		c.site.Fail(w, r, err)
		return
	}
	c.site.Render(w, r, s.status, page(s))
}

func (c *client) signInByEmail(w http.ResponseWriter, r *http.Request) {
	f := formOf(r)
	reply, err := c.site.Account.SignInEmail(r.Context(), &pb.SignInEmailRequest{Email: f.email(), Password: f.text("password")})
	if err != nil {
		c.renderSheet(w, r, signInPage, err)
		return
	}
	memberCookie.Set(w, r, reply.GetToken())
	web.Redirect(w, r, home)
}

func (c *client) requestReset(w http.ResponseWriter, r *http.Request) {
	if _, err := c.site.Account.RequestPasswordReset(r.Context(), &pb.RequestPasswordResetRequest{Email: formOf(r).email()}); err != nil {
		c.renderSheet(w, r, forgotPage, err)
		return
	}
	web.SetFlash(w, r, web.Flash{Text: "If an account has that email, a link is on its way. It works for an hour."})
	web.Redirect(w, r, signInPath)
}

func (c *client) resetPassword(w http.ResponseWriter, r *http.Request) {
	f := formOf(r)
	reply, err := c.site.Account.ResetPassword(r.Context(), &pb.ResetPasswordRequest{Code: f.text("code"), NewPassword: f.text("new_password")})
	if err != nil {
		c.renderSheet(w, r, resetPage, err)
		return
	}
	memberCookie.Set(w, r, reply.GetToken())
	web.SetFlash(w, r, web.Flash{Text: "Your password is changed, and your other devices must sign in again. Unlink any other way in that is not yours."})
	web.Redirect(w, r, accountPath)
}
