package pack

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Report is the verdict on a pack.
type Report struct {
	// Content is as much as could be decoded. It may be played only if the pack is sound.
	Content *contentv1.Pack
	// Diagnostics are in order of file and position.
	Diagnostics []Diagnostic
}

// Errors returns the diagnostics that block publishing. With none, the pack is sound.
func (r *Report) Errors() []Diagnostic {
	return slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d Diagnostic) bool { return d.Severity != Error })
}

// Check decodes everything, links references, and lets each system check itself. One run finds
// every fault, and one mistake gives one diagnostic.
func Check(source *Source) *Report {
	l := check(schema.Content(), source)
	content := l.content()
	if !slices.ContainsFunc(l.schema.Collections, func(c *schema.Collection) bool { return source.unread[c.GetPath()] }) {
		for _, game := range rules.Compile(content).Games {
			l.addFindings(game.Check())
		}
	}
	return &Report{Content: content, Diagnostics: position(l.faults)}
}

// Decode returns the content of a pack that was sound when it was published. It checks nothing,
// so a check added since cannot take a stored release away from its players.
func Decode(source *Source) *contentv1.Pack { return decode(schema.Content(), source).content() }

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
	names  suggester
}

func (l *loader) content() *contentv1.Pack {
	content, _ := l.root.Interface().(*contentv1.Pack)
	return content
}

func decode(s *schema.Schema, source *Source) *loader {
	l := &loader{schema: s, source: source, root: s.Root.New(), faults: slices.Clone(source.faults), flawed: map[*jsontree.Node]bool{}}
	for _, doc := range source.Documents {
		if c := s.Collection(doc.Collection); c != nil {
			l.documents = append(l.documents, l.decodeDocument(c, doc))
		}
	}
	return l
}

// check runs every stage that needs only the schema.
func check(s *schema.Schema, source *Source) *loader {
	l := decode(s, source)
	for _, d := range l.documents {
		d.checkRules()
	}
	l.checkRequired()
	l.link()
	l.checkCustom()
	return l
}

func (l *loader) checkRequired() {
	present, systems := map[*schema.Collection]bool{}, map[string]bool{"": true}
	for _, d := range l.documents {
		present[d.collection], systems[d.collection.System] = true, true
	}
	for _, c := range l.schema.Collections {
		if !c.GetRequired() || !systems[c.System] || present[c] || l.source.unread[c.GetPath()] {
			continue
		}
		help := "add this file"
		if keys := requiredKeys(c.Message); len(keys) > 0 {
			help += ", with " + strings.Join(keys, " and ")
		}
		l.faults = append(l.faults, fileFault(&file{name: c.GetPath() + ".json"}, 0, Error, "missing-file", fmt.Sprintf("the pack has no %s", c.GetNoun()), help))
	}
}

func requiredKeys(m *schema.Message) (keys []string) {
	for _, f := range m.Fields {
		if f.GetRequired() {
			keys = append(keys, quote(f.Key()))
		}
	}
	return keys
}

func (l *loader) addFindings(findings []engine.Finding) {
	byMessage := make(map[proto.Message]*decoder, len(l.documents))
	for _, d := range l.documents {
		byMessage[d.message.Interface()] = d
	}
	for _, finding := range findings {
		d := byMessage[finding.Document]
		at := d.locate(strings.FieldsFunc(finding.Path, func(r rune) bool { return r == '/' }))
		if l.flawed[at.node] {
			continue
		}
		severity := Error
		if finding.Warning {
			severity = Warning
		}
		d.report(at.node, severity, finding.Code, finding.Message, finding.Help)
	}
}
