// Package scene serves SceneService.
package scene

import (
	"context"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	rules "github.com/waystone-games/waystone/internal/rules/scene"
	"github.com/waystone-games/waystone/internal/store"
	"github.com/waystone-games/waystone/services/internal/gate"
	"github.com/waystone-games/waystone/services/internal/view"
)

type service struct{ store *store.Store }

// New returns the service.
func New(s *store.Store) rpc.SceneServiceHandler { return service{s} }

// reply fills in any response to an action. They all have the same four fields.
func reply[R any, P view.Reply[R]](t *store.Turn) (P, error) {
	sight, err := rules.See(t.Turn)
	return view.Fill[R, P](&pb.StartStoryResponse{Character: t.View(), Scene: sight.Scene, Cues: sight.Fresh, Events: t.Events}), err
}

func (s service) GetScene(ctx context.Context, req *pb.GetSceneRequest) (*pb.GetSceneResponse, error) {
	return store.Look(ctx, s.store, gate.Caller(ctx), req.GetCharacterId(), func(t *store.Turn) (*pb.GetSceneResponse, error) {
		sight, err := rules.See(t.Turn)
		return &pb.GetSceneResponse{Character: t.View(), Scene: sight.Scene, Cues: sight.Cues}, err
	})
}

func (s service) StartStory(ctx context.Context, req *pb.StartStoryRequest) (*pb.StartStoryResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.StartStoryResponse])
}

func (s service) ApplyVerb(ctx context.Context, req *pb.ApplyVerbRequest) (*pb.ApplyVerbResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ApplyVerbResponse])
}

func (s service) UseItemOn(ctx context.Context, req *pb.UseItemOnRequest) (*pb.UseItemOnResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.UseItemOnResponse])
}

func (s service) TalkToCompanion(ctx context.Context, req *pb.TalkToCompanionRequest) (*pb.TalkToCompanionResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.TalkToCompanionResponse])
}

func (s service) PickReply(ctx context.Context, req *pb.PickReplyRequest) (*pb.PickReplyResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.PickReplyResponse])
}

func (s service) AdvanceCutscene(ctx context.Context, req *pb.AdvanceCutsceneRequest) (*pb.AdvanceCutsceneResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.AdvanceCutsceneResponse])
}

func (s service) ListenToRemark(ctx context.Context, req *pb.ListenToRemarkRequest) (*pb.ListenToRemarkResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ListenToRemarkResponse])
}

func (s service) PauseStory(ctx context.Context, req *pb.PauseStoryRequest) (*pb.PauseStoryResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.PauseStoryResponse])
}

func (s service) ResumeStory(ctx context.Context, req *pb.ResumeStoryRequest) (*pb.ResumeStoryResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ResumeStoryResponse])
}

func (s service) AbandonStory(ctx context.Context, req *pb.AbandonStoryRequest) (*pb.AbandonStoryResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.AbandonStoryResponse])
}

func (s service) ReviewScene(ctx context.Context, req *pb.ReviewSceneRequest) (*pb.ReviewSceneResponse, error) {
	return store.Act(ctx, s.store, gate.Caller(ctx), req, reply[pb.ReviewSceneResponse])
}
