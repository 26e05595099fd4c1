package staff

import (
	"errors"
	"net/http"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/waystone-games/waystone/console/internal/play"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A previewState is the answer to one of the pane's requests.
type previewState struct {
	// preview is nil if the request was refused.
	preview *pb.Preview
	refusal string
	// token is set if one was asked for.
	token string
}

// directPreview does what the pane asks, and answers with the parts of it that may have changed. A
// poll gets nothing while the draft is the one that the pane has.
func (p pages) directPreview(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	if r.PostFormValue("do") == "poll" && r.PostFormValue("etag") == ws.draft.GetEtag() {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	state, err := p.previewDo(w, r, ws)
	mistyped, isMistyped := errors.AsType[mistypedError](err)
	switch refusal := web.RefusalOf(err); {
	case err == nil:
	case isMistyped:
		state.refusal = string(mistyped)
	case refusal.Status >= http.StatusInternalServerError || isSignedOut(err):
		return err
	default:
		state.refusal = explain(refusal)
	}
	p.Render(w, r, http.StatusOK, previewAnswer(ws, state))
	return nil
}

// previewDo starts a preview in place of one that is gone, whatever was asked.
func (p pages) previewDo(w http.ResponseWriter, r *http.Request, ws *workspace) (previewState, error) {
	setup, err := postedSetup(r)
	if err != nil {
		return previewState{}, err
	}
	if id := r.PostFormValue("preview"); id != "" {
		state, err := p.previewControl(r, id, setup)
		if refusal := web.RefusalOf(err); refusal.Reason != pb.Reason_REASON_PREVIEW_NOT_FOUND && refusal.Violations["preview_id"] == "" {
			return state, err
		}
	}
	made, err := p.Preview.CreatePreview(r.Context(), &pb.CreatePreviewRequest{PackId: ws.packID(), Draft: ws.draftName(), Setup: setup})
	if err == nil {
		play.AdmitToPreview(w, r, made.GetPreview().GetId(), made.GetToken())
	}
	return previewState{preview: made.GetPreview()}, err
}

func (p pages) previewControl(r *http.Request, id string, setup *pb.PreviewSetup) (previewState, error) {
	ctx := r.Context()
	switch do := r.PostFormValue("do"); {
	case do == "back":
		reply, err := p.Preview.UndoPreviewMove(ctx, &pb.UndoPreviewMoveRequest{PreviewId: id})
		return previewState{preview: reply.GetPreview()}, err
	case r.PostForm.Has("skip"):
		req := &pb.SkipPreviewTimeRequest{PreviewId: id}
		if span, err := time.ParseDuration(r.PostFormValue("skip")); err == nil {
			req.Duration = durationpb.New(span)
		}
		reply, err := p.Preview.SkipPreviewTime(ctx, req)
		return previewState{preview: reply.GetPreview()}, err
	case do == "token":
		issued, err := p.Preview.CreatePreviewToken(ctx, &pb.CreatePreviewTokenRequest{PreviewId: id})
		if err != nil {
			return previewState{}, err
		}
		reply, err := p.Preview.GetPreview(ctx, &pb.GetPreviewRequest{PreviewId: id})
		return previewState{preview: reply.GetPreview(), token: issued.GetToken()}, err
	default:
		reply, err := p.Preview.UpdatePreview(ctx, &pb.UpdatePreviewRequest{PreviewId: id, Setup: setup, Restart: do == "restart"})
		return previewState{preview: reply.GetPreview()}, err
	}
}

func (ws *workspace) previewPath() string { return ws.rootPath() + "/preview" }

// mendPath leads to the field at fault or, where a document is lacking, to the form for one.
func (ws *workspace) mendPath(fault *pb.Diagnostic) string {
	if fault.GetKey() == "" {
		return ws.newPath(fault.GetCollection())
	}
	return ws.fieldPath(fault, fault.GetPointer())
}

// clockWords says how far a preview's clock is from the true time, if that is a minute or more.
func clockWords(p *pb.Preview) string {
	for _, unit := range []struct {
		span time.Duration
		noun string
	}{{24 * time.Hour, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if n := int(p.GetClockOffset().AsDuration().Round(time.Minute) / unit.span); n > 0 {
			return words.Count(n, unit.noun) + " ahead"
		}
	}
	return ""
}
