package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/load"
)

const (
	smallWorld = 100_000
	largeWorld = 1_000_000
	// pastActions is how many each of those characters has in the journal, after the row that made it.
	pastActions = 3
	probeTurns  = 15
)

// A probe is a read whose cost must not grow with the world.
type probe func() error

// A town is a server with many characters in a database of its own.
type town struct {
	heroes *heroes
	probes map[string]probe
}

type probeResult struct {
	Ratio       float64 `json:"ratio"`
	SmallMillis float64 `json:"small_ms"`
	LargeMillis float64 `json:"large_ms"`
	// SlowestMillis is as a rule the large world's first, with nothing cached.
	SlowestMillis float64 `json:"large_max_ms"`
}

// scale compares a world of a million characters with one of a tenth the size.
func (r *rig) scale(ctx context.Context) (any, error) {
	small, err := r.newTown(ctx, smallWorld)
	if err != nil {
		return nil, err
	}
	large, err := r.newTown(ctx, largeWorld)
	if err != nil {
		return nil, err
	}
	results := map[string]any{}
	for name := range small.probes {
		if results[name], err = compareProbes(small.probes[name], large.probes[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	results["actions"], err = r.compareRates(ctx, large.heroes, small.heroes)
	return results, err
}

// compareProbes has them take turns, and compares their median times.
func compareProbes(small, large probe) (probeResult, error) {
	var times [2][]float64
	for range probeTurns {
		for i, p := range []probe{small, large} {
			start := time.Now()
			if err := p(); err != nil {
				return probeResult{}, err
			}
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	less, more := median(times[0]), median(times[1])
	return probeResult{hundredths(more / less), hundredths(less), hundredths(more), hundredths(slices.Max(times[1]))}, nil
}

func (r *rig) newTown(ctx context.Context, characters int) (_ *town, err error) {
	databaseURL, err := r.newDatabase(ctx, "town"+strconv.Itoa(characters))
	if err != nil {
		return nil, err
	}
	s, err := r.serve(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	if err := r.populate(ctx, s, characters, pastActions); err != nil {
		return nil, err
	}
	t := new(town)
	if t.probes, err = s.probes(ctx); err != nil {
		return nil, err
	}
	t.heroes, err = r.muster(ctx, load.Options{Players: players}, s)
	return t, err
}

func (r *rig) newDatabase(ctx context.Context, name string) (string, error) {
	db, err := r.connect(ctx, r.cluster.URL())
	if err != nil {
		return "", err
	}
	if _, err := db.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		return "", err
	}
	u, err := url.Parse(r.cluster.URL())
	if err != nil {
		return "", err
	}
	u.Path = "/" + name
	return u.String(), nil
}

func (s *server) probes(ctx context.Context) (map[string]probe, error) {
	asAdmin, err := s.asAdmin(ctx)
	if err != nil {
		return nil, err
	}
	// The draft drops an item, so that the review must count who holds it.
	authoring := clientOf(s, rpc.NewAuthoringServiceClient)
	items, err := authoring.ListDocuments(asAdmin, &pb.ListDocumentsRequest{PackId: packID, Collection: "realm/items"})
	if err != nil {
		return nil, err
	}
	item := items.GetDocuments()[0]
	if _, err := authoring.DeleteDocument(asAdmin, &pb.DeleteDocumentRequest{PackId: packID, Collection: item.GetCollection(), Key: item.GetKey(), Etag: item.GetEtag()}); err != nil {
		return nil, err
	}
	// A newcomer stands at the foot of the board.
	session, err := clientOf(s, rpc.NewAccountServiceClient).SignIn(ctx, &pb.SignInRequest{DeviceId: "newcomer"})
	if err != nil {
		return nil, err
	}
	asPlayer, characters := signed(ctx, session.GetToken()), clientOf(s, rpc.NewCharacterServiceClient)
	made, err := characters.CreateCharacter(asPlayer, &pb.CreateCharacterRequest{PackId: packID, Name: "Newcomer"})
	leaders := func(aroundMe bool) probe {
		return func() error {
			page, err := characters.ListLeaders(asPlayer, &pb.ListLeadersRequest{CharacterId: made.GetCharacter().GetId(), AroundMe: aroundMe})
			return found(len(page.GetLeaders()), err)
		}
	}
	admin := clientOf(s, rpc.NewAdminServiceClient)
	return map[string]probe{
		"leaders": leaders(false), "leaders_around_me": leaders(true),
		"search": func() error {
			page, err := admin.SearchPlayers(asAdmin, &pb.SearchPlayersRequest{Query: "copy 5"})
			return found(len(page.GetMatches()), err)
		},
		"publish_review": func() error {
			review, err := authoring.ListDifferences(asAdmin, &pb.ListDifferencesRequest{PackId: packID, CountCharacters: true})
			return found(int(review.GetCharacterCount()), err)
		},
	}, err
}

func found(n int, err error) error {
	if err == nil && n == 0 {
		return errors.New("it found nothing")
	}
	return err
}
