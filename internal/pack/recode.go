package pack

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// recode words the loader's errors as a system would, in the collections that have codes of their
// own: with its code, the document's id and, in a grid, the cell.
func (l *loader) recode() {
	coded := map[Address]*decoder{}
	for _, d := range l.documents {
		if d.collection.GetCode() != "" {
			coded[d.address] = d
		}
	}
	for i := range l.faults {
		f := &l.faults[i]
		d := coded[f.Document]
		if d == nil || f.Severity != Error {
			continue
		}
		f.Code, f.Cells = d.codeAt(jsontree.Steps(strings.TrimPrefix(f.Pointer, d.file.root.PointerTo(d.node))))
		if len(f.Cells) > 0 {
			f.Message = fmt.Sprintf("at %s, %s", f.Cells[0], f.Message)
		}
		if id := textOf(d.node.Get("id")); id != "" {
			f.Message = fmt.Sprintf("%s %s: %s", d.collection.GetNoun(), quote(id), f.Message)
		}
	}
}

// codeAt returns the innermost code on the way to a value, and its cell if it is one of a grid's.
func (d *decoder) codeAt(steps []string) (code string, cells []engine.Cell) {
	code = d.collection.GetCode()
	for m := d.collection.Message; m != nil && len(steps) > 0; {
		f := m.Fields[0]
		if m.Shape != contentv1.Shape_SHAPE_INLINE {
			if f, steps = m.Field(steps[0]), steps[1:]; f == nil {
				break
			}
		}
		if f.GetGrid() && len(steps) == 2 {
			y, _ := strconv.Atoi(steps[0])
			x, _ := strconv.Atoi(steps[1])
			cells = []engine.Cell{{X: x, Y: y}}
		}
		if code, m = cmp.Or(f.GetCode(), code), f.Message; f.Many() && len(steps) > 0 {
			code, steps = cmp.Or(f.GetItemCode(), code), steps[1:]
		}
	}
	return code, cells
}
