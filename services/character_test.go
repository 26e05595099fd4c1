package services_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func create(t *testing.T, player *apptest.Client, name, requestID string) (*pb.CreateCharacterResponse, error) {
	return player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: name, RequestId: requestID})
}

func TestANameIsUniqueUntilItsCharacterIsDeleted(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	first, second := app.Player(t), app.Player(t)
	made := apptest.Must(create(t, first, "  Zoe\u0308   Ash ", ""))(t).GetCharacter()
	if made.GetName() != "Zo\u00eb Ash" {
		t.Errorf("the name is %q", made.GetName())
	}
	for _, name := range []string{"ZO\u00cb ASH", "Zo\u00eb A\u200dsh", "\uff3ao\u00eb Ash"} {
		apptest.Refused(create(t, second, name, ""))(t, "NAME_TAKEN")
	}
	remove := &pb.DeleteCharacterRequest{CharacterId: made.GetId(), RequestId: "gone"}
	apptest.Must(first.Character.DeleteCharacter(t.Context(), remove))(t)
	apptest.Must(first.Character.DeleteCharacter(t.Context(), remove))(t)
	apptest.Refused(first.Travel.StartTravel(t.Context(), &pb.StartTravelRequest{CharacterId: made.GetId(), RouteId: "harvest-lane"}))(t, "CHARACTER_NOT_FOUND")
	apptest.Must(create(t, second, made.GetName(), ""))(t)
}

func TestCopiesOfACreationMakeOneCharacterForEachCaller(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	player := app.Player(t)
	replies, errs := together(50, func(int) (*pb.CreateCharacterResponse, error) { return create(t, player, "Wren", "1") })
	if got := reasons(errs); got[""] != 50 || slices.ContainsFunc(replies, func(r *pb.CreateCharacterResponse) bool { return !proto.Equal(r, replies[0]) }) {
		t.Errorf("outcomes are %v, or the replies differ", got)
	}
	apptest.Refused(create(t, player, "Rook", "1"))(t, "REQUEST_ID_REUSED")
	apptest.Must(create(t, app.Player(t), "Rook", "1"))(t)
}

func TestTheCapHoldsAndTheListPages(t *testing.T) {
	t.Parallel()
	player := apptest.New(t).Player(t)
	_, errs := together(15, func(i int) (*pb.CreateCharacterResponse, error) { return create(t, player, fmt.Sprint("Twin ", i), "") })
	if got, want := reasons(errs), (map[string]int{"": 10, "TOO_MANY_CHARACTERS": 5}); !maps.Equal(got, want) {
		t.Errorf("outcomes are %v, want %v", got, want)
	}
	names, pages := map[string]bool{}, 0
	for req := (&pb.ListCharactersRequest{PageSize: 5}); pages == 0 || req.GetPageToken() != ""; pages++ {
		page := apptest.Must(player.Character.ListCharacters(t.Context(), req))(t)
		for _, c := range page.GetCharacters() {
			names[c.GetName()] = true
		}
		req.PageToken = page.GetNextPageToken()
	}
	if len(names) != 10 || pages != 2 {
		t.Errorf("listed %v in %d pages", names, pages)
	}
}

func TestEventsPageWithoutGapsAndIncludeWhatIsDue(t *testing.T) {
	t.Parallel()
	hero := apptest.New(t).Hero(t).Walk("harvest-lane")
	list := func(size int32, token string) *pb.ListEventsResponse {
		return apptest.Must(hero.Character.ListEvents(t.Context(), &pb.ListEventsRequest{CharacterId: hero.ID, PageSize: size, PageToken: token}))(t)
	}
	if newest := list(1, "").GetEvents()[0]; newest.GetArrived().GetLocationId() != "ashen-fields" {
		t.Errorf("the newest event is %v, want the arrival", newest)
	}
	hero.Engage("rat-nest")
	hero.Finish()

	var paged []*pb.Event
	for page := list(3, ""); ; page = list(3, page.GetNextPageToken()) {
		if paged = append(paged, page.GetEvents()...); page.GetNextPageToken() == "" {
			break
		}
	}
	if all := list(500, ""); len(paged) < 20 || !proto.Equal(all, &pb.ListEventsResponse{Events: paged}) {
		t.Errorf("pages gave %d events, and one list %d", len(paged), len(all.GetEvents()))
	}
}
