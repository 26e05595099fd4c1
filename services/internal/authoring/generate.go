package authoring

import (
	"context"
	"fmt"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/store"
)

func (s service) GenerateLevels(ctx context.Context, req *pb.GenerateLevelsRequest) (*pb.GenerateLevelsResponse, error) {
	if req.GetValidateOnly() {
		d, err := s.store.Draft(ctx, req)
		if err != nil {
			return nil, err
		}
		_, made, err := s.generate(d, req)
		return &pb.GenerateLevelsResponse{Levels: unsaved(made)}, err
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.GenerateLevelsResponse, error) {
		versions, made, err := s.generate(d, req)
		if err != nil {
			return nil, err
		}
		saved, err := tx.Save(ctx, d, d.With(versions...), "generate")
		return &pb.GenerateLevelsResponse{Levels: made, ChangeId: saved.Change}, err
	})
}

// unsaved takes away the keys that new levels would have had.
func unsaved(made []*pb.MadeLevel) []*pb.MadeLevel {
	for _, l := range made {
		if !l.GetReplaces() {
			l.Key = ""
		}
	}
	return made
}

func (s service) generate(d *store.Draft, req *pb.GenerateLevelsRequest) ([]store.Version, []*pb.MadeLevel, error) {
	design, err := designOf(d)
	if err != nil {
		return nil, nil, err
	}
	var levels []*contentv1.Level
	switch place, present := int(req.GetNumber())-1, d.In(level.Levels); {
	case place < 0:
		levels, err = design.GenerateAll(req.GetSeed())
	case place > len(present):
		return nil, nil, fault.Invalid("number", fmt.Sprintf("must be at most %d, which adds a level after the last", len(present)+1))
	default:
		levels = make([]*contentv1.Level, 1)
		if levels[0], err = design.Generate(req.GetSeed(), place); err == nil {
			levels[0].Id = s.idForPlace(d, place, levels[0].GetId())
		}
	}
	if err != nil {
		return nil, nil, fault.New(pb.Reason_REASON_DESIGN_UNUSABLE, "{why}", "why", err.Error())
	}
	return s.placeLevels(d, levelfile.List(levels).Children)
}

// idForPlace returns the id of the draft's level in a place, or else one that no level has.
func (s service) idForPlace(d *store.Draft, place int, usual string) string {
	if present := d.In(level.Levels); place < len(present) && s.label(present[place]).ID != "" {
		return s.label(present[place]).ID
	}
	if ids := s.idsIn(d, level.Levels); ids[usual] {
		return freeID(ids, usual)
	}
	return usual
}
