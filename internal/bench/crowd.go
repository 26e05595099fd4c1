package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// The first road of Emberfall, and where it leads.
const (
	road   = "harvest-lane"
	ground = "ashen-fields"
)

// A crowd is players who each act as soon as their last action is acknowledged.
type crowd struct{ players []*player }

// A player has an account and a connection of its own.
type player struct {
	conn      *grpc.ClientConn
	token     string
	character *pb.Character
	offers    []*pb.Offer
	actions   int
}

func gather(ctx context.Context, address string) (*crowd, error) {
	c := new(crowd)
	for i := range players {
		// Fixed windows spare both sides the pings with which gRPC estimates bandwidth.
		conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(1<<20))
		if err != nil {
			return nil, err
		}
		p := &player{conn: conn}
		c.players = append(c.players, p)
		if err := p.join(ctx, fmt.Sprint("Player ", i)); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *crowd) leave() {
	for _, p := range c.players {
		_ = p.conn.Close()
	}
}

// play returns how long each action took. Any refusal or error ends the benchmark.
//
// With a pace, each player acts that often, and an action's time counts from when it was due.
func (c *crowd) play(ctx context.Context, length, pace time.Duration) ([]time.Duration, error) {
	group, ctx := errgroup.WithContext(ctx)
	end, latencies := time.Now().Add(length), make([][]time.Duration, len(c.players))
	for i, p := range c.players {
		group.Go(func() error {
			ctx := p.signedIn(ctx)
			next := func(last time.Time) time.Time {
				if pace == 0 {
					return time.Now()
				}
				return last.Add(pace)
			}
			for start := time.Now().Add(pace * time.Duration(i) / players); start.Before(end); start = next(start) {
				time.Sleep(time.Until(start))
				if err := p.act(ctx); err != nil {
					return err
				}
				latencies[i] = append(latencies[i], time.Since(start))
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(latencies...), err
}

// audit checks that fsync was on, and that the journal holds exactly the actions counted.
func (c *crowd) audit(ctx context.Context, databaseURL string) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var acknowledged, journaled, rounds int
	for _, p := range c.players {
		acknowledged += p.actions
	}
	var durable bool
	err = conn.QueryRow(ctx, `
		SELECT count(*), count(*) FILTER (WHERE action LIKE '%.PlayRoundRequest'),
			current_setting('fsync') = 'on' AND current_setting('synchronous_commit') = 'on'
		FROM journal WHERE action <> ''`).Scan(&journaled, &rounds, &durable)
	if err != nil {
		return err
	}
	if !durable || journaled != acknowledged {
		return fmt.Errorf("%d actions were acknowledged and %d journaled; durable: %t", acknowledged, journaled, durable)
	}
	fmt.Printf("the journal holds all %d actions; %d%% were rounds of combat\n", journaled, 100*rounds/journaled)
	return nil
}

func (p *player) signedIn(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+p.token)
}

func (p *player) join(ctx context.Context, name string) error {
	session, err := pb.NewAccountServiceClient(p.conn).SignIn(ctx, &pb.SignInRequest{DeviceId: name})
	if err != nil {
		return err
	}
	p.token = session.GetToken()
	made, err := pb.NewCharacterServiceClient(p.conn).CreateCharacter(p.signedIn(ctx), &pb.CreateCharacterRequest{PackId: packID, Name: name})
	p.character = made.GetCharacter()
	return err
}

// act takes the next step of the loop: travel, hunt, take up each offer, fight.
func (p *player) act(ctx context.Context) (err error) {
	p.actions++
	id, requestID, hero := p.character.GetId(), strconv.Itoa(p.actions), p.character.GetRealm()
	var reply interface{ GetCharacter() *pb.Character }
	switch {
	case hero.GetFight() != nil:
		reply, err = pb.NewCombatServiceClient(p.conn).PlayRound(ctx, &pb.PlayRoundRequest{
			CharacterId: id, RequestId: requestID, Round: hero.GetFight().GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}},
		})
	case hero.GetLocation().GetId() != ground:
		p.offers = nil
		reply, err = pb.NewTravelServiceClient(p.conn).StartTravel(ctx, &pb.StartTravelRequest{CharacterId: id, RequestId: requestID, RouteId: road})
	case len(p.offers) > 0:
		reply, err = pb.NewCombatServiceClient(p.conn).StartFight(ctx, &pb.StartFightRequest{CharacterId: id, RequestId: requestID, OfferId: p.offers[0].GetId()})
		p.offers = p.offers[1:]
	default:
		var hunted *pb.StartHuntResponse
		hunted, err = pb.NewHuntServiceClient(p.conn).StartHunt(ctx, &pb.StartHuntRequest{CharacterId: id, RequestId: requestID})
		reply, p.offers = hunted, hunted.GetHunt().GetOffers()
	}
	p.character = reply.GetCharacter()
	return err
}
