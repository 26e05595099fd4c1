package staff

import (
	"net/http"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const npcCollection = "realm/npcs"

// writeLines has lines written for the NPCs that a form names, and shows them.
func (p pages) writeLines(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	reply, err := p.Authoring.WriteNpcLines(r.Context(), &pb.WriteNpcLinesRequest{
		PackId: ws.packID(), Draft: ws.draftName(), NpcIds: r.PostForm["npc"],
	})
	if err != nil && !isAuthorsDoing(err) {
		return err
	}
	refusal := web.RefusalOf(err)
	return p.show(w, r, ws, max(refusal.Status, http.StatusOK), linesPage(ws, reply, refusal, destination(r.PostFormValue("back"))))
}

// isRealmNPC reports whether the document is one that lines can be written into.
func (e *editor) isRealmNPC() bool {
	return e.collection.GetPath() == npcCollection && e.isEditable() && e.isNamed()
}

// returnPath leads back to the document, even one that the lines create or their undoing removes.
func (e *editor) returnPath() string {
	if e.collection.Single {
		return e.listPath(e.collection.GetPath())
	}
	return e.path()
}

func silent(npcs []levels.Entity) (ids []string) {
	for _, npc := range npcs {
		if len(npc.Lines) == 0 {
			ids = append(ids, npc.ID)
		}
	}
	return ids
}
