// Package reference reads the protos into the form that the console's API reference shows.
package reference

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"buf.build/gen/go/bufbuild/protovalidate/protocolbuffers/go/buf/validate"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/protos"
)

// A Kind is what an entry declares.
type Kind string

// The kinds. A service, a message and an enum have a page, and the others are on their parent's.
const (
	Service Kind = "service"
	RPC     Kind = "RPC"
	Message Kind = "message"
	Field   Kind = "field"
	Enum    Kind = "enum"
	Value   Kind = "value"
)

// An Entry is one declaration.
type Entry struct {
	protoreflect.Descriptor
	Kind    Kind
	Comment string
	// Parent is nil for an entry that has a page. Members are what that page lists.
	Parent  *Entry
	Members []*Entry
	// UsedBy are the fields and RPCs that name a message or an enum.
	UsedBy []*Entry
}

// Title is the name without its package, such as "TravelService.GetMap".
func (e *Entry) Title() string {
	if e.Parent != nil {
		return e.Parent.Title() + "." + string(e.Name())
	}
	return shortName(e.Descriptor)
}

func shortName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
}

// Summary is the first sentence of the comment.
func (e *Entry) Summary() string {
	if first, _, more := strings.Cut(e.Comment, ". "); more {
		return first + "."
	}
	return e.Comment
}

// Code is the status code of an error reason, or "".
func (e *Entry) Code() string {
	if e.Kind != Value {
		return ""
	}
	return proto.GetExtension(e.Options(), pb.E_Code).(string)
}

// A Book is the whole reference.
type Book struct {
	// Pages are in the order of their titles.
	Pages  []*Entry
	byName map[protoreflect.FullName]*Entry
}

// Find returns nil for a name that the protos do not declare.
func (b *Book) Find(name protoreflect.FullName) *Entry { return b.byName[name] }

// Open returns the book, which is made on first use.
var Open = sync.OnceValues(func() (*Book, error) {
	files, err := protos.Compiled()
	if err != nil {
		return nil, err
	}
	b := &Book{byName: map[protoreflect.FullName]*Entry{}}
	for _, source := range files {
		// The compiled file has the comments, and its generated twin has options of Go's types.
		file, err := protoregistry.GlobalFiles.FindFileByPath(source.Path())
		if err != nil {
			return nil, err
		}
		r := reader{b, func(name protoreflect.FullName) string {
			return source.SourceLocations().ByDescriptor(source.FindDescriptorByName(name)).LeadingComments
		}}
		for _, service := range all(file.Services()) {
			page(r, service, Service, service.Methods(), RPC)
		}
		r.types(file.Messages(), file.Enums())
	}
	slices.SortStableFunc(b.Pages, func(x, y *Entry) int { return cmp.Compare(x.Title(), y.Title()) })
	b.link()
	return b, nil
})

type reader struct {
	*Book
	comment func(protoreflect.FullName) string
}

func (r reader) types(messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	for _, enum := range all(enums) {
		page(r, enum, Enum, enum.Values(), Value)
	}
	for _, message := range all(messages) {
		if !message.IsMapEntry() {
			page(r, message, Message, message.Fields(), Field)
			r.types(message.Messages(), message.Enums())
		}
	}
}

func page[D protoreflect.Descriptor](r reader, d protoreflect.Descriptor, kind Kind, members list[D], memberKind Kind) {
	e := r.add(d, kind, nil)
	for _, member := range all(members) {
		e.Members = append(e.Members, r.add(member, memberKind, e))
	}
	r.Pages = append(r.Pages, e)
}

func (r reader) add(d protoreflect.Descriptor, kind Kind, parent *Entry) *Entry {
	e := &Entry{Descriptor: d, Kind: kind, Parent: parent, Comment: strings.Join(strings.Fields(r.comment(d.FullName())), " ")}
	r.byName[d.FullName()] = e
	return e
}

func (b *Book) link() {
	for _, p := range b.Pages {
		for _, member := range p.Members {
			var named []*Entry
			switch member.Kind {
			case RPC:
				named = []*Entry{b.Call(member).Request, b.Call(member).Response}
			case Field:
				named = []*Entry{b.Slot(member).Type}
			}
			for _, e := range named {
				if e != nil {
					e.UsedBy = append(e.UsedBy, member)
				}
			}
		}
	}
}

// A Slot is what a field holds.
type Slot struct {
	// Prefix is such as "repeated". Type is nil unless TypeName is one of our messages or enums.
	Prefix, TypeName string
	Type             *Entry
	JSONName         string
	// Limits are its validation rules, and the oneof that it belongs to, in words.
	Limits []string
}

// Slot describes a field.
func (b *Book) Slot(field *Entry) Slot {
	d := field.Descriptor.(protoreflect.FieldDescriptor)
	s := Slot{JSONName: d.JSONName(), Limits: limits(proto.GetExtension(d.Options(), validate.E_Field).(*validate.FieldRules).ProtoReflect())}
	if oneof := d.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		count := "at most one"
		if proto.GetExtension(oneof.Options(), validate.E_Oneof).(*validate.OneofRules).GetRequired() {
			count = "exactly one"
		}
		s.Limits = append(s.Limits, count+" of "+string(oneof.Name()))
	}
	switch {
	case d.IsMap():
		s.Prefix, d = "map of "+d.MapKey().Kind().String()+" to", d.MapValue()
	case d.IsList():
		s.Prefix = "repeated"
	case d.HasOptionalKeyword():
		s.Prefix = "optional"
	}
	switch {
	case d.Message() != nil:
		s.TypeName, s.Type = shortName(d.Message()), b.Find(d.Message().FullName())
	case d.Enum() != nil:
		s.TypeName, s.Type = shortName(d.Enum()), b.Find(d.Enum().FullName())
	default:
		s.TypeName = d.Kind().String()
	}
	return s
}

type list[D any] interface {
	Len() int
	Get(int) D
}

func all[D any](l list[D]) []D {
	items := make([]D, l.Len())
	for i := range items {
		items[i] = l.Get(i)
	}
	return items
}
