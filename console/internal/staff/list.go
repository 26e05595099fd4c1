package staff

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	"github.com/waystone-games/waystone/console/internal/staff/table"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// A listing is one page of a collection.
type listing struct {
	filter, order string
	// problem says why the filter or the order was refused.
	problem string
	rows    []*pb.Document
	// trees has each row's version in the draft, or the live one if the draft removes it.
	trees []*jsontree.Node
	total int32
	// fields has every column that there could be.
	fields []table.Column
	pager  pager
	// design is set for a list of levels.
	design levels.Design
}

func (p pages) list(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	c, l := ws.collection, listing{filter: strings.TrimSpace(r.FormValue("q")), order: r.FormValue("sort"), pager: pagerOf(r)}
	if r.Form.Has("field") {
		web.Redirect(w, r, l.narrowed(r.FormValue("field"), r.FormValue("is"), r.FormValue("value")))
		return nil
	}
	page, err := p.Authoring.ListDocuments(r.Context(), &pb.ListDocumentsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Collection: c.GetPath(), Filter: l.filter, OrderBy: l.order, ShowRemoved: true,
		PageSize: pageSize, PageToken: l.pager.token(),
	})
	refusal := web.RefusalOf(err)
	if refusal.Status == http.StatusUnprocessableEntity {
		l.problem = explain(refusal)
	} else if err != nil {
		return err
	}
	if l.rows, l.total, l.pager.next = page.GetDocuments(), page.GetTotalSize(), page.GetNextPageToken(); c.Single && len(l.rows) == 1 {
		web.Redirect(w, r, ws.documentPath(l.rows[0]))
		return nil
	}
	lookup, err := p.newLookup(r.Context(), ws)
	if err != nil {
		return err
	}
	if ws.atLevels() {
		if l.design = lookup.design(); lookup.failure != nil {
			return lookup.failure
		}
	}
	l.trees, l.fields = treesOf(l.rows), table.Columns(c.Message, lookup.Custom)
	return p.show(w, r, ws, cmp.Or(refusal.Status, http.StatusOK), listPage(ws, l))
}

func treesOf(documents []*pb.Document) (trees []*jsontree.Node) {
	for _, doc := range documents {
		trees = append(trees, parsed(cmp.Or(doc.GetJson(), doc.GetLiveJson())))
	}
	return trees
}

// picture stands before a row's name.
func (l listing) picture(ws *workspace, row int) templ.Component {
	if ws.atLevels() {
		return l.design.Picture(l.trees[row], levels.Thumbnail, "")
	}
	return thumb(l.rows[row].GetArtUrl())
}

// columns returns those that some row sets.
func (l listing) columns() []table.Column {
	return slices.DeleteFunc(slices.Clone(l.fields), func(c table.Column) bool {
		return l.sorted(c.Name) == "none" && !slices.ContainsFunc(l.trees, func(tree *jsontree.Node) bool { return c.In(tree) != nil })
	})
}

// sorted returns a value of aria-sort.
func (l listing) sorted(name string) string {
	return cmp.Or(map[string]string{name: "ascending", name + " desc": "descending"}[l.order], "none")
}

// sortPath goes up, then down, then back to the collection's own order.
func (l listing) sortPath(name string) string {
	return l.pager.firstWith("sort", map[string]string{"none": name, "ascending": name + " desc"}[l.sorted(name)])
}

func (l listing) has(term string) bool { return slices.Contains(strings.Fields(l.filter), term) }

func (l listing) toggled(term string) string {
	terms := slices.DeleteFunc(strings.Fields(l.filter), func(t string) bool { return t == term })
	if !l.has(term) {
		terms = append(terms, term)
	}
	return l.pager.firstWith("q", strings.Join(terms, " "))
}

// narrowed returns the address with one more term in its filter.
func (l listing) narrowed(field, operator, value string) string {
	for _, name := range []string{"field", "is", "value"} {
		l.pager.others.Del(name)
	}
	value = strings.TrimSpace(value)
	if value = cmp.Or(map[string]string{"yes": "true", "no": "false"}[value], value); value == "" || strings.Contains(value, " ") {
		value = `"` + value + `"`
	}
	return l.pager.firstWith("q", strings.TrimSpace(l.filter+" "+field+operator+value))
}
