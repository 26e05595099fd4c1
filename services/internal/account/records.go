package account

import (
	"context"
	"errors"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/rules/scene"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

// What an export holds. Every part goes through a view, so nothing hidden can leave by it.
var (
	ownerShelf, serviceShelf = shelfPart(pb.StorageWriter_STORAGE_WRITER_OWNER), shelfPart(pb.StorageWriter_STORAGE_WRITER_SERVICE)

	accountParts   = []part{(*service).accountPart, ownerShelf, serviceShelf}
	characterParts = []part{(*service).characterPart, ownerShelf, serviceShelf, (*service).eventPart, (*service).heraldPart, (*service).grantPart}
)

func recordsOf[Item any](items []Item, record func(Item) *pb.ExportRecord) (records []*pb.ExportRecord) {
	for _, item := range items {
		records = append(records, record(item))
	}
	return records
}

func (s *service) accountPart(ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
	account, err := s.store.Account(ctx, self(ctx))
	if err != nil {
		return nil, "", err
	}
	sessions, err := s.store.Sessions(ctx, gate.Caller(ctx))
	if err != nil {
		return nil, "", err
	}
	return page.Slice(at, append([]*pb.ExportRecord{{Kind: &pb.ExportRecord_Account{Account: account}}},
		recordsOf(sessions, func(session *store.Session) *pb.ExportRecord {
			return &pb.ExportRecord{Kind: &pb.ExportRecord_Session{Session: s.view(session)}}
		})...))
}

func (s *service) characterPart(ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
	t, err := s.store.See(ctx, gate.Caller(ctx), at.characterID())
	if err != nil {
		return nil, "", err
	}
	records := []*pb.ExportRecord{{Kind: &pb.ExportRecord_Character{Character: t.View()}}}
	add := func(record *pb.ExportRecord, failure error) {
		if failure == nil {
			records = append(records, record)
		} else if fault.ReasonOf(failure) != pb.Reason_REASON_SYSTEM_NOT_IN_PACK {
			err = errors.Join(err, failure)
		}
	}
	inventory, failure := realm.Inventory(t.Turn)
	add(&pb.ExportRecord{Kind: &pb.ExportRecord_Inventory{Inventory: inventory}}, failure)
	quests, failure := realm.QuestLog(t.Turn)
	add(&pb.ExportRecord{Kind: &pb.ExportRecord_QuestLog{QuestLog: quests}}, failure)
	climb, failure := run.View(t.Turn, true)
	add(&pb.ExportRecord{Kind: &pb.ExportRecord_Run{Run: climb}}, failure)
	if sight, failure := scene.See(t.Turn); sight.Scene != nil {
		add(&pb.ExportRecord{Kind: &pb.ExportRecord_Scene{Scene: sight.Scene}}, failure)
	}
	if err != nil {
		return nil, "", err
	}
	return page.Slice(at, append(records, recordsOf(t.Inbox(), func(p *pb.Parcel) *pb.ExportRecord {
		return &pb.ExportRecord{Kind: &pb.ExportRecord_Parcel{Parcel: p}}
	})...))
}

func shelfPart(writer pb.StorageWriter) part {
	return func(s *service, ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
		shelf := &pb.Shelf{Writer: writer}
		if id := at.characterID(); id != "" {
			shelf.Holder = &pb.Shelf_CharacterId{CharacterId: id}
		}
		entries, next, err := page.Of(at,
			func(after string, limit int) ([]*pb.StorageEntry, error) {
				return s.store.StorageEntries(ctx, gate.Caller(ctx), shelf, "", after, limit)
			},
			(*pb.StorageEntry).GetKey)
		return recordsOf(entries, func(e *pb.StorageEntry) *pb.ExportRecord {
			return &pb.ExportRecord{Kind: &pb.ExportRecord_StorageEntry{StorageEntry: e}}
		}), next, err
	}
}

func (s *service) eventPart(ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
	events, next, err := page.Of(at,
		func(before store.Cursor, limit int) ([]*pb.Event, error) {
			return s.store.Events(ctx, gate.Caller(ctx), at.characterID(), before, limit)
		},
		func(e *pb.Event) store.Cursor { return store.Cursor{Version: e.GetVersion(), Index: e.GetIndex()} })
	return recordsOf(events, func(e *pb.Event) *pb.ExportRecord {
		return &pb.ExportRecord{Kind: &pb.ExportRecord_Event{Event: e}}
	}), next, err
}

func (s *service) heraldPart(ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
	entries, next, err := page.Of(at,
		func(after int64, limit int) ([]*pb.HeraldEntry, error) {
			return s.store.OwnNews(ctx, gate.Caller(ctx), at.characterID(), after, limit)
		},
		(*pb.HeraldEntry).GetId)
	return recordsOf(entries, func(e *pb.HeraldEntry) *pb.ExportRecord {
		e.Text = overworld.Proclaim(e)
		return &pb.ExportRecord{Kind: &pb.ExportRecord_HeraldEntry{HeraldEntry: e}}
	}), next, err
}

func (s *service) grantPart(ctx context.Context, at bookmark) ([]*pb.ExportRecord, string, error) {
	grants, next, err := page.Of(at,
		func(before uuid.UUID, limit int) ([]store.Grant, error) {
			return s.store.Grants(ctx, store.Owned{Account: self(ctx), ID: at.Character}, before, limit)
		},
		func(g store.Grant) uuid.UUID { return g.ID })
	return recordsOf(grants, func(g store.Grant) *pb.ExportRecord {
		g.Granter = ""
		return &pb.ExportRecord{Kind: &pb.ExportRecord_Grant{Grant: g.Grant}}
	}), next, err
}
