package services_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

// An issuer is an OpenID Connect provider on loopback. It is down while it has no keys.
type issuer struct {
	url      string
	keys     atomic.Pointer[jose.JSONWebKeySet]
	requests atomic.Int64
}

func newIssuer(t *testing.T) *issuer {
	i := new(issuer)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i.requests.Add(1)
		switch keys := i.keys.Load(); {
		case keys == nil:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/keys":
			_ = json.NewEncoder(w).Encode(keys)
		default:
			_ = json.NewEncoder(w).Encode(claims{"issuer": i.url, "jwks_uri": i.url + "/keys"})
		}
	}))
	t.Cleanup(server.Close)
	i.url = server.URL
	return i
}

func trusting(issuers ...*issuer) apptest.Option {
	return apptest.Configure(func(_ *store.Options, o *services.Options) {
		for _, i := range issuers {
			o.OIDCClients = append(o.OIDCClients, idtoken.Client{Issuer: i.url, ID: "game-web"}, idtoken.Client{Issuer: i.url, ID: "game-ios"})
		}
	})
}

func signingKey(t *testing.T, id string) jose.JSONWebKey {
	return jose.JSONWebKey{Key: apptest.Must(rsa.GenerateKey(rand.Reader, 2048))(t), KeyID: id, Algorithm: "RS256"}
}

func (i *issuer) publish(keys ...jose.JSONWebKey) {
	set := new(jose.JSONWebKeySet)
	for _, key := range keys {
		set.Keys = append(set.Keys, key.Public())
	}
	i.keys.Store(set)
}

type claims map[string]any

// token is a good one for Ada, but for the changes.
func (i *issuer) token(t *testing.T, app *apptest.App, key jose.JSONWebKey, changes claims) string {
	all := claims{"iss": i.url, "sub": "ada", "aud": "game-web", "exp": app.Clock.Now().Add(time.Hour).Unix()}
	maps.Copy(all, changes)
	signer := apptest.Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(key.Algorithm), Key: key}, nil))(t)
	return apptest.Must(apptest.Must(signer.Sign(apptest.Must(json.Marshal(all))(t)))(t).CompactSerialize())(t)
}

func signInIDToken(t *testing.T, app *apptest.App, token string) (accountID string, err error) {
	reply, err := apptest.Dial(app.URL, "").Account.SignInIdToken(t.Context(), &pb.SignInIdTokenRequest{IdToken: token})
	return reply.GetSession().GetAccountId(), err
}

func TestOnlyASoundIDTokenSignsIn(t *testing.T) {
	t.Parallel()
	ours, partner, stranger := newIssuer(t), newIssuer(t), newIssuer(t)
	app := apptest.New(t, trusting(ours, partner))
	key, other := signingKey(t, "1"), signingKey(t, "1")
	ours.publish(key)
	partner.publish(other)
	stranger.publish(key)
	good, now, encode := strings.Split(ours.token(t, app, key, nil), "."), app.Clock.Now(), base64.RawURLEncoding.EncodeToString
	publicAsSecret := jose.JSONWebKey{Key: apptest.Must(x509.MarshalPKIXPublicKey(key.Public().Key))(t), KeyID: "1", Algorithm: "HS256"}
	for name, token := range map[string]string{
		"expired":                       ours.token(t, app, key, claims{"exp": now.Unix() - 1}),
		"without an expiry":             ours.token(t, app, key, claims{"exp": nil}),
		"not valid yet":                 ours.token(t, app, key, claims{"nbf": now.Add(30 * time.Minute).Unix()}),
		"for another audience":          ours.token(t, app, key, claims{"aud": "another-game"}),
		"for no audience":               ours.token(t, app, key, claims{"aud": []string{}}),
		"from an unknown issuer":        stranger.token(t, app, key, nil),
		"signed by the wrong issuer":    ours.token(t, app, other, nil),
		"for nobody":                    ours.token(t, app, key, claims{"sub": ""}),
		"unsigned":                      encode([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
		"stripped of its signature":     good[0] + "." + good[1] + ".",
		"altered":                       good[0] + "." + strings.Split(ours.token(t, app, key, claims{"sub": "bob"}), ".")[1] + "." + good[2],
		"signed with the public secret": ours.token(t, app, publicAsSecret, nil),
		"no token at all":               "hello",
	} {
		t.Run(name, func(t *testing.T) { apptest.Refused(signInIDToken(t, app, token))(t, "ID_TOKEN_REFUSED") })
	}
	if accounts := query[int](t, database(t, app), "SELECT count(*) FROM accounts"); accounts > 0 || stranger.requests.Load() > 0 {
		t.Errorf("%d accounts were made, and an unknown issuer got %d requests", accounts, stranger.requests.Load())
	}

	ada := apptest.Must(signInIDToken(t, app, strings.Join(good, ".")))(t)
	if apptest.Must(signInIDToken(t, app, ours.token(t, app, key, claims{"aud": []string{"shop", "game-ios"}})))(t) != ada {
		t.Error("one subject has two accounts")
	}
	if apptest.Must(signInIDToken(t, app, partner.token(t, app, other, nil)))(t) == ada {
		t.Error("another issuer's subject opened the account")
	}

	guest, bobs := app.Player(t), ours.token(t, app, key, claims{"sub": "bob"})
	apptest.Refused(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: strings.Join(good, ".")}))(t, "IDENTITY_TAKEN")
	apptest.Refused(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: ours.token(t, app, other, nil)}))(t, "ID_TOKEN_REFUSED")
	if linked := apptest.Must(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: bobs}))(t).GetAccount(); apptest.Must(signInIDToken(t, app, bobs))(t) != linked.GetId() {
		t.Errorf("the token does not open %v", linked)
	}
}

func TestKeysRotateAndAnIssuerMayBeDown(t *testing.T) {
	t.Parallel()
	ours := newIssuer(t)
	app := apptest.New(t, trusting(ours))
	first, second := signingKey(t, "1"), signingKey(t, "2")
	try := func(key jose.JSONWebKey) (string, error) { return signInIDToken(t, app, ours.token(t, app, key, nil)) }
	apptest.Refused(try(first))(t, "ISSUER_UNAVAILABLE")
	ours.publish(first)
	ada := apptest.Must(try(first))(t)

	ours.publish(first, second)
	if apptest.Must(try(second))(t) != ada {
		t.Error("a new key leads to a new account")
	}
	ours.publish(second)
	app.Clock.Advance(10 * time.Minute)
	apptest.Refused(try(first))(t, "ID_TOKEN_REFUSED")

	app.Clock.Advance(time.Minute)
	before := ours.requests.Load()
	for i := range 40 {
		first.KeyID = fmt.Sprint("forged ", i)
		apptest.Refused(try(first))(t, "ID_TOKEN_REFUSED")
	}
	if asked := ours.requests.Load() - before; asked > 12 {
		t.Errorf("40 forged key ids made %d requests", asked)
	}

	ours.keys.Store(nil)
	app.Clock.Advance(time.Hour)
	apptest.Must(try(second))(t)
}
