package store

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/journalentry"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A Cursor is the place of an event in a character's history.
type Cursor struct {
	Version int64
	Index   int32
}

// Events returns what has happened to one of the caller's characters, newest first, starting
// just before a cursor or, if that is zero, with what time has made due just now.
func (s *Store) Events(ctx context.Context, who Caller, characterID string, before Cursor, limit int) ([]*pb.Event, error) {
	t, err := s.See(ctx, who, characterID)
	if err != nil {
		return nil, err
	}
	query := s.db.JournalEntry.Query().Where(journalentry.CharacterID(t.row.ID), journalentry.EventsNotNil())
	if before.Version > 0 {
		query.Where(journalentry.VersionLTE(before.Version))
	}
	// Each row has an event to give, except perhaps the cursor's own.
	entries, err := query.Select(journalentry.FieldEvents).Order(ent.Desc(journalentry.FieldVersion)).Limit(limit + 1).All(ctx)
	if err != nil {
		return nil, err
	}
	var events []*pb.Event
	for _, entry := range entries {
		var stored statev1.Events
		if err := proto.Unmarshal(entry.Events, &stored); err != nil {
			return nil, err
		}
		for _, event := range slices.Backward(stored.GetEvents()) {
			if len(events) == limit {
				return events, nil
			}
			if event.GetVersion() != before.Version || event.GetIndex() < before.Index {
				events = append(events, event)
			}
		}
	}
	return events, nil
}
