package services_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/store"
)

func (a author) session() (*pb.GetSessionResponse, error) {
	return a.Account.GetSession(a.t.Context(), &pb.GetSessionRequest{})
}

func (a author) self() *pb.Staff {
	a.t.Helper()
	return apptest.Must(a.session())(a.t).GetSession().GetStaff()
}

func (a author) invite(email string, role pb.Role) (*pb.CreateInvitationResponse, error) {
	return a.Admin.CreateInvitation(a.t.Context(), &pb.CreateInvitationRequest{Email: email, Role: role})
}

func (a author) accept(code, email string) (*pb.AcceptInvitationResponse, error) {
	return a.Account.AcceptInvitation(a.t.Context(), &pb.AcceptInvitationRequest{Code: code, Email: email, Password: "a new password"})
}

func (a author) signIn(email, password string) (*pb.SignInStaffResponse, error) {
	return a.Account.SignInStaff(a.t.Context(), &pb.SignInStaffRequest{Email: email, Password: password})
}

func TestAnInvitationWorksOnceForItsEmailUntilItEnds(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a := author{app.Admin(t), t}
	replaced := apptest.Must(a.invite("ada@example.com", pb.Role_ROLE_ADMIN))(t)
	ada := apptest.Must(a.invite("Ada@Example.com", pb.Role_ROLE_EDITOR))(t)
	revoked := apptest.Must(a.invite("bob@example.com", pb.Role_ROLE_VIEWER))(t)
	expired := apptest.Must(a.invite("cy@example.com", pb.Role_ROLE_VIEWER))(t)
	apptest.Refused(a.invite(a.self().GetEmail(), pb.Role_ROLE_VIEWER))(t, "INVALID_REQUEST")
	apptest.Refused(a.invite("di@example.com", pb.Role_ROLE_UNSPECIFIED))(t, "INVALID_REQUEST")
	apptest.Must(a.Admin.DeleteInvitation(t.Context(), &pb.DeleteInvitationRequest{InvitationId: revoked.GetInvitation().GetId()}))(t)

	apptest.Refused(a.accept(replaced.GetCode(), "ada@example.com"))(t, "INVITATION_NOT_FOUND")
	apptest.Refused(a.accept(revoked.GetCode(), "bob@example.com"))(t, "INVITATION_NOT_FOUND")
	apptest.Refused(a.accept(ada.GetInvitation().GetId(), "ada@example.com"))(t, "INVITATION_NOT_FOUND")
	apptest.Refused(a.accept(ada.GetCode(), a.self().GetEmail()))(t, "INVALID_REQUEST")
	if joined := apptest.Must(a.accept(ada.GetCode(), "ADA@example.com"))(t).GetSession().GetStaff(); joined.GetRole() != pb.Role_ROLE_EDITOR {
		t.Errorf("she joined as %v", joined)
	}
	apptest.Refused(a.accept(ada.GetCode(), "ada@example.com"))(t, "INVITATION_NOT_FOUND")

	open := apptest.Must(a.Admin.ListInvitations(t.Context(), &pb.ListInvitationsRequest{}))(t).GetInvitations()
	if len(open) != 1 || open[0].GetEmail() != "cy@example.com" || open[0].GetInviter() != a.self().GetEmail() {
		t.Errorf("the open invitations are %v", open)
	}
	app.Clock.Advance(7 * 24 * time.Hour)
	apptest.Refused(a.accept(expired.GetCode(), "cy@example.com"))(t, "INVITATION_NOT_FOUND")
}

