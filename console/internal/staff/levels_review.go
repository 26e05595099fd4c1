package staff

import (
	"cmp"
	"context"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/staff/levels"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// mostLevelFields are listed outright for a level. More, as when every spawn has moved, are folded away.
const mostLevelFields = 6

// sketchLevels pictures the levels that a draft adds or changes, as they are live and as they would be, by their keys.
func (p pages) sketchLevels(ctx context.Context, ws *workspace, differences []*pb.Difference) (map[string]templ.Component, error) {
	var ids []string
	for _, d := range differences {
		if d.GetCollection() == level.Levels && d.GetName() != "" {
			ids = append(ids, d.GetName())
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	l := lookup{site: p.Site, ws: ws}
	designs, err := l.documents(ctx, level.Designs, nil)
	if err != nil || len(designs) == 0 {
		return nil, err
	}
	live := levels.ReadDesign(parsed(cmp.Or(designs[0].GetLiveJson(), designs[0].GetJson())), nil)
	next := levels.ReadDesign(parsed(designs[0].GetJson()), nil)

	edited, err := l.documents(ctx, level.Levels, ids)
	sketches := map[string]templ.Component{}
	for _, doc := range edited {
		var before templ.Component
		if doc.GetLiveJson() != "" {
			before = live.Picture(parsed(doc.GetLiveJson()), levels.Card, "The live level")
		}
		sketches[doc.GetKey()] = beforeAndAfter(before, next.Picture(parsed(doc.GetJson()), levels.Card, "The draft's level"))
	}
	return sketches, err
}
