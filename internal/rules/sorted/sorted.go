// Package sorted keeps sets of ids as sorted lists, which is how stored state holds them.
package sorted

import "slices"

// Has reports whether the id is in the set.
func Has(set []string, id string) bool {
	_, found := slices.BinarySearch(set, id)
	return found
}

// Add reports whether the id is new.
func Add(set *[]string, id string) bool {
	i, found := slices.BinarySearch(*set, id)
	if !found {
		*set = slices.Insert(*set, i, id)
	}
	return !found
}

// Remove takes the id out, if it is there.
func Remove(set *[]string, id string) {
	if i, found := slices.BinarySearch(*set, id); found {
		*set = slices.Delete(*set, i, i+1)
	}
}

// Map replaces every id, and merges those that become the same.
func Map(set *[]string, replace func(string) string) {
	for i, id := range *set {
		(*set)[i] = replace(id)
	}
	slices.Sort(*set)
	*set = slices.Compact(*set)
}
