package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/grant"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// CreateGrant gives a character a bundle, unless the order has been granted before.
func (s *Store) CreateGrant(ctx context.Context, who Caller, req *pb.CreateGrantRequest) (*pb.Grant, error) {
	id, _ := uuid.Parse(req.GetCharacterId()) // What does not parse names no character.
	hash := grantHash(id, req.GetBundle())
	return s.withOrder(ctx, who, req.GetOrderId(), func(ctx context.Context, tx *Tx, first *ent.Grant) error {
		if first != nil && first.RequestHash != hash {
			return fault.New(pb.Reason_REASON_ORDER_ID_REUSED, `order "{order_id}" was granted with another bundle, or to another character`, "order_id", req.GetOrderId())
		} else if first != nil {
			return nil
		}
		t, err := tx.hold(ctx, id)
		if err != nil {
			return err
		}
		if req.GetAccountId() != "" && !strings.EqualFold(req.GetAccountId(), t.row.AccountID.String()) {
			return errNoCharacter
		}
		return tx.grant(ctx, t, &statev1.Parcel{Id: req.GetOrderId(), Bundle: req.GetBundle(), Message: req.GetMessage()}, req.GetNote())
	})
}

// grant sends a parcel now to a character that the transaction holds, and records its order.
func (tx *Tx) grant(ctx context.Context, t *Turn, p *statev1.Parcel, note string) error {
	bundle, err := encode(p.GetBundle())
	if err != nil {
		return err
	}
	epoch, err := tx.checkBundle(ctx, t, p.GetBundle())
	if err != nil {
		return err
	}
	p.SentAt = t.Now.UnixMilli()
	if err := tx.act(ctx, t, p); err != nil {
		return err
	}
	if err := tx.audit(ctx, t.staffEntry("grant", describeOrder(p.GetId(), p.GetBundle(), note))); err != nil {
		return err
	}
	return tx.db.Grant.Create().SetOrderID(p.GetId()).SetRequestHash(grantHash(t.row.ID, p.GetBundle())).SetCharacterID(t.row.ID).
		SetPackID(t.edition.Release.PackID).SetEpoch(epoch).SetBundle(bundle).SetGranter(tx.who.email()).SetCreateTime(t.Now).Exec(ctx)
}

// checkBundle returns the epoch whose ids a bundle uses. That is the character's, unless it is pinned
// to a release from before some of the goods.
func (tx *Tx) checkBundle(ctx context.Context, t *Turn, bundle *pb.Bundle) (epoch int64, err error) {
	if t.Content.CheckBundle(bundle) == nil {
		return t.epoch, nil
	}
	world := t.row.Edges.World
	live, err := tx.store.release(ctx, tx.db, world.ReleaseID)
	if err != nil {
		return 0, err
	}
	return world.Epoch, live.Content.CheckBundle(bundle)
}

// ReverseGrant takes back what can be, unless the order has been reversed before.
func (s *Store) ReverseGrant(ctx context.Context, who Caller, req *pb.ReverseGrantRequest) (*pb.Grant, error) {
	return s.withOrder(ctx, who, req.GetOrderId(), func(ctx context.Context, tx *Tx, row *ent.Grant) error {
		if row == nil {
			return errNoGrant(req.GetOrderId())
		} else if row.ReverseTime != nil {
			return nil
		}
		bundle := new(pb.Bundle)
		if err := proto.Unmarshal(row.Bundle, bundle); err != nil {
			return err
		}
		detail, shortfall := describeOrder(row.OrderID, bundle, req.GetNote()), bundle
		entry := AuditEntry{Action: "reverse grant", Subject: "a deleted character", Detail: detail, PackID: row.PackID}
		if t, err := tx.hold(ctx, row.CharacterID); err == nil {
			if shortfall, err = tx.takeBack(ctx, t, row, bundle); err != nil {
				return err
			}
			entry = t.staffEntry(entry.Action, detail)
			if err := tx.remarkOn(t, pb.RemarkKind_REMARK_KIND_TAKEN, "Reversed the grant of "+t.Spell(bundle), req.GetNote()).Exec(ctx); err != nil {
				return err
			}
		} else if fault.ReasonOf(err) != pb.Reason_REASON_CHARACTER_NOT_FOUND {
			return err
		}
		encoded, err := encode(shortfall)
		if err != nil {
			return err
		}
		if len(encoded) > 0 {
			entry.Detail += "\nnot taken back: " + strings.Join(goodsIn(shortfall), ", ")
		}
		if err := tx.audit(ctx, entry); err != nil {
			return err
		}
		return tx.db.Grant.UpdateOneID(row.ID).SetReverseTime(s.Now()).SetShortfall(encoded).Exec(ctx)
	})
}

