// Package schematest builds schemas from Protobuf source, for tests of code that must work on
// any content message.
package schematest

import (
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Compile returns the schema whose root is the named message of a proto file. The file may
// import the content schema, its options and protovalidate.
func Compile(t testing.TB, source, root string) *schema.Schema {
	t.Helper()
	const name = "fixture.proto"
	compiler := protocompile.Compiler{
		SourceInfoMode: protocompile.SourceInfoStandard,
		Resolver: protocompile.CompositeResolver{
			&protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{name: source})},
			protocompile.ResolverFunc(func(path string) (protocompile.SearchResult, error) {
				file, err := protoregistry.GlobalFiles.FindFileByPath(path)
				return protocompile.SearchResult{Desc: file}, err
			}),
		},
	}
	compiled, err := compiler.Compile(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	// The round trip turns the options from dynamic messages into their generated types.
	wire, err := proto.Marshal(protodesc.ToFileDescriptorProto(compiled[0]))
	if err != nil {
		t.Fatal(err)
	}
	var typed descriptorpb.FileDescriptorProto
	if err := proto.Unmarshal(wire, &typed); err != nil {
		t.Fatal(err)
	}
	file, err := protodesc.NewFile(&typed, protoregistry.GlobalFiles)
	if err != nil {
		t.Fatal(err)
	}
	return schema.New(dynamicpb.NewMessageType(file.Messages().ByName(protoreflect.Name(root))))
}
