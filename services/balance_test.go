package services_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

const realmSettings = "realm/settings"

type values = map[string]float64

func (a author) settings(packID string) map[string]*pb.Setting {
	a.t.Helper()
	byName := map[string]*pb.Setting{}
	for _, s := range apptest.Must(a.Admin.GetBalance(a.t.Context(), &pb.GetBalanceRequest{PackId: packID}))(a.t).GetSettings() {
		byName[s.GetName()] = s
	}
	return byName
}

func (a author) tune(v values) (*pb.UpdateBalanceResponse, error) {
	return a.Admin.UpdateBalance(a.t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", Values: v})
}

func (a author) wantLive(want values) {
	a.t.Helper()
	live := a.settings("emberfall")
	for name, value := range want {
		if got := live[name].GetValue(); got != value {
			a.t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
}

// differences takes 0 for the live release, and then for the main draft.
func (a author) differences(from, to int32) string {
	a.t.Helper()
	var lines []string
	for _, d := range apptest.Must(a.Authoring.ListDifferences(a.t.Context(), &pb.ListDifferencesRequest{PackId: "emberfall", FromNumber: from, ToNumber: to}))(a.t).GetDifferences() {
		for _, f := range d.GetFields() {
			lines = append(lines, fmt.Sprintf("%s%s %s>%s", d.GetKey(), f.GetPointer(), f.GetFrom(), f.GetTo()))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestEverySettingOfEveryPackCanBeTuned(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	for packID, systems := range map[string]string{"emberfall": "realm run", "hollowmere": "overworld", "nightlarder": "run"} {
		before, next, seen := a.settings(packID), values{}, []string{}
		for name, s := range before {
			if s.GetHelp() == "" || s.GetMin() >= s.GetMax() || s.GetValue() < s.GetMin() || s.GetValue() > s.GetMax() {
				t.Errorf("%s has %v", packID, s)
			}
			switch {
			case !s.GetWhole():
				next[name] = math.Round(s.GetValue()*900) / 1000
			case s.GetValue() < s.GetMax():
				next[name] = s.GetValue() + 1
			default:
				next[name] = s.GetValue() - 1
			}
			system, _, _ := strings.Cut(name, ".")
			seen = append(seen, system)
		}
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(seen))), " "); got != systems {
			t.Errorf("%s has settings of %s, want %s", packID, got, systems)
		}
		apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: packID, Values: next, OverrideGoals: true}))(t)
		for name, s := range a.settings(packID) {
			if s.GetValue() != next[name] {
				t.Errorf("%s has %s at %v, want %v", packID, name, s.GetValue(), next[name])
			}
		}
		apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: packID, RevertNumber: 2}))(t)
		for name, s := range a.settings(packID) {
			if s.GetValue() != before[name].GetValue() {
				t.Errorf("%s has %s back at %v, want %v", packID, name, s.GetValue(), before[name].GetValue())
			}
		}
	}
	live := a.settings("emberfall")
	for name, want := range map[string][2]float64{"realm.inventorySlots": {16, 20}, "realm.defendShare": {.5, .5}, "run.prices.rare": {130, 150}, "run.goldFight.max": {20, 20}} {
		if s := live[name]; [2]float64{s.GetValue(), s.GetDefaultValue()} != want {
			t.Errorf("got %v, want the value and default %v", s, want)
		}
	}
	if s := live["realm.baseStats.maxHp"]; s.DefaultValue != nil {
		t.Errorf("a required setting has a default: %v", s)
	}
}

func TestABalanceChangeShipsNoDraftAndReachesPlayers(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a := author{app.Admin(t), t}
	a.edit(monsters, "ash-rat", `"hp":12`, `"hp":0`)
	a.edit(realmSettings, "settings", `"inventorySlots":16`, `"inventorySlots":17`)

	request := &pb.UpdateBalanceRequest{PackId: "emberfall", Values: values{"realm.startingCoin": 77, "realm.defendShare": .5}, Note: "Richer", RequestId: "once"}
	for range 2 {
		if c := apptest.Must(a.Admin.UpdateBalance(t.Context(), request))(t).GetChange(); c.GetRelease().GetNumber() != 2 || len(c.GetSettings()) != 1 {
			t.Fatalf("got %v", c)
		}
	}
	if got := a.differences(1, 2); got != "settings/startingCoin 10>77" {
		t.Errorf("the release changes %s", got)
	}
	if got := a.differences(0, 0); got != "ash-rat/hp 12>0; settings/inventorySlots 16>17" {
		t.Errorf("the draft changes %s", got)
	}
	if coin := app.Hero(t).Get().GetRealm().GetCoin(); coin != 77 {
		t.Errorf("a new hero has %d coin", coin)
	}
}

