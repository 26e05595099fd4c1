package overworld

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rules "github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

const (
	rankedHeroes  = 10
	watchedHeroes = 200
	newestLegends = 5
	newestNews    = 15
	// However many watch a world, the database is asked about it once in watchLife.
	watchLife    = time.Second
	watchTimeout = 10 * time.Second
)

func (s *service) GetAtlas(ctx context.Context, req *pb.GetAtlasRequest) (*pb.GetAtlasResponse, error) {
	w, err := s.store.World(ctx, gate.Caller(ctx), req.GetPackId())
	if err != nil {
		return nil, err
	}
	atlas, err := rules.Atlas(w.Live.Content)
	if err != nil {
		return nil, err
	}
	atlas.ReleaseHash = w.Live.Hash
	return &pb.GetAtlasResponse{Atlas: atlas}, nil
}

func (s *service) GetRanking(ctx context.Context, req *pb.GetRankingRequest) (*pb.GetRankingResponse, error) {
	w, err := s.world(ctx, req.GetPackId())
	if err != nil {
		return nil, err
	}
	return s.ranking(ctx, w, rankedHeroes)
}

func (s *service) ranking(ctx context.Context, w store.World, limit int) (*pb.GetRankingResponse, error) {
	turns, err := s.store.Greatest(ctx, w, limit)
	if err != nil {
		return nil, err
	}
	ranking := new(pb.GetRankingResponse)
	for _, t := range turns {
		ranking.Heroes = append(ranking.Heroes, rules.Standing(t))
	}
	ranking.Legends, err = s.store.Legends(ctx, w, newestLegends)
	return ranking, err
}

func (s *service) WatchOverworld(ctx context.Context, req *pb.WatchOverworldRequest) (*pb.WatchOverworldResponse, error) {
	return s.watch(ctx, req.GetPackId())
}

// watch returns an answer that is shared, and must not be changed.
func (s *service) watch(ctx context.Context, packID string) (*pb.WatchOverworldResponse, error) {
	if gate.Caller(ctx).Previewing() {
		return s.survey(ctx, packID)
	}
	if last, ok := s.watched.GetIfPresent(packID); ok && s.store.Now().Sub(last.GetServerTime().AsTime()).Abs() < watchLife {
		return last, nil
	}
	shared, err, _ := s.watching.Do(packID, func() (any, error) {
		// Others wait on this too, so it outlives a caller who hangs up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), watchTimeout)
		defer cancel()
		fresh, err := s.survey(ctx, packID)
		if err == nil {
			s.watched.Set(packID, fresh)
		}
		return fresh, err
	})
	fresh, _ := shared.(*pb.WatchOverworldResponse)
	return fresh, err
}

func (s *service) survey(ctx context.Context, packID string) (*pb.WatchOverworldResponse, error) {
	w, err := s.world(ctx, packID)
	if err != nil {
		return nil, err
	}
	ranking, err := s.ranking(ctx, w, watchedHeroes)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(ranking.GetHeroes(), func(a, b *pb.Standing) int {
		return cmp.Or(cmp.Compare(b.GetLevel(), a.GetLevel()), cmp.Compare(a.GetName(), b.GetName()))
	})
	news, err := s.store.News(ctx, w, newestNews)
	return &pb.WatchOverworldResponse{
		ServerTime: timestamppb.New(w.Time), ReleaseHash: w.Live.Hash, Heroes: ranking.GetHeroes(), Herald: proclaimed(news), Legends: ranking.GetLegends(),
	}, err
}
