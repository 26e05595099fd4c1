package pack

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func customField(c *schema.Collection) *schema.Field {
	if i := slices.IndexFunc(c.Message.Fields, (*schema.Field).Custom); i >= 0 {
		return c.Message.Fields[i]
	}
	return nil
}

// checkCustom checks the manifest's custom fields, and each document's values against them.
func (l *loader) checkCustom() {
	declared := map[Address]contentv1.CustomType{}
	names := map[string][]string{}
	manifestRead := false
	for _, d := range l.documents {
		manifest, ok := d.message.Interface().(*contentv1.Manifest)
		manifestRead = manifestRead || ok
		for i, field := range manifest.GetCustomFields() {
			at := Address{field.GetCollection(), field.GetName()}
			d.checkDeclaration(d.locate([]string{"custom_fields", strconv.Itoa(i)}).node, at, declared)
			declared[at], names[at.Collection] = field.GetType(), append(names[at.Collection], at.Key)
		}
	}
	for _, d := range l.documents {
		f := customField(d.collection)
		if f == nil || !manifestRead || (d.faultless && !d.message.Has(f.Desc)) {
			continue
		}
		values := f.In(d.node)
		if values == nil || values.Kind != jsontree.Object {
			continue
		}
		for _, n := range values.Children {
			if kind, ok := declared[Address{d.address.Collection, n.Key}]; ok {
				d.checkCustomValue(n, kind)
				continue
			}
			d.reportKey(n, Warning, "unknown-key", fmt.Sprintf("pack.json declares no custom field %s for %s", quote(n.Key), d.address.Collection),
				l.names.help(n.Key, names[d.address.Collection], `declare it under "customFields"`))
		}
	}
}

func (d *decoder) checkDeclaration(n *jsontree.Node, at Address, declared map[Address]contentv1.CustomType) {
	if d.flawed[n] {
		return
	}
	var takers []string
	for _, c := range d.schema.Collections {
		if customField(c) != nil {
			takers = append(takers, c.GetPath())
		}
	}
	if !slices.Contains(takers, at.Collection) {
		d.report(n.Get("collection"), Error, "unknown-reference", quote(at.Collection)+" is not a collection that takes custom fields",
			d.names.help(at.Collection, takers, "name one such as "+quote(takers[0])))
	} else if _, repeated := declared[at]; repeated {
		d.report(n.Get("name"), Error, "duplicate-id", quote(at.Key)+" is declared twice for "+at.Collection, "keep one of the two")
	}
}

func (d *decoder) checkCustomValue(n *jsontree.Node, kind contentv1.CustomType) {
	const help = "match the type that pack.json declares"
	number, _ := strconv.ParseFloat(n.Text, 64)
	switch {
	case n.Kind == jsontree.Null, kind == contentv1.CustomType_CUSTOM_TYPE_UNSPECIFIED:
	case kind == contentv1.CustomType_CUSTOM_TYPE_STRING:
		d.expect(n, jsontree.String, help)
	case kind == contentv1.CustomType_CUSTOM_TYPE_BOOLEAN:
		d.expect(n, jsontree.Bool, help)
	case !d.expect(n, jsontree.Number, help):
	case math.Abs(number) >= 1<<53:
		d.report(n, Error, "out-of-band", describe(n)+" is too large for clients to read exactly", "declare the field as a string")
	case kind == contentv1.CustomType_CUSTOM_TYPE_INTEGER && number != math.Trunc(number):
		d.report(n, Error, "wrong-type", "expected a whole number, but found "+describe(n), help)
	}
}
