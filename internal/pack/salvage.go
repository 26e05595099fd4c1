package pack

import (
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// maxSalvageRounds bounds the work. Each round takes a fault one step outwards: from a value to
// what holds it, or from a document to those that name it.
const maxSalvageRounds = 32

// A Salvage is as much of a draft as the rules can safely play.
type Salvage struct {
	// Content is nil if the faults are in the way. It is the caller's to change.
	Content *contentv1.Pack
	// Subject is the place in its collection of the document that was asked for.
	Subject int
	// Faults are the errors that were in the way, or else played around.
	Faults []Diagnostic

	decoded []*decoder
}

// Salvaged makes a draft playable for the sake of one of its documents, or of none. It leaves out
// each value that has an error. A document that cannot do without one gives way to its version in
// the fallback, or is left out in turn, and so is a system that then lacks a document.
//
// An error in the subject itself is never played around. No mod is on, unless it is the subject.
// An earlier salvage of the same pack spares it decoding what has not changed, and may be zero.
func Salvaged(draft, fallback *Source, subject Address, earlier Salvage) Salvage {
	s := salvager{subject: subject, decoded: earlier.decoded, spare: fallback.index(), assets: draft.Assets}
	s.documents = slices.DeleteFunc(slices.Clone(draft.Documents), func(d *Document) bool { return d.Collection == ModCollection && d.Address != subject })
	delete(s.spare, subject)

	var first []Diagnostic
	for round := range maxSalvageRounds {
		content, faults := s.check()
		if len(faults) == 0 {
			place := slices.IndexFunc((&Source{Documents: s.documents}).In(subject.Collection), func(d *Document) bool { return d.Address == subject })
			return Salvage{proto.CloneOf(content), place, first, s.decoded}
		}
		own := slices.DeleteFunc(slices.Clone(faults), func(f Diagnostic) bool { return f.Document != subject || f.Code == "unknown-asset" })
		// Later ones are echoes of what was left out, except in a mod, which is tried only once the rest is sound.
		if len(own) > 0 && (round == 0 || subject.Collection == ModCollection) {
			return Salvage{Faults: own, decoded: s.decoded}
		}
		if round == 0 {
			first = faults
		}
		if !s.mend(faults) {
			break
		}
	}
	return Salvage{Faults: first, decoded: s.decoded}
}

type salvager struct {
	subject   Address
	documents []*Document
	assets    []Asset
	// spare has the fallback's versions that have not been tried.
	spare map[Address]*Document
	// decoded is from the last check.
	decoded []*decoder
}

// check returns the errors that the rules could not bear.
func (s *salvager) check() (*contentv1.Pack, []Diagnostic) {
	l := decode(schema.Content(), &Source{Documents: s.documents, Assets: s.assets}, s.decoded...)
	s.decoded = l.documents
	mods := l.setModsAside()
	faults := l.verify().checkPlay()
	if len(faults) == 0 && len(mods) > 0 {
		l = layOver(l, mods, []string{mods[0].mod().GetId()}).loader
		faults = l.verify().checkPlay()
	}
	for i, f := range faults {
		if f.Document == (Address{}) {
			faults[i].Document.Collection = strings.TrimSuffix(f.File, ".json")
		}
	}
	return l.content(), faults
}

func (l *loader) checkPlay() []Diagnostic {
	in := playInspector{newInspector(l)}
	for _, game := range rules.Compile(l.content()).Games {
		game.Check(in)
	}
	return (&Report{Diagnostics: position(l.faults)}).Errors()
}

// A playInspector hears only of what would break the rules, and spares the games their slow
// reasoning about the whole.
type playInspector struct{ inspector }

func (playInspector) Coherent() bool { return false }

func (in playInspector) Report(check *engine.Check, p engine.Place, message, help string) {
	if !check.Playable {
		in.inspector.Report(check, p, message, help)
	}
}

// mend reports whether it has left something out, and still has the subject.
func (s *salvager) mend(faults []Diagnostic) bool {
	pointers, lostSystems := map[Address][]string{}, map[string]bool{}
	for _, f := range faults {
		if f.Document.Key != "" {
			pointers[f.Document] = append(pointers[f.Document], f.Pointer)
		} else if c := schema.Content().Collection(f.Document.Collection); c != nil && c.System != "" {
			lostSystems[c.System] = true
		} else {
			return false
		}
	}
	var kept []*Document
	for _, doc := range s.documents {
		mended := doc
		if c := schema.Content().Collection(doc.Collection); c != nil && lostSystems[c.System] {
			mended = nil
		} else if flawed := pointers[doc.Address]; flawed != nil {
			if mended = doc.without(flawed); mended == nil {
				mended = s.spare[doc.Address]
				delete(s.spare, doc.Address)
			}
		}
		if mended != nil {
			kept = append(kept, mended)
		} else if doc.Address == s.subject {
			return false
		}
	}
	s.documents = kept
	return true
}

// without returns the document less the values at some pointers, or nil if that is all of it. Where
// a key is missing, the object that lacks it goes.
func (d *Document) without(pointers []string) *Document {
	root, err := jsontree.Parse(d.JSON)
	if err != nil {
		return nil
	}
	parents := map[*jsontree.Node]*jsontree.Node{}
	for _, pointer := range pointers {
		parent, n := nearest(root, pointer)
		if n == root {
			return nil
		}
		parents[n] = parent
	}
	for n, parent := range parents {
		parent.Children = slices.DeleteFunc(parent.Children, func(child *jsontree.Node) bool { return child == n })
	}
	return NewDocument(d.Address, root.Compact())
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// nearest follows a pointer as far as it leads.
func nearest(root *jsontree.Node, pointer string) (parent, n *jsontree.Node) {
	n = root
	for _, step := range strings.Split(pointer, "/")[1:] {
		next := n.Get(pointerUnescaper.Replace(step))
		if i, err := strconv.Atoi(step); err == nil && next == nil {
			next = n.At(i)
		}
		if next == nil {
			break
		}
		parent, n = n, next
	}
	return parent, n
}
