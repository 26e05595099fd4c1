// Package idtoken verifies the ID tokens of OpenID Connect issuers.
package idtoken

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// maxSubjectBytes is the limit that OpenID Connect sets.
const maxSubjectBytes = 255

// algorithms are those with a public key, so neither "none" nor a shared secret will do.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// A Client is a game as an issuer knows it.
type Client struct {
	// Issuer is exactly as tokens name it in "iss", and ID as they name the game in "aud".
	Issuer, ID string
}

// UnmarshalText reads "ISSUER=CLIENT_ID".
func (c *Client) UnmarshalText(text []byte) error {
	issuer, id, _ := strings.Cut(string(text), "=")
	if *c = (Client{strings.TrimSpace(issuer), strings.TrimSpace(id)}); c.ID == "" || !secure(c.Issuer) {
		return errors.New("write the issuer's https URL and your client id, such as https://id.example.com=my-game")
	}
	return nil
}

// secure reports whether nobody on the network can answer for an address.
func secure(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost")
}

// A Verifier knows some issuers. It asks nothing of one before its first token arrives.
type Verifier struct {
	issuers map[string]*issuer
	now     func() time.Time
}

// New returns a verifier of the tokens that are meant for any of the clients.
func New(clients []Client, now func() time.Time, log *slog.Logger) *Verifier {
	v := &Verifier{map[string]*issuer{}, now}
	for _, c := range clients {
		if v.issuers[c.Issuer] == nil {
			v.issuers[c.Issuer] = &issuer{url: c.Issuer, now: now, log: log}
		}
		v.issuers[c.Issuer].audiences = append(v.issuers[c.Issuer].audiences, c.ID)
	}
	return v
}

// Verify returns who signed a token, and whom it stands for. Its errors quote nothing of the token.
func (v *Verifier) Verify(ctx context.Context, raw string) (issuerURL, subject string, err error) {
	raw = strings.TrimSpace(raw)
	signed, err := jose.ParseSignedCompact(raw, algorithms)
	var claimed struct {
		Issuer string `json:"iss"`
	}
	if err != nil || json.Unmarshal(signed.UnsafePayloadWithoutVerification(), &claimed) != nil {
		return "", "", refuse("is not a JWT that is signed with a private key")
	}
	from := v.issuers[claimed.Issuer]
	if from == nil {
		from = v.issuers["https://"+claimed.Issuer] // Google leaves the scheme out, and go-oidc lets only Google.
	}
	if from == nil {
		return "", "", refuse("is from an issuer that this server does not trust")
	}
	header := signed.Signatures[0].Header
	keys, err := from.keysFor(ctx, header.KeyID)
	if err != nil {
		return "", "", err
	}
	config := &oidc.Config{SupportedSigningAlgs: []string{header.Algorithm}, SkipClientIDCheck: true, Now: v.now}
	token, err := oidc.NewVerifier(from.url, &oidc.StaticKeySet{PublicKeys: keys}, config).Verify(ctx, raw)
	switch _, expired := errors.AsType[*oidc.TokenExpiredError](err); {
	case expired:
		return "", "", refuse("has expired")
	case err != nil:
		return "", "", refuse("is not signed with one of its issuer's keys, or is not valid yet")
	case !slices.ContainsFunc(token.Audience, func(id string) bool { return slices.Contains(from.audiences, id) }):
		return "", "", refuse("is meant for another audience")
	case token.Subject == "" || len(token.Subject) > maxSubjectBytes || strings.ContainsRune(token.Subject, 0):
		return "", "", refuse("has no usable subject")
	}
	return from.url, token.Subject, nil
}

func refuse(problem string) error {
	return fault.New(pb.Reason_REASON_ID_TOKEN_REFUSED, "the ID token {problem}", "problem", problem)
}
