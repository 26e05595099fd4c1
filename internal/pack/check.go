package pack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Report is the verdict on a pack.
type Report struct {
	// Content is as much as could be decoded, with no mod on but those that were asked for. It
	// may be played only if the pack is sound.
	Content *contentv1.Pack
	// Diagnostics are in order of file and position.
	Diagnostics []Diagnostic
	// Proof is what the solver found with no mod on, if it ran.
	Proof *pb.StoryProof

	// documents are as they were decoded, for a later [Checker] and for the uses that they make.
	documents []*decoder
	uses      func() map[Address][]Use
	trees     func() map[string]*jsontree.Node
	spaces    map[string]*namespace
}

// Errors returns the diagnostics that block publishing. With none, the pack is sound.
func (r *Report) Errors() []Diagnostic {
	return slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d Diagnostic) bool { return d.Severity != Error })
}

// Tree is like [Document.Tree], but parses no stored document that was checked. It must not be changed.
func (r *Report) Tree(doc *Document) *jsontree.Node {
	if tree := r.trees()[doc.Hash]; tree != nil {
		return tree
	}
	return doc.Tree()
}

func (r *Report) indexTrees() map[string]*jsontree.Node {
	byHash := make(map[string]*jsontree.Node, len(r.documents))
	for _, d := range r.documents {
		if d.faultless && d.hash != "" {
			byHash[d.hash] = d.node
		}
	}
	return byHash
}

// Check decodes everything, links references, and lets each system check itself. One run finds
// every fault, and one mistake gives one diagnostic.
//
// If that finds no error, it does the same for the mods with the ids given, switched on or not,
// and for each combination of mods that a player can have.
func Check(source *Source, modIDs ...string) *Report {
	return Checker{}.Check(source, modIDs...)
}

// Prove is like [Check], and also runs the solver: it finds all that publishing would. It tells
// progress, unless that is nil, how many states it has seen. It fails only when the context ends.
func Prove(ctx context.Context, source *Source, progress func(states int)) (*Report, error) {
	return Checker{CarryOn: While(ctx, progress)}.Check(source), ctx.Err()
}

// While returns a CarryOn for a [Checker].
func While(ctx context.Context, progress func(states int)) func(int) bool {
	return func(states int) bool {
		if progress != nil {
			progress(states)
		}
		return ctx.Err() == nil
	}
}

// A Checker is a way to [Check]. The zero one is the usual way.
type Checker struct {
	// Earlier, if it is set, is of another version of the pack. Only the documents that differ or had faults are decoded.
	Earlier *Report
	// Hurried tries no mod, and lets no system play anything out.
	Hurried bool
	// Fetch returns the data of a stored asset, or nil. Without it, such a picture's size is not checked.
	Fetch func(hash string) []byte
	// CarryOn, if it is set, has the solver run. Now and then it is told how many states that has seen.
	// If it says to stop, the report is incomplete.
	CarryOn func(states int) bool
}

// Check is like the function of that name.
func (c Checker) Check(source *Source, modIDs ...string) *Report {
	l := decode(schema.Content(), source, cmp.Or(c.Earlier, new(Report)).documents...)
	l.hurried, l.fetch = c.Hurried, c.Fetch
	mods := l.setModsAside()
	compiled, content := l.verify().checkGames(), l.content()
	for _, d := range mods {
		d.checkSwitch()
	}
	proof := l.prove(compiled, c.CarryOn)
	if !l.hurried && !l.hasErrors() {
		m := newModChecker(l, compiled, mods, c.CarryOn)
		if m.checkLive(); len(modIDs) > 0 {
			content = m.check(modIDs, false)
		}
		m.checkOff()
	}
	r := &Report{Content: content, Diagnostics: position(l.faults), Proof: proof, documents: l.documents, spaces: l.spaces}
	r.uses, r.trees = sync.OnceValue(r.indexUses), sync.OnceValue(r.indexTrees)
	return r
}

func (l *loader) hasErrors() bool {
	return slices.ContainsFunc(l.faults, func(f fault) bool { return f.Severity == Error })
}

// checkGames lets each system check itself.
func (l *loader) checkGames() *engine.Content {
	compiled, in := rules.Compile(l.content()), newInspector(l)
	for _, part := range compiled.Parts {
		part.Check(in)
	}
	return compiled
}

// Decode returns the content of a pack that was sound when it was published, with the mods of
// those ids applied, and no others in it. It checks nothing, so a check added since cannot take a
// stored release away from its players.
func Decode(source *Source, modIDs ...string) *contentv1.Pack {
	l := decode(schema.Content(), source)
	if mods := l.setModsAside(); len(modIDs) > 0 {
		return layOver(l, mods, modIDs).content()
	}
	return l.content()
}

