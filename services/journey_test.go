package services_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

// A caller sends one request, as "TravelService/StartTravel", and fills in its reply.
type caller func(t *testing.T, token, method string, req, reply proto.Message)

func TestJourney(t *testing.T) {
	for name, dial := range map[string]func(*testing.T, *apptest.App) caller{"grpc-go": viaGRPC, "curl": viaCurl, "grpcurl": viaGrpcurl} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			journey(t, app, dial(t, app))
		})
	}
}

func journey(t *testing.T, app *apptest.App, call caller) {
	var signedIn pb.SignInResponse
	call(t, "", "AccountService/SignIn", &pb.SignInRequest{DeviceId: "a newcomer's phone"}, &signedIn)
	send := func(method string, req, reply proto.Message) { call(t, signedIn.GetToken(), method, req, reply) }

	var made pb.CreateCharacterResponse
	send("CharacterService/CreateCharacter", &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren", RequestId: "1"}, &made)
	id := made.GetCharacter().GetId()
	send("TravelService/StartTravel", &pb.StartTravelRequest{CharacterId: id, RouteId: "harvest-lane"}, new(pb.StartTravelResponse))
	app.Clock.Advance(4 * time.Second)

	var hunted pb.StartHuntResponse
	send("HuntService/StartHunt", &pb.StartHuntRequest{CharacterId: id}, &hunted)
	easiest := hunted.GetHunt().GetOffers()[0]
	for _, offer := range hunted.GetHunt().GetOffers() {
		if offer.GetDanger() < easiest.GetDanger() {
			easiest = offer
		}
	}
	var started pb.StartFightResponse
	send("CombatService/StartFight", &pb.StartFightRequest{CharacterId: id, OfferId: easiest.GetId()}, &started)

	var played pb.PlayRoundResponse
	for fight := started.GetCharacter().GetRealm().GetFight(); fight != nil; fight = played.GetCharacter().GetRealm().GetFight() {
		attack := &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{}}
		send("CombatService/PlayRound", &pb.PlayRoundRequest{CharacterId: id, Round: fight.GetRound(), Action: attack}, &played)
	}
	var outcome pb.Outcome
	looted := map[string]int32{}
	for _, event := range played.GetEvents() {
		outcome = cmp.Or(outcome, event.GetFightEnded().GetOutcome())
		looted[event.GetItemChanged().GetItemId()] += event.GetItemChanged().GetChange()
	}
	if outcome != pb.Outcome_OUTCOME_VICTORY || looted["ember-charm"] == 0 {
		t.Fatalf("the last round gave %v, want a victory and a charm", played.GetEvents())
	}

	var equipped pb.EquipItemResponse
	send("CharacterService/EquipItem", &pb.EquipItemRequest{CharacterId: id, ItemId: "ember-charm"}, &equipped)
	worn := equipped.GetInventory().GetWorn()
	if got := worn[len(worn)-1].GetItem().GetId(); got != "ember-charm" {
		t.Errorf("the last thing worn is %s, want the charm", got)
	}
	if before, after := made.GetCharacter().GetRealm().GetStats(), equipped.GetCharacter().GetRealm().GetStats(); proto.Equal(before, after) {
		t.Errorf("the charm left the stats at %v", after)
	}
}

func dialGRPC(t *testing.T, app *apptest.App) *grpc.ClientConn {
	conn := apptest.Must(grpc.NewClient(strings.TrimPrefix(app.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func viaGRPC(t *testing.T, app *apptest.App) caller {
	conn := dialGRPC(t, app)
	return func(t *testing.T, token, method string, req, reply proto.Message) {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
		if err := conn.Invoke(ctx, "/waystone.v1."+method, req, reply); err != nil {
			t.Fatalf("%s: %v", method, err)
		}
	}
}

func viaCurl(t *testing.T, app *apptest.App) caller {
	return viaProgram(t, "curl", func(method string) []string {
		return []string{"-sS", "--fail", "--noproxy", "*", "-H", "Content-Type: application/json", app.URL + "/waystone.v1." + method}
	})
}

// viaGrpcurl gives it no protos, so it must use reflection.
func viaGrpcurl(t *testing.T, app *apptest.App) caller {
	return viaProgram(t, "grpcurl", func(method string) []string {
		return []string{"-plaintext", strings.TrimPrefix(app.URL, "http://"), "waystone.v1." + method}
	})
}

func viaProgram(t *testing.T, program string, target func(method string) []string) caller {
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed; .ci/run installs it", program)
	}
	return func(t *testing.T, token, method string, req, reply proto.Message) {
		args := []string{"-H", "Authorization: Bearer " + token, "-d", string(apptest.Must(protojson.Marshal(req))(t))}
		out, err := exec.CommandContext(t.Context(), program, append(args, target(method)...)...).CombinedOutput()
		if err = cmp.Or(err, protojson.Unmarshal(out, reply)); err != nil {
			t.Fatalf("%s: %v\n%s", method, err, out)
		}
	}
}

func TestGRPCClientsGetHealthAndErrorDetails(t *testing.T) {
	t.Parallel()
	conn := dialGRPC(t, apptest.New(t))
	health := apptest.Must(grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}))(t)
	if health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		t.Errorf("health is %v", health.GetStatus())
	}
	_, err := pb.NewPackServiceClient(conn).GetCatalog(t.Context(), &pb.GetCatalogRequest{PackId: "nowhere"})
	details := apptest.Must(json.Marshal(status.Convert(err).Details()))(t)
	got, want := fmt.Sprint(status.Code(err), " ", string(details)), `NotFound [{"reason":"PACK_NOT_FOUND","domain":"waystone","metadata":{"pack":"nowhere"}}]`
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
