package store

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/uuid"
)

func TestSketchesCountEachPlayerOnce(t *testing.T) {
	t.Parallel()
	for players, slack := range map[int]int{1: 0, sketchSize - 1: 0, 5000: 500, 200_000: 20_000} {
		var whole, east, west sketch
		for i := range players {
			id := requestKey(uuid.Nil, strconv.Itoa(i))
			if whole.addAccount(id); i%3 != 0 {
				east.addAccount(id)
			}
			if i%3 != 1 {
				west.addAccount(id)
			}
		}
		for _, hash := range west {
			east.add(hash)
		}
		if got := east.size(); !slices.Equal(east, whole) || got < players-slack || got > players+slack {
			t.Errorf("%d players count as %d on two servers, and %d on one", players, got, whole.size())
		}
	}
}
