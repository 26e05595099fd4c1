package engine

import (
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// maxParcels bounds the state that every action must write.
const maxParcels = 100

// stepInbox takes the actions that belong to no one system.
func (t *Turn) stepInbox(action Action) error {
	switch a := action.(type) {
	case *statev1.Parcel:
		return t.receive(a)
	case *statev1.Reversal:
		t.reverse(a)
		return nil
	case *pb.ClaimParcelRequest:
		return t.claim(a.GetParcelId())
	}
	return ErrForeign
}

func parcelIndex(c *statev1.Character, id string) int {
	return slices.IndexFunc(c.GetInbox(), func(p *statev1.Parcel) bool { return p.GetId() == id })
}

// Waits reports whether a parcel is in a character's inbox.
func Waits(c *statev1.Character, parcelID string) bool { return parcelIndex(c, parcelID) >= 0 }

// obstacle says why a parcel cannot be delivered now, by trying that on a copy.
func (t *Turn) obstacle(p *statev1.Parcel) error {
	inbox := t.State.GetInbox()
	t.State.Inbox = nil // Or trying every parcel would copy each of them every time.
	trial := &Turn{State: proto.CloneOf(t.State), Content: t.Content, Now: t.Now, Seed: t.Seed}
	t.State.Inbox = inbox
	return trial.give(p)
}

func (t *Turn) receive(p *statev1.Parcel) error {
	full := len(t.State.GetInbox()) >= maxParcels
	if (full || !p.GetWait()) && t.obstacle(p) == nil {
		return t.deliver(p)
	}
	if full {
		return fault.New(pb.Reason_REASON_INBOX_FULL, "the character cannot take this now, and has {limit} parcels waiting", "limit", strconv.Itoa(maxParcels))
	}
	t.Post(proto.CloneOf(p))
	return nil
}

// Post puts a parcel in the inbox.
func (t *Turn) Post(p *statev1.Parcel) {
	t.State.Inbox = append(t.State.Inbox, p)
	t.emitParcel(p.GetId(), pb.ParcelChange_PARCEL_CHANGE_HELD, p.GetMessage())
}

func (t *Turn) deliver(p *statev1.Parcel) error {
	t.emitParcel(p.GetId(), pb.ParcelChange_PARCEL_CHANGE_DELIVERED, p.GetMessage())
	return t.give(p)
}

func (t *Turn) claim(id string) error {
	i := parcelIndex(t.State, id)
	if i < 0 {
		return fault.New(pb.Reason_REASON_PARCEL_NOT_FOUND, "no such parcel is waiting")
	}
	p := t.State.GetInbox()[i]
	if err := t.obstacle(p); err != nil {
		return err
	}
	t.State.Inbox = slices.Delete(t.State.Inbox, i, i+1)
	return t.deliver(p)
}

func (t *Turn) reverse(r *statev1.Reversal) {
	goods := goodsOf(r.GetBundle())
	if i := parcelIndex(t.State, r.GetParcelId()); i >= 0 {
		// What waits may be only the relics that a run has handed back.
		waiting := goodsOf(t.State.GetInbox()[i].GetBundle())
		t.State.Inbox = slices.Delete(t.State.Inbox, i, i+1)
		if t.emitParcel(r.GetParcelId(), pb.ParcelChange_PARCEL_CHANGE_WITHDRAWN, ""); len(waiting) >= len(goods) {
			return
		}
		goods = slices.DeleteFunc(goods, func(g Good) bool { return slices.Contains(waiting, g) })
	}
	// The message goes with the event only if the inbox has no room for it.
	told, posted := "", r.GetMessage()
	if len(t.State.GetInbox()) >= maxParcels {
		told, posted = posted, ""
	}
	t.emitParcel(r.GetParcelId(), pb.ParcelChange_PARCEL_CHANGE_TAKEN_BACK, told)
	t.Shortfall = new(pb.Bundle)
	for _, good := range goods {
		good.Anyhow = r.GetConfiscate()
		if s, err := t.Content.stockist(good); err == nil {
			good.Quantity -= s.TakeBack(t, good, r.GetParcelId())
		}
		if good.Quantity > 0 {
			good.addTo(t.Shortfall)
		}
	}
	if posted != "" {
		t.Post(&statev1.Parcel{Id: r.GetParcelId(), Message: posted, SentAt: t.Now.UnixMilli()})
	}
}

func (t *Turn) emitParcel(id string, change pb.ParcelChange, message string) {
	t.Emit(&pb.Event{Kind: &pb.Event_ParcelChanged{ParcelChanged: &pb.ParcelChanged{ParcelId: id, Change: change, Message: message}}})
}

func (t *Turn) legalClaims() (legal []Action) {
	for _, p := range t.State.GetInbox() {
		if t.obstacle(p) == nil {
			legal = append(legal, &pb.ClaimParcelRequest{ParcelId: p.GetId()})
		}
	}
	return legal
}

// Inbox returns the parcels that wait, as the player sees them.
func (t *Turn) Inbox() (views []*pb.Parcel) {
	for _, p := range t.State.GetInbox() {
		view := &pb.Parcel{
			Id: p.GetId(), Message: p.GetMessage(), SendTime: timestamppb.New(time.UnixMilli(p.GetSentAt())),
			Obstacle: fault.ReasonOf(t.obstacle(p)),
		}
		for _, good := range goodsOf(p.GetBundle()) {
			switch good.Kind {
			case Coin:
				view.Coin = good.Quantity
			case Item:
				view.Items = append(view.Items, &pb.ItemStack{Item: t.namedGood(good), Quantity: good.Quantity})
			case Relic:
				view.Relics = append(view.Relics, t.namedGood(good))
			}
		}
		views = append(views, view)
	}
	return views
}

// namedGood has only the id for what this release lacks.
func (t *Turn) namedGood(good Good) *pb.Named {
	if s, err := t.Content.stockist(good); err == nil {
		return &pb.Named{Id: good.ID, Name: s.GoodName(t, good)}
	}
	return &pb.Named{Id: good.ID, Name: good.ID}
}
