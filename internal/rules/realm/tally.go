package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

func countOf(tallies []*statev1.Tally, id string) int32 {
	for _, t := range tallies {
		if t.GetId() == id {
			return t.GetCount()
		}
	}
	return 0
}

// setCount keeps an entry's place in the list, and removes it at zero.
func setCount(tallies *[]*statev1.Tally, id string, n int32) {
	i := slices.IndexFunc(*tallies, func(t *statev1.Tally) bool { return t.GetId() == id })
	switch {
	case i >= 0 && n > 0:
		(*tallies)[i].Count = n
	case i >= 0:
		*tallies = slices.Delete(*tallies, i, i+1)
	case n > 0:
		*tallies = append(*tallies, &statev1.Tally{Id: id, Count: n})
	}
}

func addCount(tallies *[]*statev1.Tally, id string, n int32) {
	setCount(tallies, id, min(countOf(*tallies, id)+n, ratio.Ceiling))
}

// countDown takes one from every entry, and returns the ids of those that ran out.
func countDown(tallies *[]*statev1.Tally) (ended []string) {
	*tallies = slices.DeleteFunc(*tallies, func(t *statev1.Tally) bool {
		if t.Count--; t.Count > 0 {
			return false
		}
		ended = append(ended, t.GetId())
		return true
	})
	return ended
}

func inSet(sorted []string, id string) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// addToSet reports whether the id is new.
func addToSet(sorted *[]string, id string) bool {
	i, found := slices.BinarySearch(*sorted, id)
	if !found {
		*sorted = slices.Insert(*sorted, i, id)
	}
	return !found
}
