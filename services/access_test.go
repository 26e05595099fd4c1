package services_test

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func everyRPC() (methods []protoreflect.MethodDescriptor) {
	protoregistry.GlobalFiles.RangeFilesByPackage("waystone.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			for m := range file.Services().Get(s).Methods().Len() {
				methods = append(methods, file.Services().Get(s).Methods().Get(m))
			}
		}
		return true
	})
	return methods
}

type failure struct{ Code, Message string }

// post calls an RPC with raw JSON, and returns its error, which is zero on success.
func post(t *testing.T, app *apptest.App, token string, method protoreflect.FullName, body string) (failed failure) {
	t.Helper()
	url, contentType := app.URL+"/"+string(method.Parent())+"/"+string(method.Name()), "application/json"
	described, _ := apptest.Must(protoregistry.GlobalFiles.FindDescriptorByName(method))(t).(protoreflect.MethodDescriptor)
	if described.IsStreamingServer() {
		contentType, body = "application/connect+json", string(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(body))))+body
	}
	req := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body)))(t)
	req.Header = http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + token}}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	var into any = &failed
	if described.IsStreamingServer() {
		apptest.Must(io.CopyN(io.Discard, reply.Body, 5))(t) // The first message's envelope.
		into = &struct{ Error *failure }{&failed}
	}
	if err := json.NewDecoder(reply.Body).Decode(into); err != nil {
		t.Fatalf("%s: %s: %v", method, reply.Status, err)
	}
	return failed
}

func TestEveryRPCDeclaresAndEnforcesAccess(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const viewer, editor, publisher, support, admin = pb.Role_ROLE_VIEWER, pb.Role_ROLE_EDITOR, pb.Role_ROLE_PUBLISHER, pb.Role_ROLE_SUPPORT, pb.Role_ROLE_ADMIN
	covers := map[pb.Role]map[pb.Role]bool{
		viewer:    {viewer: true},
		editor:    {viewer: true, editor: true},
		publisher: {viewer: true, editor: true, publisher: true},
		support:   {viewer: true, support: true},
		admin:     {viewer: true, editor: true, publisher: true, support: true, admin: true},
	}
	player, staff := app.Player(t).Token, map[pb.Role]string{}
	for role := range covers {
		staff[role] = app.Staff(t, role).Token
	}
	keys := map[pb.Scope]string{}
	for scope := pb.Scope(1); int(scope) < len(pb.Scope_name); scope++ {
		keys[scope] = app.Key(t, scope).Token
	}
	for _, method := range everyRPC() {
		rule, _ := proto.GetExtension(method.Options(), pb.E_Access).(*pb.Access)
		if proto.Size(rule) == 0 {
			t.Errorf("%s has no access rule", method.FullName())
		}
		if method.Parent().Name() == "AuthoringService" && (rule.GetAnyone() || rule.GetPlayer()) {
			t.Errorf("%s is open to players", method.FullName())
		}
		// A body that cannot be read shows whether the caller got past the gate, and does nothing.
		expect := func(who, token string, admitted bool, otherwise string) {
			want := otherwise
			if admitted || rule.GetAnyone() {
				want = "invalid_argument"
			}
			if got := post(t, app, token, method.FullName(), "{"); got.Code != want {
				t.Errorf("%s by %s: got %v, want %s", method.FullName(), who, got, want)
			}
		}
		expect("nobody", "", false, "unauthenticated")
		expect("a forger", "ws_FORGED", false, "unauthenticated")
		expect("a player", player, rule.GetPlayer() || rule.GetSignedIn(), "permission_denied")
		for role, token := range staff {
			expect(role.String(), token, covers[role][rule.GetStaff()] || rule.GetSignedIn(), "permission_denied")
		}
		for scope, key := range keys {
			expect(scope.String(), key, scope == rule.GetScope() || rule.GetSignedIn(), "permission_denied")
		}
	}
}

func TestEveryReasonHasACode(t *testing.T) {
	t.Parallel()
	values := pb.Reason(0).Descriptor().Values()
	for i := 1; i < values.Len(); i++ {
		name, _ := proto.GetExtension(values.Get(i).Options(), pb.E_Code).(string)
		if err := new(connect.Code).UnmarshalText([]byte(name)); err != nil {
			t.Errorf("%s: %v", values.Get(i).Name(), err)
		}
	}
}

