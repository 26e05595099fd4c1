package pack

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A decoder walks one document's syntax tree against its descriptors. Unlike protojson it knows
// the file shapes, and carries on past a fault.
type decoder struct {
	*loader
	collection *schema.Collection
	address    Address
	file       *file
	node       *jsontree.Node
	message    protoreflect.Message
	// uses are the references that the document makes.
	uses   []use
	errors int
	// entries finds the members of the objects that decode to maps and lists, which may be large.
	entries map[entry]*jsontree.Node

	// hash is set for a stored document, which is a file of its own.
	hash string
	// faultless means that nothing is wrong with it on its own, and ruled that its rules have run.
	faultless, ruled bool
	// aside means that it is a mod which is not on.
	aside bool
}

// adopt takes in a faultless document that another loader has decoded, and shares all that it made.
func (l *loader) adopt(decoded *decoder) {
	d := *decoded
	d.loader, d.errors, d.aside = l, 0, false
	d.collection.Put(l.root, d.message)
	l.documents = append(l.documents, &d)
}

func (l *loader) decodeDocument(c *schema.Collection, doc *Document) *decoder {
	d := &decoder{loader: l, collection: c, address: doc.Address, file: doc.file, node: doc.node, message: c.Add(l.root)}
	if d.file == nil {
		d.file, d.hash = &file{name: doc.String() + ".json", text: doc.JSON}, doc.Hash
		if c.Single {
			d.file.name = c.GetPath() + ".json"
		}
		var err error
		if d.node, err = jsontree.Parse(doc.JSON); err != nil {
			d.node = &jsontree.Node{} // Reported below, as not being an object.
		}
		d.file.root = d.node
	}
	before := len(l.faults)
	d.decodeMessage(c.Message, d.node, d.message)
	d.faultless, l.documents = len(l.faults) == before, append(l.documents, d)
	return d
}

func (d *decoder) enter(object *jsontree.Node, step string, member *jsontree.Node) {
	if d.entries == nil {
		d.entries = map[entry]*jsontree.Node{}
	}
	d.entries[entry{object, step}] = member
}

// author returns the document in whose file a value is written: this one, or a mod of it.
func (d *decoder) author(n *jsontree.Node) *decoder { return cmp.Or(d.authors[n], d) }

// report returns the new fault, for the caller to aim more closely.
func (d *decoder) report(n *jsontree.Node, severity Severity, code, message, help string) *fault {
	author := d.author(n)
	f := fileFault(author.file, n.Offset, severity, code, message, help)
	f.Pointer, f.Document, f.node = author.file.root.PointerTo(n), author.address, n
	if severity == Error {
		d.errors++
		d.flawed[n] = true
	}
	d.faults = append(d.faults, f)
	return &d.faults[len(d.faults)-1]
}

func (d *decoder) reportKey(n *jsontree.Node, severity Severity, code, message, help string) {
	d.report(n, severity, code, message, help).offset = n.KeyOffset
}

// expect reports a value of any other kind.
func (d *decoder) expect(n *jsontree.Node, kind jsontree.Kind, help string) bool {
	if n.Kind != kind {
		d.report(n, Error, "wrong-type", fmt.Sprintf("expected %s, but found %s", kind, describe(n)), help)
	}
	return n.Kind == kind
}

func describe(n *jsontree.Node) string {
	switch n.Kind {
	case jsontree.String:
		return "the string " + quote(n.Text)
	case jsontree.Number, jsontree.Bool:
		return fmt.Sprintf("%.40s", n.Text)
	default:
		return n.Kind.String()
	}
}

// markIfFlawed is deferred with the count of errors from before a container was decoded.
func (d *decoder) markIfFlawed(n *jsontree.Node, before int) {
	if d.errors > before {
		d.flawed[n] = true
	}
}

func (d *decoder) decodeMessage(m *schema.Message, n *jsontree.Node, into protoreflect.Message) {
	defer d.markIfFlawed(n, d.errors)
	switch m.Shape {
	case contentv1.Shape_SHAPE_INLINE:
		d.decodeField(m.Fields[0], n, into)
	case contentv1.Shape_SHAPE_TUPLE:
		d.decodeTuple(m, n, into)
	case contentv1.Shape_SHAPE_TEXT:
		d.decodeText(m, n, into)
	default:
		d.decodeObject(m, n, into, nil)
	}
}

func (d *decoder) decodeTuple(m *schema.Message, n *jsontree.Node, into protoreflect.Message) {
	if n.Kind == jsontree.Array && len(n.Children) == len(m.Fields) {
		for i, f := range m.Fields {
			d.decodeField(f, n.Children[i], into)
		}
		return
	}
	help := "write it as [" + strings.Join(keysOf(m.Fields), ", ") + "]"
	if d.expect(n, jsontree.Array, help) {
		d.report(n, Error, "wrong-length", fmt.Sprintf("expected %d values, but found %d", len(m.Fields), len(n.Children)), help)
	}
}

var languageTag = regexp.MustCompile(`^[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}$`)

func normalLanguage(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "-")) }

func (d *decoder) decodeText(m *schema.Message, n *jsontree.Node, into protoreflect.Message) {
	plain, translations := m.Fields[0], m.Fields[1]
	if n.Kind != jsontree.Object {
		d.decodeField(plain, n, into)
		return
	}
	if len(n.Children) == 0 {
		d.report(n, Error, "wrong-length", "the text is in no language", `write a string, or an object such as {"en": "..."}`)
	}
	byLanguage := into.Mutable(translations.Desc).Map()
	for _, child := range d.distinct(n, normalLanguage) {
		tag := normalLanguage(child.Key)
		d.enter(n, tag, child)
		if !languageTag.MatchString(tag) {
			d.reportKey(child, Error, "bad-language", quote(child.Key)+" is not a language tag", `use a tag such as "en" or "pt-BR"`)
		} else if value, ok := d.decodeScalar(plain, child); ok {
			byLanguage.Set(protoreflect.ValueOfString(tag).MapKey(), value)
		}
	}
}

