package words

import (
	"fmt"
	"strings"
)

// Times names a number of one thing, such as "Salve ×2".
func Times(name string, n int32) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s ×%d", name, n)
}

// OutOf leaves out a goal that is not known.
func OutOf(n, goal int32) string {
	if goal == 0 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%d of %d", n, goal)
}

// Spelled makes a name of an id.
func Spelled(id string) string {
	return Capital(strings.NewReplacer("-", " ", "_", " ").Replace(id))
}

// Lineup counts names that repeat, such as "Wolf ×2, Crow".
func Lineup(all []string) string {
	var names []string
	numbers := map[string]int32{}
	for _, name := range all {
		if numbers[name]++; numbers[name] == 1 {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = Times(name, numbers[name])
	}
	return strings.Join(names, ", ")
}
