package schema

import (
	_ "embed"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Generated Go drops comments from its descriptors, so `make generate` also writes a set that
// keeps them.
//
//go:embed content.binpb
var commentedSet []byte

var commented = sync.OnceValue(func() *protoregistry.Files {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(commentedSet, &set); err != nil {
		panic(err)
	}
	files, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(&set)
	if err != nil {
		panic(err)
	}
	return files
})

func comment(d protoreflect.Descriptor) string {
	if twin, err := commented().FindDescriptorByName(d.FullName()); err == nil && d.ParentFile().SourceLocations().Len() == 0 {
		d = twin
	}
	return strings.Join(strings.Fields(d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments), " ")
}
