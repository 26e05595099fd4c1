// Package labs serves LabService, and holds publishing to a pack's goals.
package labs

import (
	"context"
	"fmt"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/lab"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/balance"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

// A Service is a server's one lab.
type Service struct {
	store *store.Store
	lab   *lab.Lab
	jobs  chan struct{}
}

// New returns the service.
func New(s *store.Store) *Service {
	return &Service{s, lab.New(newCrew(s.Actions)), make(chan struct{}, mostJobs)}
}

// editionOf refuses a draft that has errors.
func editionOf(d *store.Draft) (*lab.Edition, error) {
	found, err := d.Check()
	if err != nil {
		return nil, err
	}
	if errs := found.Errors(); len(errs) > 0 {
		return nil, fault.New(pb.Reason_REASON_PACK_FLAWED, "bots cannot play a draft with errors ({errors}), starting in {document}: {message}",
			"errors", fmt.Sprint(len(errs)), "document", errs[0].File, "message", errs[0].Message)
	}
	return lab.Open(d.Source, found.Content), nil
}

func liveEdition(d *store.Draft) *lab.Edition { return lab.Open(d.Live.Source, d.Live.Pack) }

func (s *Service) open(ctx context.Context, name store.DraftName) (*store.Draft, *lab.Edition, error) {
	d, err := s.store.Draft(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	e, err := editionOf(d)
	return d, e, err
}

// CompareBalance is a part of LabService.
func (s *Service) CompareBalance(ctx context.Context, req *pb.CompareBalanceRequest, stream *connect.ServerStream[pb.CompareBalanceResponse]) error {
	d, err := s.store.Draft(ctx, req)
	if err != nil {
		return err
	}
	if len(req.GetSettings()) > 0 {
		edits, _, err := balance.Edits(d.Live.Source, d.Live.Pack, req.GetSettings())
		if err != nil {
			return err
		}
		d = d.Bare().With(store.VersionsOf(edits)...)
	}
	next, err := editionOf(d)
	if err != nil {
		return err
	}
	return run(ctx, s, stream, func(p *pb.LabProgress) *pb.CompareBalanceResponse { return &pb.CompareBalanceResponse{Progress: p} },
		func(ctx context.Context, job *lab.Job, reply *pb.CompareBalanceResponse) (err error) {
			live := liveEdition(d)
			if reply.Comparison, err = job.Compare(ctx, live, next, req.GetPlan().GetSystem(), lab.PlanOf(req.GetPlan())); err == nil {
				reply.Goals, err = job.Judge(ctx, next, next.GoalsSince(live))
			}
			return err
		})
}

// CheckGoals is a part of LabService.
func (s *Service) CheckGoals(ctx context.Context, req *pb.CheckGoalsRequest, stream *connect.ServerStream[pb.CheckGoalsResponse]) error {
	_, e, err := s.open(ctx, req)
	if err != nil {
		return err
	}
	return run(ctx, s, stream, func(p *pb.LabProgress) *pb.CheckGoalsResponse { return &pb.CheckGoalsResponse{Progress: p} },
		func(ctx context.Context, job *lab.Job, reply *pb.CheckGoalsResponse) (err error) {
			reply.Goals, err = job.Judge(ctx, e, e.Goals(""))
			return err
		})
}

func (s *Service) reported(ctx context.Context, req *pb.DrawReportRequest) (*lab.Edition, error) {
	if req.GetReleaseNumber() == 0 {
		_, e, err := s.open(ctx, req)
		return e, err
	}
	release, err := s.store.Numbered(ctx, req.GetPackId(), req.GetReleaseNumber())
	if err != nil {
		return nil, err
	}
	edition, err := s.store.Modded(ctx, release, req.GetModIds())
	if err != nil {
		return nil, err
	}
	return lab.Open(release.Source, edition.Pack), nil
}

// DrawReport is a part of LabService.
func (s *Service) DrawReport(ctx context.Context, req *pb.DrawReportRequest, stream *connect.ServerStream[pb.DrawReportResponse]) error {
	e, err := s.reported(ctx, req)
	if err != nil {
		return err
	}
	return run(ctx, s, stream, func(p *pb.LabProgress) *pb.DrawReportResponse { return &pb.DrawReportResponse{Progress: p} },
		func(ctx context.Context, job *lab.Job, reply *pb.DrawReportResponse) (err error) {
			reply.Plan, reply.Charts, err = job.Report(ctx, e, req.GetPlan().GetSystem(), lab.PlanOf(req.GetPlan()), req.GetSections())
			return err
		})
}

// SweepNumber is a part of LabService.
func (s *Service) SweepNumber(ctx context.Context, req *pb.SweepNumberRequest, stream *connect.ServerStream[pb.SweepNumberResponse]) error {
	_, e, err := s.open(ctx, req)
	if err != nil {
		return err
	}
	return run(ctx, s, stream, func(p *pb.LabProgress) *pb.SweepNumberResponse { return &pb.SweepNumberResponse{Progress: p} },
		func(ctx context.Context, job *lab.Job, reply *pb.SweepNumberResponse) (err error) {
			reply.Number, reply.Chart, err = job.Sweep(ctx, e, lab.PlanOf(req.GetPlan()), req)
			return err
		})
}

// TuneNumbers is a part of LabService.
func (s *Service) TuneNumbers(ctx context.Context, req *pb.TuneNumbersRequest, stream *connect.ServerStream[pb.TuneNumbersResponse]) error {
	d, e, err := s.open(ctx, req)
	if err != nil {
		return err
	}
	goal := req.GetGoal()
	if goal == nil {
		if goal, err = e.Goal(req.GetGoalId()); err != nil {
			return err
		}
	}
	return run(ctx, s, stream, func(p *pb.LabProgress) *pb.TuneNumbersResponse { return &pb.TuneNumbersResponse{Progress: p} },
		func(ctx context.Context, job *lab.Job, reply *pb.TuneNumbersResponse) (err error) {
			reply.Tuning, err = job.Tune(ctx, e, goal, req.GetNumbers())
			reply.Patches = patchesOf(d, reply.GetTuning().GetChanges())
			return err
		})
}

func patchesOf(d *store.Draft, changes []*pb.NumberChange) (patches []*pb.DocumentPatch) {
	byAddress := map[pack.Address]*pb.DocumentPatch{}
	for _, change := range changes {
		at := pack.Address{Collection: change.GetNumber().GetSubject().GetCollection(), Key: change.GetNumber().GetSubject().GetKey()}
		if byAddress[at] == nil {
			byAddress[at] = &pb.DocumentPatch{Collection: at.Collection, Key: at.Key, Etag: d.Entry(at).ETag()}
			patches = append(patches, byAddress[at])
		}
		byAddress[at].Values = append(byAddress[at].Values, &pb.FieldValue{Pointer: change.GetNumber().GetPointer(), Json: balance.Format(change.GetTo())})
	}
	return patches
}

// ListMetrics is a part of LabService.
func (s *Service) ListMetrics(ctx context.Context, req *pb.ListMetricsRequest) (*pb.ListMetricsResponse, error) {
	_, e, err := s.open(ctx, req)
	if err != nil {
		return nil, err
	}
	systems, err := s.lab.NewJob().Metrics(ctx, e)
	return &pb.ListMetricsResponse{Systems: systems}, err
}

// ListNumbers is a part of LabService.
func (s *Service) ListNumbers(ctx context.Context, req *pb.ListNumbersRequest) (*pb.ListNumbersResponse, error) {
	_, e, err := s.open(ctx, req)
	if err != nil {
		return nil, err
	}
	numbers, next, err := page.Slice(req, lab.Search(e.Numbers(), req.GetFilter()))
	return &pb.ListNumbersResponse{Numbers: numbers, NextPageToken: next}, err
}
