package authoring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/view"
)

func (s service) GetDocument(ctx context.Context, req *pb.GetDocumentRequest) (*pb.GetDocumentResponse, error) {
	d, found, err := s.checked(ctx, req)
	if err != nil {
		return nil, err
	}
	entry, err := find(d, addressOf(req), "")
	return &pb.GetDocumentResponse{Document: s.documentView(d, entry), Diagnostics: view.Diagnostics(found.In(entry.Address))}, err
}

func (s service) CreateDocument(ctx context.Context, req *pb.CreateDocumentRequest) (*pb.CreateDocumentResponse, error) {
	node, err := parse("json", req.GetJson())
	if err != nil {
		return nil, err
	}
	reply, err := change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.CreateDocumentResponse, error) {
		added, err := newAdder(d).add(req.GetCollection(), node)
		if err != nil {
			return nil, err
		}
		saved, err := tx.Save(ctx, d, d.With(added), "add")
		return &pb.CreateDocumentResponse{Document: s.savedView(saved, added.Address), ChangeId: saved.Change}, err
	})
	if err == nil {
		reply.Diagnostics, err = s.diagnose(ctx, req, reply.GetDocument())
	}
	return reply, err
}

func (s service) UpdateDocument(ctx context.Context, req *pb.UpdateDocumentRequest) (*pb.UpdateDocumentResponse, error) {
	node, err := parse("json", req.GetJson())
	if err != nil {
		return nil, err
	}
	reply, err := change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.UpdateDocumentResponse, error) {
		entry, err := find(d, addressOf(req), req.GetEtag())
		if err != nil {
			return nil, err
		}
		next := store.Version{Address: entry.Address, Next: pack.DocumentOf(entry.Address, node), OverwriteLive: req.GetOverwriteLive()}
		saved, err := tx.Save(ctx, d, d.With(next), "edit")
		return &pb.UpdateDocumentResponse{Document: s.savedView(saved, entry.Address), ChangeId: saved.Change}, err
	})
	if err == nil {
		reply.Diagnostics, err = s.diagnose(ctx, req, reply.GetDocument())
	}
	return reply, err
}

// savedView takes the zero value of a save that failed.
func (s service) savedView(saved store.Saved, at pack.Address) *pb.Document {
	if saved.Draft == nil {
		return nil
	}
	return s.documentView(saved.Draft, saved.Entry(at))
}

// diagnose runs after the commit, so that no lock is held meanwhile, and tells of the draft as it then is.
func (s service) diagnose(ctx context.Context, name store.DraftName, doc *pb.Document) ([]*pb.Diagnostic, error) {
	_, found, err := s.checked(ctx, name)
	if err != nil {
		return nil, err
	}
	return view.Diagnostics(found.In(addressOf(doc))), nil
}

func (s service) DeleteDocument(ctx context.Context, req *pb.DeleteDocumentRequest) (*pb.DeleteDocumentResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.DeleteDocumentResponse, error) {
		entry, err := find(d, addressOf(req), req.GetEtag())
		if err != nil {
			return nil, err
		}
		// Removing it again is how a conflict is settled in favour of the removal.
		next := d.With(store.Version{Address: entry.Address, OverwriteLive: entry.Draft == nil})
		broken, err := newErrors(d, next, req.GetValidateOnly())
		if reply := (&pb.DeleteDocumentResponse{Diagnostics: view.Diagnostics(broken)}); err != nil || req.GetValidateOnly() {
			return reply, err
		}
		saved, err := tx.Save(ctx, d, next, "remove")
		return &pb.DeleteDocumentResponse{Diagnostics: view.Diagnostics(broken), ChangeId: saved.Change}, err
	})
}

// newErrors is thorough for someone who asks before deciding, and else as quick as a save.
func newErrors(d, next *store.Draft, thorough bool) ([]pack.Diagnostic, error) {
	check := (*store.Draft).Check
	if !thorough {
		check = func(d *store.Draft) (*store.Findings, error) { return d.CheckFor("") }
	}
	before, err := check(d)
	if err != nil {
		return nil, err
	}
	after, err := check(next)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(after.Errors(), func(e pack.Diagnostic) bool {
		return slices.ContainsFunc(before.In(e.Document), func(old pack.Diagnostic) bool { return old.Pointer == e.Pointer && old.Message == e.Message })
	}), nil
}

func (s service) RevertDocument(ctx context.Context, req *pb.RevertDocumentRequest) (*pb.RevertDocumentResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.RevertDocumentResponse, error) {
		entry, err := find(d, addressOf(req), req.GetEtag())
		if err != nil {
			return nil, err
		}
		saved, err := tx.Save(ctx, d, d.With(store.Version{Address: entry.Address, Next: entry.Live}), "revert")
		return &pb.RevertDocumentResponse{ChangeId: saved.Change}, err
	})
}

type addressed interface {
	GetCollection() string
	GetKey() string
}

func addressOf(at addressed) pack.Address {
	return pack.Address{Collection: at.GetCollection(), Key: at.GetKey()}
}

// find returns a document that is still as the caller read it, if they give an etag. It may be one
// that the draft removes, so that the removal can be seen and reverted.
func find(d *store.Draft, at pack.Address, etag string) (store.Entry, error) {
	entry := d.Entry(at)
	switch _, err := collection(at.Collection); {
	case err != nil:
		return entry, err
	case entry.Draft == nil && entry.Live == nil:
		return entry, errNoDocument(at)
	case etag != "" && etag != entry.ETag():
		return entry, fault.New(pb.Reason_REASON_STALE_ETAG, "{document} has changed since it was read; read it again", "document", at.String())
	}
	return entry, nil
}

// findKept is like find, but not for a document that the draft removes.
func findKept(d *store.Draft, at pack.Address, etag string) (*pack.Document, error) {
	entry, err := find(d, at, etag)
	if err == nil && entry.Draft == nil {
		err = errNoDocument(at)
	}
	return entry.Draft, err
}

func errNoDocument(at pack.Address) error {
	return fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, "the draft has no {document}", "document", at.String())
}

func parse(field, text string) (*jsontree.Node, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	node, err := jsontree.Parse([]byte(text))
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		return nil, fault.Invalid(field, fmt.Sprintf("line %d: %s", 1+strings.Count(text[:syntax.Offset], "\n"), strings.ToValidUTF8(syntax.Message, "")))
	}
	return node, err
}
