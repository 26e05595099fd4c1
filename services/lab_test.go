package services_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"connectrpc.com/connect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// resultOf reads a job to its end.
func resultOf[R any](stream *connect.ServerStreamForClient[R], err error) (last *R, _ error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	for stream.Receive() {
		last = stream.Msg()
	}
	return last, stream.Err()
}

// slowFen has Hollowmere's heroes take far too long.
func (a author) slowFen() {
	a.t.Helper()
	apptest.Must(a.Authoring.PatchDocuments(a.t.Context(), &pb.PatchDocumentsRequest{PackId: "hollowmere", Patches: []*pb.DocumentPatch{
		{Collection: "overworld/world", Key: "world", Values: []*pb.FieldValue{{Pointer: "/settings/xp_base", Json: "170"}}},
	}}))(a.t)
}

func (a author) overrides() (details []string) {
	a.t.Helper()
	for _, e := range apptest.Must(a.Admin.ListAuditEntries(a.t.Context(), &pb.ListAuditEntriesRequest{}))(a.t).GetEntries() {
		if e.GetAction() == "override goals" {
			details = append(details, e.GetDetail())
		}
	}
	return details
}

func TestAMissedGoalHoldsUpPublishingUntilItIsOverridden(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	a.slowFen()
	diff := apptest.Must(resultOf(a.Lab.CompareBalance(t.Context(), &pb.CompareBalanceRequest{PackId: "hollowmere"})))(t)
	changes := diff.GetComparison().GetSystems()[0].GetChanges()
	if !slices.ContainsFunc(changes, func(c *pb.MetricChange) bool { return strings.HasPrefix(c.GetSummary(), "First win day 14.3 → ") }) ||
		diff.GetGoals()[0].GetVerdict() != pb.GoalVerdict_GOAL_VERDICT_MISSED {
		t.Fatalf("the diff is %v", diff)
	}
	req := &pb.PublishDraftRequest{PackId: "hollowmere"}
	_, err := a.Authoring.PublishDraft(t.Context(), req)
	if info := apptest.Info(err); info.GetReason() != "GOAL_MISSED" || !strings.Contains(info.GetMetadata()["goals"], "first-win") || len(a.overrides()) > 0 {
		t.Fatalf("publishing gives %v", err)
	}
	req.OverrideGoals = true
	apptest.Must(a.Authoring.PublishDraft(t.Context(), req))(t)
	if audited := a.overrides(); len(audited) != 1 || !strings.Contains(audited[0], "first-win: First win day (p50) is") {
		t.Errorf("the audit log has %q", audited)
	}

	// A change that bears on no goal is not held to those that are missed already.
	apptest.Must(a.Authoring.PatchDocuments(t.Context(), &pb.PatchDocumentsRequest{PackId: "hollowmere", Patches: []*pb.DocumentPatch{
		{Collection: "pack", Key: "pack", Values: []*pb.FieldValue{{Pointer: "/name", Json: `"Slowmere"`}}},
	}}))(t)
	apptest.Must(a.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "hollowmere"}))(t)
}

func TestABalanceChangeIsComparedAndHeldToTheGoals(t *testing.T) {
	t.Parallel()
	a, slower := author{apptest.New(t).Admin(t), t}, map[string]float64{"overworld.xp_base": 170}
	diff := apptest.Must(resultOf(a.Lab.CompareBalance(t.Context(), &pb.CompareBalanceRequest{PackId: "hollowmere", Settings: slower})))(t)
	if len(diff.GetComparison().GetSystems()[0].GetChanges()) == 0 {
		t.Errorf("the diff is %v", diff)
	}
	req := &pb.UpdateBalanceRequest{PackId: "hollowmere", Values: slower}
	apptest.Refused(a.Admin.UpdateBalance(t.Context(), req))(t, "GOAL_MISSED")
	req.OverrideGoals = true
	made := apptest.Must(a.Admin.UpdateBalance(t.Context(), req))(t).GetChange().GetRelease()
	apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "hollowmere", RevertNumber: made.GetNumber()}))(t)
	if audited := a.overrides(); len(audited) != 1 {
		t.Errorf("the audit log has %q", audited)
	}
}

