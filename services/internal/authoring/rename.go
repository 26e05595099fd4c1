package authoring

import (
	"context"
	"regexp"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

func (s service) RenameDocument(ctx context.Context, req *pb.RenameDocumentRequest) (*pb.RenameDocumentResponse, error) {
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.RenameDocumentResponse, error) {
		doc, err := findKept(d, addressOf(req), req.GetEtag())
		if err != nil {
			return nil, err
		}
		found, err := d.CheckFor(req.GetCollection())
		if err != nil {
			return nil, err
		}
		if err := refuseID(found, doc, req.GetId()); err != nil {
			return nil, err
		}
		// Of two documents with one id, the uses are the first's.
		var uses []pack.Use
		if owner, _ := found.Named(doc.Collection, s.label(doc).ID); owner == doc.Address {
			uses = found.Uses(doc.Collection, s.label(doc).ID)
		}
		var versions []store.Version
		for _, user := range pack.Retarget(uses, req.GetId()) {
			if versions = append(versions, store.Version{Address: user.Address, Next: user}); user.Address == doc.Address {
				doc = user
			}
		}
		renamed, err := doc.Tree().With(jsontree.Text(req.GetId()), "id")
		if err != nil {
			return nil, fault.Invalid("key", "the document is not an object, so it has no id")
		}
		saved, err := tx.Save(ctx, d, d.With(append(versions, store.Version{Address: doc.Address, Next: pack.DocumentOf(doc.Address, renamed)})...), "rename")
		return &pb.RenameDocumentResponse{Document: s.savedView(saved, doc.Address), UseCount: int32(len(uses)), ChangeId: saved.Change}, err
	})
}

func refuseID(found *store.Findings, doc *pack.Document, id string) error {
	c := schema.Content().Collection(doc.Collection)
	field := c.Message.Field("id")
	if field == nil || c.Single {
		return fault.Invalid("collection", "its documents have no id that can change")
	}
	if matches, _ := regexp.MatchString(field.Rules.GetString().GetPattern(), id); !matches || id != strings.TrimSpace(id) {
		return fault.Invalid("id", "that cannot be an id. "+field.Help())
	}
	if owner, taken := found.Named(doc.Collection, id); (taken && owner != doc.Address) || (!taken && slices.Contains(c.GetBuiltIn(), id)) {
		return fault.New(pb.Reason_REASON_DOCUMENT_EXISTS, `another {noun} has the id "{id}"`, "noun", c.GetNoun(), "id", id)
	}
	return nil
}