func TestWhoeverIsDemotedOrRemovedLosesAccessAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a, other := author{app.Admin(t), t}, author{app.Admin(t), t}
	them := other.self()
	wayBack := apptest.Must(other.invite("alias@example.com", pb.Role_ROLE_ADMIN))(t)
	preview := apptest.Must(other.Preview.CreatePreview(t.Context(), &pb.CreatePreviewRequest{PackId: "emberfall"}))(t)

	apptest.Must(a.Admin.UpdateStaff(t.Context(), &pb.UpdateStaffRequest{StaffId: them.GetId(), Role: pb.Role_ROLE_EDITOR}))(t)
	apptest.Refused(other.Admin.ListStaff(t.Context(), &pb.ListStaffRequest{}))(t, "NOT_ALLOWED")
	apptest.Refused(a.accept(wayBack.GetCode(), "alias@example.com"))(t, "INVITATION_NOT_FOUND")

	apptest.Must(a.Admin.DeleteStaff(t.Context(), &pb.DeleteStaffRequest{StaffId: them.GetId()}))(t)
	apptest.Refused(other.session())(t, "NOT_SIGNED_IN")
	apptest.Refused(apptest.Dial(app.URL, preview.GetToken()).Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t, "NOT_SIGNED_IN")
	apptest.Refused(a.signIn(them.GetEmail(), apptest.Password))(t, "WRONG_CREDENTIALS")
	apptest.Refused(a.Admin.DeleteStaff(t.Context(), &pb.DeleteStaffRequest{StaffId: them.GetId()}))(t, "STAFF_NOT_FOUND")
}

func TestARevokedKeyLeavesNoInvitationBehind(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	key, secret, err := app.Store.CreateKey(t.Context(), store.Caller{}, "leaked", store.Powers{Role: pb.Role_ROLE_ADMIN})
	apptest.Must(0, err)(t)
	thief := author{apptest.Dial(app.URL, secret), t}
	code := apptest.Must(thief.invite("eve@example.com", pb.Role_ROLE_ADMIN))(t).GetCode()
	apptest.Must(app.Admin(t).Admin.RevokeApiKey(t.Context(), &pb.RevokeApiKeyRequest{ApiKeyId: key.ID.String()}))(t)
	apptest.Refused(thief.accept(code, "eve@example.com"))(t, "INVITATION_NOT_FOUND")
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, key, err := app.Store.CreateKey(t.Context(), store.Caller{}, "ops", store.Powers{Role: pb.Role_ROLE_ADMIN})
	if err != nil {
		t.Fatal(err)
	}
	servers := []*apptest.Client{apptest.Dial(app.URL, key), apptest.Dial(app.Replica(t).URL, key)}
	admins := []string{author{app.Admin(t), t}.self().GetId()}
	for round := range 6 {
		admins = append(admins, author{app.Admin(t), t}.self().GetId())
		_, errs := together(2, func(i int) (any, error) {
			if (round+i)%3 == 0 {
				return servers[i].Admin.DeleteStaff(t.Context(), &pb.DeleteStaffRequest{StaffId: admins[i]})
			}
			return servers[i].Admin.UpdateStaff(t.Context(), &pb.UpdateStaffRequest{StaffId: admins[i], Role: pb.Role_ROLE_PUBLISHER})
		})
		if got := reasons(errs); got[""] != 1 || got["LAST_ADMIN"] != 1 {
			t.Fatalf("outcomes are %v", got)
		}
		if errs[0] == nil {
			admins[0] = admins[1]
		}
		admins = admins[:1]
	}
	apptest.Refused(servers[0].Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: key, NewPassword: key}))(t, "NOT_ALLOWED")
}

func TestChangingAPasswordEndsOtherSessions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a, colleague := author{app.Staff(t, pb.Role_ROLE_VIEWER), t}, author{app.Admin(t), t}
	email := a.self().GetEmail()
	elsewhere := author{apptest.Dial(app.URL, apptest.Must(a.signIn(email, apptest.Password))(t).GetToken()), t}
	change := func(current, next string) (*pb.ChangePasswordResponse, error) {
		return a.Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: current, NewPassword: next})
	}
	apptest.Refused(change("a guess", "a new password"))(t, "INVALID_REQUEST")
	apptest.Refused(change(apptest.Password, "short"))(t, "INVALID_REQUEST")
	apptest.Must(elsewhere.session())(t)

	apptest.Must(change(apptest.Password, "a new password"))(t)
	apptest.Must(a.session())(t)
	apptest.Must(colleague.session())(t)
	apptest.Refused(elsewhere.session())(t, "NOT_SIGNED_IN")
	apptest.Refused(a.signIn(email, apptest.Password))(t, "WRONG_CREDENTIALS")
	apptest.Must(a.signIn(email, "a new password"))(t)
}

func TestTheAuditLogIsSearchedAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a := author{app.Admin(t), t}
	me := a.self().GetEmail()
	a.edit(monsters, "ash-rat", `"hp":12`, `"hp":15`)
	apptest.Must(a.publish())(t)
	app.Clock.Advance(time.Hour)
	later := timestamppb.New(app.Clock.Now())
	apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "hollowmere", Values: values{"overworld.bestow_daily_budget": 99}, Note: "100% more"}))(t)
	invited := apptest.Must(a.invite("ada@example.com", pb.Role_ROLE_EDITOR))(t)
	ada := apptest.Must(a.accept(invited.GetCode(), "ada@example.com"))(t)
	apptest.Must(a.Account.ChangePassword(t.Context(), &pb.ChangePasswordRequest{CurrentPassword: apptest.Password, NewPassword: "a new password"}))(t)
	apptest.Must(a.Admin.UpdateStaff(t.Context(), &pb.UpdateStaffRequest{StaffId: ada.GetSession().GetStaff().GetId(), Role: pb.Role_ROLE_VIEWER}))(t)
	apptest.Must(a.Admin.DeleteStaff(t.Context(), &pb.DeleteStaffRequest{StaffId: ada.GetSession().GetStaff().GetId(), RequestId: "gone"}))(t)

	for want, req := range map[string]*pb.ListAuditEntriesRequest{
		"remove staff, change role, change password, invite, balance, publish, edit, join": {Actor: me},
		"join":             {Actor: "ADA"},
		"publish, edit":    {Query: "ASH-RAT 15"},
		"balance":          {Query: "%"},
		"balance, publish": {PackId: "hollowmere"},
		"publish":          {Action: "publish", Actor: me},
		"":                 {PackId: "emberfall", StartTime: later},

		"publish, edit, join": {Actor: me, EndTime: later},
	} {
		var actions []string
		for req.PageSize = 2; ; {
			found := apptest.Must(a.Admin.ListAuditEntries(t.Context(), req))(t)
			for _, e := range found.GetEntries() {
				actions = append(actions, e.GetAction())
			}
			if req.PageToken = found.GetNextPageToken(); req.GetPageToken() == "" {
				break
			}
		}
		if got := strings.Join(actions, ", "); got != want {
			t.Errorf("%v finds %q, want %q", req, got, want)
		}
	}
	edits := apptest.Must(a.Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Action: "edit"}))(t)
	if e := edits.GetEntries()[0]; e.GetDraft() != "main" || e.GetCollection() != monsters || e.GetKey() != "ash-rat" || !strings.Contains(e.GetDetail(), "hp 12 → 15") {
		t.Errorf("the edit is %v", e)
	}
	if got := strings.Join(edits.GetActions(), ", "); got != "balance, change password, change role, edit, invite, join, publish, remove staff" {
		t.Errorf("the actions are %s", got)
	}
	apptest.Refused(a.Admin.ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{Query: "\x00"}))(t, "INVALID_REQUEST")

	stored := query[string](t, database(t, app), `SELECT concat((SELECT array_agg(a) FROM audit_entries a), (SELECT array_agg(encode(reply, 'escape')) FROM receipts))`)
	for _, secret := range []string{invited.GetCode(), ada.GetToken(), a.Token, apptest.Password, "a new password", "argon2"} {
		if strings.Contains(stored, secret) {
			t.Errorf("%q is stored", secret)
		}
	}
}