func TestAScheduledReleaseKeepsALaterBalanceFix(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	a := author{app.Admin(t), t}
	a.edit(realmSettings, "settings", `"inventorySlots":16`, `"inventorySlots":17`)
	friday := apptest.Must(a.Authoring.PublishDraft(t.Context(), &pb.PublishDraftRequest{
		PackId: "emberfall", PublishTime: timestamppb.New(app.Clock.Now().Add(time.Hour)),
	}))(t).GetScheduled().GetName()

	for name, want := range map[string][]string{"realm.inventorySlots": {friday}, "realm.dropMultiplier": nil} {
		review := apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", Values: values{name: 2, "realm.startingCoin": 9}, ValidateOnly: true}))(t)
		if !slices.Equal(review.GetConflictingDrafts(), want) {
			t.Errorf("%s conflicts with %v, want %v", name, review.GetConflictingDrafts(), want)
		}
	}
	fix := &pb.UpdateBalanceRequest{PackId: "emberfall", Values: values{"realm.dropMultiplier": 2, "realm.startingCoin": 9}, OverrideGoals: true}
	apptest.Must(a.Admin.UpdateBalance(t.Context(), fix))(t)
	a.wantLive(values{"realm.dropMultiplier": 2, "realm.startingCoin": 9, "realm.inventorySlots": 16})

	app.Clock.Advance(time.Hour)
	for deadline := time.Now().Add(time.Minute); a.settings("emberfall")["realm.inventorySlots"].GetValue() != 17; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the scheduled release never went live")
		}
	}
	a.wantLive(values{"realm.dropMultiplier": 2, "realm.startingCoin": 9})
}

func TestRevertingABalanceChangeKeepsLaterOnes(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	revert := func(number int32) (*pb.UpdateBalanceResponse, error) {
		return a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", RevertNumber: number})
	}
	apptest.Must(a.tune(values{"realm.startingCoin": 20, "run.goldFight.min": 15}))(t)
	apptest.Must(a.tune(values{"realm.startingCoin": 30}))(t)
	apptest.Must(revert(2))(t)
	a.wantLive(values{"realm.startingCoin": 30, "run.goldFight.min": 10, "run.goldFight.max": 20})
	apptest.Refused(revert(2))(t, "NOTHING_TO_PUBLISH")
	apptest.Refused(revert(1))(t, "RELEASE_NOT_FOUND")

	first := apptest.Must(a.Admin.ListBalanceChanges(t.Context(), &pb.ListBalanceChangesRequest{PackId: "emberfall", PageSize: 2}))(t)
	rest := apptest.Must(a.Admin.ListBalanceChanges(t.Context(), &pb.ListBalanceChangesRequest{PackId: "emberfall", PageToken: first.GetNextPageToken()}))(t).GetChanges()
	if len(rest) != 1 || rest[0].GetRelease().GetNumber() != 2 || len(rest[0].GetSettings()) != 2 {
		t.Errorf("after %v comes %v", first, rest)
	}
}

func TestBalanceRefusals(t *testing.T) {
	t.Parallel()
	a := author{apptest.New(t).Admin(t), t}
	for _, tc := range []struct {
		name  string
		value float64
		want  string
	}{
		{"realm.inventorySlots", 0, "PACK_FLAWED"},
		{"realm.inventorySlots", 1e300, "PACK_FLAWED"},
		{"realm.defendShare", .123456, "PACK_FLAWED"},
		{"run.goldFight.min", 21, "PACK_FLAWED"},
		{"realm.inventorySlots", 2.5, "INVALID_REQUEST"},
		{"realm.defendShare", math.NaN(), "INVALID_REQUEST"},
		{"realm.startLocation", 1, "INVALID_REQUEST"},
		{"overworld.daily_turns", 5, "INVALID_REQUEST"},
		{"realm.inventorySlots", 16, "NOTHING_TO_PUBLISH"},
	} {
		apptest.Refused(a.tune(values{tc.name: tc.value}))(t, tc.want)
	}
	review := apptest.Must(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", Values: values{"realm.inventorySlots": 0}, ValidateOnly: true}))(t)
	if found := review.GetDiagnostics(); len(found) != 1 || found[0].GetPointer() != a.settings("emberfall")["realm.inventorySlots"].GetPointer() {
		t.Errorf("the review finds %v", found)
	}

	_, errs := together(4, func(i int) (*pb.UpdateBalanceResponse, error) {
		return a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "emberfall", Values: values{"realm.startingCoin": float64(i)}, LiveHash: review.GetReplacedHash()})
	})
	if got := reasons(errs); got[""] != 1 || got["STALE_ETAG"] != 3 {
		t.Errorf("outcomes are %v", got)
	}

	apptest.Must(a.Authoring.CreatePack(t.Context(), &pb.CreatePackRequest{PackId: "unborn"}))(t)
	if got := a.settings("unborn"); len(got) > 0 {
		t.Errorf("a pack with no release has %v", got)
	}
	apptest.Refused(a.Admin.UpdateBalance(t.Context(), &pb.UpdateBalanceRequest{PackId: "unborn"}))(t, "NOTHING_TO_PUBLISH")
}
