package load

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
)

const (
	errandEvery = 5
	// failureRest keeps players from spinning on a server that is down.
	failureRest = 100 * time.Millisecond
)

type player struct {
	options *Options
	dice    *mathrand.Rand
	wires   []wire
	// turn counts the player's calls.
	turn int

	token, accountID, characterID string
	pack                          *pb.Pack
	habit                         *habit
	sight
}

// A sight is the latest of each view that a player was sent. Those that are nil must be asked for.
type sight struct {
	character *pb.Character
	hunt      *pb.Hunt
	roads     *pb.Map
	run       *pb.Run
	scene     *pb.SceneView
}

func (s *sight) take(reply proto.Message) {
	if r, ok := reply.(interface{ GetCharacter() *pb.Character }); ok {
		if placeOf(r.GetCharacter()) != placeOf(s.character) {
			s.hunt, s.roads = nil, nil
		}
		s.character = r.GetCharacter()
	}
	switch r := reply.(type) {
	case interface{ GetHunt() *pb.Hunt }:
		s.hunt = r.GetHunt()
	case interface{ GetMap() *pb.Map }:
		s.roads = r.GetMap()
	case interface{ GetRun() *pb.Run }:
		s.run = r.GetRun()
	case interface{ GetScene() *pb.SceneView }:
		s.scene = r.GetScene()
	}
}

func placeOf(c *pb.Character) string { return c.GetRealm().GetLocation().GetId() }

func (p *player) join(ctx context.Context, pack *pb.Pack, name string) error {
	reply, err := p.call(ctx, &pb.SignInRequest{DeviceId: rand.Text()})
	if err != nil {
		return err
	}
	signedIn := reply.(*pb.SignInResponse)
	p.token, p.accountID, p.pack, p.habit = signedIn.GetToken(), signedIn.GetSession().GetAccountId(), pack, habitFor(pack)
	if reply, err = p.call(ctx, &pb.CreateCharacterRequest{PackId: pack.GetId(), Name: name}); err != nil {
		return err
	}
	p.characterID = reply.(*pb.CreateCharacterResponse).GetCharacter().GetId()
	return nil
}

func (p *player) leave(ctx context.Context) (err error) {
	if p.accountID != "" {
		_, err = p.call(ctx, &pb.DeleteAccountRequest{AccountId: p.accountID})
	}
	return err
}

// call fills in a request's character and request id, and sends it to the next server.
func (p *player) call(ctx context.Context, request proto.Message) (proto.Message, error) {
	p.turn++
	m, message := methodOf(request), request.ProtoReflect()
	if m.characterID != nil {
		message.Set(m.characterID, protoreflect.ValueOfString(p.characterID))
	}
	if m.requestID != nil {
		message.Set(m.requestID, protoreflect.ValueOfString(strconv.Itoa(p.turn)))
	}
	reply, err := p.wires[p.turn%len(p.wires)].call(ctx, m.procedure, p.token, request)
	if err != nil {
		return nil, err
	}
	decoded := m.reply.New()
	return decoded.Interface(), skim(reply, decoded)
}

// play lets its last call finish, so that every change is counted.
func (p *player) play(ctx context.Context, counts *tally, due time.Time, pace time.Duration) {
	calling := context.WithoutCancel(ctx)
	for ; sleepUntil(ctx, due); due = due.Add(pace) {
		if pace == 0 {
			due = time.Now()
		}
		if !p.step(calling, counts, due) {
			sleepUntil(ctx, time.Now().Add(failureRest))
		}
	}
}

// step makes one call, and reports whether the server took it or the rules refused it.
func (p *player) step(ctx context.Context, counts *tally, due time.Time) (answered bool) {
	request := p.next()
	reply, err := p.call(ctx, request)
	counts.add(methodOf(request), time.Since(due), err)
	if err != nil {
		p.sight = sight{}
		return isRefusal(err)
	}
	p.take(reply)
	return true
}

func (p *player) next() proto.Message {
	if p.options.Errands && p.dice.IntN(errandEvery) == 0 {
		return p.errand()
	}
	return p.habit.move(p)
}

// follow holds an event stream, and opens it again if it breaks. It calls answered after each message and each break.
func (p *player) follow(ctx context.Context, server *url.URL, counts *tally, answered func()) {
	transport := new(http.Transport)
	defer transport.CloseIdleConnections()
	client := rpc.NewEventServiceClient(&http.Client{Transport: transport}, server.String())
	// With the context's deadline, the server would end the stream with an error of its own.
	open, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	for retry := time.Now(); sleepUntil(ctx, retry); retry = time.Now().Add(time.Second) {
		signed, call := connect.NewClientContext(open)
		call.RequestHeader().Set("Authorization", "Bearer "+p.token)
		stream, err := client.StreamEvents(signed, &pb.StreamEventsRequest{CharacterId: p.characterID})
		if err == nil {
			for stream.Receive() {
				counts.events.Add(int64(len(stream.Msg().GetEvents())))
				answered()
			}
			err = stream.Err()
			_ = stream.Close() // It has ended.
		}
		if answered(); err != nil && ctx.Err() == nil {
			counts.add(methodOf(new(pb.StreamEventsRequest)), 0, err)
		}
	}
}

// sleepUntil reports whether the context is still alive.
func sleepUntil(ctx context.Context, t time.Time) bool {
	if wait := time.Until(t); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