// takeBack follows the goods through the renames since their grant, as the character's own have gone.
func (tx *Tx) takeBack(ctx context.Context, t *Turn, row *ent.Grant, bundle *pb.Bundle) (shortfall *pb.Bundle, err error) {
	if bundle, err = tx.renameGoods(ctx, bundle, min(row.Epoch, t.epoch), t); err != nil {
		return nil, err
	}
	err = tx.act(ctx, t, &statev1.Reversal{ParcelId: row.OrderID, Bundle: bundle})
	return t.Shortfall, err
}

// renameGoods returns a bundle of some epoch by the ids of a character's.
func (tx *Tx) renameGoods(ctx context.Context, bundle *pb.Bundle, epoch int64, t *Turn) (*pb.Bundle, error) {
	if epoch == t.epoch {
		return bundle, nil
	}
	moves, err := renamingMoves(ctx, tx.db, t.row.WorldID, min(epoch, t.epoch), max(epoch, t.epoch))
	if epoch > t.epoch {
		moves = undone(moves)
	}
	parcel := &statev1.Parcel{Bundle: bundle}
	for _, m := range moves {
		rules.Rename(&engine.Turn{State: &statev1.Character{Inbox: []*statev1.Parcel{parcel}}}, pack.NewIDs(m.renames))
	}
	return parcel.GetBundle(), err
}

// withOrder runs do under an order's lock, with its grant or nil, and returns the grant as that leaves it.
func (s *Store) withOrder(ctx context.Context, who Caller, orderID string, do func(context.Context, *Tx, *ent.Grant) error) (view *pb.Grant, err error) {
	err = s.transactWithin(ctx, who, brisk, func(ctx context.Context, tx *Tx) error {
		if err := tx.lock(ctx, requestKey(uuid.Nil, "order "+orderID)); err != nil {
			return err
		}
		row, err := tx.db.Grant.Query().Where(grant.OrderID(orderID)).Only(ctx)
		if ent.MaskNotFound(err) != nil {
			return err
		}
		if err := do(ctx, tx, row); err != nil {
			return err
		}
		if row != nil { // As in [Once], a repeat must wait for a standby too.
			if _, err := tx.db.Grant.Query().Where(grant.ID(row.ID)).ForUpdate().IDs(ctx); err != nil {
				return err
			}
		}
		view, err = findGrant(ctx, tx.db, orderID)
		return err
	})
	return view, err
}

// grantHash is stored for good, so it rests on no encoding that a library could change. The order of
// the goods does not count.
func grantHash(characterID uuid.UUID, b *pb.Bundle) string {
	return digest(characterID.String() + "\n" + strings.Join(slices.Sorted(slices.Values(goodsIn(b))), "\n"))
}

func goodsIn(b *pb.Bundle) (goods []string) {
	if b.GetCoin() > 0 {
		goods = append(goods, fmt.Sprint(b.GetCoin(), " coin"))
	}
	for _, item := range b.GetItems() {
		goods = append(goods, fmt.Sprint(item.GetQuantity(), " × ", item.GetItemId()))
	}
	for _, id := range b.GetRelicIds() {
		goods = append(goods, "relic "+id)
	}
	return goods
}

// describeOrder quotes the note, so that a deleted character's name can be blanked in it.
func describeOrder(orderID string, b *pb.Bundle, note string) string {
	return strings.TrimSuffix(fmt.Sprintf("order %s: %s\n%q", orderID, strings.Join(goodsIn(b), ", "), note), "\n\"\"")
}
