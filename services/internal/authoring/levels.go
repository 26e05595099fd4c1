package authoring

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/view"
)

var designAddress = pack.Address{Collection: level.Designs, Key: "gdd"}

// designOf refuses a draft whose design is missing or has errors.
func designOf(d *store.Draft) (*level.Design, error) {
	found, err := d.CheckFor(level.Designs)
	if err != nil {
		return nil, err
	}
	if found.Content.GetLevels().GetGdd() == nil {
		return nil, fault.New(pb.Reason_REASON_DESIGN_UNUSABLE, "the draft has no game design")
	}
	for _, diagnostic := range found.In(designAddress) {
		if diagnostic.Severity == pack.Error {
			return nil, fault.New(pb.Reason_REASON_DESIGN_UNUSABLE, "the game design has an error: {error}", "error", diagnostic.Message)
		}
	}
	return level.NewDesign(found.Content.GetLevels().GetGdd()), nil
}

// placeLevels gives each level the address of the draft's one with its id, or a new one.
func (s service) placeLevels(d *store.Draft, levels []*jsontree.Node) (versions []store.Version, made []*pb.MadeLevel, err error) {
	taken, adder := map[string]pack.Address{}, newAdder(d)
	for _, doc := range slices.Backward(d.In(level.Levels)) {
		taken[s.label(doc).ID] = doc.Address
	}
	for _, tree := range levels {
		id := tree.Get("id").Text
		at, replaces := taken[id]
		v := store.Version{Address: at, Next: pack.DocumentOf(at, tree)}
		if !replaces {
			if v, err = adder.add(level.Levels, tree); err != nil {
				return nil, nil, err
			}
		}
		if len(v.Next.JSON) > pack.MaxDocumentBytes {
			return nil, nil, fault.Invalid("levels", fmt.Sprintf("the level %q is larger than 1 MiB", id))
		}
		versions, made = append(versions, v), append(made, &pb.MadeLevel{Id: id, Json: string(v.Next.JSON), Key: v.Key, Replaces: replaces})
	}
	return versions, made, nil
}

func (s service) SurveyLevel(ctx context.Context, req *pb.SurveyLevelRequest) (*pb.SurveyLevelResponse, error) {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	d, at, err := withLevel(d, req)
	if err != nil {
		return nil, err
	}
	design, err := designOf(d)
	if err != nil {
		return nil, err
	}
	found, err := d.CheckFor(level.Levels)
	if err != nil {
		return nil, err
	}
	survey, diagnostics := new(pb.LevelSurvey), found.In(at)
	for i, diagnostic := range view.Diagnostics(diagnostics) {
		finding := &pb.LevelFinding{Diagnostic: diagnostic}
		for _, c := range diagnostics[i].Cells {
			finding.Cells = append(finding.Cells, &pb.LevelCell{X: int32(c.X), Y: int32(c.Y)})
		}
		survey.Findings = append(survey.Findings, finding)
	}
	// A tile that could not be read is decoded as the first of the palette.
	if slices.ContainsFunc(diagnostics, func(d pack.Diagnostic) bool { return level.Unreadable(d.Code) }) {
		return &pb.SurveyLevelResponse{Survey: survey}, nil
	}
	place := slices.IndexFunc(d.In(level.Levels), func(doc *pack.Document) bool { return doc.Address == at })
	rows, count := design.Reach(found.Content.GetLevels().GetLevels()[place])
	survey.Reach, survey.ReachableCount = rows, int32(count)
	return &pb.SurveyLevelResponse{Survey: survey}, nil
}

// withLevel returns the draft as it would be with the request's level, and that level's address.
func withLevel(d *store.Draft, req *pb.SurveyLevelRequest) (*store.Draft, pack.Address, error) {
	at := pack.Address{Collection: level.Levels, Key: req.GetKey()}
	if req.GetKey() != "" || req.GetJson() == "" {
		if _, err := findKept(d, at, ""); err != nil || req.GetJson() == "" {
			return d, at, err
		}
	}
	tree, err := parse("json", req.GetJson())
	if err != nil {
		return nil, at, err
	}
	v := store.Version{Address: at, Next: pack.DocumentOf(at, tree)}
	if req.GetKey() == "" {
		if v, err = newAdder(d).add(level.Levels, tree); err != nil {
			return nil, at, err
		}
	}
	return d.With(v), v.Address, nil
}
