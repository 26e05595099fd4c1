package main

import (
	"encoding/json"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestAnAdminIsRecoveredWhetherOrNotTheServerIsRunning(t *testing.T) {
	t.Parallel()
	data := "--data=" + t.TempDir()
	printed := func() (view recoveryView) {
		t.Helper()
		got := waystone(t, "recover-admin", "Ada@example.com", "--json", "--public-url=https://games.example.com/", data)
		if json.Unmarshal([]byte(got.out), &view) != nil || view.Link != "https://games.example.com/console/setup?code="+view.Code+"&email=ada%40example.com" {
			t.Fatalf("recover-admin gave %+v", got)
		}
		return view
	}
	stopped := printed()
	s := start(t, command(t, "serve", data))
	anyone := apptest.Dial(s.url, "").Account
	accept := func(view recoveryView, password string) (*pb.AcceptInvitationResponse, error) {
		return anyone.AcceptInvitation(t.Context(), &pb.AcceptInvitationRequest{Code: view.Code, Email: view.Email, Password: password})
	}
	lost := apptest.Must(accept(stopped, "soon forgotten"))(t)

	running := printed()
	found := apptest.Must(accept(running, "written down"))(t).GetSession().GetStaff()
	if found.GetId() != lost.GetSession().GetStaff().GetId() || found.GetRole() != pb.Role_ROLE_ADMIN {
		t.Errorf("%v came back as %v", lost.GetSession(), found)
	}
	apptest.Refused(accept(running, "a third password"))(t, "INVITATION_NOT_FOUND")
	apptest.Refused(apptest.Dial(s.url, lost.GetToken()).Account.GetSession(t.Context(), &pb.GetSessionRequest{}))(t, "NOT_SIGNED_IN")
	apptest.Refused(anyone.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "ada@example.com", Password: "soon forgotten"}))(t, "WRONG_CREDENTIALS")
	apptest.Must(anyone.SignInStaff(t.Context(), &pb.SignInStaffRequest{Email: "ada@example.com", Password: "written down"}))(t)

	if got := waystone(t, "recover-admin", "ada", data); got.out != "" || !strings.Contains(got.err, "give an email address") {
		t.Errorf("a name that is no email gave %+v", got)
	}
}
