package levels

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

//go:embed starters
var starters embed.FS

// Starter returns a sound design to begin from, "top-down" or "platformer", or else nil.
func Starter(name, title string) *jsontree.Node {
	text, err := starters.ReadFile("starters/" + name + ".json")
	if err != nil {
		return nil
	}
	design, _ := jsontree.Parse(text) // Both are objects.
	design, _ = design.With(jsontree.Text(fmt.Sprintf("%.40s", title)), "title")
	return design
}

// Blank returns the JSON of an empty room of the design's size, with the player in its bottom left
// corner, for the place after some levels.
func (d Design) Blank(id string, place int) string {
	type spawn struct {
		Entity string `json:"entity"`
		X      int    `json:"x"`
		Y      int    `json:"y"`
	}
	const least, most = 8, 40
	size := d.rules.GetLevelHints().GetSize()
	width, height := min(max(int(size.GetWidth()), least), most), min(max(int(size.GetHeight()), least), most)
	first := func(passable bool) int {
		return max(0, slices.IndexFunc(d.Tiles, func(t Tile) bool { return t.Passable == passable }))
	}
	room := slices.Repeat([]int{first(true)}, width)
	room[0], room[width-1] = first(false), first(false)
	rows := slices.Repeat([][]int{room}, height)
	rows[0] = slices.Repeat([]int{first(false)}, width)
	rows[height-1] = rows[0]

	var spawns []spawn
	if players := d.Of("player"); len(players) > 0 {
		spawns = append(spawns, spawn{players[0].ID, 1, height - 2})
	}
	text, _ := json.Marshal(struct { // It has only words and whole numbers.
		ID     string  `json:"id"`
		Theme  string  `json:"theme,omitempty"`
		Size   [2]int  `json:"size"`
		Tiles  [][]int `json:"tiles"`
		Spawns []spawn `json:"spawns,omitempty"`
	}{id, d.rules.Theme(place), [2]int{width, height}, rows, spawns})
	return string(text)
}
