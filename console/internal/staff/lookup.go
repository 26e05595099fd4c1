package staff

import (
	"cmp"
	"context"
	"slices"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A lookup tells a form what it needs of the rest of its draft. It asks for documents by name and
// never lists a collection, so a form costs the same in a pack of any size.
type lookup struct {
	form.Pack
	site *web.Site
	ws   *workspace
	// patched holds the documents that the form has asked for, and failure why one is missing.
	patched map[controls.Name]*jsontree.Node
	failure error
}

func (p pages) newLookup(ctx context.Context, ws *workspace) (*lookup, error) {
	l := &lookup{site: p.Site, ws: ws, patched: map[controls.Name]*jsontree.Node{}}
	l.Document = func(c *schema.Collection, id string) *jsontree.Node { return l.document(ctx, c, id) }
	for _, s := range ws.systemsInUse() {
		if s.collections[0].System != "" {
			l.Collections = append(l.Collections, s.collections...)
		}
	}
	collections := schema.Content().Collections
	manifest := collections[slices.IndexFunc(collections, func(c *schema.Collection) bool {
		return c.Message.Desc == new(contentv1.Manifest).ProtoReflect().Descriptor()
	})]
	l.declare(manifest.Message, l.document(ctx, manifest, ""))
	return l, l.failure
}

func (l *lookup) document(ctx context.Context, c *schema.Collection, id string) *jsontree.Node {
	name := controls.Name{Collection: c.GetPath(), ID: id}
	if tree, asked := l.patched[name]; asked || (id == "" && !c.Single) {
		return tree
	}
	var ids []string
	if !c.Single {
		ids = []string{id}
	}
	documents, err := l.documents(ctx, c.GetPath(), ids)
	if l.patched[name], l.failure = nil, cmp.Or(l.failure, err); len(documents) > 0 {
		l.patched[name] = parsed(documents[0].GetJson())
	}
	return l.patched[name]
}

func (l *lookup) documents(ctx context.Context, collection string, ids []string) ([]*pb.Document, error) {
	page, err := l.site.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{
		PackId: l.ws.packID(), Draft: l.ws.draftName(), Collection: collection, Ids: ids, PageSize: largestPage,
	})
	return page.GetDocuments(), err
}

var customKinds = map[contentv1.CustomType]jsontree.Kind{
	contentv1.CustomType_CUSTOM_TYPE_INTEGER: jsontree.Number,
	contentv1.CustomType_CUSTOM_TYPE_NUMBER:  jsontree.Number,
	contentv1.CustomType_CUSTOM_TYPE_BOOLEAN: jsontree.Bool,
}

// declare reads what a manifest adds to the schema. It may be half written, so this takes what it can.
func (l *lookup) declare(m *schema.Message, manifest *jsontree.Node) {
	language, custom := m.Field("language"), m.Field("custom_fields")
	l.Language = cmp.Or(stringOf(language.In(manifest)), form.Default(language))
	for _, field := range cmp.Or(custom.In(manifest), new(jsontree.Node)).Children {
		name, c := stringOf(field.Get("name")), schema.Content().Collection(stringOf(field.Get("collection")))
		if name != "" && c != nil {
			customType, _ := custom.Message.Field("type").Number(stringOf(field.Get("type")))
			kind := cmp.Or(customKinds[contentv1.CustomType(customType)], jsontree.String)
			l.Custom = append(l.Custom, form.CustomField{Of: c.Message, Name: name, Help: stringOf(field.Get("help")), Kind: kind})
		}
	}
}

// targets finds what a form's pickers hold.
func (l *lookup) targets(ctx context.Context, names map[string][]string) (map[controls.Name]controls.Target, error) {
	all := map[controls.Name]controls.Target{}
	for collection, ids := range names {
		for ids := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), largestPage) {
			found, _, err := find(ctx, l.site, l.ws, query{collection: collection, ids: ids, most: largestPage})
			if err != nil {
				return nil, err
			}
			for _, t := range found {
				all[controls.Name{Collection: collection, ID: t.ID}] = t
			}
		}
	}
	return all, l.failure
}
