package character

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/realm"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/page"
)

func (s service) ListLeaders(ctx context.Context, req *pb.ListLeadersRequest) (*pb.ListLeadersResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.ListLeadersResponse, error) {
		title, err := realm.Titles(t.Turn)
		if err != nil {
			return nil, err
		}
		leaders, next, err := page.Of(req,
			func(after store.Leader, limit int) (_ []store.Leader, err error) {
				if req.GetAroundMe() && req.GetPageToken() == "" {
					if after, err = s.store.Above(ctx, t, (limit-1)/2); err != nil {
						return nil, err
					}
				}
				return s.store.Leaders(ctx, t, after, limit)
			},
			func(l store.Leader) store.Leader { return l })
		response := &pb.ListLeadersResponse{NextPageToken: next}
		for _, l := range leaders {
			response.Leaders = append(response.Leaders, &pb.Leader{Position: l.Position, Name: l.Name, Renown: l.Renown, Rank: title(l.Renown), Me: l.ID.String() == t.ID})
		}
		return response, err
	})
}
