//go:build linux

package faults

import (
	"context"
	"fmt"
	"math/rand/v2"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	waystone "github.com/waystone-games/waystone/sdk/go"
)

// A publisher makes a release of one pack with another value of a setting, or takes the last one back.
type publisher struct {
	*waystone.Client
	ledger          *ledger
	dice            *rand.Rand
	packID, setting string
	calls           int
	// previous is zero if there is nothing to take back.
	live, previous int32
}

func newPublishers(r *rig) (publishers []*publisher) {
	for _, pack := range [][2]string{{realmPack, "realm.baseStats.maxHp"}, {overworldPack, "overworld.rest_cost"}} {
		p := &publisher{Client: r.client(waystone.Options{Token: r.key}), ledger: r.ledger, dice: r.newDice(), packID: pack[0], setting: pack[1]}
		p.wentLive(1)
		publishers = append(publishers, p)
	}
	noWaits := map[string]float64{"realm.huntCooldownSeconds": 0, "realm.travelTimeMultiplier": 0, "realm.regenerationPerMinute": 100000}
	made := apptest.Must(publishers[0].Admin.UpdateBalance(r.t.Context(), &pb.UpdateBalanceRequest{PackId: realmPack, Values: noWaits}))(r.t)
	publishers[0].wentLive(made.GetChange().GetRelease().GetNumber())
	return publishers
}

func (p *publisher) wentLive(number int32) {
	p.live = number
	p.ledger.with(func() { p.ledger.releases[p.packID] = append(p.ledger.releases[p.packID], number) })
}

func (p *publisher) step(ctx context.Context) error {
	p.calls++
	requestID, repeat := fmt.Sprint(p.packID, p.calls), p.dice.IntN(4) == 0
	if p.previous != 0 {
		reply, err := change(p.ledger, repeat, func() (*pb.RollBackReleaseResponse, error) {
			return p.Authoring.RollBackRelease(ctx, &pb.RollBackReleaseRequest{PackId: p.packID, Number: p.previous, RequestId: requestID})
		})
		if p.previous = 0; err != nil {
			return err
		}
		p.wentLive(reply.GetRelease().GetNumber())
	} else {
		reply, err := change(p.ledger, repeat, func() (*pb.UpdateBalanceResponse, error) {
			return p.Admin.UpdateBalance(ctx, &pb.UpdateBalanceRequest{PackId: p.packID, Values: map[string]float64{p.setting: float64(50 + p.calls)}, RequestId: requestID})
		})
		if err != nil {
			return err
		}
		p.previous = p.live
		p.wentLive(reply.GetChange().GetRelease().GetNumber())
	}
	now, err := p.Admin.GetBalance(ctx, &pb.GetBalanceRequest{PackId: p.packID})
	if got := now.GetLive().GetNumber(); err == nil && got != p.live {
		p.ledger.find(backwards, "release %d of %s went live, and then %d was", p.live, p.packID, got)
	}
	return err
}

// A shop grants gold to characters that are in play.
type shop struct {
	*waystone.Client
	ledger    *ledger
	dice      *rand.Rand
	customers []string
	orders    int
}

func newShop(r *rig) *shop {
	s := &shop{Client: r.client(waystone.Options{Token: r.key}), ledger: r.ledger, dice: r.newDice()}
	for _, p := range r.players {
		s.customers = append(s.customers, p.walker.GetId())
	}
	return s
}

func (s *shop) step(ctx context.Context) error {
	s.orders++
	req := &pb.CreateGrantRequest{OrderId: fmt.Sprint("order-", s.orders), CharacterId: s.customers[s.dice.IntN(len(s.customers))], Bundle: &pb.Bundle{Coin: 1 + s.dice.Int32N(100)}}
	_, err := change(s.ledger, s.dice.IntN(4) == 0, func() (*pb.CreateGrantResponse, error) { return s.Grant.CreateGrant(ctx, req) })
	if err == nil {
		s.ledger.with(func() {
			s.ledger.orders = append(s.ledger.orders, req.GetOrderId())
			s.ledger.gold[req.GetCharacterId()] += req.GetBundle().GetCoin()
		})
	}
	return err
}

// An analyst follows the realm's feed.
type analyst struct {
	*waystone.Client
	ledger *ledger
	cursor string
}

// step reads to the end.
func (a *analyst) step(ctx context.Context) error {
	for {
		page, err := a.Feed.ReadFeed(ctx, &pb.ReadFeedRequest{PackId: realmPack, Cursor: a.cursor})
		if err != nil {
			return err
		}
		a.ledger.with(func() {
			for _, e := range page.GetEvents() {
				a.ledger.feed[e.GetCharacterId()] = append(a.ledger.feed[e.GetCharacterId()], e.GetEvent())
			}
		})
		if a.cursor = page.GetCursor(); page.GetCaughtUp() {
			return nil
		}
	}
}
