package store

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/journalentry"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// requestOf returns nil for a row that no request of its character's made.
func requestOf(entry *ent.JournalEntry) (proto.Message, error) {
	if entry.Action == "" {
		return nil, nil
	}
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(entry.Action))
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", entry.Action, err)
	}
	request := kind.New().Interface()
	return request, proto.Unmarshal(entry.Request, request)
}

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
	query := s.db.JournalEntry.Query().Where(journalentry.CharacterID(t.row.ID), journalentry.VersionLTE(t.version()), journalentry.EventsNotNil())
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

// changesAtOnce bounds what one reader holds in memory, and the size of a message.
const changesAtOnce = 64

var (
	errCursorExpired = fault.New(pb.Reason_REASON_CURSOR_EXPIRED, "the events after this cursor are no longer kept; get the character again, and follow from its version")
	errCursorUnknown = fault.New(pb.Reason_REASON_CURSOR_UNKNOWN, "this cursor is not in the character's history; get the character again, and follow from its version")
)

// eventsAfter returns the events of the next few changes, oldest first, and the place after them.
// It goes no further than a turn that [Store.See] returned.
func (s *Store) eventsAfter(ctx context.Context, t *Turn, after *pb.EventCursor) (events []*pb.Event, next *pb.EventCursor, err error) {
	if after.GetVersion() > t.version() {
		return nil, nil, errCursorUnknown
	}
	entries, err := s.db.JournalEntry.Query().
		Where(journalentry.CharacterID(t.row.ID), journalentry.VersionGTE(after.GetVersion()), journalentry.VersionLTE(t.version())).
		Select(journalentry.FieldVersion, journalentry.FieldTime, journalentry.FieldEvents).
		Order(ent.Asc(journalentry.FieldVersion)).Limit(changesAtOnce + 1).All(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(entries) == 0 {
		return nil, nil, errNoCharacter // It was deleted just now.
	}
	// Versions have no gaps, and pruning takes only the oldest, so the first row tells whether any is missing.
	switch first := entries[0]; {
	case first.Version == after.GetVersion():
		if after.GetTime() != nil && !after.GetTime().AsTime().Equal(first.Time) {
			return nil, nil, errCursorUnknown
		}
	case first.Version > after.GetVersion()+1, after.Index != nil && after.GetVersion() > 0:
		return nil, nil, errCursorExpired
	}
	for _, entry := range entries {
		var stored statev1.Events
		if err := proto.Unmarshal(entry.Events, &stored); err != nil {
			return nil, nil, err
		}
		for _, event := range stored.GetEvents() {
			if entry.Version > after.GetVersion() || (after.Index != nil && event.GetIndex() > after.GetIndex()) {
				events = append(events, event)
			}
		}
	}
	last := entries[len(entries)-1]
	return events, &pb.EventCursor{Version: last.Version, Time: timestamppb.New(last.Time)}, nil
}
