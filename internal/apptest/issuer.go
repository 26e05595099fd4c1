package apptest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services"
)

// An Issuer is an OpenID Connect provider on loopback. It is down while it has no keys.
type Issuer struct {
	url      string
	keys     atomic.Pointer[jose.JSONWebKeySet]
	requests atomic.Int64
}

// NewIssuer starts one with no keys, and stops it when the test ends.
func NewIssuer(t testing.TB) *Issuer {
	i := new(Issuer)
	i.Publish()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys := i.keys.Load()
		i.requests.Add(1)
		switch {
		case len(keys.Keys) == 0:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/keys":
			_ = json.NewEncoder(w).Encode(keys)
		default:
			_ = json.NewEncoder(w).Encode(map[string]string{"issuer": i.url, "jwks_uri": i.url + "/keys"})
		}
	}))
	t.Cleanup(server.Close)
	i.url = server.URL
	return i
}

// Trust has a server take the issuers' tokens for "game-web" and "game-ios".
func Trust(issuers ...*Issuer) Option {
	return Configure(func(_ *store.Options, o *services.Options) {
		for _, i := range issuers {
			o.OIDCClients = append(o.OIDCClients, idtoken.Client{Issuer: i.url, ID: "game-web"}, idtoken.Client{Issuer: i.url, ID: "game-ios"})
		}
	})
}

// SigningKey draws one for an issuer.
func SigningKey(t testing.TB, id string) jose.JSONWebKey {
	return jose.JSONWebKey{Key: Must(rsa.GenerateKey(rand.Reader, 2048))(t), KeyID: id, Algorithm: "RS256"}
}

// Publish replaces the issuer's keys.
func (i *Issuer) Publish(keys ...jose.JSONWebKey) {
	set := new(jose.JSONWebKeySet)
	for _, key := range keys {
		set.Keys = append(set.Keys, key.Public())
	}
	i.keys.Store(set)
}

// Requests returns how many the issuer has had.
func (i *Issuer) Requests() int64 { return i.requests.Load() }

// Token returns a good one for Ada, but for the changes to its claims.
func (i *Issuer) Token(t testing.TB, app *App, key jose.JSONWebKey, changes map[string]any) string {
	claims := map[string]any{"iss": i.url, "sub": "ada", "aud": "game-web", "exp": app.Clock.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	signer := Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(key.Algorithm), Key: key}, nil))(t)
	return Must(Must(signer.Sign(Must(json.Marshal(claims))(t)))(t).CompactSerialize())(t)
}
