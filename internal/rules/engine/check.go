package engine

import (
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// A Check is a kind of fault that a system looks for. The authors' manual lists them all.
type Check struct {
	// Code is stable, and About says what the check finds.
	Code, About string
	Warning     bool
	// Playable means that the rules can bear the fault, so that it does not hold a preview up.
	Playable bool
	// Vetted means that the system has made sure that the fault follows from no other. It is then
	// reported even at a place that has an error.
	Vetted bool
}

// Checks is where a system declares its checks, so that it can report none that is not listed.
type Checks []*Check

// Error declares a check that blocks publishing.
func (list *Checks) Error(code, about string) *Check {
	return list.add(&Check{Code: code, About: about})
}

// Unfinished declares a check that blocks publishing, but not a preview.
func (list *Checks) Unfinished(code, about string) *Check {
	return list.add(&Check{Code: code, About: about, Playable: true})
}

// Warning declares a check that blocks neither.
func (list *Checks) Warning(code, about string) *Check {
	return list.add(&Check{Code: code, About: about, Warning: true, Playable: true})
}

func (list *Checks) add(c *Check) *Check {
	*list = append(*list, c)
	return c
}

// A Place is a value in a pack.
type Place struct {
	// Document is the message that holds it, as the system was given it.
	Document proto.Message
	// Path leads to it by Protobuf field names, list indexes and map keys.
	Path []string
	// Cells are where to draw it, if the document has a grid.
	Cells []Cell
}

// A Cell is a column and a row, from 0 at the top left.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (c Cell) String() string { return fmt.Sprintf("(%d, %d)", c.X, c.Y) }

// At returns the place that the steps lead to within a document.
func At(document proto.Message, steps ...any) Place { return Place{Document: document}.To(steps...) }

// To returns a place further in.
func (p Place) To(steps ...any) Place {
	path := append(make([]string, 0, len(p.Path)+len(steps)), p.Path...)
	for _, step := range steps {
		switch step := step.(type) { // A check makes many places, and reports few.
		case string:
			path = append(path, step)
		case int:
			path = append(path, strconv.Itoa(step))
		default:
			path = append(path, fmt.Sprint(step))
		}
	}
	return Place{Document: p.Document, Path: path}
}

// An Inspector takes a game's findings. It also knows what the loader could not read, so that a
// game can keep quiet about the consequences of a mistake that has been reported already.
type Inspector interface {
	// Report says what is wrong and how to fix it. It is ignored if the place has an error already.
	Report(check *Check, at Place, message, help string)
	// Hurried reports whether an author is waiting on a save. Checks that play the game can wait for publishing.
	Hurried() bool
	// Sound reports whether each place holds a value with no error, or is rightly absent.
	Sound(places ...Place) bool
	// Whole reports whether all the files of a collection, such as "realm/routes", were read.
	Whole(collection string) bool
	// Measure returns the size of a picture, or nil if it is missing or out of reach.
	Measure(path string) (*contentv1.Size, error)
	// Coherent reports whether no error so far keeps the content from being played as its author meant.
	Coherent() bool
}

// A Fact is a line of the report on a sound pack.
type Fact struct{ Label, Value string }

// A Table is a worked figure, or a list for reference, in the authors' manual.
type Table struct {
	Title, Note string
	Header      []string
	Rows        [][]string
}

// Add appends a row.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = strings.TrimSpace(fmt.Sprint(cell))
	}
	t.Rows = append(t.Rows, row)
}
