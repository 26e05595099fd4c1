package authoring

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/view"
)

// An adder finds addresses for the documents that one call adds to a draft.
type adder struct{ keys *pack.Keys }

// A removed document's key is free again, so that adding it back is a change to the live one.
// That is not so if it has been renamed: a new document with its old id would take its characters.
func newAdder(d *store.Draft) adder {
	keys := pack.NewKeys(d.Source.Documents...)
	for _, e := range d.Removals() {
		if id := e.Live.Label().ID; id != "" && id != e.Key && e.Address != pack.Manifest {
			keys.Avoid(e.Address)
		}
	}
	return adder{keys}
}

func (a adder) add(path string, document *jsontree.Node) (store.Version, error) {
	c, err := collection(path)
	if err != nil {
		return store.Version{}, err
	}
	at := a.keys.NextInDraft(c, document, strings.ToLower(rand.Text()[:8]))
	if c.Single && at.Key != c.Name() {
		return store.Version{}, fault.New(pb.Reason_REASON_DOCUMENT_EXISTS, "{collection} holds one document, and has it; update that", "collection", path)
	}
	return store.Version{Address: at, Next: pack.DocumentOf(at, document)}, nil
}

func (s service) PatchDocuments(ctx context.Context, req *pb.PatchDocumentsRequest) (*pb.PatchDocumentsResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.PatchDocumentsResponse, error) {
		versions, seen, adder := make([]store.Version, len(req.GetPatches())), map[pack.Address]bool{}, newAdder(d)
		for i, patch := range req.GetPatches() {
			field := fmt.Sprintf("patches[%d]", i)
			v, err := patched(d, adder, patch, field)
			switch {
			case err != nil:
				return nil, err
			case seen[v.Address]:
				return nil, fault.Invalid(field, "an earlier patch is for the same document")
			case v.Next != nil && len(v.Next.JSON) > pack.MaxDocumentBytes:
				return nil, fault.Invalid(field, "it makes the document larger than 1 MiB")
			}
			versions[i], seen[v.Address] = v, true
		}
		next := d.With(versions...)
		broken, err := newErrors(d, next, req.GetValidateOnly())
		reply := &pb.PatchDocumentsResponse{Diagnostics: view.Diagnostics(broken)}
		if err == nil && !req.GetValidateOnly() {
			reply.Documents, reply.ChangeId, err = s.saveAll(ctx, tx, d, next, versions, "edit")
		}
		return reply, err
	})
}

func patched(d *store.Draft, adder adder, patch *pb.DocumentPatch, field string) (v store.Version, err error) {
	var tree *jsontree.Node
	if v.Address = addressOf(patch); v.Key != "" {
		doc, err := findKept(d, v.Address, patch.GetEtag())
		if err != nil {
			return v, err
		}
		tree = doc.Tree()
	}
	for i, value := range patch.GetValues() {
		if tree, err = set(tree, value, fmt.Sprintf("%s.values[%d]", field, i)); err != nil {
			return v, err
		}
	}
	if tree != nil { // A value within the limit of depth can pass it once it is in place.
		if tree, err = parse(field, string(tree.Compact())); err != nil {
			return v, err
		}
	}
	switch {
	case v.Key != "":
		v.Next = pack.DocumentOf(v.Address, tree)
		return v, nil
	case tree == nil:
		return v, fault.Invalid(field, "a new document needs a value")
	}
	return adder.add(v.Collection, tree)
}

func set(document *jsontree.Node, v *pb.FieldValue, field string) (_ *jsontree.Node, err error) {
	var value *jsontree.Node
	if v.GetJson() != "" {
		if value, err = parse(field+".json", v.GetJson()); err != nil {
			return nil, err
		}
	}
	if v.GetPointer() != "" && !strings.HasPrefix(v.GetPointer(), "/") {
		return nil, fault.Invalid(field+".pointer", `must begin with "/"`)
	}
	if document, err = document.With(value, jsontree.Steps(v.GetPointer())...); err != nil {
		return nil, fault.Invalid(field+".pointer", err.Error())
	}
	return document, nil
}

func (s service) DuplicateDocuments(ctx context.Context, req *pb.DuplicateDocumentsRequest) (*pb.DuplicateDocumentsResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.DuplicateDocumentsResponse, error) {
		var versions []store.Version
		ids, adder := s.idsIn(d, req.GetCollection()), newAdder(d)
		// A copy's id is only for now. Another draft's copy of the same document is not the same thing.
		others, err := tx.AddedInDrafts(ctx, req.GetPackId(), req.GetCollection())
		if err != nil {
			return nil, err
		}
		adder.keys.Avoid(others...)
		for _, key := range req.GetKeys() {
			doc, err := findKept(d, pack.Address{Collection: req.GetCollection(), Key: key}, "")
			if err != nil {
				return nil, err
			}
			tree := doc.Tree()
			if id := s.label(doc).ID; id != "" {
				tree, _ = tree.With(jsontree.Text(freeID(ids, id)), "id") // It has the key already.
			}
			added, err := adder.add(doc.Collection, tree)
			if err != nil {
				return nil, err
			}
			versions = append(versions, added)
		}
		documents, change, err := s.saveAll(ctx, tx, d, d.With(versions...), versions, "duplicate")
		return &pb.DuplicateDocumentsResponse{Documents: documents, ChangeId: change}, err
	})
}

func (s service) idsIn(d *store.Draft, collection string) map[string]bool {
	ids := map[string]bool{}
	for _, doc := range d.In(collection) {
		ids[s.label(doc).ID] = true
	}
	return ids
}

// freeID takes an id like another, in its style and within the 64 characters that ids may have.
func freeID(taken map[string]bool, like string) string {
	joint := "-"
	if strings.Contains(like, "_") {
		joint = "_"
	}
	stem := fmt.Sprintf("%.54s%scopy", like, joint)
	id := stem
	for n := 2; taken[id]; n++ {
		id = fmt.Sprint(stem, joint, n)
	}
	taken[id] = true
	return id
}

func (s service) saveAll(ctx context.Context, tx *store.Tx, d, next *store.Draft, versions []store.Version, action string) (documents []*pb.Document, change string, err error) {
	saved, err := tx.Save(ctx, d, next, action)
	for _, v := range versions {
		documents = append(documents, s.savedView(saved, v.Address))
	}
	return documents, saved.Change, err
}
