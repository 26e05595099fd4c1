package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
)

// timeOf returns 0 for an id that has no time.
func timeOf(deadlines []*statev1.Deadline, id string) int64 {
	for _, d := range deadlines {
		if d.GetId() == id {
			return d.GetAt()
		}
	}
	return 0
}

func setTime(deadlines *[]*statev1.Deadline, id string, at int64) {
	*deadlines = slices.DeleteFunc(*deadlines, func(d *statev1.Deadline) bool { return d.GetId() == id })
	*deadlines = append(*deadlines, &statev1.Deadline{Id: id, At: at})
}
