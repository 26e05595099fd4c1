// Package run serves RunService.
package run

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	rules "github.com/waystone-games/waystone/internal/rules/run"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.RunServiceHandler { return service{s} }

// reply fills in any response to an action. They all have the same three fields.
func reply[R any, P interface {
	*R
	proto.Message
}](t *store.Turn) (P, error) {
	view, err := rules.View(t.Turn, false)
	if err != nil {
		return nil, err
	}
	response := P(new(R))
	message := response.ProtoReflect()
	fields := message.Descriptor().Fields()
	message.Set(fields.ByName("character"), protoreflect.ValueOfMessage(t.View().ProtoReflect()))
	message.Set(fields.ByName("run"), protoreflect.ValueOfMessage(view.ProtoReflect()))
	for _, event := range t.Events {
		message.Mutable(fields.ByName("events")).List().Append(protoreflect.ValueOfMessage(event.ProtoReflect()))
	}
	return response, nil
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
		view, err := rules.View(t.Turn, true)
		if err != nil {
			return nil, err
		}
		cards, err := rules.Cards(t.Turn)
		return &pb.GetRunResponse{Character: t.View(), Run: view, Cards: cards}, err
	})
}
