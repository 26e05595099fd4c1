package pack

import (
	"strings"

	"github.com/agext/levenshtein"
)

// A suggester answers an unknown name with the nearest known one. It has a budget, so that a
// pack with thousands of broken references is not compared with itself thousands of times.
type suggester struct{ spent int }

const suggestionBudget = 500_000

var folder = strings.NewReplacer("_", "", "-", "", " ", "", `\`, "/")

// nearest returns the known name that the unknown one is most likely a slip for, or "".
func (s *suggester) nearest(unknown string, known []string) (best string) {
	if s.spent > suggestionBudget || len(unknown) > 200 {
		return ""
	}
	s.spent += len(known)
	unknown = folder.Replace(strings.ToLower(unknown))
	// Two edits cover a swapped pair of letters; a very short name gets only one.
	least := min(len(unknown)/2, max(2, len(unknown)/4)) + 1
	for _, name := range known {
		if d := levenshtein.Distance(unknown, folder.Replace(strings.ToLower(name)), nil); d < least {
			best, least = name, d
		}
	}
	return best
}

// help suggests the nearest name, or else gives the other advice.
func (s *suggester) help(unknown string, known []string, otherwise string) string {
	if name := s.nearest(unknown, known); name != "" {
		return "did you mean " + quote(name) + "?"
	}
	return otherwise
}

// Suggest answers an unknown name with the nearest known one, or else with the other advice.
func Suggest(unknown string, known []string, otherwise string) string {
	return new(suggester).help(unknown, known, otherwise)
}
