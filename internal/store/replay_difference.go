package store

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	maxDifferences     = 20
	maxDifferenceRunes = 200
)

// differences are the first few of one row. Each method takes what is stored, and then what was replayed.
type differences []*pb.ReplayDifference

func (d *differences) add(field string, stored, replayed any) {
	if stored != replayed && len(*d) < maxDifferences {
		cut := func(value any) string { return fmt.Sprintf("%.*s", maxDifferenceRunes, fmt.Sprint(value)) }
		*d = append(*d, &pb.ReplayDifference{Field: field, Stored: cut(stored), Replayed: cut(replayed)})
	}
}

func (d *differences) ofChange(r record, made *change, refusal error) {
	if r.refused() && refusal == nil {
		d.add("request", "refused", "accepted")
	} else if !r.refused() && refusal != nil {
		d.add("request", "accepted", "refused: "+refusal.Error())
		return // All else follows from that.
	}
	d.add("version", r.Version, made.next.Version)
	d.add("release", r.ReleaseID, made.next.ReleaseID)
	d.add("epoch", r.Epoch, made.next.Epoch)
	d.add("mods", r.Mods, made.next.Mods)
	if r.Checkpoint != nil {
		d.ofStates("checkpoint", r.Checkpoint, made.next.State)
	}
	d.ofEncoded("", new(statev1.Events), r.Events, made.events)
}

func (d *differences) ofRows(stored, replayed *ent.Character) {
	d.ofStates("state", stored.State, replayed.State)
	d.add("character.name", stored.Name, replayed.Name)
	d.add("character.release", stored.ReleaseID, replayed.ReleaseID)
	d.add("character.epoch", stored.Epoch, replayed.Epoch)
	d.add("character.mods", stored.Mods, replayed.Mods)
	d.add("character.level", stored.Level, replayed.Level)
	d.add("character.xp", stored.Xp, replayed.Xp)
	d.add("character.renown", stored.Renown, replayed.Renown)
}

func (d *differences) ofStates(path string, stored, replayed []byte) {
	d.ofEncoded(path, new(statev1.Character), stored, replayed)
}

// ofEncoded goes by the values, since another build may encode the same ones in other bytes.
func (d *differences) ofEncoded(path string, kind proto.Message, stored, replayed []byte) {
	if bytes.Equal(stored, replayed) {
		return
	}
	a, b := kind.ProtoReflect().New(), kind.ProtoReflect().New()
	if proto.Unmarshal(stored, a.Interface()) != nil || proto.Unmarshal(replayed, b.Interface()) != nil {
		d.add(cmp.Or(path, "events"), "unreadable", "")
		return
	}
	d.ofMessages(path, a, b)
}

func (d *differences) ofMessages(path string, a, b protoreflect.Message) {
	if path != "" {
		path += "."
	}
	fields := a.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		switch at := path + field.JSONName(); {
		case field.IsList():
			x, y := a.Get(field).List(), b.Get(field).List()
			for n := range max(x.Len(), y.Len()) {
				d.ofValues(at+"["+strconv.Itoa(n)+"]", field, element(x, n), element(y, n))
			}
		case field.IsMap():
			d.ofMaps(at, field.MapValue(), a.Get(field).Map(), b.Get(field).Map())
		default:
			d.ofValues(at, field, valueIn(a, field), valueIn(b, field))
		}
	}
	d.add(path+"(unknown fields)", fmt.Sprintf("%x", a.GetUnknown()), fmt.Sprintf("%x", b.GetUnknown()))
}

func (d *differences) ofMaps(path string, field protoreflect.FieldDescriptor, a, b protoreflect.Map) {
	keys := map[string]protoreflect.MapKey{}
	for _, m := range []protoreflect.Map{a, b} {
		for key := range m.Range {
			keys[key.String()] = key
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		d.ofValues(path+"["+name+"]", field, a.Get(keys[name]), b.Get(keys[name]))
	}
}

// ofValues takes the zero Value for one that is absent.
func (d *differences) ofValues(path string, field protoreflect.FieldDescriptor, a, b protoreflect.Value) {
	switch {
	case a.Equal(b):
	case a.IsValid() && b.IsValid() && field.Message() != nil:
		d.ofMessages(path, a.Message(), b.Message())
	default:
		d.add(path, spell(field, a), spell(field, b))
	}
}

func element(list protoreflect.List, i int) (v protoreflect.Value) {
	if i < list.Len() {
		return list.Get(i)
	}
	return v
}

func valueIn(m protoreflect.Message, field protoreflect.FieldDescriptor) (v protoreflect.Value) {
	if m.Has(field) || !field.HasPresence() {
		return m.Get(field)
	}
	return v
}

func spell(field protoreflect.FieldDescriptor, v protoreflect.Value) string {
	switch {
	case !v.IsValid():
		return "nothing"
	case field.Message() != nil:
		return jsonOf(v.Message().Interface())
	case field.Kind() == protoreflect.StringKind:
		return strconv.Quote(v.String())
	case field.Enum() != nil && field.Enum().Values().ByNumber(v.Enum()) != nil:
		return string(field.Enum().Values().ByNumber(v.Enum()).Name())
	}
	return v.String()
}
