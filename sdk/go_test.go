package sdk_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

const day = 24 * time.Hour

func dial(t *testing.T, n *network, options waystone.Options) *waystone.Client {
	t.Helper()
	return apptest.Must(waystone.New(n.URL+"/", options))(t)
}

func player(t *testing.T, n *network) *waystone.Client {
	t.Helper()
	return dial(t, n, waystone.Options{Credentials: waystone.Device("phone")})
}

func create(t *testing.T, client *waystone.Client) *pb.Character {
	t.Helper()
	return apptest.Must(client.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t).GetCharacter()
}

func list(t *testing.T, client *waystone.Client) ([]*pb.Character, error) {
	reply, err := client.Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{})
	return reply.GetCharacters(), err
}

func wantReason(t *testing.T, err error, want pb.Reason) {
	t.Helper()
	if got := waystone.ReasonOf(err); got != want {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func (n *network) want(t *testing.T, rpc string, requests int) {
	t.Helper()
	if got := n.count(rpc); got != requests {
		t.Errorf("%s had %d requests, want %d", rpc, got, requests)
	}
}

// A following reads in the background, as a game does. It has err once updates is closed.
type following struct {
	updates chan waystone.Update
	err     error
}

func follow(t *testing.T, client *waystone.Client, id string, after *pb.EventCursor) *following {
	f := &following{updates: make(chan waystone.Update, 1000)}
	go func() {
		defer close(f.updates)
		for update, err := range client.Follow(t.Context(), id, after) {
			if f.err = err; err == nil {
				f.updates <- update
			}
		}
	}()
	return f
}

func (f *following) next(t *testing.T) waystone.Update {
	t.Helper()
	update, open := <-f.updates
	if !open {
		t.Fatal("the stream ended:", f.err)
	}
	return update
}

func TestGoSignsInOnceAndAgain(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	var tokens []string
	client := dial(t, n, waystone.Options{Credentials: waystone.Device("phone"), OnToken: func(token string) { tokens = append(tokens, token) }})
	apptest.Must(client.Pack.ListPacks(t.Context(), &pb.ListPacksRequest{}))(t)
	n.want(t, "SignIn", 0)

	together := func() {
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() {
				if _, err := list(t, client); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	}
	together()
	n.want(t, "SignIn", 1)
	apptest.Must(apptest.Dial(n.app.URL, tokens[0]).Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
	together()
	n.want(t, "SignIn", 2)

	if err := client.SignOut(t.Context()); err != nil {
		t.Fatal(err)
	}
	_, err := list(t, client)
	wantReason(t, err, pb.Reason_REASON_NOT_SIGNED_IN)
	if len(tokens) != 4 || tokens[1] != "" || tokens[2] == tokens[0] || tokens[3] != "" {
		t.Errorf("OnToken heard %q", tokens)
	}
}

func TestGoRenewsASavedToken(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := dial(t, n, waystone.Options{Token: n.app.Player(t).Token + "\n"})
	id := create(t, client).GetId()
	for range 8 { // Twice the life of a token.
		n.app.Clock.Advance(8 * day)
		apptest.Must(client.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: id}))(t)
		apptest.Must(list(t, client))(t)
	}
	n.want(t, "RenewSession", 5)

	n.app.Clock.Advance(31 * day)
	_, err := list(t, client)
	wantReason(t, err, pb.Reason_REASON_NOT_SIGNED_IN)
}

func TestGoUsesAKey(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := dial(t, n, waystone.Options{Token: n.app.Key(t, pb.Scope_SCOPE_IDENTITY).Token})
	for range 2 {
		apptest.Must(client.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t)
		n.app.Clock.Advance(day)
	}
	n.want(t, "RenewSession", 1)
}

func TestGoSignsInByEmail(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	phone := player(t, n)
	create(t, phone)
	apptest.Must(phone.Account.LinkEmail(t.Context(), &pb.LinkEmailRequest{Email: "wren@example.com", Password: apptest.Password}))(t)

	laptop := dial(t, n, waystone.Options{Credentials: waystone.Email("wren@example.com", "not the password")})
	_, err := list(t, laptop)
	wantReason(t, err, pb.Reason_REASON_WRONG_CREDENTIALS)
	_, err = list(t, laptop)
	wantReason(t, err, pb.Reason_REASON_NOT_SIGNED_IN)
	n.want(t, "SignInEmail", 1)

	wantReason(t, laptop.SignIn(t.Context(), waystone.IDToken(func(context.Context) (string, error) { return "a.b.c", nil })), pb.Reason_REASON_ID_TOKEN_REFUSED)
	if err := laptop.SignIn(t.Context(), waystone.Email("wren@example.com", apptest.Password)); err != nil {
		t.Fatal(err)
	}
	if got := apptest.Must(list(t, laptop))(t); len(got) != 1 {
		t.Errorf("the laptop sees %v", got)
	}
}

func TestGoLeavesADeletedAccountDeleted(t *testing.T) {
	t.Parallel()
	for first, want := range map[fault]pb.Reason{none: pb.Reason_REASON_UNSPECIFIED, dropReply: pb.Reason_REASON_NOT_SIGNED_IN} {
		n := newNetwork(t)
		client := player(t, n)
		f := follow(t, client, create(t, client).GetId(), nil)
		f.next(t)
		account := apptest.Must(client.Account.GetAccount(t.Context(), &pb.GetAccountRequest{}))(t).GetAccount()
		n.script("DeleteAccount", first)
		_, err := client.Account.DeleteAccount(t.Context(), &pb.DeleteAccountRequest{AccountId: account.GetId()})
		wantReason(t, err, want)
		for range f.updates {
			continue
		}
		_, err = list(t, client)
		wantReason(t, err, pb.Reason_REASON_NOT_SIGNED_IN)
		n.want(t, "SignIn", 1)
	}
}

func TestGoRetriesOnlyWhatIsSafe(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := player(t, n)
	n.script("CreateCharacter", dropReply, cut, badGateway)
	create(t, client)
	n.want(t, "CreateCharacter", 4)

	change := &pb.ChangePasswordRequest{CurrentPassword: apptest.Password, NewPassword: apptest.Password}
	n.script("ChangePassword", rateLimit, dropReply)
	start := time.Now()
	_, err := client.Account.ChangePassword(t.Context(), change)
	if err == nil || time.Since(start) < rateLimitDelay {
		t.Errorf("got %v after %v", err, time.Since(start))
	}
	wantReason(t, err, pb.Reason_REASON_UNSPECIFIED)
	n.want(t, "ChangePassword", 2)

	hasty := dial(t, n, waystone.Options{RetryFor: rateLimitDelay / 2})
	n.script("ListPacks", rateLimit)
	_, err = hasty.Pack.ListPacks(t.Context(), &pb.ListPacksRequest{})
	if failure, ok := errors.AsType[*waystone.Error](err); !ok || failure.RetryAfter != rateLimitDelay {
		t.Errorf("a delay beyond RetryFor gave %v", err)
	}

	n.script("ListPacks", slices.Repeat([]fault{stall}, 100)...)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Pack.ListPacks(ctx, &pb.ListPacksRequest{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the caller's deadline gave %v", err)
	}
}

func TestGoExplainsErrors(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := player(t, n)
	create(t, client)
	_, err := client.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"})
	if e, ok := errors.AsType[*waystone.Error](err); !ok || e.Reason != pb.Reason_REASON_NAME_TAKEN || e.Code != connect.CodeAlreadyExists || e.Metadata["name"] != "Wren" {
		t.Errorf("got %#v", err)
	}
	n.want(t, "CreateCharacter", 2)
	_, err = client.Travel.GetMap(t.Context(), &pb.GetMapRequest{CharacterId: "wren"})
	if e, ok := errors.AsType[*waystone.Error](err); !ok || !strings.Contains(e.Violations["character_id"], "UUID") {
		t.Errorf("got %#v", err)
	}
	if _, err := waystone.New("localhost:7420", waystone.Options{}); err == nil {
		t.Error("a URL with no scheme was taken")
	}
}

func TestGoKeepsTheServersTime(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := player(t, n)
	first := &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren", RequestId: "chosen"}
	id := apptest.Must(client.Character.CreateCharacter(t.Context(), first))(t).GetCharacter().GetId()
	for _, step := range []time.Duration{3 * time.Hour, -time.Hour} {
		n.app.Clock.Advance(step)
		apptest.Must(client.Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: id}))(t)
		apptest.Must(client.Character.CreateCharacter(t.Context(), first))(t) // Its reply is stale.
		if off := client.Now().Sub(n.app.Clock.Now()); off.Abs() > 10*time.Minute {
			t.Errorf("after a step of %v, the estimate is off by %v", step, off)
		}
	}
}

func TestGoFollows(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	var token string
	client := dial(t, n, waystone.Options{Credentials: waystone.Device("phone"), OnToken: func(s string) { token = s }, StreamTimeout: 500 * time.Millisecond})
	hero := create(t, client)
	apptest.Must(apptest.Dial(n.app.URL, token).Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
	n.script("StreamEvents", stall, rateLimit)

	f := follow(t, client, hero.GetId(), &pb.EventCursor{Version: 1000})
	if got := f.next(t); got.Reset.GetId() != hero.GetId() || got.Cursor.GetVersion() != hero.GetVersion() {
		t.Fatalf("a cursor from the future gave %+v", got)
	}
	apptest.Must(client.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.GetId(), RouteId: "harvest-lane"}))(t)
	var events []*pb.Event
	for len(events) == 0 {
		events = f.next(t).Events
	}
	if events[0].GetTravelStarted() == nil {
		t.Errorf("after the reset came %v", events)
	}

	apptest.Must(client.Character.DeleteCharacter(t.Context(), &pb.DeleteCharacterRequest{CharacterId: hero.GetId()}))(t)
	for range f.updates {
		continue
	}
	wantReason(t, f.err, pb.Reason_REASON_CHARACTER_NOT_FOUND)
}

func TestGoStartsOverWhenEventsAreGone(t *testing.T) {
	t.Parallel()
	n := newNetwork(t)
	client := player(t, n)
	hero := create(t, client)
	apptest.Must(client.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: hero.GetId(), RouteId: "harvest-lane"}))(t)
	for range 70 { // Past a checkpoint of the journal.
		n.app.Clock.Advance(time.Hour)
		apptest.Must(client.Hunt.StartHunt(t.Context(), &pb.StartHuntRequest{CharacterId: hero.GetId()}))(t)
	}
	n.advance(t, 2*day)
	if got := follow(t, client, hero.GetId(), &pb.EventCursor{Version: hero.GetVersion()}).next(t); got.Reset.GetVersion() < 70 {
		t.Errorf("got %+v", got)
	}
}
