package authoring

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/assets"
)

const mostSheetProblems = 500

func dialectOf(req interface{ GetSemicolons() bool }) sheet.Dialect {
	if req.GetSemicolons() {
		return sheet.Semicolons
	}
	return sheet.Commas
}

func (s service) ExportSheet(ctx context.Context, req *pb.ExportSheetRequest) (*pb.ExportSheetResponse, error) {
	c, err := collection(req.GetCollection())
	if err != nil {
		return nil, err
	}
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return nil, err
	}
	return &pb.ExportSheetResponse{Csv: sheet.Export(d.Source, c, dialectOf(req))}, nil
}

func (s service) ImportSheet(ctx context.Context, req *pb.ImportSheetRequest) (*pb.ImportSheetResponse, error) {
	c, err := collection(req.GetCollection())
	if err != nil {
		return nil, err
	}
	return s.importSheet(ctx, req, "import", func(source *pack.Source, resolution sheet.Resolution) *sheet.Plan {
		return sheet.Import(source, c, req.GetCsv(), resolution)
	})
}

type sheetRequest interface {
	draftRequest
	GetValidateOnly() bool
	GetEtag() string
	GetResolution() pb.SheetResolution
}

var resolutions = map[pb.SheetResolution]sheet.Resolution{
	pb.SheetResolution_SHEET_RESOLUTION_KEEP_DRAFT: sheet.KeepDraft,
	pb.SheetResolution_SHEET_RESOLUTION_USE_SHEET:  sheet.UseSheet,
}

// importSheet reviews a plan with no lock held. To apply it, it plans again under the lock.
func (s service) importSheet(ctx context.Context, req sheetRequest, action string, planner func(*pack.Source, sheet.Resolution) *sheet.Plan) (*pb.ImportSheetResponse, error) {
	if req.GetValidateOnly() {
		d, err := s.store.Draft(ctx, req)
		if err != nil {
			return nil, err
		}
		plan := planner(d.Source, resolutions[req.GetResolution()])
		_, review, err := tryPlan(d, plan, true)
		review.Differences, review.Problems = planViews(d, plan), sheetProblemViews(plan)
		return &pb.ImportSheetResponse{Review: review}, err
	}
	if req.GetEtag() == "" {
		return nil, fault.Invalid("etag", "must be that of a review; call with validate_only first, and correct what blocks the import")
	}
	return change(ctx, s, req, func(ctx context.Context, tx *store.Tx, d *store.Draft) (*pb.ImportSheetResponse, error) {
		next, review, err := tryPlan(d, planner(d.Source, resolutions[req.GetResolution()]), false)
		if err != nil {
			return nil, err
		}
		if review.GetEtag() != req.GetEtag() {
			return nil, fault.New(pb.Reason_REASON_STALE_ETAG, "the import would no longer make the changes that were reviewed; review it again")
		}
		saved, err := tx.Save(ctx, d, next, action)
		return &pb.ImportSheetResponse{Review: review, ChangeId: saved.Change}, err
	})
}

// tryPlan returns the draft as a plan would leave it, and adds the errors that it would gain to the plan's problems.
func tryPlan(d *store.Draft, plan *sheet.Plan, thorough bool) (_ *store.Draft, review *pb.SheetReview, err error) {
	review = &pb.SheetReview{RowCount: int32(plan.Rows), AbsentCount: int32(plan.Absent), ConflictCount: int32(plan.Conflicts), Language: plan.Language}
	versions, edits, adder := make([]store.Version, len(plan.Edits)), map[pack.Address]*sheet.Edit{}, newAdder(d)
	for i, e := range plan.Edits {
		if e.Before != nil {
			versions[i] = store.Version{Address: e.Address, Next: pack.DocumentOf(e.Address, e.After)}
			review.ChangedCount++
		} else if versions[i], err = adder.add(e.Collection, e.After); err != nil {
			return nil, review, err
		}
		edits[versions[i].Address] = e
	}
	next := d.With(versions...)
	broken, err := newErrors(d, next, thorough)
	for _, diagnostic := range broken {
		plan.Note(edits[diagnostic.Document], diagnostic)
	}
	review.AddedCount = int32(len(plan.Edits)) - review.GetChangedCount()
	review.NewErrorCount, review.ProblemCount = int32(len(broken)), int32(len(plan.Problems))
	if !plan.Blocked() {
		review.Etag = plan.Hash()
	}
	return next, review, err
}

func planViews(d *store.Draft, plan *sheet.Plan) (views []*pb.Difference) {
	for _, e := range plan.Edits {
		doc, edit := e.Before, pb.Edit_EDIT_CHANGED
		if doc == nil {
			doc, edit = pack.DocumentOf(e.Address, e.After), pb.Edit_EDIT_ADDED
		}
		l := doc.Label()
		views = append(views, &pb.Difference{
			Collection: e.Collection, Key: e.Key, Name: l.ID, Title: l.Title, ArtUrl: assets.URL(d.Source.Asset(l.Art)), Edit: edit, Fields: changeViews(e.Changes),
		})
	}
	return views
}

func sheetProblemViews(plan *sheet.Plan) (views []*pb.SheetProblem) {
	for _, p := range plan.Gravest(mostSheetProblems) {
		view := &pb.SheetProblem{
			Severity: pb.Severity_SEVERITY_ERROR, Blocking: p.Level == sheet.Blocking,
			Row: int32(p.Row), Column: p.Letters(), Place: p.String(), Message: p.Message, Help: p.Help,
		}
		if p.Level == sheet.Warning {
			view.Severity = pb.Severity_SEVERITY_WARNING
		}
		views = append(views, view)
	}
	return views
}
