package staff

import (
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const keysPath = "/console/keys"

var scopeSummaries = []struct {
	scope pb.Scope
	may   string
}{
	{pb.Scope_SCOPE_GRANTS, "Makes, reads and reverses grants, as a store does."},
	{pb.Scope_SCOPE_FEED, "Reads every event of every world, as analytics do."},
	{pb.Scope_SCOPE_IDENTITY, "Signs any player in by an external id."},
	{pb.Scope_SCOPE_STORAGE, "Reads and writes any player's storage."},
}

// A keyring is the page of API keys.
type keyring struct {
	keys  []*pb.ApiKey
	pager pager
	// typed is the form, which gave either a secret or a problem.
	typed           *pb.CreateApiKeyRequest
	secret, problem string
}

func (p pages) keys(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	return p.showKeys(w, r, ws, keyring{}, http.StatusOK)
}

func (p pages) showKeys(w http.ResponseWriter, r *http.Request, ws *workspace, v keyring, status int) error {
	v.pager = pagerOf(r)
	listed, err := p.Admin.ListApiKeys(r.Context(), &pb.ListApiKeysRequest{PageSize: pageSize, PageToken: v.pager.token()})
	if err != nil {
		return err
	}
	v.keys, v.pager.next = listed.GetApiKeys(), listed.GetNextPageToken()
	return p.show(w, r, ws, status, keysPage(ws, v))
}

// createKey shows the secret in its own answer, so that it is in no address, cookie or log.
func (p pages) createKey(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.CreateApiKeyRequest{Name: strings.ToValidUTF8(r.PostFormValue("name"), "?"), Role: postedRole(r)}
	for _, scope := range r.PostForm["scope"] {
		req.Scopes = append(req.Scopes, pb.Scope(pb.Scope_value["SCOPE_"+strings.ToUpper(scope)]))
	}
	made, err := p.Admin.CreateApiKey(r.Context(), req)
	if refusal := web.RefusalOf(err); refusal.Reason == pb.Reason_REASON_INVALID_REQUEST {
		return p.showKeys(w, r, ws, keyring{typed: req, problem: explain(refusal)}, refusal.Status)
	} else if err != nil {
		return err
	}
	return p.showKeys(w, r, ws, keyring{secret: made.GetSecret()}, http.StatusOK)
}

func (p pages) revokeKey(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	if _, err := p.Admin.RevokeApiKey(r.Context(), &pb.RevokeApiKeyRequest{ApiKeyId: r.PostFormValue("id"), RequestId: web.RequestID(r)}); err != nil {
		return refused(w, r, keysPath, err)
	}
	return done(w, r, keysPath, web.Flash{Text: "Revoked. That key no longer works on any server."})
}
