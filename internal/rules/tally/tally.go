// Package tally keeps counts by id in a list, whose order, unlike a map's, is stable.
package tally

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
)

// Count returns 0 for an id that is not listed.
func Count(tallies []*statev1.Tally, id string) int32 {
	for _, t := range tallies {
		if t.GetId() == id {
			return t.GetCount()
		}
	}
	return 0
}

// Set keeps an entry's place in the list, and removes it at zero.
func Set(tallies *[]*statev1.Tally, id string, n int32) {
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

// Add stops at 0 and at the ceiling.
func Add(tallies *[]*statev1.Tally, id string, n int32) {
	Set(tallies, id, min(Count(*tallies, id)+n, ratio.Ceiling))
}

// CountDown takes one from every entry, and returns the ids of those that ran out.
func CountDown(tallies *[]*statev1.Tally) (ended []string) {
	*tallies = slices.DeleteFunc(*tallies, func(t *statev1.Tally) bool {
		if t.Count--; t.Count > 0 {
			return false
		}
		ended = append(ended, t.GetId())
		return true
	})
	return ended
}
