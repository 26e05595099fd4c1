package admin

import (
	"context"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/narrate"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListTimeline(ctx context.Context, req *pb.ListTimelineRequest) (*pb.ListTimelineResponse, error) {
	moments, next, err := page.Of(req,
		func(at store.TimelineCursor, limit int) ([]store.Moment, error) {
			return s.store.Timeline(ctx, req.GetCharacterId(), at, limit)
		},
		func(m store.Moment) store.TimelineCursor { return m.Cursor })
	return &pb.ListTimelineResponse{Entries: each(moments, make(tellers).entry), NextPageToken: next}, err
}

// tellers tell each row with the names that its own content had.
type tellers map[*store.Edition]*narrate.Teller

func (t tellers) entry(m store.Moment) *pb.TimelineEntry {
	r := m.Remark
	entry := &pb.TimelineEntry{Time: r.GetTime(), Summary: r.GetSummary(), Author: r.GetAuthor(), Reason: r.GetText(), RemarkKind: r.GetKind()}
	if m.Row == nil {
		return entry
	}
	if t[m.Edition] == nil {
		t[m.Edition] = narrate.New(m.Edition.Pack, func(text *contentv1.Text) string { return m.Edition.Content.Say(text, nil) })
	}
	entry.Time, entry.Version, entry.Lines = m.Row.GetTime(), m.Row.GetVersion(), t[m.Edition].Change(m.Row.GetEvents())
	if r == nil {
		entry.Summary = narrate.Deed(m.Row)
	}
	return entry
}
