package sdk_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
	waystone "github.com/waystone-games/waystone/sdk/go"
	"github.com/waystone-games/waystone/services"
)

// guarded returns a network whose server allows an account one call at a time, and an ID token for it.
// The token's issuer is down for the first sign-in.
func guarded(t *testing.T) (n *network, idToken string) {
	issuer, key := apptest.NewIssuer(t), apptest.SigningKey(t, "1")
	n = newNetwork(t, apptest.Trust(issuer), apptest.Configure(func(_ *store.Options, o *services.Options) {
		o.Limits.Account = rate.Limit{Count: 1, Period: rateLimitDelay}
	}), apptest.Front(func(api http.Handler, _ *slog.Logger) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if issuer.Requests() > 0 {
				issuer.Publish(key)
			}
			api.ServeHTTP(w, r)
		})
	}))
	return n, issuer.Token(t, n.app, key, nil)
}

func TestGoWaitsForTheIssuerAndForALimit(t *testing.T) {
	t.Parallel()
	n, token := guarded(t)
	client := dial(t, n, waystone.Options{Credentials: waystone.IDToken(func(context.Context) (string, error) { return token, nil })})
	create(t, client)
	n.want(t, "SignInIdToken", 2)

	start := time.Now()
	account := apptest.Must(client.Account.GetAccount(t.Context(), &pb.GetAccountRequest{}))(t).GetAccount()
	if waited := time.Since(start); waited < rateLimitDelay || account.GetIdentities()[0].GetSubject() != "ada" {
		t.Errorf("after %v, the account is %v", waited, account)
	}
	n.want(t, "GetAccount", 2)
}
