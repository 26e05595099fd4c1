package staff

import (
	"cmp"
	"context"
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A subject is the document that an address names, as the draft has it now.
type subject struct {
	*workspace
	// stored is nil if there is none.
	stored *pb.Document
	// tree is the draft's version, or the live one if the draft removes it.
	tree        *jsontree.Node
	diagnostics []*pb.Diagnostic
}

func (s *subject) hold(doc *pb.Document, diagnostics []*pb.Diagnostic) {
	s.stored, s.tree, s.diagnostics = doc, parsed(cmp.Or(doc.GetJson(), doc.GetLiveJson())), diagnostics
}

// load reads the draft's version of a document, if it has one.
func (p pages) load(ctx context.Context, s *subject, key string) error {
	if key == "" {
		return nil
	}
	reply, err := p.Authoring.GetDocument(ctx, &pb.GetDocumentRequest{PackId: s.packID(), Draft: s.draftName(), Collection: s.collection.GetPath(), Key: key})
	if err != nil && web.ReasonOf(err) != pb.Reason_REASON_DOCUMENT_NOT_FOUND {
		return err
	}
	s.hold(reply.GetDocument(), reply.GetDiagnostics())
	return nil
}

// about makes a handler for a page that needs its document to be there.
func (p pages) about(h func(http.ResponseWriter, *http.Request, *subject) error) handler {
	return func(w http.ResponseWriter, r *http.Request, ws *workspace) error {
		s := &subject{workspace: ws}
		if err := p.load(r.Context(), s, r.PathValue("key")); err != nil {
			return err
		}
		if s.isNew() {
			return errNoSuchPage
		}
		return h(w, r, s)
	}
}

func (s *subject) isNew() bool      { return s.stored == nil }
func (s *subject) isRemoved() bool  { return s.stored.GetEdit() == pb.Edit_EDIT_REMOVED }
func (s *subject) isEditable() bool { return s.canEdit() && !s.isRemoved() }

// isNamed reports whether other documents can refer to it.
func (s *subject) isNamed() bool { return !s.collection.Single && s.stored.GetId() != "" }

func (s *subject) canDelete() bool {
	return s.isEditable() && !s.isNew() && (!s.collection.Single || !s.collection.GetRequired())
}

func (s *subject) title() string {
	switch {
	case s.isNew():
		return "New " + s.collection.GetNoun()
	case s.collection.Single:
		return collectionLabel(s.collection)
	default:
		return s.stored.GetTitle()
	}
}

func (s *subject) path() string {
	if s.isNew() {
		return s.newPath(s.collection.GetPath())
	}
	return s.documentPath(s.stored)
}
