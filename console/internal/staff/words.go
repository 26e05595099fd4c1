package staff

import (
	"cmp"
	"strings"

	"github.com/waystone-games/waystone/console/internal/staff/form"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/rules/words"
)

func collectionLabel(c *schema.Collection) string {
	if c.Single {
		return words.Capital(c.GetNoun())
	}
	if noun := c.GetNoun(); strings.EqualFold(noun+"s", c.Name()) {
		return words.Capital(noun) + "s" // The noun knows its own capitals, as in "NPCs".
	}
	return form.Label(c.Name())
}

// kindOf names one of a collection's documents, as in "Monster".
func kindOf(collection string) string {
	if c := schema.Content().Collection(collection); c != nil {
		return words.Capital(c.GetNoun())
	}
	return "Picture"
}

// A system is a heading over some collections.
type system struct {
	label       string
	collections []*schema.Collection
}

func systems() (all []system) {
	for _, c := range schema.Content().Collections {
		if label := form.Label(cmp.Or(c.System, "pack")); len(all) == 0 || all[len(all)-1].label != label {
			all = append(all, system{label: label})
		}
		last := &all[len(all)-1]
		last.collections = append(last.collections, c)
	}
	return all
}

// A tally counts diagnostics.
type tally struct{ errors, warnings int }

func tallyOf(diagnostics []*pb.Diagnostic) (t tally) {
	for _, d := range diagnostics {
		if isWarning(d) {
			t.warnings++
		} else {
			t.errors++
		}
	}
	return t
}

// worst keeps the errors or, if there are none, the warnings.
func (t tally) worst() tally {
	if t.errors > 0 {
		t.warnings = 0
	}
	return t
}

func tallyIn(c *pb.Counts) tally { return tally{int(c.GetErrors()), int(c.GetWarnings())} }

func isWarning(d *pb.Diagnostic) bool { return d.GetSeverity() == pb.Severity_SEVERITY_WARNING }
