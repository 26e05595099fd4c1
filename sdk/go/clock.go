package waystone

import (
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A clock runs on from a time that the server gave.
type clock struct {
	mu sync.Mutex
	// The server's clock had passed server when the device's read local.
	server, local time.Time
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.local.IsZero() {
		return time.Now()
	}
	return c.server.Add(time.Since(c.local))
}

// learn takes the time in a reply, which the server read at some moment between sent and received.
// An estimate that agrees with that is kept, so a slow reply never makes it worse.
func (c *clock) learn(server, sent, received time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ahead := c.server.Add(received.Sub(c.local)).Sub(server)
	if c.local.IsZero() || ahead < 0 || ahead > received.Sub(sent) {
		c.server, c.local = server, received
	}
}

// serverTime returns nil for a reply that does not tell it.
func serverTime(reply any) *timestamppb.Timestamp {
	switch reply := reply.(type) {
	case interface{ GetCharacter() *pb.Character }:
		return reply.GetCharacter().GetServerTime()
	case interface{ GetSession() *pb.Session }:
		return reply.GetSession().GetServerTime()
	}
	return nil
}
