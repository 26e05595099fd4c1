package admin

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListAuditEntries(ctx context.Context, req *pb.ListAuditEntriesRequest) (*pb.ListAuditEntriesResponse, error) {
	entries, next, err := page.Of(req,
		func(after store.AuditCursor, limit int) ([]store.AuditEntry, error) {
			return s.store.AuditLog(ctx, req, after, limit)
		},
		func(e store.AuditEntry) store.AuditCursor { return e.AuditCursor })
	if err != nil {
		return nil, err
	}
	actions, err := s.store.AuditActions(ctx)
	return &pb.ListAuditEntriesResponse{Entries: each(entries, entryView), NextPageToken: next, Actions: actions}, err
}

func entryView(e store.AuditEntry) *pb.AuditEntry {
	return &pb.AuditEntry{
		Id: e.ID.String(), Time: timestamppb.New(e.Time), Actor: e.Actor, Action: e.Action, Subject: e.Subject, Detail: e.Detail,
		PackId: e.PackID, Draft: e.Draft, Collection: e.Document.Collection, Key: e.Document.Key, ReleaseNumber: e.Release,
	}
}