// A loader holds what is known about a pack as it is decoded and checked.
type loader struct {
	schema    *schema.Schema
	source    *Source
	root      protoreflect.Message
	documents []*decoder
	faults    []fault
	// flawed marks each value that has an error, or holds one that has, so that later stages
	// do not report its consequences.
	flawed map[*jsontree.Node]bool
	// lacking holds the required collections that have no document.
	lacking map[string]bool
	names   suggester
	hurried bool
	fetch   func(hash string) []byte
	// spaces holds the ids of each collection, once the pack is linked.
	spaces map[string]*namespace
	// authors gives the mod that wrote a value, and removals the one that took an id out of a
	// collection. Both are nil if no mod is on.
	authors  map[*jsontree.Node]*decoder
	removals map[Address]removal
}

// An entry is an object, and the key or the index that one of its members has once it is decoded.
type entry struct {
	object *jsontree.Node
	step   string
}

func (l *loader) content() *contentv1.Pack {
	content, _ := l.root.Interface().(*contentv1.Pack)
	return content
}

func newLoader(s *schema.Schema, source *Source) *loader {
	return &loader{schema: s, source: source, root: s.Root.New(), faults: slices.Clone(source.faults), flawed: map[*jsontree.Node]bool{}, lacking: map[string]bool{}}
}

// decode takes over what it can from the documents of an earlier version.
func decode(s *schema.Schema, source *Source, earlier ...*decoder) *loader {
	l, known := newLoader(s, source), make(map[Address]*decoder, len(earlier))
	for _, d := range earlier {
		known[d.address] = d
	}
	for _, doc := range source.Documents {
		if d := known[doc.Address]; d != nil && d.faultless && d.hash == doc.Hash && doc.file == nil {
			l.adopt(d)
		} else if c := s.Collection(doc.Collection); c != nil {
			l.decodeDocument(c, doc)
		}
	}
	return l
}

// verify runs every stage that needs only the schema.
func (l *loader) verify() *loader {
	for _, d := range l.documents {
		d.checkRules()
	}
	l.checkCounts()
	l.checkSystems()
	l.link()
	l.checkCustom()
	l.recode()
	return l
}

// checkCounts reports the collections that have too few documents, or too many.
func (l *loader) checkCounts() {
	counts, systems := map[*schema.Collection]int32{}, map[string]bool{"": true}
	for _, d := range l.documents {
		c := d.collection
		counts[c]++
		if systems[c.System] = true; counts[c] == c.GetMaxDocuments()+1 && c.GetMaxDocuments() > 0 {
			message := fmt.Sprintf("there are more than %d of these, which is the most that a pack may have", c.GetMaxDocuments())
			l.faults = append(l.faults, fileFault(d.file, d.file.root.Offset, Error, "wrong-length", message, "remove some"))
			l.faults[len(l.faults)-1].Document = d.author(d.node).address
		}
	}
	for _, c := range l.schema.Collections {
		systems[c.System] = systems[c.System] || len(l.source.files[c.GetPath()]) > 0
	}
	for _, c := range l.schema.Collections {
		if !c.GetRequired() || !systems[c.System] || counts[c] > 0 || l.source.unread[c.GetPath()] || l.blameStray(c.GetPath()) {
			continue
		}
		l.lacking[c.GetPath()] = true
		code, help, in := "missing-file", "add this file", &file{name: l.source.fileOf(c) + ".json"}
		if files := l.source.files[c.GetPath()]; len(files) > 0 {
			code, help, in = cmp.Or(c.GetCode(), "wrong-length"), "add one to the list", files[0]
		}
		if keys := requiredKeys(c.Message); len(keys) > 0 && c.Message.Shape == contentv1.Shape_SHAPE_UNSPECIFIED {
			help += ", with " + strings.Join(keys, ", ")
		}
		l.faults = append(l.faults, fileFault(in, 0, Error, code, "the pack has no "+c.GetNoun(), help))
	}
}

// checkSystems reports a pack that has nothing to play, unless some other fault explains that.
func (l *loader) checkSystems() {
	folders := systemFolders(l.schema)
	if len(folders) == 0 || len(l.lacking) > 0 || slices.ContainsFunc(l.documents, func(d *decoder) bool { return d.collection.System != "" }) {
		return
	}
	if slices.ContainsFunc(l.schema.Collections, func(c *schema.Collection) bool { return l.source.unread[c.GetPath()] }) || slices.ContainsFunc(folders, l.blameStray) {
		return
	}
	l.faults = append(l.faults, fileFault(&file{name: Manifest.Collection + ".json"}, 0, Error, "no-system",
		"the pack has no game system, so there is nothing to play", "add the files of one under "+strings.Join(folders, "/ or ")+"/"))
}

func requiredKeys(m *schema.Message) (keys []string) {
	for _, f := range m.Fields {
		if f.GetRequired() {
			keys = append(keys, quote(f.Key()))
		}
	}
	return keys
}
