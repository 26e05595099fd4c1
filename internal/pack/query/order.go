package query

import (
	"slices"
	"strings"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// Sort orders rows by "title" or a field, which " desc" reverses. Rows that tie keep their order.
func Sort(rows []*Row, m *schema.Message, order string) error {
	name, descending := strings.CutSuffix(strings.TrimSpace(order), " desc")
	value := func(r *Row) key { return key{text: r.Name.title} }
	if name = strings.TrimSuffix(name, " asc"); name != "title" {
		field, err := reader(m, name)
		if err != nil {
			return err
		}
		value = func(r *Row) key { return sortKey(field(r)) }
	}
	keys := make(map[*Row]key, len(rows))
	for _, r := range rows {
		keys[r] = value(r)
	}
	slices.SortStableFunc(rows, func(a, b *Row) int {
		if descending {
			a, b = b, a
		}
		return keys[a].compare(keys[b])
	})
	return nil
}

// sortKey takes a list or a text by its first value, and a list of objects by its length.
func sortKey(n *jsontree.Node) key {
	if n.Kind == jsontree.Array && len(n.Children) > 0 && n.Children[0].Kind == jsontree.Object {
		return key{numeric: true, number: float64(len(n.Children))}
	}
	return keyOf(Fold(pack.Wording(n)))
}
