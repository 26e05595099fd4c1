package pack

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// An inspector turns what a game finds in decoded content into diagnostics in the files.
type inspector struct {
	*loader
	byMessage map[proto.Message]*decoder
}

func newInspector(l *loader) inspector {
	in := inspector{l, make(map[proto.Message]*decoder, len(l.documents))}
	for _, d := range l.documents {
		in.byMessage[d.message.Interface()] = d
	}
	return in
}

func (in inspector) Whole(collection string) bool {
	return !in.source.unread[collection] && !in.lacking[collection]
}

func (in inspector) Coherent() bool {
	return !slices.ContainsFunc(in.faults, func(f fault) bool { return f.Severity == Error && f.Code != "unknown-asset" })
}

func (in inspector) Hurried() bool { return in.hurried }

func (in inspector) Sound(places ...engine.Place) bool {
	for _, p := range places {
		if d := in.byMessage[p.Document]; d == nil || !in.sound(d.locate(p.Path)) {
			return false
		}
	}
	return true
}

func (in inspector) sound(at place) bool {
	if at.exact {
		return at.inKey || !in.flawed[at.node]
	}
	return at.node.Kind == jsontree.Object && at.field != nil && !at.field.GetRequired()
}

func (in inspector) Report(check *engine.Check, p engine.Place, message, help string) {
	d := in.byMessage[p.Document]
	at := d.locate(p.Path)
	if !check.Vetted && !in.sound(at) {
		return
	}
	severity := Error
	if check.Warning {
		severity = Warning
	}
	wasFlawed := in.flawed[at.node]
	f := d.report(at.node, severity, check.Code, message, help)
	switch f.Cells = p.Cells; {
	case at.inKey:
		f.offset = at.node.KeyOffset
	case !at.exact:
		f.Pointer += jsontree.Step(at.field.Key())
	default:
		return
	}
	in.flawed[at.node] = wasFlawed // The fault is in a key, and not in the value.
}
