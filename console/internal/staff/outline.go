package staff

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// An outline shows, above a form, a document that it names and that has a view of its own: an NPC's dialogue.
type outline struct {
	field      *schema.Field
	collection *schema.Collection
	view       *customView
	// named is nil if the field is empty, or names nothing.
	named *pb.Document
}

// outlineOf returns the outline that a collection's forms have, with no document yet, or nil.
func outlineOf(c *schema.Collection) *outline {
	for _, f := range c.Message.Fields {
		target := schema.Content().Collection(f.GetRef())
		if v := viewOf(target); v != nil && v.outline != nil && !f.Many() {
			return &outline{field: f, collection: target, view: v}
		}
	}
	return nil
}

func (e *editor) loadOutline(ctx context.Context) error {
	if e.custom() != nil || e.isNew() {
		return nil
	}
	if e.outline = outlineOf(e.collection); e.outline == nil {
		return nil
	}
	id := stringOf(e.outline.field.In(e.current()))
	if id == "" {
		return nil
	}
	named, err := e.pack.documents(ctx, e.outline.collection.GetPath(), []string{id})
	if len(named) > 0 {
		e.outline.named = named[0]
	}
	return err
}

// findOwner returns the document whose form outlines a subject, if nothing else uses it.
func (p pages) findOwner(r *http.Request, s *subject) (*pb.Document, error) {
	if v := viewOf(s.collection); v == nil || v.outline == nil {
		return nil, nil
	}
	reply, err := p.listUses(r, s, "")
	if len(reply.GetUses()) != 1 {
		return nil, err
	}
	return reply.GetUses()[0].GetDocument(), nil
}

func (o *outline) label() string { return form.Label(string(o.field.Desc.Name())) }

func (o *outline) draw(ws *workspace) templ.Component {
	return o.view.outline(parsed(o.named.GetJson()), func(pointer string) string { return ws.fieldPath(o.named, pointer) })
}

// beginOutlined makes the document that a form's outline would show, names it there and opens it.
func (p pages) beginOutlined(w http.ResponseWriter, r *http.Request, s *subject) error {
	o := outlineOf(s.collection)
	if o == nil {
		return errNoSuchPage
	}
	id, err := p.unusedID(r.Context(), s.workspace, o.collection.GetPath(), s.stored.GetId())
	if err != nil {
		return err
	}
	reply, err := p.Authoring.PatchDocuments(r.Context(), &pb.PatchDocumentsRequest{
		PackId: s.packID(), Draft: s.draftName(), RequestId: web.RequestID(r), Patches: []*pb.DocumentPatch{
			{Collection: o.collection.GetPath(), Values: []*pb.FieldValue{{Json: string(o.view.blank(id).Compact())}}},
			{Collection: s.collection.GetPath(), Key: s.stored.GetKey(), Values: []*pb.FieldValue{textValue(schema.Path{o.field}.Pointer(s.tree), id)}},
		},
	})
	if err != nil {
		return err
	}
	web.Redirect(w, r, s.documentPath(reply.GetDocuments()[0]))
	return nil
}
