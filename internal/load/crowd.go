// Package load plays many players against a server, and measures what they wait. They know only
// what a client knows, so they can play any pack.
package load

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"connectrpc.com/connect"
	"golang.org/x/sync/errgroup"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	// joinAtOnce keeps the making of players, and the opening of their streams, from being a load test of its own.
	joinAtOnce = 8
	// openingTime is how long play waits for the streams.
	openingTime = time.Minute
)

// Options says who plays what, and where.
type Options struct {
	// Servers are called in turn by each player.
	Servers []*url.URL
	// Packs share the players evenly. With none, every published pack does.
	Packs   []string
	Players int
	// GRPC has them speak gRPC, and not Connect over HTTP/1.1.
	GRPC bool
	// Errands has one call in five be a read or a save of settings, and Streams has every player follow their events.
	Errands, Streams bool
	Seed             uint64
}

// A Crowd is players, each with an account and connections of its own.
type Crowd struct {
	options Options
	players []*player
}

// Gather signs the players in and makes their characters. Even if it fails, the crowd must be dismissed.
func Gather(ctx context.Context, o Options) (*Crowd, error) {
	c, tag := &Crowd{options: o}, rand.Text()[:6]
	for i := range o.Players {
		p := &player{options: &c.options, turn: i, dice: mathrand.New(mathrand.NewPCG(o.Seed, uint64(i)))}
		c.players = append(c.players, p)
		for _, server := range o.Servers {
			w, err := dial(server, o.GRPC)
			if err != nil {
				return c, err
			}
			p.wires = append(p.wires, w)
		}
	}
	packs, err := c.players[0].packs(ctx, o.Packs)
	if err != nil {
		return c, err
	}
	return c, c.each(ctx, func(ctx context.Context, i int, p *player) error {
		return p.join(ctx, packs[i%len(packs)], "Load "+tag+" "+strconv.Itoa(i))
	})
}

// each lets a call that has begun finish, whatever becomes of the others, so that no account is made unknown.
func (c *Crowd) each(ctx context.Context, do func(context.Context, int, *player) error) error {
	group, going := errgroup.WithContext(ctx)
	group.SetLimit(joinAtOnce)
	for i, p := range c.players {
		group.Go(func() error {
			if err := going.Err(); err != nil {
				return err
			}
			return do(context.WithoutCancel(ctx), i, p)
		})
	}
	return group.Wait()
}

// packs returns the published packs that have those ids, or all that a player can play.
func (p *player) packs(ctx context.Context, ids []string) ([]*pb.Pack, error) {
	listed, err := p.call(ctx, &pb.ListPacksRequest{PageSize: 500})
	if err != nil {
		return nil, err
	}
	playable := slices.DeleteFunc(listed.(*pb.ListPacksResponse).GetPacks(), func(pack *pb.Pack) bool { return habitFor(pack) == nil })
	for _, id := range ids {
		if !slices.ContainsFunc(playable, func(pack *pb.Pack) bool { return pack.GetId() == id }) {
			return nil, fmt.Errorf("the server has no pack %q that it plays", id)
		}
	}
	if len(playable) == 0 {
		return nil, errors.New("the server has no pack that it plays")
	}
	return slices.DeleteFunc(playable, func(pack *pb.Pack) bool { return len(ids) > 0 && !slices.Contains(ids, pack.GetId()) }), nil
}

// Characters returns the ids of the players' characters.
func (c *Crowd) Characters() (ids []string) {
	for _, p := range c.players {
		ids = append(ids, p.characterID)
	}
	return ids
}

// Play has the crowd make calls for a time, or until the context ends.
//
// At a rate, calls are due on a fixed schedule and each one's latency counts from when it was due, so a
// server that stalls is charged for the calls that it held up. At a rate of zero, each player calls as
// soon as they are answered. The time begins once the streams are open.
func (c *Crowd) Play(ctx context.Context, length time.Duration, perSecond float64) *Report {
	counts := newTally()
	if c.options.Streams {
		defer c.follow(ctx, counts)()
	}
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	var pace time.Duration
	if perSecond > 0 {
		pace = time.Duration(float64(len(c.players)) / perSecond * float64(time.Second))
	}
	var playing sync.WaitGroup
	for i, p := range c.players {
		playing.Go(func() { p.play(ctx, counts, start.Add(pace/time.Duration(len(c.players))*time.Duration(i)), pace) })
	}
	playing.Wait()
	return counts.report(time.Since(start))
}

// follow opens the players' streams a few at a time, and returns what closes them.
func (c *Crowd) follow(ctx context.Context, counts *tally) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	opening, enough := context.WithTimeout(ctx, openingTime)
	defer enough()
	_ = c.each(ctx, func(_ context.Context, i int, p *player) error { // It fails only if play is off.
		waiting, answered := context.WithCancel(opening)
		following.Go(func() { p.follow(ctx, c.options.Servers[i%len(c.options.Servers)], counts, answered) })
		<-waiting.Done() // Any that are late open during play.
		return nil
	})
	return func() {
		cancel()
		following.Wait()
	}
}

// Dismiss deletes the players' accounts, and hangs up. It waits out a rate limit, until the context ends.
func (c *Crowd) Dismiss(ctx context.Context) error {
	defer c.HangUp()
	var (
		mu      sync.Mutex
		failure error
	)
	err := c.each(ctx, func(calling context.Context, _ int, p *player) error {
		err := p.leave(calling)
		for connect.CodeOf(err) == connect.CodeResourceExhausted && sleepUntil(ctx, time.Now().Add(time.Second)) {
			err = p.leave(calling)
		}
		mu.Lock()
		defer mu.Unlock()
		failure = cmp.Or(failure, err)
		return nil // One account that stays must not keep the others.
	})
	return cmp.Or(failure, err)
}

// HangUp closes the players' connections.
func (c *Crowd) HangUp() {
	for _, p := range c.players {
		for _, w := range p.wires {
			w.close()
		}
	}
}
