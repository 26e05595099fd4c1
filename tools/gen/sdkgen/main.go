// Command sdkgen writes the part of each SDK that names every service and file, so that a new one
// needs no edit there. It reads a FileDescriptorSet from standard input.
package main

import (
	"bytes"
	"embed"
	"errors"
	"go/format"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

//go:embed *.tmpl
var templates embed.FS

// outputs are relative to the folder of the SDKs. Each has the template of its base name.
var outputs = []string{"go/services.gen.go", "typescript/src/gen/services.ts", "typescript/src/gen/api.ts", "typescript/src/gen/content.ts"}

type schema struct {
	Services []service
	// API and Content are the paths of files, without ".proto".
	API, Content []string
}

type service struct {
	// Name is such as "Travel", and Property such as "travel".
	Name, Property string
	File           string
	Comment        []string
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: sdkgen DIR <DESCRIPTORS")
	}
	s, err := read(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range outputs {
		if err := s.write(filepath.Join(os.Args[1], name)); err != nil {
			log.Fatal(err)
		}
	}
}

func read(r io.Reader) (s schema, err error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return s, err
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		return s, err
	}
	files, err := protodesc.NewFiles(&set)
	if err != nil {
		return s, err
	}
	for _, listed := range set.GetFile() {
		file, err := files.FindFileByPath(listed.GetName())
		if err != nil {
			return s, err
		}
		s.add(file)
	}
	if len(s.Services) == 0 {
		return s, errors.New("the descriptors hold no service")
	}
	slices.Sort(s.API)
	slices.Sort(s.Content)
	slices.SortFunc(s.Services, func(a, b service) int { return strings.Compare(a.Name, b.Name) })
	return s, nil
}

func (s *schema) add(file protoreflect.FileDescriptor) {
	path := strings.TrimSuffix(file.Path(), ".proto")
	switch file.Package() {
	case "waystone.content.v1":
		s.Content = append(s.Content, path)
	case "waystone.v1":
		s.API = append(s.API, path)
		for i := range file.Services().Len() {
			d := file.Services().Get(i)
			name := strings.TrimSuffix(string(d.Name()), "Service")
			// A comment begins with the service's name, which becomes that of its field.
			comment := strings.Replace(file.SourceLocations().ByDescriptor(d).LeadingComments, string(d.Name()), name, 1)
			lines := strings.Split(strings.TrimSuffix(comment, "\n"), "\n")
			s.Services = append(s.Services, service{name, strings.ToLower(name[:1]) + name[1:], path, lines})
		}
	}
}

func (s schema) write(path string) error {
	t, err := template.ParseFS(templates, filepath.Base(path)+".tmpl")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := t.Execute(&text, s); err != nil {
		return err
	}
	data := text.Bytes()
	if filepath.Ext(path) == ".go" {
		if data, err = format.Source(data); err != nil {
			return err
		}
	}
	return os.WriteFile(path, data, 0o644)
}
