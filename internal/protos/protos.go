// Package protos gives the client-facing Protobuf files, with their comments, as text and as descriptors.
package protos

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/linker"
	"github.com/jhump/protoreflect/v2/protoprint"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	_ "github.com/waystone-games/waystone/gen/waystone/v1" // It links in all that the sources import.
	"github.com/waystone-games/waystone/proto"
)

// Compiled returns our own files in the order of their paths. Unlike the descriptors of generated
// code, they have comments.
var Compiled = sync.OnceValues(func() (linker.Files, error) {
	paths, err := fs.Glob(proto.Files, "waystone/content/*/*.proto")
	if err != nil {
		return nil, err
	}
	api, err := fs.Glob(proto.Files, "waystone/v1/*.proto")
	if err != nil {
		return nil, err
	}
	compiler := protocompile.Compiler{
		SourceInfoMode: protocompile.SourceInfoStandard,
		Resolver: protocompile.CompositeResolver{
			&protocompile.SourceResolver{Accessor: func(path string) (io.ReadCloser, error) { return proto.Files.Open(path) }},
			protocompile.ResolverFunc(func(path string) (protocompile.SearchResult, error) {
				file, err := protoregistry.GlobalFiles.FindFileByPath(path)
				return protocompile.SearchResult{Desc: file}, err
			}),
		},
	}
	return compiler.Compile(context.Background(), append(paths, api...)...)
})

// Export returns the text of our files, of those that describe an error, and of all that they
// import, by path. Others' files are printed from their descriptors, so they have no comments.
func Export() (map[string]string, error) {
	ours, err := Compiled()
	if err != nil {
		return nil, err
	}
	pending := []protoreflect.FileDescriptor{status.File_google_rpc_status_proto, errdetails.File_google_rpc_error_details_proto}
	for _, file := range ours {
		pending = append(pending, file)
	}
	texts := map[string]string{}
	for ; len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		if _, done := texts[file.Path()]; done {
			continue
		}
		if texts[file.Path()], err = textOf(file); err != nil {
			return nil, err
		}
		for i := range file.Imports().Len() {
			pending = append(pending, file.Imports().Get(i).FileDescriptor)
		}
	}
	return texts, nil
}

func textOf(file protoreflect.FileDescriptor) (string, error) {
	if strings.HasPrefix(file.Path(), "waystone/") {
		text, err := proto.Files.ReadFile(file.Path())
		return string(text), err
	}
	return new(protoprint.Printer).PrintProtoToString(file)
}
