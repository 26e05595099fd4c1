// Package feed serves FeedService.
package feed

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
)

const (
	defaultSize = 500
	maxSize     = 5000
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.FeedServiceHandler { return service{s} }

func (s service) ReadFeed(ctx context.Context, req *pb.ReadFeedRequest) (*pb.ReadFeedResponse, error) {
	after, err := parseCursor(req.GetCursor())
	if err != nil {
		return nil, err
	}
	read, err := s.store.ReadFeed(ctx, req.GetPackId(), after, req.GetFromNow(), int(min(cmp.Or(req.GetPageSize(), defaultSize), maxSize)))
	if err != nil {
		return nil, err
	}
	next, err := binary.Append(nil, binary.BigEndian, read.Next)
	return &pb.ReadFeedResponse{Events: read.Events, Cursor: base64.RawURLEncoding.EncodeToString(next), CaughtUp: read.CaughtUp}, err
}

// parseCursor returns nil for none. Readers store cursors, so their layout must stay readable.
func parseCursor(text string) (*store.FeedCursor, error) {
	if text == "" {
		return nil, nil
	}
	cursor := new(store.FeedCursor)
	encoded, err := base64.RawURLEncoding.DecodeString(text)
	if n, _ := binary.Decode(encoded, binary.BigEndian, cursor); err != nil || n == 0 || n != len(encoded) || cursor.Read>>62 != 0 || cursor.Events < 0 {
		return nil, fault.Invalid("cursor", "must be the cursor of an earlier response")
	}
	return cursor, nil
}
