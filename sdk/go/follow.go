package waystone

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An Update is news of a character.
type Update struct {
	// Events are what happened, in order. There are none if only the version or the release changed.
	Events []*pb.Event
	// Cursor is the place after them. Follow from it to go on later.
	Cursor *pb.EventCursor
	// LiveReleaseHash names the live release of the character's world.
	LiveReleaseHash string
	// Reset is set when events were lost for good: the server no longer keeps them, or its database
	// was restored. It is the character as it is now. Show it, even if its version is lower.
	Reset *pb.Character
}

// Follow yields a character's events after a cursor, in order and once each. The cursor may be just
// a character's version, or nil to start when the stream first connects.
//
// It reconnects for as long as it takes, through maintenance too, and signs in again if it can. It ends
// with an error when ctx does, or when trying again cannot help, as after the character was deleted.
func (c *Client) Follow(ctx context.Context, characterID string, after *pb.EventCursor) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		f := follower{Client: c, characterID: characterID, cursor: after, yield: yield}
		if err := f.run(ctx); !errors.Is(err, errLoopLeft) {
			yield(Update{}, err)
		}
	}
}

var errLoopLeft = errors.New("the reader has left its loop")

type follower struct {
	*Client
	characterID string
	yield       func(Update, error) bool

	cursor *pb.EventCursor
	live   string
	// lost means that the cursor is no good.
	lost bool
	// failures and refusals, of a token, are counted since the last message.
	failures, refusals int
}

func (f *follower) run(ctx context.Context) error {
	for ; ; f.failures++ {
		token, err := f.session.ensure(ctx)
		if err == nil && f.lost {
			err = f.reset(ctx)
		}
		if err == nil {
			err = f.listen(ctx)
		}
		if errors.Is(err, errLoopLeft) {
			return err
		}
		failure := explain(err)
		switch {
		case ctx.Err() != nil:
		case failure.Reason == pb.Reason_REASON_CURSOR_EXPIRED, failure.Reason == pb.Reason_REASON_CURSOR_UNKNOWN:
			f.lost = true
		case failure.Reason == pb.Reason_REASON_NOT_SIGNED_IN && f.refusals == 0 && f.session.reject(ctx, token):
			f.refusals++
		case failure.Reason == pb.Reason_REASON_MAINTENANCE:
		case !failure.passing():
			return failure
		}
		if !sleep(ctx, backoff(f.failures, failure)) {
			return ctx.Err()
		}
	}
}

func (f *follower) reset(ctx context.Context) error {
	reply, err := f.Character.GetCharacter(ctx, &pb.GetCharacterRequest{CharacterId: f.characterID})
	if err != nil {
		return err
	}
	f.cursor, f.lost = &pb.EventCursor{Version: reply.GetCharacter().GetVersion()}, false
	if !f.yield(Update{Cursor: f.cursor, LiveReleaseHash: f.live, Reset: reply.GetCharacter()}, nil) {
		return errLoopLeft
	}
	return nil
}

// listen reads one stream until it fails or falls silent.
func (f *follower) listen(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	watchdog := time.AfterFunc(f.options.StreamTimeout, hangUp)
	defer watchdog.Stop()

	stream, err := f.Event.StreamEvents(ctx, &pb.StreamEventsRequest{CharacterId: f.characterID, Cursor: f.cursor})
	if err != nil {
		return err
	}
	defer func() {
		hangUp() // Or closing would wait for the end of a stream that has none.
		_ = stream.Close()
	}()
	for stream.Receive() {
		watchdog.Stop() // The time that the reader takes is not silence.
		m := stream.Msg()
		news := len(m.GetEvents()) > 0 || m.GetCursor().GetVersion() != f.cursor.GetVersion() || m.GetLiveReleaseHash() != f.live
		f.cursor, f.live, f.failures, f.refusals = m.GetCursor(), m.GetLiveReleaseHash(), 0, 0
		if news && !f.yield(Update{Events: m.GetEvents(), Cursor: f.cursor, LiveReleaseHash: f.live}, nil) {
			return errLoopLeft
		}
		watchdog.Reset(f.options.StreamTimeout)
	}
	// A message that was cut in two has the code of a bad argument.
	if err := stream.Err(); err == nil || (!connect.IsWireError(err) && connect.CodeOf(err) == connect.CodeInvalidArgument) {
		return connect.NewError(connect.CodeUnavailable, cmp.Or(err, io.ErrUnexpectedEOF))
	}
	return stream.Err()
}
