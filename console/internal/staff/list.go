package staff

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// A listing is one page of a collection.
type listing struct {
	rows        []digest
	columns     []column
	diagnostics []*pb.Diagnostic
	pager       pager
}

func (p pages) list(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	c, l := ws.collection, listing{pager: pagerOf(r)}
	page, err := p.Authoring.ListDocuments(r.Context(), &pb.ListDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: c.GetPath(), PageSize: pageSize, PageToken: l.pager.token(),
	})
	if err != nil {
		return err
	}
	for _, doc := range page.GetDocuments() {
		if doc.GetEdit() != pb.Edit_EDIT_REMOVED {
			l.rows = append(l.rows, ws.digest(doc))
		}
	}
	if c.Single && len(l.rows) == 1 {
		web.Redirect(w, r, ws.documentPath(l.rows[0]))
		return nil
	}
	if l.pager.next = page.GetNextPageToken(); l.pager.next == "" {
		for _, doc := range ws.removed(c) {
			l.rows = append(l.rows, ws.digest(doc))
		}
	}
	checked, err := p.Authoring.ValidateDraft(r.Context(), &pb.ValidateDraftRequest{PackId: ws.packID(), Draft: ws.draftName()})
	if err != nil {
		return err
	}
	l.columns, l.diagnostics = columnsOf(c.Message, l.rows), checked.GetDiagnostics()
	return p.show(w, r, ws, http.StatusOK, listPage(ws, l))
}

// A column shows a field, or which field of a oneof is set.
type column struct {
	label  string
	fields []*schema.Field
}

// columnsOf returns a column for each field that fits on a line and that some row sets.
func columnsOf(m *schema.Message, rows []digest) (columns []column) {
	for _, f := range m.Fields {
		c := column{form.Label(string(f.Desc.Name())), []*schema.Field{f}}
		if oneof := f.Oneof(); oneof != nil {
			c.label = form.Label(string(oneof.Name()))
			c.fields = slices.DeleteFunc(slices.Clone(m.Fields), func(o *schema.Field) bool { return o.Oneof() != oneof })
		} else if f.Key() == idKey || f.Key() == nameKey || isText(f) || isAsset(f) || f.GetGrid() || f.GetWidget() != 0 {
			continue
		}
		if c.fields[0] == f && slices.ContainsFunc(rows, func(row digest) bool { return c.cell(row.tree).set }) {
			columns = append(columns, c)
		}
	}
	return columns
}

func (c column) numeric() bool {
	_, banded := c.fields[0].Band()
	return banded && c.fields[0].Oneof() == nil
}

// A cell that is not set shows the default.
type cell struct {
	text string
	set  bool
}

func (c column) cell(document *jsontree.Node) cell {
	for _, f := range c.fields {
		switch n := f.In(document); {
		case n == nil || n.Kind == jsontree.Null:
		case f.Oneof() != nil:
			return cell{strings.ToLower(form.Label(string(f.Desc.Name()))), true}
		default:
			return cell{brief(n), true}
		}
	}
	if f := c.fields[0]; !f.Desc.IsList() && !f.Desc.IsMap() {
		return cell{text: yesOrNo(form.Default(f))}
	}
	return cell{}
}

func yesOrNo(text string) string {
	if word, ok := map[string]string{"true": "yes", "false": "no"}[text]; ok {
		return word
	}
	return text
}

// brief gives a value in a few words. An object in a list stands as its first value, if that is a name.
func brief(n *jsontree.Node) string {
	switch n.Kind {
	case jsontree.Bool:
		return yesOrNo(n.Text)
	case jsontree.Object:
		return strings.Trim(diff.Show(n), "{}")
	case jsontree.Array:
		parts := make([]string, len(n.Children))
		for i, item := range n.Children {
			if parts[i] = item.Text; len(item.Children) > 0 {
				if parts[i] = wording(item); parts[i] == "" {
					return strconv.Itoa(len(n.Children))
				}
			}
		}
		return strings.Join(parts, ", ")
	default:
		return n.Text
	}
}
