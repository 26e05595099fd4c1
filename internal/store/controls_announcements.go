package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	maxAnnouncements = 50
	announcementLife = 24 * time.Hour
)

func unended(all []*pb.Announcement, now time.Time) []*pb.Announcement {
	return slices.DeleteFunc(slices.Clone(all), func(a *pb.Announcement) bool { return !now.Before(a.GetEndTime().AsTime()) })
}

func (c *Controls) showing(now time.Time) []*pb.Announcement {
	return slices.DeleteFunc(unended(c.stored.GetAnnouncements(), now), func(a *pb.Announcement) bool { return now.Before(a.GetStartTime().AsTime()) })
}

// Announce schedules a message for a pack's players.
func (tx *Tx) Announce(ctx context.Context, req *pb.CreateAnnouncementRequest) (*pb.Announcement, error) {
	now := tx.store.Now()
	a := &pb.Announcement{Id: uuid.NewString(), Message: req.GetMessage(), StartTime: cmp.Or(req.GetStartTime(), timestamppb.New(now))}
	start := a.GetStartTime().AsTime()
	a.EndTime = cmp.Or(req.GetEndTime(), timestamppb.New(start.Add(announcementLife)))
	switch end := a.GetEndTime().AsTime(); {
	case !a.GetStartTime().IsValid():
		return nil, fault.Invalid("start_time", "must be in the years 1 to 9999")
	case !a.GetEndTime().IsValid():
		return nil, fault.Invalid("end_time", "must be in the years 1 to 9999")
	case !end.After(start) || !end.After(now):
		return nil, fault.Invalid("end_time", "must be in the future, and after the start")
	}
	_, err := tx.changeControls(ctx, req.GetPackId(), func(c *statev1.Controls, _ *ent.World) (AuditEntry, error) {
		if c.Announcements = append(unended(c.GetAnnouncements(), now), a); len(c.GetAnnouncements()) > maxAnnouncements {
			return AuditEntry{}, fault.New(pb.Reason_REASON_TOO_MANY_CONTROLS, "a pack may have {limit} announcements; delete one first", "limit", strconv.Itoa(maxAnnouncements))
		}
		slices.SortStableFunc(c.Announcements, func(x, y *pb.Announcement) int { return x.GetStartTime().AsTime().Compare(y.GetStartTime().AsTime()) })
		return announcementEntry("announce", a), nil
	})
	return a, err
}

// DeleteAnnouncement withdraws one.
func (tx *Tx) DeleteAnnouncement(ctx context.Context, packID, id string) error {
	_, err := tx.changeControls(ctx, packID, func(c *statev1.Controls, _ *ent.World) (AuditEntry, error) {
		i := slices.IndexFunc(c.GetAnnouncements(), func(a *pb.Announcement) bool { return a.GetId() == id })
		if i < 0 {
			return AuditEntry{}, fault.New(pb.Reason_REASON_ANNOUNCEMENT_NOT_FOUND, "the pack has no such announcement")
		}
		entry := announcementEntry("withdraw announcement", c.GetAnnouncements()[i])
		c.Announcements = slices.Delete(c.Announcements, i, i+1)
		return entry, nil
	})
	return err
}

func announcementEntry(action string, a *pb.Announcement) AuditEntry {
	from, to := a.GetStartTime().AsTime().Format(time.RFC3339), a.GetEndTime().AsTime().Format(time.RFC3339)
	return AuditEntry{Action: action, Subject: "announcement", Detail: fmt.Sprintf("from %s to %s\n%s", from, to, a.GetMessage())}
}
