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
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListDocuments(ctx context.Context, req *pb.ListDocumentsRequest) (*pb.ListDocumentsResponse, error) {
	if _, err := collection(req.GetCollection()); err != nil {
		return nil, err
	}
	d, err := s.store.Draft(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(slices.Clone(d.Source.Documents), func(doc *pack.Document) bool { return doc.Collection != req.GetCollection() })
	documents, next, err := page.Of(req,
		func(skip uint, limit int) ([]*pack.Document, error) {
			rest := all[min(skip, uint(len(all))):]
			return rest[:min(limit, len(rest))], nil
		},
		func(doc *pack.Document) uint { return uint(slices.Index(all, doc)) + 1 })
	reply := &pb.ListDocumentsResponse{NextPageToken: next}
	for _, doc := range documents {
		reply.Documents = append(reply.Documents, documentView(d.Entry(doc.Address)))
	}
	return reply, err
}

func (s service) GetDocument(ctx context.Context, req *pb.GetDocumentRequest) (*pb.GetDocumentResponse, error) {
	d, err := s.store.Draft(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	entry, err := find(d, req)
	if err != nil {
		return nil, err
	}
	diagnostics, err := s.checker.document(ctx, d, entry.Address)
	return &pb.GetDocumentResponse{Document: documentView(entry), Diagnostics: diagnostics}, err
}

func (s service) CreateDocument(ctx context.Context, req *pb.CreateDocumentRequest) (*pb.CreateDocumentResponse, error) {
	c, err := collection(req.GetCollection())
	if err != nil {
		return nil, err
	}
	node, err := parse("json", req.GetJson())
	if err != nil {
		return nil, err
	}
	var saved *store.Draft
	reply, err := store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreateDocumentResponse, error) {
		d, err := tx.Draft(ctx, req.GetPackId())
		if err != nil {
			return nil, err
		}
		at := pack.NewKeys(d.Source.Documents...).Next(c, node)
		if c.Single && at.Key != c.Name() {
			return nil, fault.New(pb.Reason_REASON_DOCUMENT_EXISTS, "{collection} holds one document, and has it; update that", "collection", c.GetPath())
		}
		if saved, err = tx.Save(ctx, d, at, pack.NewDocument(at, node.Compact()), false); err != nil {
			return nil, err
		}
		return &pb.CreateDocumentResponse{Document: documentView(saved.Entry(at))}, nil
	})
	if err == nil {
		reply.Diagnostics, err = s.checkSaved(ctx, req.GetPackId(), saved, reply.GetDocument())
	}
	return reply, err
}

func (s service) UpdateDocument(ctx context.Context, req *pb.UpdateDocumentRequest) (*pb.UpdateDocumentResponse, error) {
	node, err := parse("json", req.GetJson())
	if err != nil {
		return nil, err
	}
	var saved *store.Draft
	reply, err := store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.UpdateDocumentResponse, error) {
		d, entry, err := open(ctx, tx, req)
		if err != nil {
			return nil, err
		}
		if saved, err = tx.Save(ctx, d, entry.Address, pack.NewDocument(entry.Address, node.Compact()), req.GetOverwriteLive()); err != nil {
			return nil, err
		}
		return &pb.UpdateDocumentResponse{Document: documentView(saved.Entry(entry.Address))}, nil
	})
	if err == nil {
		reply.Diagnostics, err = s.checkSaved(ctx, req.GetPackId(), saved, reply.GetDocument())
	}
	return reply, err
}

// checkSaved runs after the commit, so that no lock is held meanwhile. A repeated request has saved
// nothing, and is told of the draft as it now is.
func (s service) checkSaved(ctx context.Context, packID string, saved *store.Draft, doc *pb.Document) (_ []*pb.Diagnostic, err error) {
	if saved == nil {
		if saved, err = s.store.Draft(ctx, packID); err != nil {
			return nil, err
		}
	}
	return s.checker.document(ctx, saved, pack.Address{Collection: doc.GetCollection(), Key: doc.GetKey()})
}

func (s service) DeleteDocument(ctx context.Context, req *pb.DeleteDocumentRequest) (*pb.DeleteDocumentResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.DeleteDocumentResponse, error) {
		d, entry, err := open(ctx, tx, req)
		if err == nil {
			_, err = tx.Save(ctx, d, entry.Address, nil, false)
		}
		return &pb.DeleteDocumentResponse{}, err
	})
}

func (s service) RevertDocument(ctx context.Context, req *pb.RevertDocumentRequest) (*pb.RevertDocumentResponse, error) {
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.RevertDocumentResponse, error) {
		d, entry, err := open(ctx, tx, req)
		if err == nil {
			_, err = tx.Save(ctx, d, entry.Address, entry.Live, false)
		}
		return &pb.RevertDocumentResponse{}, err
	})
}

type documentRequest interface {
	GetPackId() string
	GetCollection() string
	GetKey() string
}

type editRequest interface {
	documentRequest
	GetEtag() string
}

func collection(path string) (*schema.Collection, error) {
	if c := schema.Content().Collection(path); c != nil {
		return c, nil
	}
	return nil, fault.New(pb.Reason_REASON_COLLECTION_NOT_FOUND, `no collection is called "{collection}"`, "collection", path)
}

// find also returns a document that the draft removes, so that the removal can be seen and reverted.
func find(d *store.Draft, req documentRequest) (store.Entry, error) {
	entry := d.Entry(pack.Address{Collection: req.GetCollection(), Key: req.GetKey()})
	_, err := collection(entry.Collection)
	if err == nil && entry.Draft == nil && entry.Live == nil {
		err = fault.New(pb.Reason_REASON_DOCUMENT_NOT_FOUND, "the draft has no {document}", "document", entry.String())
	}
	return entry, err
}

// open locks a draft, and finds a document that is still as the caller read it.
func open(ctx context.Context, tx *store.Tx, req editRequest) (*store.Draft, store.Entry, error) {
	d, err := tx.Draft(ctx, req.GetPackId())
	if err != nil {
		return nil, store.Entry{}, err
	}
	entry, err := find(d, req)
	if err == nil && entry.ETag() != req.GetEtag() {
		err = fault.New(pb.Reason_REASON_STALE_ETAG, "{document} has changed since it was read; read it again", "document", entry.String())
	}
	return d, entry, err
}

func parse(field, text string) (*jsontree.Node, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	node, err := jsontree.Parse([]byte(text))
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		return nil, fault.Invalid(field, fmt.Sprintf("line %d: %s", 1+strings.Count(text[:syntax.Offset], "\n"), strings.ToValidUTF8(syntax.Message, "")))
	}
	return node, err
}
