package pack

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Catalog returns what players may know of a pack: the fields marked public, with each text
// resolved by say, and the assets that those fields name.
func Catalog(content *contentv1.Pack, assets []Asset, say func(*contentv1.Text) string) (*contentv1.Pack, []Asset) {
	f := filter{say: say, custom: map[Address]bool{}, assets: map[string]bool{}}
	for _, field := range content.GetManifest().GetCustomFields() {
		f.custom[Address{field.GetCollection(), field.GetName()}] = field.GetPublic()
	}
	catalog := new(contentv1.Pack)
	for _, c := range schema.Content().Collections {
		if !slices.ContainsFunc(c.Message.Fields, (*schema.Field).GetPublic) {
			continue
		}
		f.collection = c.GetPath()
		for _, doc := range c.Documents(content.ProtoReflect()) {
			public := c.Add(catalog.ProtoReflect())
			proto.Merge(public.Interface(), doc.Interface())
			f.prune(c.Message, public)
		}
	}
	return catalog, slices.DeleteFunc(slices.Clone(assets), func(a Asset) bool { return !f.assets[a.Path] })
}

type filter struct {
	say        func(*contentv1.Text) string
	collection string
	// custom says which custom fields are public, by collection and name.
	custom map[Address]bool
	assets map[string]bool
}

func (f *filter) prune(m *schema.Message, message protoreflect.Message) {
	if text, ok := message.Interface().(*contentv1.Text); ok {
		text.Text, text.Translations = f.say(text), nil
		return
	}
	for _, field := range m.Fields {
		switch value := message.Get(field.Desc); {
		case !message.Has(field.Desc):
		case !field.GetPublic():
			message.Clear(field.Desc)
		case field.Desc.IsMap():
			value.Map().Range(func(key protoreflect.MapKey, entry protoreflect.Value) bool {
				if field.Custom() && !f.custom[Address{f.collection, key.String()}] {
					value.Map().Clear(key)
				}
				f.pruneValue(field, entry)
				return true
			})
		case field.Desc.IsList():
			for i := range value.List().Len() {
				f.pruneValue(field, value.List().Get(i))
			}
		default:
			f.pruneValue(field, value)
		}
	}
}

func (f *filter) pruneValue(field *schema.Field, value protoreflect.Value) {
	if field.Message != nil {
		f.prune(field.Message, value.Message())
	} else if field.GetAsset() {
		f.assets[value.String()] = true
	}
}
