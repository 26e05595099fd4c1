package catalog

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/services/internal/gate"
)

func (s service) GetLevels(ctx context.Context, req *pb.GetLevelsRequest) (*pb.GetLevelsResponse, error) {
	e, err := s.store.Edition(ctx, gate.Caller(ctx), req.GetPackId(), req.GetReleaseHash())
	if err != nil {
		return nil, err
	}
	if e.Pack.GetLevels() == nil {
		return nil, fault.New(pb.Reason_REASON_SYSTEM_NOT_IN_PACK, "the pack has no {system}", "system", level.System.Name)
	}
	levels, err := level.Pick(e.Pack.GetLevels().GetLevels(), req.GetLevelIds())
	if err != nil {
		return nil, err
	}
	catalog, err := s.catalogs.resolve(ctx, e, gate.Caller(ctx).Languages)
	if err != nil {
		return nil, err
	}
	public := catalog.GetContent().GetLevels()
	design := level.NewDesign(proto.CloneOf(public.GetGdd()))
	for i, tile := range design.GetTilesetPalette() {
		tile.Climbable = new(design.Climbable(i))
	}
	reply := &pb.GetLevelsResponse{
		ReleaseHash: e.Hash, Design: design.GameDesign, Levels: slices.Clone(levels),
		ImpassableTiles: design.Impassable(), NpcLines: public.GetNpcDialogue().GetNpcs(),
	}
	for i, l := range levels { // The name of an author's file is no business of a player's.
		reply.Levels[i] = &contentv1.Level{Id: l.GetId(), Theme: l.GetTheme(), Size: l.GetSize(), Tiles: l.GetTiles(), Spawns: l.GetSpawns(), Goal: l.GetGoal()}
	}
	allowCaching(ctx, req.GetReleaseHash())
	return reply, nil
}
