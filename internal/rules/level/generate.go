package level

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

// A layout is thrown away if it breaks a rule. Later tries are simpler, and the last is one that
// fits any size and any jump.
const (
	boldTries = 12
	allTries  = 36
)

// A builder is one try at a level.
type builder struct {
	*grid
	kit
	rng   *dice.Stream
	style style

	start cell
	// nooks are where a layout would like its pickups, and summit is the lowest row for its goal.
	nooks  []cell
	summit int
}

// GenerateAll returns the levels that a sound design asks for, from a seed.
func (d *Design) GenerateAll(seed uint64) (levels []*contentv1.Level, err error) {
	for place := range d.Count() {
		l, err := d.Generate(seed, place)
		if err != nil {
			return nil, err
		}
		levels = append(levels, l)
	}
	return levels, nil
}

// Generate returns the level in one place, from 0. It breaks no rule, save that a design with no
// enemy cannot have two. The same design and seed give the same level on every platform, whatever
// other levels there are. The error says why a design allows no level.
func (d *Design) Generate(seed uint64, place int) (*contentv1.Level, error) {
	tiles, err := d.newKit()
	if err != nil {
		return nil, err
	}
	size, rng := d.GetLevelHints().GetSize(), dice.New(seed, "level/"+strconv.Itoa(place))
	for try := range allTries {
		b := &builder{
			grid: d.newGrid(int(size.GetWidth()), int(size.GetHeight()), tiles.floor),
			kit:  tiles, rng: rng, style: d.styleOf(place), summit: int(size.GetHeight()),
		}
		l := &contentv1.Level{
			Id: fmt.Sprintf("1-%d", place+1), Theme: d.Theme(place),
			Size: &contentv1.LevelSize{Width: size.GetWidth(), Height: size.GetHeight()},
		}
		if b.layOut(try) && b.populate(l, place) && d.flawless(l, place) {
			return l, nil
		}
	}
	return nil, errors.New("no level fits the design: make levelHints.size larger")
}

func (b *builder) layOut(try int) bool {
	if b.Platformer() {
		return b.layOutPlatformer(try)
	}
	return b.layOutTopDown(try)
}

func (d *Design) flawless(l *contentv1.Level, place int) bool {
	peaceful := len(d.ids(enemy))+len(d.ids(boss)) == 0
	return !slices.ContainsFunc(d.survey(l, place, allSound).findings, func(f finding) bool { return f.rule != warnEnemyCount || !peaceful })
}

// between includes both ends, and returns low if they are the wrong way round.
func (b *builder) between(low, high int) int {
	return int(b.rng.Between(int64(low), int64(max(low, high))))
}

func (b *builder) oneIn(n int) bool { return b.between(1, n) == 1 }

func anyOf[T any](b *builder, choices ...T) T { return choices[b.between(0, len(choices)-1)] }