// distinct returns an object's members, less those that a later one repeats. Understone lets the
// last one win; in our own files a repeat is ambiguous, and so an error.
func (d *decoder) distinct(object *jsontree.Node, canonical func(key string) string) []*jsontree.Node {
	severity := Error
	if d.collection.GetCoerce() {
		severity = Warning
	}
	members, places := make([]*jsontree.Node, 0, len(object.Children)), make(map[string]int, min(len(object.Children), 8))
	for _, child := range object.Children {
		key := canonical(child.Key)
		if i, repeated := places[key]; repeated {
			d.reportKey(child, severity, "duplicate-key", quote(child.Key)+" is given twice", "keep one of the two")
			members[i] = child
			continue
		}
		places[key], members = len(members), append(members, child)
	}
	return members
}

func asWritten(key string) string { return key }

func (d *decoder) decodeField(f *schema.Field, n *jsontree.Node, into protoreflect.Message) {
	defer d.markIfFlawed(n, d.errors)
	switch {
	case f.Desc.IsMap():
		d.decodeMap(f, n, into.Mutable(f.Desc).Map())
	case f.GetKeyedBy() != "":
		d.decodeKeyed(f, n, into.Mutable(f.Desc).List())
	case f.Desc.IsList():
		d.decodeList(f, n, into.Mutable(f.Desc).List())
	default:
		if value, ok := d.decodeValue(f, n, into.NewField(f.Desc)); ok {
			into.Set(f.Desc, value)
		}
	}
}

// decodeValue decodes one value of a field, into empty if it is a message.
func (d *decoder) decodeValue(f *schema.Field, n *jsontree.Node, empty protoreflect.Value) (protoreflect.Value, bool) {
	if f.Message != nil {
		d.decodeMessage(f.Message, n, empty.Message())
		return empty, true
	}
	if value, ok := d.decodeScalar(f, n); ok {
		return value, true
	}
	return empty, false
}

func (d *decoder) decodeMap(f *schema.Field, n *jsontree.Node, into protoreflect.Map) {
	if !d.expect(n, jsontree.Object, `write it as {"key": value}`) {
		return
	}
	for _, child := range d.distinct(n, asWritten) {
		d.enter(n, child.Key, child)
		if f.GetKeyRef() != "" {
			d.uses = append(d.uses, use{target: f.GetKeyRef(), id: child.Key, node: child, inKey: true})
		}
		if value, ok := d.decodeValue(f, child, into.NewValue()); ok {
			into.Set(protoreflect.ValueOfString(child.Key).MapKey(), value)
		}
	}
}

func (d *decoder) decodeKeyed(f *schema.Field, n *jsontree.Node, into protoreflect.List) {
	if !d.expect(n, jsontree.Object, fmt.Sprintf(`write it as {"%s": {...}}`, f.GetKeyedBy())) {
		return
	}
	keyField := f.Message.Field(f.GetKeyedBy())
	for i, child := range d.distinct(n, asWritten) {
		d.enter(n, strconv.Itoa(i), child)
		element, before := into.AppendMutable().Message(), d.errors
		element.Set(keyField.Desc, protoreflect.ValueOfString(child.Key))
		d.decodeObject(f.Message, child, element, keyField)
		d.markIfFlawed(child, before)
	}
}

func (d *decoder) decodeList(f *schema.Field, n *jsontree.Node, into protoreflect.List) {
	if f.GetOneOrMany() && n.Kind != jsontree.Array {
		value, _ := d.decodeValue(f, n, into.NewElement())
		into.Append(value)
		return
	}
	if d.coerceList(f, n, into) || !d.expect(n, jsontree.Array, "put the values between [ and ]") {
		return
	}
	// Checked here, and not with the other rules, so that no later stage has to bear a huge list.
	if rules := f.Rules.GetRepeated(); rules.HasMaxItems() && uint64(len(n.Children)) > rules.GetMaxItems() {
		d.report(n, Error, "wrong-length", fmt.Sprintf("%s has %d entries, and may have %d", quote(f.Key()), len(n.Children), rules.GetMaxItems()), "remove some")
		return
	}
	for _, child := range n.Children {
		// A faulty element keeps its place, so that indexes still match the file.
		value, _ := d.decodeValue(f, child, into.NewElement())
		into.Append(value)
	}
	if f.GetGrid() {
		d.checkGrid(n)
	}
}

// checkGrid takes the commonest length to be the one meant, so that one bad row gives one fault.
func (d *decoder) checkGrid(grid *jsontree.Node) {
	length := func(row *jsontree.Node) int { return max(len(row.Children), utf8.RuneCountInString(row.Text)) }
	rows := slices.DeleteFunc(slices.Clone(grid.Children), func(row *jsontree.Node) bool { return d.flawed[row] })
	var width int
	votes := map[int]int{}
	for _, row := range rows {
		if votes[length(row)]++; votes[length(row)] > votes[width] {
			width = length(row)
		}
	}
	for _, row := range rows {
		if length(row) != width {
			d.report(row, Error, "ragged-grid", fmt.Sprintf("this row is %d long, and the others %d", length(row), width), "make every row the same length")
		}
	}
}
