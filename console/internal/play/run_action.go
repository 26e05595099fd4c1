package play

import (
	"context"
	"strconv"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// runAction makes the call for the [runMove] of the button pressed.
func (c *client) runAction(ctx context.Context, f form) (reply, error) {
	api, id, once := c.site.Run, f.characterID, f.requestID
	verb, object, _ := strings.Cut(f.text("do"), ":")
	n := int32(wholeNumber(object, 32))
	switch pb.RunVerb(pb.RunVerb_value[verb]) {
	case pb.RunVerb_RUN_VERB_NEW_RUN:
		req := &pb.NewRunRequest{CharacterId: id, RequestId: once}
		if seed := strings.TrimSpace(f.text("seed")); seed != "" {
			req.Seed = new(wholeNumber(seed, 64))
		}
		return api.NewRun(ctx, req)
	case pb.RunVerb_RUN_VERB_ABANDON:
		return api.Abandon(ctx, &pb.AbandonRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_TRAVEL:
		return api.Travel(ctx, &pb.TravelRequest{CharacterId: id, RequestId: once, Node: object})
	case pb.RunVerb_RUN_VERB_PLAY_CARD:
		return api.PlayCard(ctx, &pb.PlayCardRequest{CharacterId: id, RequestId: once, Uid: n, Target: f.number("target")})
	case pb.RunVerb_RUN_VERB_END_TURN:
		return api.EndTurn(ctx, &pb.EndTurnRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_CLAIM_GOLD:
		return api.ClaimGold(ctx, &pb.ClaimGoldRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_TAKE_CARD:
		return api.TakeCard(ctx, &pb.TakeCardRequest{CharacterId: id, RequestId: once, Index: n})
	case pb.RunVerb_RUN_VERB_SKIP_CARDS:
		return api.SkipCards(ctx, &pb.SkipCardsRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_CLAIM_RELIC:
		return api.ClaimRelic(ctx, &pb.ClaimRelicRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_PROCEED:
		return api.Proceed(ctx, &pb.ProceedRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_REST:
		return api.Rest(ctx, &pb.RestRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_SMITH:
		return api.Smith(ctx, &pb.SmithRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_BUY_CARD:
		return api.BuyCard(ctx, &pb.BuyCardRequest{CharacterId: id, RequestId: once, Index: n})
	case pb.RunVerb_RUN_VERB_BUY_RELIC:
		return api.BuyRelic(ctx, &pb.BuyRelicRequest{CharacterId: id, RequestId: once, Index: n})
	case pb.RunVerb_RUN_VERB_REMOVE_SERVICE:
		return api.RemoveService(ctx, &pb.RemoveServiceRequest{CharacterId: id, RequestId: once})
	case pb.RunVerb_RUN_VERB_CHOOSE_OPTION:
		return api.ChooseOption(ctx, &pb.ChooseOptionRequest{CharacterId: id, RequestId: once, Index: n})
	case pb.RunVerb_RUN_VERB_PICK_CARD:
		return api.PickCard(ctx, &pb.PickCardRequest{CharacterId: id, RequestId: once, Uid: n})
	case pb.RunVerb_RUN_VERB_CANCEL_PICK:
		return api.CancelPick(ctx, &pb.CancelPickRequest{CharacterId: id, RequestId: once})
	default:
		return new(pb.ProceedResponse), nil // A form that names no move only shows the screen again.
	}
}

// wholeNumber returns -1, which the API refuses, for text that is no number of that size.
func wholeNumber(text string, bits int) int64 {
	n, err := strconv.ParseInt(text, 10, bits)
	if err != nil {
		return -1
	}
	return n
}
