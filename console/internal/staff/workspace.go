package staff

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/role"
)

// largestPage is the most that the API lists at once.
const largestPage = 500

var errNoSuchPage = errors.New("the address names nothing")

// isNoSuchPage also counts a malformed id, which can only have come from the address.
func isNoSuchPage(err error) bool {
	violations := web.RefusalOf(err).Violations
	return errors.Is(err, errNoSuchPage) || violations["pack_id"] != "" || violations["draft"] != "" || violations["key"] != "" || violations["webhook_id"] != ""
}

// A workspace is what every page knows: who is asking, and what the address names.
type workspace struct {
	staff *pb.Staff
	// draft and collection are nil if the address has none.
	draft      *pb.Draft
	collection *schema.Collection
	flash      web.Flash
	// address is the page's own, with its parameters.
	address string
}

func (p pages) openWorkspace(r *http.Request) (*workspace, error) {
	ctx := r.Context()
	session, err := p.Account.GetSession(ctx, &pb.GetSessionRequest{})
	if err != nil {
		return nil, err
	}
	ws := &workspace{staff: session.GetSession().GetStaff(), address: r.URL.RequestURI()}
	if ws.staff == nil {
		return nil, errNotStaff
	}
	if named := r.PathValue("pack"); named != "" {
		id, name, _ := strings.Cut(named, draftMark)
		draft, err := p.Authoring.GetDraft(ctx, &pb.GetDraftRequest{PackId: id, Draft: name})
		if err != nil {
			return nil, err
		}
		ws.draft = draft.GetDraft()
	}
	if name := r.PathValue("collection"); name != "" {
		if ws.collection = schema.Content().Collection(strings.ReplaceAll(name, ".", "/")); ws.collection == nil {
			return nil, errNoSuchPage
		}
	}
	return ws, nil
}

func (ws *workspace) packID() string { return ws.draft.GetPackId() }

func (ws *workspace) draftName() string { return ws.draft.GetName() }

// canEdit and canPublish only decide which buttons to draw. The API has the last word.
func (ws *workspace) canEdit() bool {
	return ws.is(pb.Role_ROLE_EDITOR) && ws.draft.GetSchedule() == nil
}

func (ws *workspace) canPublish() bool { return ws.is(pb.Role_ROLE_PUBLISHER) }

func (ws *workspace) is(least pb.Role) bool { return role.Includes(ws.staff.GetRole(), least) }

func (ws *workspace) counts(c *schema.Collection) *pb.Counts {
	return ws.draft.GetCollections()[c.GetPath()]
}

func (ws *workspace) uses(s system) bool {
	return slices.ContainsFunc(s.collections, func(c *schema.Collection) bool { return ws.counts(c) != nil })
}

func (ws *workspace) systemsInUse() []system {
	return slices.DeleteFunc(systems(), func(s system) bool { return !ws.uses(s) })
}

// systemsInUseFirst also has the others, so that an author can start on one.
func (ws *workspace) systemsInUseFirst() []system {
	return append(ws.systemsInUse(), slices.DeleteFunc(systems(), ws.uses)...)
}

// pending counts what publishing would change: documents, and the order and pictures of a push.
func (ws *workspace) pending() int {
	return int(ws.draft.GetTotal().GetChanges())
}

const (
	packsPath = "/console/packs"
	mainDraft = "main"
	// draftMark joins a pack's id and the name of any other draft in an address.
	draftMark = "~"
)

func packPath(id string) string { return packsPath + "/" + id }

func draftPath(d *pb.Draft) string {
	if d.GetName() == mainDraft {
		return packPath(d.GetPackId())
	}
	return packPath(d.GetPackId() + draftMark + d.GetName())
}

// rootPath begins the address of every page of the draft.
func (ws *workspace) rootPath() string { return draftPath(ws.draft) }

func (ws *workspace) findPath() string     { return ws.rootPath() + "/search" }
func (ws *workspace) problemsPath() string { return ws.rootPath() + "/problems" }
func (ws *workspace) publishPath() string  { return ws.rootPath() + "/publish" }
func (ws *workspace) releasesPath() string { return ws.rootPath() + "/releases" }
func (ws *workspace) draftsPath() string   { return ws.rootPath() + "/drafts" }
func (ws *workspace) artPath() string      { return ws.rootPath() + "/art" }

// segment fits a collection's path into one part of an address.
func segment(collection string) string { return strings.ReplaceAll(collection, "/", ".") }

func (ws *workspace) listPath(collection string) string {
	return ws.rootPath() + "/content/" + segment(collection)
}

func (ws *workspace) newPath(collection string) string {
	return ws.rootPath() + "/new/" + segment(collection)
}

// addressed is a document, or a diagnostic of one.
type addressed interface {
	GetCollection() string
	GetKey() string
}

func (ws *workspace) documentPath(at addressed) string {
	return ws.listPath(at.GetCollection()) + "/" + url.PathEscape(at.GetKey())
}

// fieldPath opens a document with the focus on the value at a JSON pointer.
func (ws *workspace) fieldPath(at addressed, pointer string) string {
	return ws.documentPath(at) + "?" + url.Values{"focus": {form.ID(pointer)}}.Encode()
}
