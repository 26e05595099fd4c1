package staff

import (
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const accountPath = "/console/account"

func (p pages) account(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.show(w, r, ws, http.StatusOK, accountPage(ws, nil))
}

func (p pages) changePassword(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.ChangePasswordRequest{CurrentPassword: r.PostFormValue("current_password"), NewPassword: r.PostFormValue("new_password")}
	if req.GetNewPassword() != r.PostFormValue("repeated_password") {
		return p.show(w, r, ws, http.StatusUnprocessableEntity, accountPage(ws, map[string]string{"repeated_password": "is not the same as the new password"}))
	}
	_, err := p.Account.ChangePassword(r.Context(), req)
	if refusal := web.RefusalOf(err); len(refusal.Violations) > 0 {
		return p.show(w, r, ws, refusal.Status, accountPage(ws, refusal.Violations))
	} else if err != nil {
		return err
	}
	return done(w, r, accountPath, web.Flash{Text: "Your password is changed, and your other sessions have ended."})
}
