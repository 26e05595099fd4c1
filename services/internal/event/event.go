// Package event serves EventService.
package event

import (
	"context"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

// heartbeat is well within the 30 or 60 seconds of silence after which proxies hang up.
const heartbeat = 20 * time.Second

type service struct{ store *store.Store }

// New returns the service. Its handler belongs behind [DropSlowReaders].
func New(s *store.Store) rpc.EventServiceHandler { return service{s} }

func (s service) StreamEvents(ctx context.Context, req *pb.StreamEventsRequest, stream *connect.ServerStream[pb.StreamEventsResponse]) error {
	feed, err := s.store.Follow(ctx, gate.Caller(ctx), req.GetCharacterId(), req.GetCursor(), "")
	if err != nil {
		return err
	}
	defer feed.Close()
	stream.ResponseHeader().Set("X-Accel-Buffering", "no") // Or nginx would hold messages back.
	for wait := time.Duration(0); ; wait = heartbeat {
		news, err := feed.Next(ctx, wait)
		if err != nil {
			return err
		}
		if err := stream.Send(&pb.StreamEventsResponse{Events: news.Events, Cursor: news.Cursor, LiveReleaseHash: news.LiveReleaseHash}); err != nil {
			return err
		}
	}
}

func (s service) PollEvents(ctx context.Context, req *pb.PollEventsRequest) (*pb.PollEventsResponse, error) {
	feed, err := s.store.Follow(ctx, gate.Caller(ctx), req.GetCharacterId(), req.GetCursor(), req.GetLiveReleaseHash())
	if err != nil {
		return nil, err
	}
	defer feed.Close()
	wait := heartbeat
	if req.GetWait() != nil {
		wait = req.GetWait().AsDuration()
	}
	news, err := feed.Next(ctx, wait)
	return &pb.PollEventsResponse{Events: news.Events, Cursor: news.Cursor, LiveReleaseHash: news.LiveReleaseHash}, err
}
