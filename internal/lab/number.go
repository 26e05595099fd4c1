package lab

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// finestStep is for a fraction. Finer ones are allowed, but no author would choose one.
const finestStep = 0.01

// Numbers returns every number in the systems that bots play, by name. That includes those
// which a document leaves out, where it has a place for them.
func (e *Edition) Numbers() (all []*pb.ContentNumber) {
	taken := map[string]bool{}
	for _, doc := range e.source.Documents {
		c := schema.Content().Collection(doc.Collection)
		if c == nil || c.System == "" || e.find(c.System) == nil {
			continue
		}
		name, label := c.GetPath(), doc.Label()
		if !c.Single {
			name += "/" + cmp.Or(label.ID, pack.IDFor(label.Title))
		}
		if taken[name] {
			name = doc.String()
		}
		taken[name] = true
		w := numberWalker{subject: subjectOf(doc), name: name}
		w.message(c.Message, nil, doc.Tree(), nil)
		all = append(all, w.found...)
	}
	slices.SortFunc(all, func(p, q *pb.ContentNumber) int { return cmp.Compare(p.GetName(), q.GetName()) })
	return all
}

type numberWalker struct {
	subject *pb.LabSubject
	name    string
	found   []*pb.ContentNumber
}

// message takes the field that holds it, if there is one, and the steps that lead to it.
func (w *numberWalker) message(m *schema.Message, holder *schema.Field, n *jsontree.Node, steps []string) {
	for i, f := range m.Fields {
		switch child := f.In(n); {
		case m.Shape == contentv1.Shape_SHAPE_TEXT:
		case m.Shape == contentv1.Shape_SHAPE_INLINE:
			w.field(f, f.Help(), n, steps)
		case m.Shape == contentv1.Shape_SHAPE_TUPLE:
			w.field(f, strings.TrimSpace(holder.Help()+" "+f.Help()), n.At(i), append(steps, strconv.Itoa(i)))
		case child != nil && child.Kind != jsontree.Null:
			w.field(f, f.Help(), child, append(steps, child.Key))
		case f.Message == nil && !f.Many() && !f.Desc.HasPresence():
			w.value(f, f.Help(), cmp.Or(f.DefaultValue, &jsontree.Node{Kind: jsontree.Number, Text: "0"}), append(steps, f.Key()))
		}
	}
}

func (w *numberWalker) field(f *schema.Field, help string, n *jsontree.Node, steps []string) {
	switch {
	case n == nil, f.GetGrid():
	case !f.Many() || (f.GetOneOrMany() && n.Kind != jsontree.Array):
		w.value(f, help, n, steps)
	default:
		for i, child := range n.Children {
			if n.Kind == jsontree.Array {
				w.value(f, help, child, append(steps, strconv.Itoa(i)))
			} else {
				w.value(f, help, child, append(steps, child.Key))
			}
		}
	}
}

func (w *numberWalker) value(f *schema.Field, help string, n *jsontree.Node, steps []string) {
	if f.Message != nil {
		w.message(f.Message, f, n, steps)
		return
	}
	limits, numeric := f.Band()
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Text), 64)
	if !numeric || err != nil {
		return
	}
	number := &pb.ContentNumber{Name: w.name + "." + strings.Join(steps, "."), Subject: w.subject, Help: help, Value: value, Min: limits.Min, Max: limits.Max, Step: 1}
	for _, step := range steps {
		number.Pointer += jsontree.Step(step)
	}
	if f.Value.Kind() == protoreflect.DoubleKind {
		number.Step = finestStep
		if f.GetDecimals() > 0 {
			number.Step = max(finestStep, math.Pow10(-int(f.GetDecimals())))
		}
	}
	w.found = append(w.found, number)
}

// Search returns the numbers that have each of some words in their name, or in their document's title.
func Search(numbers []*pb.ContentNumber, filter string) []*pb.ContentNumber {
	wanted := strings.Fields(strings.ToLower(filter))
	return slices.DeleteFunc(numbers, func(n *pb.ContentNumber) bool {
		text := strings.ToLower(n.GetName() + " " + n.GetSubject().GetTitle())
		return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// Has reports whether the numbers of some changes are still where they were, and what they were.
func (e *Edition) Has(changes []*pb.NumberChange) bool {
	numbers := e.Numbers()
	return !slices.ContainsFunc(changes, func(c *pb.NumberChange) bool {
		return !slices.ContainsFunc(numbers, func(n *pb.ContentNumber) bool { return proto.Equal(n, c.GetNumber()) })
	})
}

// pick returns the numbers that some names mean. A name may be the end of just one, or have a * and match several.
func pick(all []*pb.ContentNumber, names ...string) (picked []*pb.ContentNumber, err error) {
	for _, name := range names {
		whole, inPath, inDocument := glob(name), glob("*/"+name), glob("*."+name)
		var found []*pb.ContentNumber
		var known []string
		for _, n := range all {
			if known = append(known, n.GetName()); n.GetName() == name {
				found = []*pb.ContentNumber{n}
				break
			}
			if whole.MatchString(n.GetName()) || inPath.MatchString(n.GetName()) || inDocument.MatchString(n.GetName()) {
				found = append(found, n)
			}
		}
		switch {
		case len(found) == 0:
			return nil, fault.Invalid("number", fmt.Sprintf("none is called %q; %s", name, pack.Suggest(name, known, "see waystone lab numbers")))
		case len(found) > 1 && !strings.Contains(name, "*"):
			return nil, fault.Invalid("number", fmt.Sprintf("%q could be any of %d, such as %s or %s", name, len(found), found[0].GetName(), found[1].GetName()))
		}
		picked = append(picked, slices.DeleteFunc(found, func(n *pb.ContentNumber) bool { return slices.Contains(picked, n) })...)
	}
	return picked, nil
}

func systemOf(n *pb.ContentNumber) string {
	return schema.Content().Collection(n.GetSubject().GetCollection()).System
}

// nearest returns the closest value that a number can take.
func nearest(n *pb.ContentNumber, value float64) float64 {
	if value == n.GetValue() {
		return value
	}
	perUnit := math.Round(1 / n.GetStep())
	return min(max(math.Round(value*perUnit)/perUnit, n.GetMin()), n.GetMax())
}

// Edits returns the documents of a pack as some changes would leave them.
func Edits(source *pack.Source, changes []*pb.NumberChange) (edits []pack.Edit) {
	for _, change := range changes {
		at := pack.Address{Collection: change.GetNumber().GetSubject().GetCollection(), Key: change.GetNumber().GetSubject().GetKey()}
		i := slices.IndexFunc(edits, func(e pack.Edit) bool { return e.Address == at })
		if i < 0 {
			i, edits = len(edits), append(edits, pack.Edit{Address: at, Next: source.Find(at)})
		}
		value := &jsontree.Node{Kind: jsontree.Number, Text: balance.Format(change.GetTo())}
		tree, _ := edits[i].Next.Tree().With(value, jsontree.Steps(change.GetNumber().GetPointer())...) // The walk found its place.
		edits[i].Next = pack.DocumentOf(at, tree)
	}
	return edits
}
