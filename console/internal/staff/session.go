package staff

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	homePath    = "/console"
	setupPath   = "/console/setup"
	signInPath  = "/console/sign-in"
	signOutPath = "/console/sign-out"
)

// The server decides when a token expires. The cookie only has to outlast it.
var sessionCookie = web.Cookie{Name: "waystone_staff", Path: homePath, Lifetime: 90 * 24 * time.Hour}

var errNotStaff = errors.New("the token is not a member of staff's")

func withSession(r *http.Request) *http.Request {
	return r.WithContext(web.WithToken(r.Context(), sessionCookie.Get(r)))
}

func isSignedOut(err error) bool {
	return errors.Is(err, errNotStaff) || web.ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN
}

// askToSignIn answers someone with no session. A form is handed back, since it may hold an hour's work.
// The one that holds passwords is not.
func (p pages) askToSignIn(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost && r.URL.Path != accountPath {
		p.Render(w, r, http.StatusForbidden, resendPage(r.URL.EscapedPath(), r.PostForm))
		return
	}
	web.Redirect(w, r, signInPath+"?"+url.Values{"next": {r.URL.RequestURI()}}.Encode())
}

// destination returns next if it is a staff page, so that no link can send a sign-in elsewhere.
func destination(next string) string {
	u, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, homePath+"/") || path.Clean(u.Path) != u.Path {
		return homePath
	}
	return u.RequestURI()
}

// credentials is the form that signs in or accepts an invitation.
type credentials struct {
	email, code, next string
	refusal           web.Refusal
}

// problem is what to say above the form, where no field says it.
func (c credentials) problem() string {
	switch {
	case c.refusal.Status == 0, c.refusal.Violations["email"] != "", c.refusal.Violations["password"] != "":
		return ""
	case c.refusal.Reason == pb.Reason_REASON_INVITATION_NOT_FOUND, c.refusal.Violations["code"] != "":
		return "This link is incomplete, used or expired. Sign in, or get a new link from an admin or the server."
	default:
		return explain(c.refusal)
	}
}

// explain returns a refusal as a sentence.
func explain(refusal web.Refusal) string {
	return words.Capital(cmp.Or(refusal.Message, "the server could not do that; try again")) + "."
}

func (p pages) showSignIn(w http.ResponseWriter, r *http.Request) {
	p.Render(w, r, http.StatusOK, signInPage(credentials{next: destination(r.FormValue("next"))}))
}

func (p pages) showSetup(w http.ResponseWriter, r *http.Request) {
	p.Render(w, r, http.StatusOK, setupPage(credentials{code: r.FormValue("code"), email: r.FormValue("email")}))
}

func postedCredentials(r *http.Request) credentials {
	return credentials{
		email: strings.TrimSpace(r.PostFormValue("email")),
		code:  r.PostFormValue("code"),
		next:  destination(r.PostFormValue("next")),
	}
}

func (p pages) signIn(w http.ResponseWriter, r *http.Request) {
	c := postedCredentials(r)
	reply, err := p.Account.SignInStaff(r.Context(), &pb.SignInStaffRequest{Email: c.email, Password: r.PostFormValue("password")})
	c.refusal = web.RefusalOf(err)
	p.admit(w, r, c, reply.GetToken(), signInPage)
}

func (p pages) acceptInvitation(w http.ResponseWriter, r *http.Request) {
	c := postedCredentials(r)
	reply, err := p.Account.AcceptInvitation(r.Context(), &pb.AcceptInvitationRequest{Code: c.code, Email: c.email, Password: r.PostFormValue("password")})
	c.refusal = web.RefusalOf(err)
	p.admit(w, r, c, reply.GetToken(), setupPage)
}

// admit starts the session, or draws the form again if it was refused.
func (p pages) admit(w http.ResponseWriter, r *http.Request, c credentials, token string, page func(credentials) templ.Component) {
	if token == "" {
		p.Render(w, r, c.refusal.Status, page(c))
		return
	}
	sessionCookie.Set(w, r, token)
	web.Redirect(w, r, c.next)
}

func (p pages) signOut(w http.ResponseWriter, r *http.Request) {
	if _, err := p.Account.SignOut(withSession(r).Context(), &pb.SignOutRequest{}); err != nil && !isSignedOut(err) {
		p.Fail(w, r, err)
		return
	}
	sessionCookie.Clear(w, r)
	web.Redirect(w, r, signInPath)
}
