package authoring

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) CreatePack(ctx context.Context, req *pb.CreatePackRequest) (*pb.CreatePackResponse, error) {
	files, err := startingFiles(req)
	if err != nil {
		return nil, err
	}
	return store.Once(ctx, s.store, gate.Caller(ctx), req, func(ctx context.Context, tx *store.Tx) (*pb.CreatePackResponse, error) {
		d, err := tx.CreatePack(ctx, req.GetPackId(), files)
		if err != nil {
			return nil, err
		}
		return &pb.CreatePackResponse{Draft: s.draftView(d)}, nil
	})
}

var templates = sync.OnceValue(func() (all []*pb.Template) {
	for _, id := range slices.Sorted(maps.Keys(content.Packs())) {
		manifest := pack.Read(content.Packs()[id]).Find(pack.Manifest).Tree()
		all = append(all, &pb.Template{Id: id, Name: pack.Wording(manifest.Get("name")), Description: pack.Wording(manifest.Get("description"))})
	}
	return all
})

func (service) ListTemplates(context.Context, *pb.ListTemplatesRequest) (*pb.ListTemplatesResponse, error) {
	return &pb.ListTemplatesResponse{Templates: templates()}, nil
}

func startingFiles(req *pb.CreatePackRequest) (*pack.Source, error) {
	files, name := new(pack.Source), cmp.Or(strings.TrimSpace(req.GetName()), req.GetPackId())
	switch source := req.GetSource().(type) {
	case *pb.CreatePackRequest_Template:
		bundled := content.Packs()
		if bundled[source.Template] == nil {
			return nil, fault.Invalid("template", "must be one of "+strings.Join(slices.Sorted(maps.Keys(bundled)), ", "))
		}
		files = pack.Read(bundled[source.Template])
	case *pb.CreatePackRequest_Zip:
		files = pack.ReadZip(req.GetPackId(), source.Zip)
		if errs := files.ReadErrors(); len(errs) > 0 {
			return nil, fault.Invalid("zip", unreadable(errs[0]))
		}
		if len(files.Documents) == 0 {
			return nil, fault.Invalid("zip", "it holds no pack; zip the folder that has pack.json")
		}
		if strings.TrimSpace(req.GetName()) == "" && files.Find(pack.Manifest) != nil {
			name = ""
		}
	}
	manifest, err := files.Find(pack.Manifest).Tree().With(jsontree.Text(req.GetPackId()), "id")
	if err != nil {
		return nil, fault.Invalid("zip", "its pack.json is not an object")
	}
	if name != "" {
		manifest, _ = manifest.With(jsontree.Text(name), "name") // It is an object by now.
	}
	return files.Apply([]pack.Edit{{Address: pack.Manifest, Next: pack.DocumentOf(pack.Manifest, manifest)}}), nil
}

func unreadable(d pack.Diagnostic) string {
	problem := d.Message + "; " + d.Help
	if d.File != "." {
		problem = fmt.Sprintf("%s, line %d: %s", d.File, d.Line, problem)
	}
	return strings.ToValidUTF8(problem, "")
}

func (s service) ExportPack(ctx context.Context, req *pb.ExportPackRequest) (*pb.ExportPackResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	source, err := s.releaseOr(ctx, d.Source, req.GetPackId(), req.GetReleaseNumber())
	if err != nil {
		return nil, err
	}
	if source, err = s.store.WithAssetData(ctx, source); err != nil {
		return nil, err
	}
	files, err := pack.Export(source)
	if err != nil {
		return nil, err
	}
	var zip bytes.Buffer
	err = pack.WriteZip(&zip, files)
	return &pb.ExportPackResponse{Zip: zip.Bytes()}, err
}
