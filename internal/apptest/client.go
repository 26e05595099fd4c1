package apptest

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
)

// Password is that of all the staff that an [App] makes.
const Password = "ember and ash 1"

// A Client is the generated clients, signed in with one token.
type Client struct {
	Token string

	Account   rpc.AccountServiceClient
	Admin     rpc.AdminServiceClient
	Authoring rpc.AuthoringServiceClient
	Character rpc.CharacterServiceClient
	Combat    rpc.CombatServiceClient
	Event     rpc.EventServiceClient
	Feed      rpc.FeedServiceClient
	Grant     rpc.GrantServiceClient
	Hunt      rpc.HuntServiceClient
	Inbox     rpc.InboxServiceClient
	Lab       rpc.LabServiceClient
	Npc       rpc.NpcServiceClient
	Overworld rpc.OverworldServiceClient
	Pack      rpc.PackServiceClient
	Preview   rpc.PreviewServiceClient
	Replay    rpc.ReplayServiceClient
	Run       rpc.RunServiceClient
	Scene     rpc.SceneServiceClient
	Storage   rpc.StorageServiceClient
	Travel    rpc.TravelServiceClient
	Webhook   rpc.WebhookServiceClient
}

// Dial returns clients of the server at a URL. The token may be empty. Header alternates the
// names and values of more headers to send.
func Dial(url, token string, header ...string) *Client {
	web := &http.Client{Transport: Signed(http.DefaultTransport, token, header...)}
	return &Client{
		Token:     token,
		Account:   rpc.NewAccountServiceClient(web, url),
		Admin:     rpc.NewAdminServiceClient(web, url),
		Authoring: rpc.NewAuthoringServiceClient(web, url),
		Character: rpc.NewCharacterServiceClient(web, url),
		Combat:    rpc.NewCombatServiceClient(web, url),
		Event:     rpc.NewEventServiceClient(web, url),
		Feed:      rpc.NewFeedServiceClient(web, url),
		Grant:     rpc.NewGrantServiceClient(web, url),
		Hunt:      rpc.NewHuntServiceClient(web, url),
		Inbox:     rpc.NewInboxServiceClient(web, url),
		Lab:       rpc.NewLabServiceClient(web, url),
		Npc:       rpc.NewNpcServiceClient(web, url),
		Overworld: rpc.NewOverworldServiceClient(web, url),
		Pack:      rpc.NewPackServiceClient(web, url),
		Preview:   rpc.NewPreviewServiceClient(web, url),
		Replay:    rpc.NewReplayServiceClient(web, url),
		Run:       rpc.NewRunServiceClient(web, url),
		Scene:     rpc.NewSceneServiceClient(web, url),
		Storage:   rpc.NewStorageServiceClient(web, url),
		Travel:    rpc.NewTravelServiceClient(web, url),
		Webhook:   rpc.NewWebhookServiceClient(web, url),
	}
}

// Signed returns a transport that adds a token and headers to each request, as [Dial] does.
func Signed(next http.RoundTripper, token string, header ...string) http.RoundTripper {
	return signer{next, token, header}
}

type signer struct {
	next   http.RoundTripper
	token  string
	header []string
}

func (s signer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if s.token != "" {
		req.Header.Set("Authorization", "Bearer "+s.token)
	}
	for i := 0; i < len(s.header); i += 2 {
		req.Header.Set(s.header[i], s.header[i+1])
	}
	return s.next.RoundTrip(req)
}

// SignIn signs a device in to the server at a URL.
func SignIn(t testing.TB, url, deviceID string) *Client {
	t.Helper()
	return Dial(url, Must(Dial(url, "").Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: deviceID}))(t).GetToken())
}

// Player signs a new player in.
func (a *App) Player(t testing.TB) *Client {
	t.Helper()
	return SignIn(t, a.URL, fmt.Sprint("device-", a.callers.Add(1)))
}

// Admin signs a new admin in. That voids InvitationCode.
func (a *App) Admin(t testing.TB) *Client {
	t.Helper()
	return a.Staff(t, pb.Role_ROLE_ADMIN)
}

// Staff signs a new member of staff in. That voids InvitationCode.
func (a *App) Staff(t testing.TB, role pb.Role) *Client {
	t.Helper()
	email := fmt.Sprintf("staff-%d@example.com", a.callers.Add(1))
	joined := Must(Dial(a.URL, "").Account.AcceptInvitation(t.Context(), &pb.AcceptInvitationRequest{
		Code:     Must(a.Store.Invite(t.Context(), store.Caller{}, email, role))(t).Code,
		Email:    email,
		Password: Password,
	}))(t)
	return Dial(a.URL, joined.GetToken())
}

// Info returns the ErrorInfo of a failed call, or nil.
func Info(err error) *errdetails.ErrorInfo {
	if failed, ok := errors.AsType[*connect.Error](err); ok {
		for _, detail := range failed.Details() {
			value, _ := detail.Value()
			if info, ok := value.(*errdetails.ErrorInfo); ok {
				return info
			}
		}
	}
	return nil
}

// Refused checks the reason that a call failed for: Refused(client.Call(ctx, req))(t, "NAME_TAKEN").
func Refused[T any](_ T, err error) func(t testing.TB, reason string) {
	return func(t testing.TB, reason string) {
		t.Helper()
		if got := Info(err).GetReason(); got != reason {
			t.Errorf("got reason %q (error: %v), want %s", got, err, reason)
		}
	}
}

// Key returns the clients of a new API key that has some scopes and no role.
func (a *App) Key(t testing.TB, scopes ...pb.Scope) *Client {
	t.Helper()
	_, secret, err := a.Store.CreateKey(t.Context(), store.Caller{}, "test", store.Powers{Scopes: scopes})
	if err != nil {
		t.Fatal(err)
	}
	return Dial(a.URL, secret)
}
