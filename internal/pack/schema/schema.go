// Package schema reads the content messages' descriptors and options into the form that the
// loader, the catalogue and the console's forms walk. None of them knows any field by name.
package schema

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// Content returns the schema of packs.
var Content = sync.OnceValue(func() *Schema { return New(new(contentv1.Pack).ProtoReflect().Type()) })

// Schema describes a kind of pack. It is immutable.
type Schema struct {
	// Root is the message that a whole pack decodes to.
	Root protoreflect.MessageType
	// Collections are in the order of their fields.
	Collections []*Collection

	messages map[messageKey]*Message
}

// A messageKey has the system too, since a message that systems share can differ between them.
type messageKey struct {
	system string
	name   protoreflect.FullName
}

// Collection is a kind of document.
type Collection struct {
	*contentv1.CollectionTraits
	// System is the root's field that holds the collection, such as "realm". It is empty for
	// what every pack has.
	System string
	// Single means that it holds at most one document.
	Single  bool
	Message *Message

	// route leads from the root to the collection's field.
	route []protoreflect.FieldDescriptor
}

// Message describes a document, or an object within one.
type Message struct {
	Desc   protoreflect.MessageDescriptor
	Shape  contentv1.Shape
	Fields []*Field
	// Sentence is how a form words it, or "".
	Sentence string
	// Open means that files may add keys of their own.
	Open bool

	byKey map[string]*Field
}

// New describes the packs whose decoded form is root. It panics on options that make no sense,
// which only a change to the protos can cause.
func New(root protoreflect.MessageType) *Schema {
	s := &Schema{Root: root, messages: map[messageKey]*Message{}}
	s.addCollections(root.Descriptor(), nil)
	return s
}

func (s *Schema) addCollections(md protoreflect.MessageDescriptor, via []protoreflect.FieldDescriptor) {
	for i := range md.Fields().Len() {
		fd := md.Fields().Get(i)
		route := append(slices.Clone(via), fd)
		traits := option[*contentv1.CollectionTraits](fd, contentv1.E_Collection)
		if traits == nil {
			s.addCollections(fd.Message(), route)
			continue
		}
		c := &Collection{CollectionTraits: traits, Single: !fd.IsList(), route: route}
		if len(via) > 0 {
			c.System = string(via[0].Name())
		}
		c.Message = s.message(c.System, fd.Message())
		s.Collections = append(s.Collections, c)
	}
}

func (s *Schema) message(system string, md protoreflect.MessageDescriptor) *Message {
	key := messageKey{system, md.FullName()}
	if m := s.messages[key]; m != nil {
		return m
	}
	m := &Message{Desc: md, Shape: option[contentv1.Shape](md, contentv1.E_Shape), Sentence: option[string](md, contentv1.E_Sentence), byKey: map[string]*Field{}}
	m.Open = option[bool](md, contentv1.E_Open)
	s.messages[key] = m // Before its fields, which may lead back to it.
	for i := range md.Fields().Len() {
		fd := md.Fields().Get(i)
		if only := option[*contentv1.FieldTraits](fd, contentv1.E_Field).GetOnly(); only != "" && only != system {
			m.Sentence = regexp.MustCompile(`\{`+string(fd.Name())+`\}[^{]*`).ReplaceAllString(m.Sentence, "")
			continue
		}
		f := s.field(system, fd)
		m.Fields = append(m.Fields, f)
		m.byKey[f.Key()], m.byKey[string(f.Desc.Name())] = f, f
	}
	return m
}

func option[T any](d protoreflect.Descriptor, extension protoreflect.ExtensionType) T {
	value, _ := proto.GetExtension(d.Options(), extension).(T)
	return value
}

// Collection returns the collection with that path, or nil.
func (s *Schema) Collection(path string) *Collection {
	if i := slices.IndexFunc(s.Collections, func(c *Collection) bool { return c.GetPath() == path }); i >= 0 {
		return s.Collections[i]
	}
	return nil
}

// Name returns the last part of the path, which is also the key of a single document.
func (c *Collection) Name() string { return c.GetPath()[strings.LastIndexByte(c.GetPath(), '/')+1:] }

// Help says what the collection holds.
func (c *Collection) Help() string { return comment(c.route[len(c.route)-1]) }

// Add appends an empty document to a pack's decoded form, and returns it.
func (c *Collection) Add(root protoreflect.Message) protoreflect.Message {
	holder, fd := c.holder(root)
	if c.Single {
		return holder.Mutable(fd).Message()
	}
	return holder.Mutable(fd).List().AppendMutable().Message()
}

// Put is like Add for a document that is decoded already.
func (c *Collection) Put(root, document protoreflect.Message) {
	if holder, fd := c.holder(root); c.Single {
		holder.Set(fd, protoreflect.ValueOfMessage(document))
	} else {
		holder.Mutable(fd).List().Append(protoreflect.ValueOfMessage(document))
	}
}

func (c *Collection) holder(root protoreflect.Message) (protoreflect.Message, protoreflect.FieldDescriptor) {
	last := len(c.route) - 1
	for _, fd := range c.route[:last] {
		root = root.Mutable(fd).Message()
	}
	return root, c.route[last]
}

// Documents returns the collection's documents in a pack's decoded form.
func (c *Collection) Documents(root protoreflect.Message) []protoreflect.Message {
	last := len(c.route) - 1
	for _, fd := range c.route[:last] {
		root = root.Get(fd).Message()
	}
	if !root.Has(c.route[last]) {
		return nil
	}
	if c.Single {
		return []protoreflect.Message{root.Get(c.route[last]).Message()}
	}
	list := root.Get(c.route[last]).List()
	documents := make([]protoreflect.Message, list.Len())
	for i := range documents {
		documents[i] = list.Get(i).Message()
	}
	return documents
}

// Field returns the field that a key names, in either spelling, or nil.
func (m *Message) Field(key string) *Field { return m.byKey[key] }
