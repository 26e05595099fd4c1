package staff

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const picturesPerPage = 60

// What a box for a file offers.
const (
	pictureFormats = ".png,.jpg,.jpeg,.webp,.svg"
	soundFormats   = ".ogg,.mp3,.wav"
)

func assetNoun(name string) string {
	if pack.IsSound(name) {
		return "sound"
	}
	return "picture"
}

func (ws *workspace) picturePath(name string) string {
	return withParams(ws.rootPath()+"/picture", url.Values{"path": {name}})
}

func (p pages) gallery(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	pager, text := pagerOf(r), r.FormValue("q")
	page, err := p.Authoring.ListAssets(r.Context(), &pb.ListAssetsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Filter: text, PageSize: picturesPerPage, PageToken: pager.token(),
	})
	if err != nil {
		return err
	}
	pager.next = page.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, galleryPage(ws, text, page, pager))
}

// uploadPictures keeps every file that it can, and names those that it cannot.
func (p pages) uploadPictures(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	uploads, err := web.Uploads(r, "pictures")
	if err != nil {
		return err
	}
	folder := strings.Trim(r.PostFormValue("folder"), "/ ")
	var problems []string
	noun := "picture"
	for _, upload := range uploads {
		if pack.IsSound(upload.Name) {
			noun = "file"
		}
		_, err := p.Authoring.UploadAsset(r.Context(), &pb.UploadAssetRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Path: path.Join(folder, upload.Name), Data: upload.Data,
		})
		if refusal := web.RefusalOf(err); refusal.Status >= http.StatusInternalServerError {
			return err
		} else if err != nil {
			problems = append(problems, upload.Name+": "+explain(refusal))
		}
	}
	said := words.Count(len(uploads)-len(problems), noun) + " uploaded. " + strings.Join(problems, " ")
	if len(uploads) == 1 {
		folder = path.Join(folder, uploads[0].Name)
	}
	return done(w, r, withParams(ws.artPath(), url.Values{"q": {folder}}), web.Flash{Text: said, Problem: len(problems) > 0})
}

func (p pages) picture(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	name, pager := r.FormValue("path"), pagerOf(r)
	found, err := p.Authoring.ListAssets(r.Context(), &pb.ListAssetsRequest{PackId: ws.packID(), Draft: ws.draftName(), Paths: []string{name}})
	if err != nil {
		return err
	}
	uses, err := p.Authoring.ListUses(r.Context(), &pb.ListUsesRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: pack.Assets, Id: name, PageToken: pager.token(),
	})
	if err != nil {
		return err
	}
	asset := &pb.Asset{Path: name, Edit: pb.Edit_EDIT_REMOVED}
	if len(found.GetAssets()) > 0 {
		asset = found.GetAssets()[0]
	}
	pager.next = uses.GetNextPageToken()
	return p.show(w, r, ws, http.StatusOK, picturePage(ws, asset, uses, pager))
}

// changePicture replaces, removes or reverts one.
func (p pages) changePicture(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	name, action := r.FormValue("path"), r.PostFormValue("do")
	uploads, err := web.Uploads(r, "picture")
	switch {
	case err != nil:
		return err
	case action == "replace" && len(uploads) > 0:
		_, err = p.Authoring.UploadAsset(r.Context(), &pb.UploadAssetRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Path: name, Data: uploads[0].Data, Replace: true, RequestId: web.RequestID(r),
		})
	case action == "remove", action == "revert":
		_, err = p.Authoring.DeleteAsset(r.Context(), &pb.DeleteAssetRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Path: name, Revert: action == "revert", RequestId: web.RequestID(r),
		})
	default:
		return done(w, r, ws.picturePath(name), web.Flash{Text: "Choose a file first.", Problem: true})
	}
	if err != nil {
		return refused(w, r, ws.picturePath(name), err)
	}
	said := map[string]string{"replace": "Replaced.", "remove": "Removed from the draft."}[action]
	return done(w, r, ws.picturePath(name), web.Flash{Text: cmp.Or(said, "Reverted to the live version.")})
}
