package staff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/controls"
	"github.com/waystone-games/waystone/console/internal/staff/form"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// targets lists the collections that a form's references point into.
func (p pages) targets(ctx context.Context, ws *workspace, f *form.Form) (map[string]controls.Targets, error) {
	all := map[string]controls.Targets{}
	for c := range f.All() {
		all[c.Collection] = controls.Targets{}
		if c.Name != nil {
			all[c.Name.Collection] = controls.Targets{}
		}
	}
	delete(all, "")
	for collection := range all {
		page, err := p.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: collection, PageSize: largestPage})
		if err != nil {
			return nil, err
		}
		options := ws.options(page.GetDocuments())
		for _, id := range schema.Content().Collection(collection).GetBuiltIn() {
			if !slices.ContainsFunc(options, func(o controls.Option) bool { return o.Value == id }) {
				options = append(options, controls.Option{Value: id, Label: id + " (built in)"})
			}
		}
		all[collection] = controls.Targets{Options: options, Partial: page.GetNextPageToken() != ""}
	}
	return all, nil
}

// options offers documents by title, and adds the id where two share one.
func (ws *workspace) options(documents []*pb.Document) (options []controls.Option) {
	uses := map[string]int{}
	for _, doc := range documents {
		if d := ws.digest(doc); d.id != "" && d.GetJson() != "" {
			options = append(options, controls.Option{Value: d.id, Label: d.title, Link: ws.documentPath(d), Picture: d.picture})
			uses[d.title]++
		}
	}
	for i, o := range options {
		if uses[o.Label] > 1 {
			options[i].Label += " · " + o.Value
		}
	}
	slices.SortFunc(options, func(a, b controls.Option) int { return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)) })
	return options
}

var customKinds = map[contentv1.CustomType]jsontree.Kind{
	contentv1.CustomType_CUSTOM_TYPE_INTEGER: jsontree.Number,
	contentv1.CustomType_CUSTOM_TYPE_NUMBER:  jsontree.Number,
	contentv1.CustomType_CUSTOM_TYPE_BOOLEAN: jsontree.Bool,
}

// declarations reads what the draft's manifest adds to the schema of the workspace's collection.
// The manifest may itself be half written, so this takes whatever it can read.
func (p pages) declarations(ctx context.Context, ws *workspace) (form.Pack, error) {
	collections := schema.Content().Collections
	c := collections[slices.IndexFunc(collections, func(c *schema.Collection) bool {
		return c.Message.Desc == new(contentv1.Manifest).ProtoReflect().Descriptor()
	})]
	page, err := p.Authoring.ListDocuments(ctx, &pb.ListDocumentsRequest{PackId: ws.packID(), Draft: ws.draftName(), Collection: c.GetPath()})
	if err != nil {
		return form.Pack{}, err
	}
	language, custom := c.Message.Field("language"), c.Message.Field("custom_fields")
	declared := form.Pack{Language: form.Default(language)}
	for _, doc := range page.GetDocuments() {
		manifest := parsed(doc.GetJson())
		declared.Language = cmp.Or(stringOf(language.In(manifest)), declared.Language)
		for _, field := range cmp.Or(custom.In(manifest), new(jsontree.Node)).Children {
			if name := stringOf(field.Get("name")); name != "" && stringOf(field.Get("collection")) == ws.collection.GetPath() {
				customType, _ := custom.Message.Field("type").Number(stringOf(field.Get("type")))
				kind := cmp.Or(customKinds[contentv1.CustomType(customType)], jsontree.String)
				declared.Custom = append(declared.Custom, form.CustomField{Name: name, Help: stringOf(field.Get("help")), Kind: kind})
			}
		}
	}
	return declared, nil
}
