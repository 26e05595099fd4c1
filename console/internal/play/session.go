package play

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// cookieLifetime is the longest that browsers allow. The title screen starts it afresh.
const cookieLifetime = 400 * 24 * time.Hour

var (
	// deviceCookie is given out before the first form, so that sending that form twice reaches
	// one account.
	deviceCookie = web.Cookie{Name: "waystone_device", Path: home, Lifetime: cookieLifetime}
	// tokenCookie outlives its token: having one at all says that the device has an account.
	tokenCookie = web.Cookie{Name: "waystone_player", Path: home, Lifetime: cookieLifetime}
	// memberCookie has the token of a player who signed in by email. While it is set, the device's own account waits.
	memberCookie = web.Cookie{Name: "waystone_member", Path: home, Lifetime: cookieLifetime}
)

func newcomer(r *http.Request) bool {
	return memberCookie.Get(r) == "" && (tokenCookie.Get(r) == "" || deviceCookie.Get(r) == "")
}

// keepDevice gives the browser a device id, or extends the life of the one that it has.
func keepDevice(w http.ResponseWriter, r *http.Request) {
	id := deviceCookie.Get(r)
	if id == "" {
		id = rand.Text()
		tokenCookie.Clear(w, r)
	}
	deviceCookie.Set(w, r, id)
}

// open serves anyone. If the API asks for a sign-in, as it does for a newcomer's first form and
// for an expired token, open signs the device in and runs the handler again. A member must sign in themselves.
func (c *client) open(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = withToken(r, cmp.Or(memberCookie.Get(r), tokenCookie.Get(r)))
		err := h(w, r)
		if web.ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN {
			if memberCookie.Get(r) != "" {
				memberCookie.Clear(w, r)
				web.SetFlash(w, r, web.Flash{Text: "Your session has ended. Sign in again."})
				web.Redirect(w, r, signInPath)
				return
			}
			var token string
			if token, err = c.signIn(w, r); err == nil {
				err = h(w, withToken(r, token))
			}
		}
		switch {
		case err == nil:
		case web.ReasonOf(err) == pb.Reason_REASON_BANNED:
			c.showBan(w, r, err)
		case noSuchCharacter(web.RefusalOf(err)):
			c.site.NotFound(w, r)
		default:
			c.site.Fail(w, r, err)
		}
	}
}

// signedIn serves a page that only an account can have, and makes no account for it.
func (c *client) signedIn(h handler) http.HandlerFunc {
	serve := c.open(h)
	return func(w http.ResponseWriter, r *http.Request) {
		switch token := previewCookie(characterID(r)).Get(r); {
		case token != "":
			c.servePreview(w, withToken(r, token), h)
		case newcomer(r):
			web.Redirect(w, r, home)
		default:
			serve(w, r)
		}
	}
}

func (c *client) signIn(w http.ResponseWriter, r *http.Request) (token string, err error) {
	device := deviceCookie.Get(r)
	session, err := c.site.Account.SignIn(r.Context(), &pb.SignInRequest{DeviceId: device})
	if err != nil {
		return "", err
	}
	deviceCookie.Set(w, r, device)
	tokenCookie.Set(w, r, session.GetToken())
	return session.GetToken(), nil
}

func withToken(r *http.Request, token string) *http.Request {
	return r.WithContext(web.WithToken(r.Context(), token))
}
