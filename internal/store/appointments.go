package store

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent/draft"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/rollout"
)

// Appointments returns what is set to happen in the pack of a live release, soonest first.
func (s *Store) Appointments(ctx context.Context, live *Release, controls *Controls) (all []*pb.Appointment, err error) {
	drafts, err := s.db.Draft.Query().Where(draft.PackID(live.PackID), draft.PublishTimeNotNil()).Select(draft.FieldName, draft.FieldPublishTime).All(ctx)
	now := s.Now()
	add := func(kind pb.AppointmentKind, at time.Time, subject string) {
		if at.After(now) {
			all = append(all, &pb.Appointment{Kind: kind, Time: timestamppb.New(at), Subject: subject})
		}
	}
	for _, d := range drafts {
		add(pb.AppointmentKind_APPOINTMENT_KIND_DRAFT_PUBLISHED, *d.PublishTime, d.Name)
	}
	for _, mod := range pack.Mods(live.Source) {
		if !rollout.Off(mod) {
			start, _ := rollout.Time(mod.GetStartTime())
			end, _ := rollout.Time(mod.GetEndTime())
			add(pb.AppointmentKind_APPOINTMENT_KIND_MOD_STARTS, start, mod.GetId())
			add(pb.AppointmentKind_APPOINTMENT_KIND_MOD_ENDS, end, mod.GetId())
		}
	}
	for _, a := range controls.stored.GetAnnouncements() {
		if start := a.GetStartTime().AsTime(); start.After(now) {
			add(pb.AppointmentKind_APPOINTMENT_KIND_ANNOUNCEMENT_STARTS, start, a.GetMessage())
		} else {
			add(pb.AppointmentKind_APPOINTMENT_KIND_ANNOUNCEMENT_ENDS, a.GetEndTime().AsTime(), a.GetMessage())
		}
	}
	slices.SortStableFunc(all, func(a, b *pb.Appointment) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) })
	return all, err
}
