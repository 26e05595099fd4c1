package level

import (
	"slices"

	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A style is a kind of place.
type style int

const (
	halls style = iota
	caves
	wilds
	shore
	town
	arena
)

var styleWords = [...]string{
	halls: "dungeon castle keep crypt tomb temple chapel church hall palace tower prison vault library lab laboratory factory mill ship station base fort fortress mansion house inn ruin catacomb windlass",
	caves: "cave cavern mine grotto sewer lair den burrow tunnel underground volcano hive nest depth",
	wilds: "forest wood jungle field meadow grassland plain garden desert hill mountain valley marsh swamp snow tundra farm wild moor height",
	shore: "island isle beach shore coast strand lake sea ocean reef lagoon bay river",
	town:  "village town city street alley market harbour harbor port camp rooftop square urban suburb hamlet",
	arena: "arena space court stadium ring pit board void orbit asteroid nebula galaxy",
}

var genreStyles = map[string][]style{
	"top-down-adventure": {wilds, shore, caves, halls},
	"top-down-rpg":       {town, wilds, halls},
	"dungeon-crawler":    {halls, caves},
	"beat-em-up":         {town, arena},
	"puzzle":             {halls, arena},
	"platformer":         {wilds, caves, town},
	"action-platformer":  {halls, caves, town},
}

// styleOf goes by the last word of a theme that names a place, so a "forest temple" is a temple.
// Any other theme keeps to one style that suits the genre.
func (d *Design) styleOf(place int) style {
	theme := d.Theme(place)
	for _, word := range slices.Backward(words.Split(theme)) {
		if i := slices.IndexFunc(styleWords[:], func(list string) bool { return words.Mentions(word, list) }); i >= 0 {
			return style(i)
		}
	}
	suited := genreStyles[d.GetGenre()]
	switch {
	case len(suited) == 0:
		return arena
	case theme == "":
		return suited[place%len(suited)]
	}
	return suited[dice.New(0, theme).Pick(int64(len(suited)))]
}
