package idtoken

import (
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/sync/singleflight"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	// keyLife is how long a key that its issuer has withdrawn may still be believed.
	keyLife      = 10 * time.Minute
	fetchTimeout = 5 * time.Second
	maxKeysBytes = 1 << 20
)

// fetchLimit holds however many tokens name unknown keys. go-oidc's own key set would ask the
// issuer about each, and never drop a key while no token did.
var fetchLimit = rate.Limit{Count: 6, Period: time.Minute}

type issuer struct {
	url       string
	audiences []string
	now       func() time.Time
	log       *slog.Logger

	last     atomic.Pointer[keyring]
	fetching singleflight.Group
}

// A keyring is what came of asking an issuer. After a failure it has the keys from before.
type keyring struct {
	keys   []jose.JSONWebKey
	failed bool
	time   time.Time
	// debt is what fetchLimit was owed at that time.
	debt time.Duration
}

// named returns every key for a token that names none.
func (r *keyring) named(id string) (keys []crypto.PublicKey) {
	for _, key := range r.keys {
		if id == "" || key.KeyID == id {
			keys = append(keys, key.Key)
		}
	}
	return keys
}

func (i *issuer) keysFor(ctx context.Context, id string) ([]crypto.PublicKey, error) {
	ring := i.last.Load()
	if ring == nil || len(ring.named(id)) == 0 || i.now().Sub(ring.time).Abs() >= keyLife {
		select {
		case <-i.fetching.DoChan("", func() (any, error) { i.refresh(ctx); return nil, nil }):
			ring = i.last.Load()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	keys := ring.named(id)
	if len(keys) == 0 && ring.failed {
		return nil, fault.New(pb.Reason_REASON_ISSUER_UNAVAILABLE, "the keys of {issuer} are out of reach; try again shortly", "issuer", i.url)
	}
	return keys, nil
}

func (i *issuer) refresh(ctx context.Context) {
	next := keyring{time: i.now()}
	if last := i.last.Load(); last != nil {
		next.keys, next.debt = last.keys, last.debt-next.time.Sub(last.time).Abs()
	}
	var wait time.Duration
	if next.debt, wait = fetchLimit.Take(next.debt); wait > 0 {
		return
	}
	// Others wait on this too, so it outlives a caller who hangs up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	if keys, err := i.fetch(ctx); err != nil {
		i.log.Warn("cannot fetch an issuer's keys", "issuer", i.url, "error", err)
		next.failed = true
	} else {
		next.keys = keys
	}
	i.last.Store(&next)
}

// fetch passes over any key that is not for signing, or is of a kind that it does not know.
func (i *issuer) fetch(ctx context.Context) (keys []jose.JSONWebKey, err error) {
	provider, err := oidc.NewProvider(ctx, i.url)
	if err != nil {
		return nil, err
	}
	var discovered struct {
		KeysURL string `json:"jwks_uri"`
	}
	if provider.Claims(&discovered) != nil || !secure(discovered.KeysURL) {
		return nil, errors.New("its jwks_uri is not an https URL")
	}
	var set struct{ Keys []json.RawMessage }
	if err := getJSON(ctx, discovered.KeysURL, &set); err != nil {
		return nil, err
	}
	for _, encoded := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(encoded) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func getJSON(ctx context.Context, url string, into any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Cache-Control", "no-cache")
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }() // It was only read.
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, reply.Status)
	}
	return json.NewDecoder(io.LimitReader(reply.Body, maxKeysBytes)).Decode(into)
}
