package staff_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/content"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsonschema"
	"github.com/waystone-games/waystone/internal/pack/manual"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/suite"
)

// The fields come from the descriptors, so one that is added to a message is tried here too.
func TestEveryNumberInTheSchemaAppearsEverywhere(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	v, ctx, tried := member(t, newApp(t), pb.Role_ROLE_EDITOR), t.Context(), 0
	for id := range content.Packs() {
		files, dir := packtest.Bundled(t, id), t.TempDir()
		apptest.Must(0, os.CopyFS(dir, files))(t)
		root := apptest.Must(os.OpenRoot(dir))(t)
		t.Cleanup(func() { _ = root.Close() })
		source := pack.Read(files)
		apptest.Must(0, manual.Write(root, pack.Decode(source)))(t)
		guide := string(apptest.Must(root.ReadFile(manual.Name))(t))

		for _, c := range schema.Content().Collections {
			documents, numbers := source.In(c.GetPath()), numbersOf(c)
			if len(documents) == 0 || len(numbers) == 0 {
				continue
			}
			doc, patch := documents[0], &pb.DocumentPatch{Collection: c.GetPath(), Key: documents[0].Key}
			for _, f := range numbers {
				patch.Values = append(patch.Values, &pb.FieldValue{Pointer: schema.Path{f}.Pointer(doc.Tree()), Json: "4242"})
			}
			apptest.Must(v.api.Authoring.PatchDocuments(ctx, &pb.PatchDocumentsRequest{PackId: id, Patches: []*pb.DocumentPatch{patch}}))(t)

			list := "/console/packs/" + id + "/content/" + strings.ReplaceAll(c.GetPath(), "/", ".")
			editor, table := v.get(list+"/"+doc.Key+"?view=form").want(http.StatusOK).source, v.get(list).source
			review := v.get("/console/packs/" + id + "/publish").source
			csv := apptest.Must(v.api.Authoring.ExportSheet(ctx, &pb.ExportSheetRequest{PackId: id, Collection: c.GetPath()}))(t).GetCsv()
			headings, _, _ := strings.Cut(strings.TrimPrefix(string(csv), "\ufeff"), "\r\n")
			for i, f := range numbers {
				control := form.ID(patch.GetValues()[i].GetPointer())
				for place, has := range map[string]bool{
					"form":   strings.Contains(editor, `name="`+control+`"`),
					"list":   c.Single || strings.Contains(table, `data-field="`+f.Key()+`"`),
					"CSV":    strings.Contains(","+headings+",", ","+f.Key()+","),
					"diff":   strings.Contains(review, doc.Key+"?focus="+strings.ReplaceAll(control, "/", "%2F")+`"`),
					"manual": strings.Contains(guide, "`"+f.Key()+"`"),
					"schema": strings.Contains(string(jsonschema.File(c)), `"`+f.Key()+`"`),
				} {
					if !has {
						t.Errorf("the %s lacks %s", place, f.Desc.FullName())
					}
				}
				tried++
			}
		}
	}
	if tried < 50 {
		t.Errorf("only %d fields were tried", tried)
	}
}

func numbersOf(c *schema.Collection) (numbers []*schema.Field) {
	fields := c.Message.Desc.Fields()
	for i := range fields.Len() {
		f := fields.Get(i)
		choice := f.ContainingOneof() != nil && !f.HasOptionalKeyword()
		if (f.Kind() == protoreflect.Int32Kind || f.Kind() == protoreflect.DoubleKind) && !f.IsList() && !choice {
			numbers = append(numbers, c.Message.Field(string(f.Name())))
		}
	}
	return numbers
}