func TestATuningIsADraftEditToAccept(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	a.slowFen()
	number := apptest.Must(a.Lab.ListNumbers(t.Context(), &pb.ListNumbersRequest{PackId: "hollowmere", Filter: "xp_base"}))(t).GetNumbers()[0]
	goal := &contentv1.Goal{Id: "quick", Metric: "first_win_day", Max: new(15.0), Days: 30, Seeds: 20}
	tuned := apptest.Must(resultOf(a.Lab.TuneNumbers(t.Context(), &pb.TuneNumbersRequest{
		PackId: "hollowmere", Aim: &pb.TuneNumbersRequest_Goal{Goal: goal}, Numbers: []string{number.GetName()},
	})))(t)
	if to := tuned.GetTuning().GetChanges()[0].GetTo(); number.GetValue() != 170 || !tuned.GetTuning().GetConfirmed() || to < 110 || to > 135 {
		t.Fatalf("the tuning is %v", tuned)
	}
	accept := &pb.PatchDocumentsRequest{PackId: "hollowmere", Patches: tuned.GetPatches()}
	apptest.Must(a.Authoring.PatchDocuments(t.Context(), accept))(t)
	apptest.Refused(a.Authoring.PatchDocuments(t.Context(), accept))(t, "STALE_ETAG")
	apptest.Must(a.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{PackId: "hollowmere"}))(t)
}

func TestADeathOnAChartOpensInAPreview(t *testing.T) {
	t.Parallel()
	for system, packID := range map[string]string{"realm": "emberfall", "run": "emberfall", "overworld": "hollowmere"} {
		t.Run(system, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			viewer := app.Staff(t, pb.Role_ROLE_VIEWER)
			report := apptest.Must(resultOf(viewer.Lab.DrawReport(t.Context(), &pb.DrawReportRequest{
				PackId: packID, Plan: &pb.LabPlan{System: system, Seeds: 4, Bot: contentv1.BotSkill_BOT_SKILL_NOVICE}, Sections: []string{"deaths"},
			})))(t)
			point := report.GetCharts()[0].GetPoints()[0]
			made := apptest.Must(viewer.Preview.CreatePreview(t.Context(), &pb.CreatePreviewRequest{PackId: packID, Setup: point.GetExample()}))(t)
			got := apptest.Must(apptest.Dial(app.URL, made.GetToken()).Character.GetCharacter(t.Context(), &pb.GetCharacterRequest{CharacterId: made.GetPreview().GetId()}))(t).GetCharacter()
			shown := map[string]bool{
				"realm":     got.GetRealm().GetFight().GetEncounter().GetId() == point.GetSubject().GetKey(),
				"run":       got.GetRun().GetMode() == pb.RunMode_RUN_MODE_COMBAT,
				"overworld": got.GetOverworld().GetLevel() > 1,
			}
			if !shown[system] {
				t.Errorf("%v opens as %v", point, got)
			}
		})
	}
}

func TestTheLabRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a := author{app.Admin(t), t}
	report := func(c *apptest.Client, plan *pb.LabPlan) (*pb.DrawReportResponse, error) {
		return resultOf(c.Lab.DrawReport(t.Context(), &pb.DrawReportRequest{PackId: "emberfall", Plan: plan}))
	}
	apptest.Refused(report(app.Player(t), nil))(t, "NOT_ALLOWED")
	apptest.Refused(report(a.Client, &pb.LabPlan{Seeds: 2001}))(t, "INVALID_REQUEST")
	apptest.Refused(report(a.Client, &pb.LabPlan{System: "scenes"}))(t, "INVALID_REQUEST")
	apptest.Refused(report(a.Client, &pb.LabPlan{System: "levels"}))(t, "SYSTEM_NOT_IN_PACK")
	apptest.Refused(a.Preview.CreatePreview(t.Context(), &pb.CreatePreviewRequest{PackId: "emberfall", Setup: &pb.PreviewSetup{
		BotRun: &pb.BotRun{System: "run", Boon: &pb.Holding{Collection: "run/relics", Id: "none"}},
	}}))(t, "INVALID_REQUEST")
	a.set("", monsters, "ash-rat", "/hp", "0")
	apptest.Refused(report(a.Client, nil))(t, "PACK_FLAWED")
}

func TestJobsAreBoundedAndEndWhenTheirCallersHangUp(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	long := &pb.DrawReportRequest{PackId: "emberfall", Plan: &pb.LabPlan{System: "run", Seeds: 2000}, Sections: []string{"effects"}}
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	for range 16 {
		if stream := apptest.Must(a.Lab.DrawReport(ctx, long))(t); !stream.Receive() || stream.Msg().GetProgress().GetStage() == "" {
			t.Fatalf("the first word is %v, %v", stream.Msg(), stream.Err())
		}
	}
	short := &pb.SweepNumberRequest{PackId: "hollowmere", Number: "xp_base", Steps: 2, Plan: &pb.LabPlan{Seeds: 3}}
	apptest.Refused(resultOf(a.Lab.SweepNumber(t.Context(), short)))(t, "LAB_BUSY")
	hangUp()
	apptest.Eventually(t, func() bool {
		swept, err := resultOf(a.Lab.SweepNumber(t.Context(), short))
		return err == nil && len(swept.GetChart().GetPoints()) == 2
	})
}
