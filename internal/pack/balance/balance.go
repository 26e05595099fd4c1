// Package balance reads and writes the numbers that the schema marks as balance settings.
package balance

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A Setting is one number in a system's settings.
type Setting struct {
	// Name is its system and its path in those settings, such as "realm.baseStats.maxHp".
	Name string
	// Address is that of the document that holds it.
	Address pack.Address

	collection *schema.Collection
	// path leads to the marked field. If that is a tuple, the setting is its item.
	path schema.Path
	item *schema.Field
}

var all = sync.OnceValue(func() (settings []Setting) {
	for _, home := range schema.Content().Settings() {
		c := home.Collection
		for _, path := range home.Message.Paths() {
			s := Setting{Name: c.System + "." + path.String(), Address: pack.Address{Collection: c.GetPath(), Key: c.Name()}, collection: c, path: path}
			if home.Field != nil {
				s.path = slices.Concat(schema.Path{home.Field}, path)
			}
			switch f := path.Field(); {
			case !f.GetBalance():
			case f.Message == nil:
				settings = append(settings, s)
			default:
				for _, item := range f.Message.Fields {
					settings = append(settings, Setting{s.Name + "." + item.Key(), s.Address, c, s.path, item})
				}
			}
		}
	}
	return settings
})

// Of returns the settings of the systems that a pack uses, in the schema's order.
func Of(p *contentv1.Pack) []Setting {
	return slices.DeleteFunc(slices.Clone(all()), func(s Setting) bool { return len(s.collection.Documents(p.ProtoReflect())) == 0 })
}

// Field describes the number.
func (s Setting) Field() *schema.Field {
	if s.item != nil {
		return s.item
	}
	return s.path.Field()
}

// Help says what the setting does.
func (s Setting) Help() string {
	if s.item != nil {
		return s.path.Field().Help() + " " + s.item.Help()
	}
	return s.path.Field().Help()
}

// Whole reports whether the setting takes no fraction.
func (s Setting) Whole() bool { return s.Field().Desc.Kind() != protoreflect.DoubleKind }

// Default returns the value of a pack that leaves the setting out, or nil if none may.
func (s Setting) Default() *float64 {
	if s.path.Field().GetRequired() {
		return nil
	}
	n, value := s.path.Value(nil), 0.0
	if s.item != nil {
		n = n.At(s.item.Desc.Index())
	}
	if n != nil {
		value, _ = strconv.ParseFloat(n.Text, 64) // The schema's defaults have their fields' types.
	}
	return &value
}

// Value returns what the rules use, in a pack that has the setting's system.
func (s Setting) Value(p *contentv1.Pack) float64 {
	v := protoreflect.ValueOfMessage(s.collection.Documents(p.ProtoReflect())[0])
	for _, f := range s.path {
		v = v.Message().Get(f.Desc)
	}
	if s.item != nil {
		v = v.Message().Get(s.item.Desc)
	}
	if s.Whole() {
		return float64(v.Int())
	}
	return v.Float()
}

// Pointer returns the setting's place in its document, as that spells it.
func (s Setting) Pointer(document *jsontree.Node) string {
	if s.item != nil {
		return s.path.Pointer(document) + jsontree.Step(strconv.Itoa(s.item.Desc.Index()))
	}
	return s.path.Pointer(document)
}

// Set returns a copy of the setting's document with another value, and all else as it was.
func (s Setting) Set(document *jsontree.Node, value float64) (_ *jsontree.Node, err error) {
	n := &jsontree.Node{Kind: jsontree.Number, Text: Format(value)}
	if s.item != nil {
		if n, err = s.path.Value(document).With(n, strconv.Itoa(s.item.Desc.Index())); err != nil {
			return nil, err
		}
	}
	return document.With(n, s.path.Steps(document)...)
}

// Edits gives some of a pack's settings new values, by name. It leaves bands to the pack's checks.
func Edits(source *pack.Source, content *contentv1.Pack, values map[string]float64) (edits []pack.Edit, changes []Change, err error) {
	settings := Of(content)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name == name }); {
		case i < 0:
			return nil, nil, fault.Invalid("values", `the live release has no setting called "`+name+`"`)
		case settings[i].Whole() && values[name] != math.Trunc(values[name]): // A file that is coerced would take it.
			return nil, nil, fault.Invalid(`values["`+name+`"]`, "must be a whole number")
		}
	}
	for _, s := range settings {
		to, asked := values[s.Name]
		if !asked || to == s.Value(content) {
			continue
		}
		i := slices.IndexFunc(edits, func(e pack.Edit) bool { return e.Address == s.Address })
		if i < 0 {
			i, edits = len(edits), append(edits, pack.Edit{Address: s.Address, Next: source.Find(s.Address)})
		}
		tree, err := s.Set(edits[i].Next.Tree(), to)
		if err != nil {
			return nil, nil, err
		}
		edits[i].Next, changes = pack.DocumentOf(s.Address, tree), append(changes, Change{s.Name, s.Value(content), to})
	}
	return edits, changes, nil
}

// Format spells a value as an author would: in full, with no exponent and no sign on zero.
func Format(value float64) string {
	if value == 0 {
		return "0"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// A Change gives a setting another value.
type Change struct {
	Name string  `json:"name"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

func (c Change) String() string {
	return fmt.Sprintf("%s %s → %s", c.Name, Format(c.From), Format(c.To))
}
