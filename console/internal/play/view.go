package play

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console/internal/web"
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A view is what every screen knows: a character, and the catalogue of the release that it plays.
type view struct {
	*catalog
	character *pb.Character
	hero      *pb.Hero
	flash     web.Flash
}

// viewOf takes the flash, so call it only once the request will not be redirected.
func (c *client) viewOf(w http.ResponseWriter, r *http.Request, character *pb.Character) (view, error) {
	cat, err := c.catalogOf(r.Context(), character)
	if err != nil {
		return view{}, err
	}
	return view{catalog: cat, character: character, hero: character.GetRealm(), flash: web.TakeFlash(w, r)}, nil
}

func (v view) url(s screen) string { return s.of(v.character.GetId()) }

func (v view) here() entry[*contentv1.Location] { return v.locations.of(v.hero.GetLocation()) }

func (v view) fighting() bool { return v.hero.GetFight() != nil }

// until returns the time left by the server's clock. It is 0 for a time that is past or unset.
func (v view) until(t *timestamppb.Timestamp) time.Duration {
	if t == nil {
		return 0
	}
	return max(0, t.AsTime().Sub(v.character.GetServerTime().AsTime()))
}

// untilArrival is 0 only if the hero is on no journey.
func (v view) untilArrival() time.Duration {
	if v.hero.GetJourney() == nil {
		return 0
	}
	return max(time.Millisecond, v.until(v.hero.GetJourney().GetArriveTime()))
}

// history returns the last events that led to this view of a character, oldest first.
func (c *client) history(ctx context.Context, character *pb.Character, limit int32) ([]*pb.Event, error) {
	res, err := c.site.Character.ListEvents(ctx, &pb.ListEventsRequest{CharacterId: character.GetId(), PageSize: limit})
	if err != nil {
		return nil, err
	}
	events := slices.DeleteFunc(res.GetEvents(), func(e *pb.Event) bool { return e.GetVersion() > character.GetVersion() })
	slices.SortFunc(events, func(a, b *pb.Event) int {
		return cmp.Or(cmp.Compare(a.GetVersion(), b.GetVersion()), cmp.Compare(a.GetIndex(), b.GetIndex()))
	})
	return events, nil
}

// lastIndex returns the index of the last event that matches, or -1.
func lastIndex(events []*pb.Event, match func(*pb.Event) bool) int {
	for i, e := range slices.Backward(events) {
		if match(e) {
			return i
		}
	}
	return -1
}

func startsFight(e *pb.Event) bool { return e.GetFightStarted() != nil }

func endsFight(e *pb.Event) bool { return e.GetFightEnded() != nil }
