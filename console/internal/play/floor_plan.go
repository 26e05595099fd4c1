package play

import (
	"context"

	"github.com/waystone-games/waystone/console/internal/floorplan"
	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	// planDetail is about as many cells as the panel can show to a side.
	planDetail    = 128
	entranceColor = "#ffc36b"
)

// floorPlan returns that of the hero's location, or nil. Of its spawns it marks only the player's.
func (c *client) floorPlan(ctx context.Context, v view) (*floorplan.Plan, error) {
	id := v.here().doc.GetFloorPlan()
	if id == "" {
		return nil, nil
	}
	if cached, ok := v.plans.Load(id); ok {
		return cached.(*floorplan.Plan), nil
	}
	res, err := c.site.Pack.GetLevels(ctx, &pb.GetLevelsRequest{
		PackId: v.character.GetPackId(), ReleaseHash: v.character.GetReleaseHash(), LevelIds: []string{id},
	})
	// A preview may name a level that its draft lacks.
	if web.ReasonOf(err) == pb.Reason_REASON_LEVEL_NOT_FOUND || web.ReasonOf(err) == pb.Reason_REASON_SYSTEM_NOT_IN_PACK {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	plan := planOf(res.GetLevels()[0], res.GetDesign())
	v.plans.Store(id, plan)
	return plan, nil
}

// planOf takes a preview's level too, which may be flawed.
func planOf(l *contentv1.Level, design *contentv1.GameDesign) *floorplan.Plan {
	rows, palette := l.GetTiles(), design.GetTilesetPalette()
	plan := &floorplan.Plan{Height: len(rows), Color: func(x, y int) string {
		if row := rows[y].GetTiles(); x < len(row) && row[x] >= 0 && int(row[x]) < len(palette) {
			return palette[row[x]].GetColor()
		}
		return ""
	}}
	for _, row := range rows {
		plan.Width = max(plan.Width, len(row.GetTiles()))
	}
	for _, entity := range design.GetEntities() {
		if entity.GetKind() != contentv1.EntityKind_ENTITY_KIND_PLAYER {
			continue
		}
		for _, spawn := range l.GetSpawns() {
			if spawn.GetEntity() == entity.GetId() {
				plan.Marks = append(plan.Marks, floorplan.Mark{X: int(spawn.GetX()), Y: int(spawn.GetY()), Color: entranceColor})
			}
		}
	}
	return plan
}
