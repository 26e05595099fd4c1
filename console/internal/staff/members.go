package staff

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const membersPath = "/console/staff"

var roleSummaries = []struct {
	role pb.Role
	may  string
}{
	{pb.Role_ROLE_VIEWER, "reads and previews drafts and releases"},
	{pb.Role_ROLE_EDITOR, "also edits drafts"},
	{pb.Role_ROLE_PUBLISHER, "also publishes, schedules and rolls back"},
	{pb.Role_ROLE_SUPPORT, "is a viewer who also helps players"},
	{pb.Role_ROLE_ADMIN, "does all that, tunes the balance, manages the staff and reads the audit log"},
}

// A roster is the staff page.
type roster struct {
	members     []*pb.Staff
	invitations []*pb.Invitation
	pager       pager

	// email and role are those of the invitation form, which gave either a link or a problem.
	email, link, problem string
	role                 pb.Role
}

func postedRole(r *http.Request) pb.Role {
	return pb.Role(pb.Role_value["ROLE_"+strings.ToUpper(r.PostFormValue("role"))])
}

func (p pages) members(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showMembers(w, r, ws, roster{role: pb.Role_ROLE_EDITOR}, http.StatusOK)
}

func (p pages) showMembers(w http.ResponseWriter, r *http.Request, ws *workspace, v roster, status int) error {
	v.pager = pagerOf(r)
	members, err := p.Admin.ListStaff(r.Context(), &pb.ListStaffRequest{PageSize: pageSize, PageToken: v.pager.token()})
	if err != nil {
		return err
	}
	v.members, v.pager.next = members.GetStaff(), members.GetNextPageToken()
	for req := (&pb.ListInvitationsRequest{PageSize: largestPage}); ; {
		open, err := p.Admin.ListInvitations(r.Context(), req)
		if err != nil {
			return err
		}
		if v.invitations, req.PageToken = append(v.invitations, open.GetInvitations()...), open.GetNextPageToken(); req.GetPageToken() == "" {
			return p.show(w, r, ws, status, membersPage(ws, v))
		}
	}
}

// invite shows the link in its own answer, so that it is in no address, cookie or log.
func (p pages) invite(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	v := roster{email: strings.TrimSpace(r.PostFormValue("email")), role: postedRole(r)}
	made, err := p.Admin.CreateInvitation(r.Context(), &pb.CreateInvitationRequest{Email: v.email, Role: v.role})
	if refusal := web.RefusalOf(err); refusal.Reason == pb.Reason_REASON_INVALID_REQUEST {
		v.problem = explain(refusal)
		return p.showMembers(w, r, ws, v, refusal.Status)
	} else if err != nil {
		return err
	}
	v.email = made.GetInvitation().GetEmail()
	v.link = web.Origin(r) + withParams(setupPath, url.Values{"code": {made.GetCode()}, "email": {v.email}})
	return p.showMembers(w, r, ws, v, http.StatusOK)
}

func (p pages) revokeInvitation(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	if _, err := p.Admin.DeleteInvitation(r.Context(), &pb.DeleteInvitationRequest{InvitationId: r.PostFormValue("id"), RequestId: web.RequestID(r)}); err != nil {
		return refused(w, r, membersPath, err)
	}
	return done(w, r, membersPath, web.Flash{Text: "Revoked. That link no longer works."})
}

func (p pages) changeRole(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Admin.UpdateStaff(r.Context(), &pb.UpdateStaffRequest{StaffId: r.PostFormValue("id"), Role: postedRole(r), RequestId: web.RequestID(r)})
	if err != nil {
		return refused(w, r, membersPath, err)
	}
	changed, next := reply.GetStaff(), membersPath
	if changed.GetId() == ws.staff.GetId() && changed.GetRole() != pb.Role_ROLE_ADMIN {
		next = accountPath
	}
	return done(w, r, next, web.Flash{Text: fmt.Sprintf("%s now has the %s role.", changed.GetEmail(), words.Enum(changed.GetRole()))})
}

func (p pages) removeMember(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	if _, err := p.Admin.DeleteStaff(r.Context(), &pb.DeleteStaffRequest{StaffId: r.PostFormValue("id"), RequestId: web.RequestID(r)}); err != nil {
		return refused(w, r, membersPath, err)
	}
	return done(w, r, membersPath, web.Flash{Text: "Removed, and signed out everywhere."})
}
