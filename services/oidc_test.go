package services_test

import (
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

type claims = map[string]any

func signInIDToken(t *testing.T, app *apptest.App, token string) (accountID string, err error) {
	reply, err := apptest.Dial(app.URL, "").Account.SignInIdToken(t.Context(), &pb.SignInIdTokenRequest{IdToken: token})
	return reply.GetSession().GetAccountId(), err
}

func TestOnlyASoundIDTokenSignsIn(t *testing.T) {
	t.Parallel()
	ours, partner, stranger := apptest.NewIssuer(t), apptest.NewIssuer(t), apptest.NewIssuer(t)
	app := apptest.New(t, apptest.Trust(ours, partner))
	key, other := apptest.SigningKey(t, "1"), apptest.SigningKey(t, "1")
	ours.Publish(key)
	partner.Publish(other)
	stranger.Publish(key)
	good, now, encode := strings.Split(ours.Token(t, app, key, nil), "."), app.Clock.Now(), base64.RawURLEncoding.EncodeToString
	publicAsSecret := jose.JSONWebKey{Key: apptest.Must(x509.MarshalPKIXPublicKey(key.Public().Key))(t), KeyID: "1", Algorithm: "HS256"}
	for name, token := range map[string]string{
		"expired":                       ours.Token(t, app, key, claims{"exp": now.Unix() - 1}),
		"without an expiry":             ours.Token(t, app, key, claims{"exp": nil}),
		"not valid yet":                 ours.Token(t, app, key, claims{"nbf": now.Add(30 * time.Minute).Unix()}),
		"for another audience":          ours.Token(t, app, key, claims{"aud": "another-game"}),
		"for no audience":               ours.Token(t, app, key, claims{"aud": []string{}}),
		"from an unknown issuer":        stranger.Token(t, app, key, nil),
		"signed by the wrong issuer":    ours.Token(t, app, other, nil),
		"for nobody":                    ours.Token(t, app, key, claims{"sub": ""}),
		"unsigned":                      encode([]byte(`{"alg":"none"}`)) + "." + good[1] + ".",
		"stripped of its signature":     good[0] + "." + good[1] + ".",
		"altered":                       good[0] + "." + strings.Split(ours.Token(t, app, key, claims{"sub": "bob"}), ".")[1] + "." + good[2],
		"signed with the public secret": ours.Token(t, app, publicAsSecret, nil),
		"no token at all":               "hello",
	} {
		t.Run(name, func(t *testing.T) { apptest.Refused(signInIDToken(t, app, token))(t, "ID_TOKEN_REFUSED") })
	}
	if accounts := query[int](t, database(t, app), "SELECT count(*) FROM accounts"); accounts > 0 || stranger.Requests() > 0 {
		t.Errorf("%d accounts were made, and an unknown issuer got %d requests", accounts, stranger.Requests())
	}

	ada := apptest.Must(signInIDToken(t, app, strings.Join(good, ".")))(t)
	if apptest.Must(signInIDToken(t, app, ours.Token(t, app, key, claims{"aud": []string{"shop", "game-ios"}})))(t) != ada {
		t.Error("one subject has two accounts")
	}
	if apptest.Must(signInIDToken(t, app, partner.Token(t, app, other, nil)))(t) == ada {
		t.Error("another issuer's subject opened the account")
	}

	guest, bobs := app.Player(t), ours.Token(t, app, key, claims{"sub": "bob"})
	apptest.Refused(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: strings.Join(good, ".")}))(t, "IDENTITY_TAKEN")
	apptest.Refused(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: ours.Token(t, app, other, nil)}))(t, "ID_TOKEN_REFUSED")
	if linked := apptest.Must(guest.Account.LinkIdToken(t.Context(), &pb.LinkIdTokenRequest{IdToken: bobs}))(t).GetAccount(); apptest.Must(signInIDToken(t, app, bobs))(t) != linked.GetId() {
		t.Errorf("the token does not open %v", linked)
	}
}

func TestKeysRotateAndAnIssuerMayBeDown(t *testing.T) {
	t.Parallel()
	ours := apptest.NewIssuer(t)
	app := apptest.New(t, apptest.Trust(ours))
	first, second := apptest.SigningKey(t, "1"), apptest.SigningKey(t, "2")
	try := func(key jose.JSONWebKey) (string, error) { return signInIDToken(t, app, ours.Token(t, app, key, nil)) }
	apptest.Refused(try(first))(t, "ISSUER_UNAVAILABLE")
	ours.Publish(first)
	ada := apptest.Must(try(first))(t)

	ours.Publish(first, second)
	if apptest.Must(try(second))(t) != ada {
		t.Error("a new key leads to a new account")
	}
	ours.Publish(second)
	app.Clock.Advance(10 * time.Minute)
	apptest.Refused(try(first))(t, "ID_TOKEN_REFUSED")

	app.Clock.Advance(time.Minute)
	before := ours.Requests()
	for i := range 40 {
		first.KeyID = fmt.Sprint("forged ", i)
		apptest.Refused(try(first))(t, "ID_TOKEN_REFUSED")
	}
	if asked := ours.Requests() - before; asked > 12 {
		t.Errorf("40 forged key ids made %d requests", asked)
	}

	ours.Publish()
	app.Clock.Advance(time.Hour)
	apptest.Must(try(second))(t)
}
