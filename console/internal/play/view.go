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

func (v view) region() entry[*contentv1.Region] { return v.regions.get(v.here().doc.GetRegion()) }

// vista is the picture behind a screen that is about the whole world.
func (v view) vista() string { return cmp.Or(v.region().art, v.here().art) }

// attraction returns what the hero's location hosts of a system, or nil.
func (v view) attraction(system string) *pb.Attraction {
	for _, a := range v.hero.GetAttractions() {
		if a.GetSystem() == system {
			return a
		}
	}
	return nil
}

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

// untilChange returns when the hero next arrives or loses a buff, or 0 if neither is to come.
func (v view) untilChange() time.Duration {
	next := v.untilArrival()
	if !v.fighting() {
		for _, buff := range v.hero.GetBuffs() {
			next = sooner(next, v.until(buff.GetExpireTime()))
		}
	}
	return next
}

// sooner takes 0 to mean never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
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

func endsStory(e *pb.Event) bool { return e.GetStoryEnded() != nil }

func arrives(e *pb.Event) bool { return e.GetArrived() != nil || e.GetRelocated() != nil }

func speaks(e *pb.Event) bool { return e.GetSaid() != nil || e.GetAnswered() != nil }

// changeFrom returns the first event and the rest of the change that it was part of.
func changeFrom(events []*pb.Event) []*pb.Event {
	return events[:lastIndex(events, func(e *pb.Event) bool { return e.GetVersion() == events[0].GetVersion() })+1]
}
