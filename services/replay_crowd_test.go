package services_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/internal/suite"
)

var replayMoves = flag.Int("replay-moves", 3, "how many moves each character makes between changes to its world, in the test of a thousand")

// A rambler makes legal moves at random. It goes by what was legal after its last, so time and releases get some refused.
type rambler struct {
	store          *store.Store
	who            store.Caller
	id, pack, name string
	rng            *rand.Rand
	legal          []engine.Action
}

func (r *rambler) note(t *store.Turn) (*emptypb.Empty, error) {
	r.legal = t.Legal()
	return new(emptypb.Empty), nil
}

func (r *rambler) move(ctx context.Context) (err error) {
	if len(r.legal) > 0 {
		request := proto.Clone(r.legal[r.rng.IntN(len(r.legal))]).ProtoReflect()
		request.Set(request.Descriptor().Fields().ByName("character_id"), protoreflect.ValueOfString(r.id))
		action, _ := request.Interface().(store.Action)
		if _, err = store.Act(ctx, r.store, r.who, action, r.note); fault.ReasonOf(err) == pb.Reason_REASON_UNSPECIFIED {
			return err
		}
	}
	_, err = store.Look(ctx, r.store, r.who, r.id, r.note)
	return err
}

// unlessRefused keeps only a failure of the server's.
func unlessRefused[R any](_ R, err error) error {
	if _, refused := errors.AsType[*fault.Error](err); refused {
		return nil
	}
	if reason := apptest.Info(err).GetReason(); reason != "" && reason != "INTERNAL" {
		return nil
	}
	return err
}

func TestReplayMatchesOnAThousandCharacters(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	app, ctx := newDell(t), t.Context()
	_, key, err := app.Store.CreateKey(ctx, store.Caller{}, "test", store.Powers{Role: pb.Role_ROLE_ADMIN})
	admin, db := apptest.Dial(app.URL, apptest.Must(key, err)(t)), database(t, app)
	packs := []string{"emberfall", "emberfall", "emberfall", "emberfall", "nightlarder", "nightlarder", "lowtide", "hollowmere", "dell", "dell"}
	crowd := make([]*rambler, 1000)
	everyone := func(do func(i int, r *rambler) error) {
		t.Helper()
		var group errgroup.Group
		group.SetLimit(32)
		for i, r := range crowd {
			group.Go(func() error { return do(i, r) })
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	everyone(func(i int, _ *rambler) error {
		r := &rambler{store: app.Store, pack: packs[i%len(packs)], name: fmt.Sprint("Rambler ", i), rng: rand.New(rand.NewPCG(7, uint64(i)))}
		crowd[i], r.who.Languages = r, engine.ParseLanguages([]string{"", "de-AT", "fr"}[i%3])
		signed, err := apptest.Dial(app.URL, "").Account.SignIn(ctx, &pb.SignInRequest{DeviceId: fmt.Sprint("rambler-", i)})
		if err != nil {
			return err
		}
		if r.who.Session, err = app.Store.Authenticate(ctx, signed.GetToken()); err != nil {
			return err
		}
		_, err = store.Once(ctx, app.Store, r.who, new(pb.CreateCharacterRequest), func(ctx context.Context, tx *store.Tx) (*emptypb.Empty, error) {
			made, err := tx.CreateCharacter(ctx, r.pack, r.name)
			if err != nil {
				return nil, err
			}
			r.id = made.ID
			return r.note(made)
		})
		return err
	})
	// meddle has others act on one character in ten.
	meddle := func(era, i int, r *rambler) error {
		switch order := fmt.Sprint("order-", i); {
		case i/len(packs)%10 != era:
			return nil
		case r.pack == "dell":
			return unlessRefused(admin.Overworld.BestowGift(ctx, &pb.BestowGiftRequest{PackId: r.pack, Name: r.name, Gold: 5, Reason: "luck"}))
		case r.pack == "nightlarder":
			return unlessRefused(admin.Run.AddGold(ctx, &pb.AddGoldRequest{CharacterId: r.id, Amount: 5}))
		default:
			err := unlessRefused(admin.Grant.CreateGrant(ctx, &pb.CreateGrantRequest{OrderId: order, CharacterId: r.id, Bundle: &pb.Bundle{Coin: 9}}))
			if i%2 == 0 && err == nil {
				return unlessRefused(admin.Grant.ReverseGrant(ctx, &pb.ReverseGrantRequest{OrderId: order}))
			}
			return err
		}
	}
	for era, change := range []func(){
		func() {},
		func() { apptest.Must(app.Store.Import(ctx, everythingChanged(t), store.ImportOverwrite))(t) },
		func() { apptest.Must(app.Store.Import(ctx, everythingRenamed(t), store.ImportOverwrite))(t) },
		func() {
			apptest.Must(admin.Authoring.RollBackRelease(ctx, &pb.RollBackReleaseRequest{PackId: "emberfall", Number: 1}))(t)
		},
		func() {
			closes := app.Clock.Now().Add(36 * time.Hour).Format(time.RFC3339)
			publishMods(t, app, packtest.Packs()["emberfall"], moonCharms(fmt.Sprintf(`"percent": 50, "endTime": %q`, closes)))
		},
		func() {},
	} {
		change()
		app.Clock.Advance(24 * time.Hour)
		everyone(func(i int, r *rambler) error {
			if r.pack != "dell" || (i/len(packs)+era)%3 != 0 {
				return nil
			}
			target := crowd[(i+len(packs))%len(crowd)].name
			return unlessRefused(store.ActWith(ctx, app.Store, r.who, &pb.AmbushPlayerRequest{CharacterId: r.id, Target: target}, target, r.note))
		})
		everyone(func(i int, r *rambler) error {
			moves := *replayMoves
			if i%37 == 0 {
				moves *= 12 // Some go past a few checkpoints.
			}
			for range moves {
				if err := r.move(ctx); err != nil {
					return err
				}
				app.Clock.Advance(3 * time.Second / time.Duration(*replayMoves))
			}
			return meddle(era, i, r)
		})
	}

	start, rows := time.Now(), 0
	for _, r := range crowd {
		rows += replay(t, app, r.id)
	}
	t.Logf("replayed %d rows in %v", rows, time.Since(start))
	for what, where := range map[string]string{
		"a later checkpoint":   "checkpoint IS NOT NULL AND version > 1",
		"a refusal":            "action <> '' AND reply IS NULL",
		"a mod":                "mods = 'moon'",
		"a rename":             "epoch IN (SELECT epoch FROM moves WHERE renames IS NOT NULL)",
		"pinned play":          "action <> '' AND EXISTS (SELECT FROM moves m JOIN characters c USING (world_id) WHERE c.id = j.character_id AND m.epoch > j.epoch AND m.time < j.time)",
		"a grant":              "action LIKE '%.Parcel'",
		"a reversal":           "action LIKE '%.Reversal'",
		"a gift":               "action LIKE '%.BestowGiftRequest'",
		"gold added to a run":  "action LIKE '%.AddGoldRequest'",
		"a round of the realm": "action LIKE '%.PlayRoundRequest'",
		"a card":               "action LIKE '%.PlayCardRequest'",
		"a story":              "action LIKE '%.StartStoryRequest'",
		"an ambush":            "action LIKE '%.AmbushPlayerRequest' AND reply IS NOT NULL",
		"a robbery":            "action = '' AND counterpart IS NOT NULL",
	} {
		if !query[bool](t, db, "SELECT EXISTS (SELECT FROM journal j WHERE "+where+")") {
			t.Errorf("no journal has %s", what)
		}
	}
}
