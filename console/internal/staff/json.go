package staff

import "github.com/waystone-games/waystone/internal/pack/jsontree"

// parsed reads JSON that the API sent, which is well formed. For none it returns nil.
func parsed(json string) *jsontree.Node {
	tree, _ := jsontree.Parse([]byte(json))
	return tree
}

func stringOf(n *jsontree.Node) string {
	if n == nil || n.Kind != jsontree.String {
		return ""
	}
	return n.Text
}

func itemsOf(list *jsontree.Node) []*jsontree.Node {
	if list == nil || list.Kind != jsontree.Array {
		return nil
	}
	return list.Children
}
