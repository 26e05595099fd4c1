package store

import (
	"context"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/grant"
	"github.com/waystone-games/waystone/ent/journalentry"
	"github.com/waystone-games/waystone/ent/remark"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A TimelineCursor has the last journal row and the last remark that were given. Each is zero before the first.
type TimelineCursor struct {
	Version int64
	Remark  uuid.UUID
}

// A Moment is a journal row, a remark, or a row with the remark that explains it.
type Moment struct {
	Row *pb.JournalRow
	// Edition is what the row ended on.
	Edition *Edition
	Remark  *pb.Remark
	// Cursor is the place after it.
	Cursor TimelineCursor
}

// Timeline returns a character's journal and its account's remarks together, newest first. It replays nothing.
func (s *Store) Timeline(ctx context.Context, characterID string, at TimelineCursor, limit int) (moments []Moment, err error) {
	head, err := s.liveCharacter(ctx, characterID)
	if err != nil {
		return nil, err
	}
	if at.Version == 0 {
		at.Version = head.Version + 1
	}
	entries, err := s.db.JournalEntry.Query().Where(journalentry.CharacterID(head.ID), journalentry.VersionLT(at.Version)).
		Order(ent.Desc(journalentry.FieldVersion)).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	oldest, err := s.oldestVersion(ctx, head)
	if err != nil {
		return nil, err
	}
	loose, err := s.remarksBefore(head.AccountID, at.Remark).
		Where(remark.Or(remark.CharacterIDIsNil(), remark.And(remark.CharacterID(head.ID), remark.VersionLT(oldest)))).Limit(limit).All(ctx)
	if err != nil {
		return nil, err
	}
	reasons, err := s.db.Remark.Query().
		Where(remark.CharacterID(head.ID), remark.VersionLT(at.Version), remark.VersionGTE(at.Version-int64(limit))).All(ctx)
	if err != nil {
		return nil, err
	}
	for len(moments) < limit && len(entries)+len(loose) > 0 {
		var m Moment
		if len(entries) == 0 || (len(loose) > 0 && loose[0].CharacterID == uuid.Nil && !loose[0].Time.Before(entries[0].Time)) {
			m.Remark, at.Remark, loose = remarkView(loose[0]), loose[0].ID, loose[1:]
		} else if m, err = s.momentOf(ctx, entries[0], reasons); err != nil {
			return nil, err
		} else {
			at.Version, entries = entries[0].Version, entries[1:]
		}
		m.Cursor = at
		moments = append(moments, m)
	}
	return moments, nil
}

func (s *Store) momentOf(ctx context.Context, entry *ent.JournalEntry, reasons []*ent.Remark) (m Moment, err error) {
	if m.Row, err = s.describeStep(ctx, step{version: entry.Version, entry: entry}); err != nil {
		return m, err
	}
	release, err := s.release(ctx, s.db, entry.ReleaseID)
	if err != nil {
		return m, err
	}
	if m.Edition, err = s.edition(ctx, release, modList(entry.Mods)); err != nil {
		return m, err
	}
	for _, reason := range reasons {
		if reason.Version == entry.Version {
			m.Remark = remarkView(reason)
			return m, nil
		}
	}
	m.Remark, err = s.provenance(ctx, entry)
	return m, err
}

// provenance stands in for the remark on a row that a send or a grant made. It is nil for any other.
func (s *Store) provenance(ctx context.Context, entry *ent.JournalEntry) (*pb.Remark, error) {
	var parcelID string
	request, _ := requestOf(entry) // One that is unreadable is of neither kind.
	switch action := request.(type) {
	case *statev1.Parcel:
		parcelID = action.GetId()
		if row, err := s.db.Grant.Query().Where(grant.OrderID(parcelID)).Only(ctx); err == nil {
			return &pb.Remark{Author: row.Granter, Summary: "Granted order " + parcelID}, nil
		} else if !ent.IsNotFound(err) {
			return nil, err
		}
	case *statev1.Reversal:
		parcelID = action.GetParcelId()
	}
	id, malformed := uuid.Parse(parcelID)
	if malformed != nil {
		return nil, nil
	}
	row, err := s.db.Send.Get(ctx, id)
	if err != nil {
		return nil, ent.MaskNotFound(err)
	}
	send, err := reportOf(row)
	if send.GetTake() {
		return &pb.Remark{Author: send.GetSender(), Summary: "Taken from many players", Text: send.GetNote()}, err
	}
	return &pb.Remark{Author: send.GetSender(), Summary: "Sent to many players", Text: send.GetNote()}, err
}
