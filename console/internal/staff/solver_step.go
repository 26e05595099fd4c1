package staff

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/waystone-games/waystone/console/internal/play"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/scene"
)

// A stepper is a preview that follows a walkthrough. The server keeps none: staff-walkthrough.js is
// sent one after each step, and posts it back.
type stepper struct {
	Preview string `json:"preview"`
	Token   string `json:"token"`
	// At counts the walkthrough's moves that have been made. It is -1 if the preview is elsewhere.
	At  int    `json:"at"`
	URL string `json:"url"`
	// Refusal says why it stopped short.
	Refusal string `json:"refusal"`
}

// step takes a preview to the point in the posted "way" where "to" of its moves have been made.
func (p pages) step(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	way := new(pb.Walkthrough)
	to, err := strconv.Atoi(r.PostFormValue("to"))
	if err != nil || protojson.Unmarshal([]byte(r.PostFormValue("way")), way) != nil || to < 0 || to > len(way.GetMoves()) ||
		slices.ContainsFunc(way.GetMoves(), func(m *pb.StoryMove) bool { return m.GetRequest() == nil }) {
		return errNoSuchPage
	}
	s := &stepper{Preview: r.PostFormValue("preview"), Token: r.PostFormValue("token")}
	if s.At, err = strconv.Atoi(r.PostFormValue("at")); err != nil {
		s.At = -1
	}
	preview, err := p.rewind(w, r, ws, s, to)
	if preview.GetBlocked() {
		s.Refusal = "The draft has errors that keep it from being played."
	} else if err == nil {
		s.URL = play.PreviewURL(preview)
		for err == nil && s.At < to {
			if err = p.makeMove(web.WithToken(r.Context(), s.Token), s.Preview, way.GetMoves()[s.At]); err == nil {
				s.At++
			}
		}
	}
	if refusal := web.RefusalOf(err); err != nil {
		if refusal.Message == "" || refusal.Status >= http.StatusInternalServerError {
			return err
		}
		if s.Refusal = explain(refusal); r.PostFormValue("etag") != ws.draft.GetEtag() {
			s.Refusal += " The draft has changed since it was solved, so run the solver again."
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s) // It fails only if the visitor has gone.
	return nil
}

// rewind leaves a stepper on its walkthrough, no further than a point. It starts over if the author
// has played on in the frame, and makes a preview in place of one that is gone.
func (p pages) rewind(w http.ResponseWriter, r *http.Request, ws *workspace, s *stepper, to int) (*pb.Preview, error) {
	ctx := r.Context()
	found, err := p.Preview.GetPreview(ctx, &pb.GetPreviewRequest{PreviewId: s.Preview})
	switch refusal := web.RefusalOf(err); {
	case refusal.Reason == pb.Reason_REASON_PREVIEW_NOT_FOUND, refusal.Violations["preview_id"] != "":
		setup := &pb.PreviewSetup{Collection: settingsCollection, Key: "settings"}
		made, err := p.Preview.CreatePreview(ctx, &pb.CreatePreviewRequest{PackId: ws.packID(), Draft: ws.draftName(), Setup: setup})
		if err == nil {
			*s = stepper{Preview: made.GetPreview().GetId(), Token: made.GetToken()}
			play.AdmitToPreview(w, r, s.Preview, s.Token)
		}
		return made.GetPreview(), err
	case err != nil:
		return nil, err
	case to == s.At-1 && int(found.GetPreview().GetMoves()) == s.At:
		undone, err := p.Preview.UndoPreviewMove(ctx, &pb.UndoPreviewMoveRequest{PreviewId: s.Preview})
		s.At = int(undone.GetPreview().GetMoves())
		return undone.GetPreview(), err
	case to >= s.At && int(found.GetPreview().GetMoves()) == s.At && !found.GetPreview().GetBlocked():
		return found.GetPreview(), nil
	default:
		restarted, err := p.Preview.UpdatePreview(ctx, &pb.UpdatePreviewRequest{PreviewId: s.Preview, Restart: true})
		s.At = 0
		return restarted.GetPreview(), err
	}
}

func (p pages) makeMove(ctx context.Context, characterID string, move *pb.StoryMove) (err error) {
	switch req := scene.Action(move).(type) {
	case *pb.ApplyVerbRequest:
		req.CharacterId = characterID
		_, err = p.Scene.ApplyVerb(ctx, req)
	case *pb.UseItemOnRequest:
		req.CharacterId = characterID
		_, err = p.Scene.UseItemOn(ctx, req)
	case *pb.PickReplyRequest:
		req.CharacterId = characterID
		_, err = p.Scene.PickReply(ctx, req)
	default:
		_, err = p.Scene.AdvanceCutscene(ctx, &pb.AdvanceCutsceneRequest{CharacterId: characterID})
	}
	return err
}
