// Package run serves RunService.
package run

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	rules "github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/view"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.RunServiceHandler { return service{s} }

// reply fills in any response to an action. They all have the same three fields.
func reply[R any, P view.Reply[R]](t *store.Turn) (P, error) {
	run, err := rules.View(t.Turn, false)
	return view.Fill[R, P](&pb.NewRunResponse{Character: t.View(), Run: run, Events: t.Events}), err
}

// operate takes an action with anyone's character.
func operate[R proto.Message](ctx context.Context, s *store.Store, action store.Action, reply func(*store.Turn) (R, error)) (none R, _ error) {
	owned, err := s.Owner(ctx, action.GetCharacterId())
	if err != nil {
		return none, err
	}
	return store.ActOn(ctx, s, gate.Caller(ctx), owned, action, reply)
}

func (s service) GetRun(ctx context.Context, req *pb.GetRunRequest) (*pb.GetRunResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetRunResponse, error) {
		run, err := rules.View(t.Turn, true)
		if err != nil {
			return nil, err
		}
		cards, err := rules.Cards(t.Turn)
		return &pb.GetRunResponse{Character: t.View(), Run: run, Cards: cards}, err
	})
}