func TestWhatIsAnothersLooksAsIfItDidNotExist(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	owner, stranger := app.Hero(t).Walk("harvest-lane"), app.Hero(t).Walk("harvest-lane")
	owner.Engage("stray-rat")
	owner.Finish()
	offer := owner.Offer("rat-nest")
	stranger.Get()
	db := database(t, app)
	before := snapshot(t, db)

	body := func(method protoreflect.MethodDescriptor, id string) string {
		if method.Parent().Name() == "SceneService" {
			return `{"characterId": "` + id + `", "verb": "VERB_LOOK", "target": {"hotspotId": "barrel"}}`
		}
		return `{"characterId": "` + id + `", "routeId": "harvest-lane", "offerId": "` + offer.GetId() + `", "itemId": "ember-charm", "round": 1, "attack": {},
			"amount": 1, "target": "1", "recipient": "Ada", "npcId": "keeper", "choiceId": "yes", "questId": "errand"}`
	}
	for _, method := range everyRPC() {
		access, _ := proto.GetExtension(method.Options(), pb.E_Access).(*pb.Access)
		if method.Input().Fields().ByName("character_id") == nil || !access.GetPlayer() {
			continue
		}
		theirs := post(t, app, stranger.Token, method.FullName(), body(method, owner.ID))
		nobodys := post(t, app, stranger.Token, method.FullName(), body(method, "0195f3a0-0000-7000-8000-000000000000"))
		if theirs != nobodys || theirs.Code != "not_found" {
			t.Errorf("%s: got %v for another's character, and %v for none", method.FullName(), theirs, nobodys)
		}
	}
	apptest.Refused(stranger.Combat.StartFight(t.Context(), &pb.StartFightRequest{CharacterId: stranger.ID, OfferId: offer.GetId()}))(t, "OFFER_NOT_FOUND")
	apptest.Refused(stranger.Character.EquipItem(t.Context(), &pb.EquipItemRequest{CharacterId: stranger.ID, ItemId: "ember-charm"}))(t, "ITEM_NOT_FOUND")
	if listed := apptest.Must(stranger.Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t).GetCharacters(); len(listed) != 1 {
		t.Errorf("the stranger lists %v", listed)
	}
	if snapshot(t, db) != before {
		t.Error("the stranger changed something")
	}
}

func TestADeviceHasOneAccountAndItsTokensEnd(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	replies, _ := together(10, func(int) (*pb.SignInResponse, error) {
		return apptest.Dial(app.URL, "a stale token").Account.SignIn(t.Context(), &pb.SignInRequest{DeviceId: "secret-device"})
	})
	for _, reply := range replies {
		if id := reply.GetSession().GetAccountId(); id == "" || id != replies[0].GetSession().GetAccountId() {
			t.Fatalf("one device has the accounts %q and %q", id, replies[0].GetSession().GetAccountId())
		}
	}
	stored := query[string](t, database(t, app), `SELECT concat((SELECT array_agg(s) FROM sessions s), (SELECT array_agg(i) FROM identities i))`)
	if strings.Contains(stored, replies[0].GetToken()) || strings.Contains(stored, "secret-device") {
		t.Error("a secret is stored as it was sent")
	}

	revoked, kept := apptest.Dial(app.URL, replies[0].GetToken()), apptest.Dial(app.URL, replies[1].GetToken())
	apptest.Must(revoked.Account.SignOut(t.Context(), &pb.SignOutRequest{}))(t)
	apptest.Refused(revoked.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t, "NOT_SIGNED_IN")
	apptest.Must(kept.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t)
	app.Clock.Advance(30 * 24 * time.Hour)
	apptest.Refused(kept.Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t, "NOT_SIGNED_IN")
}

func TestOnlyOneFounderJoins(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	anyone := apptest.Dial(app.URL, "").Account
	codes := []string{app.InvitationCode, apptest.Must(app.Store.InviteFounder(t.Context()))(t)}
	joined, errs := together(4, func(i int) (*pb.AcceptInvitationResponse, error) {
		return anyone.AcceptInvitation(t.Context(), &pb.AcceptInvitationRequest{Code: codes[i%2], Email: "Ada@Example.com", Password: "caf\u00e9 au lait"})
	})
	if got := reasons(errs); got[""] != 1 || got["INVITATION_NOT_FOUND"] != 3 {
		t.Fatalf("outcomes are %v: %v", got, joined)
	}
	if code := apptest.Must(app.Store.InviteFounder(t.Context()))(t); code != "" {
		t.Error("a server with staff still offers a founding link")
	}
	session := apptest.Must(anyone.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "ada@example.com", Password: "cafe\u0301 au lait"}))(t).GetSession()
	if session.GetStaff().GetRole() != pb.Role_ROLE_ADMIN {
		t.Errorf("the founder is %v", session)
	}
	apptest.Refused(anyone.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "ada@example.com", Password: "wrong"}))(t, "WRONG_CREDENTIALS")
	apptest.Refused(anyone.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "bob@example.com", Password: "wrong"}))(t, "WRONG_CREDENTIALS")
}
