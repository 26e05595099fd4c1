package play

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// relayEvents serves EventService as Server-Sent Events, since a page's script cannot read the token.
// It starts from Last-Event-ID, else from the Character.version in "after", else from now.
//
// Each message is a PollEventsResponse in JSON. An event named "reload" says that the page cannot
// catch up. After anything else that ends the response, a browser reconnects by itself.
func (c *client) relayEvents(w http.ResponseWriter, r *http.Request) error {
	cursor, ok := startOf(r)
	if !ok {
		http.Error(w, "The cursor could not be read.", http.StatusBadRequest)
		return nil
	}
	req := &pb.PollEventsRequest{CharacterId: characterID(r), Cursor: cursor, Wait: durationpb.New(0)}
	news, err := c.site.Event.PollEvents(r.Context(), req)
	// A browser never retries a response that is not 200, so only these two get another.
	if refusal := web.RefusalOf(err); refusal.Reason == pb.Reason_REASON_NOT_SIGNED_IN || noSuchCharacter(refusal) {
		return err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx would hold messages back.
	for ; err == nil; news, err = c.site.Event.PollEvents(r.Context(), req) {
		data, err := protojson.Marshal(news)
		if err != nil || !push(w, "id: %s\ndata: %s", eventID(news.GetCursor()), data) {
			return nil
		}
		req.Cursor, req.LiveReleaseHash, req.Wait = news.GetCursor(), news.GetLiveReleaseHash(), nil
	}
	switch reason := web.ReasonOf(err); reason {
	case pb.Reason_REASON_CURSOR_EXPIRED, pb.Reason_REASON_CURSOR_UNKNOWN, pb.Reason_REASON_CHARACTER_NOT_FOUND, pb.Reason_REASON_MAINTENANCE, pb.Reason_REASON_BANNED:
		push(w, "event: reload\ndata: %s", strings.TrimPrefix(reason.String(), "REASON_"))
	}
	return nil
}

// push sends one message, and reports whether the browser is still there.
func push(w http.ResponseWriter, format string, args ...any) bool {
	_, err := fmt.Fprintf(w, format+"\n\n", args...)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

// eventID spells a response's cursor, which is always at the end of a change.
func eventID(cursor *pb.EventCursor) string {
	return fmt.Sprint(cursor.GetVersion(), "@", cursor.GetTime().AsTime().UnixMilli())
}

func startOf(r *http.Request) (_ *pb.EventCursor, ok bool) {
	id := r.Header.Get("Last-Event-ID")
	if id == "" {
		if id = r.FormValue("after"); id == "" {
			return nil, true
		}
	}
	versionText, timeText, timed := strings.Cut(id, "@")
	version, err := strconv.ParseInt(versionText, 10, 64)
	if err != nil || version < 0 {
		return nil, false
	}
	if !timed {
		return &pb.EventCursor{Version: version}, true
	}
	millis, err := strconv.ParseInt(timeText, 10, 64)
	return &pb.EventCursor{Version: version, Time: timestamppb.New(time.UnixMilli(millis))}, err == nil
}
