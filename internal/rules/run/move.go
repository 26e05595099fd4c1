package run

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// A move is a player's action.
type move struct {
	verb pb.RunVerb
	// what is a cell of the map, a card's uid, or an index, as the verb has it.
	what int32
	// target is an enemy's slot, for a card that is aimed at one.
	target int32
	// seed is that of a new run, if the player or a script has chosen it.
	seed     *int64
	scripted bool
}

const (
	travel        = pb.RunVerb_RUN_VERB_TRAVEL
	playCard      = pb.RunVerb_RUN_VERB_PLAY_CARD
	endTurn       = pb.RunVerb_RUN_VERB_END_TURN
	claimGold     = pb.RunVerb_RUN_VERB_CLAIM_GOLD
	takeCard      = pb.RunVerb_RUN_VERB_TAKE_CARD
	skipCards     = pb.RunVerb_RUN_VERB_SKIP_CARDS
	claimRelic    = pb.RunVerb_RUN_VERB_CLAIM_RELIC
	proceed       = pb.RunVerb_RUN_VERB_PROCEED
	rest          = pb.RunVerb_RUN_VERB_REST
	smith         = pb.RunVerb_RUN_VERB_SMITH
	buyCard       = pb.RunVerb_RUN_VERB_BUY_CARD
	buyRelic      = pb.RunVerb_RUN_VERB_BUY_RELIC
	removeService = pb.RunVerb_RUN_VERB_REMOVE_SERVICE
	chooseOption  = pb.RunVerb_RUN_VERB_CHOOSE_OPTION
	pickCard      = pb.RunVerb_RUN_VERB_PICK_CARD
	cancelPick    = pb.RunVerb_RUN_VERB_CANCEL_PICK
	newRun        = pb.RunVerb_RUN_VERB_NEW_RUN
	abandon       = pb.RunVerb_RUN_VERB_ABANDON
)

// A verb is the rules of one kind of move.
type verb struct {
	// mode is the one that it belongs to, if there is just one.
	mode pb.RunMode
	// check may be nil. Make is called only for a move that it has passed.
	check func(*climber, move) error
	make  func(*climber, move)
	// request is an empty one, of the RPC that asks for it.
	request engine.Action
}

var (
	verbs  [abandon + 1]verb
	verbOf = map[protoreflect.Descriptor]pb.RunVerb{}
)

func init() {
	const (
		onMap, combat, reward = pb.RunMode_RUN_MODE_MAP, pb.RunMode_RUN_MODE_COMBAT, pb.RunMode_RUN_MODE_REWARD
		resting, shop         = pb.RunMode_RUN_MODE_REST, pb.RunMode_RUN_MODE_SHOP
		event, pick           = pb.RunMode_RUN_MODE_EVENT, pb.RunMode_RUN_MODE_PICK
	)
	verbs = [...]verb{
		travel:        {onMap, (*climber).checkTravel, (*climber).travel, &pb.TravelRequest{}},
		playCard:      {combat, (*climber).checkCard, (*climber).playCard, &pb.PlayCardRequest{}},
		endTurn:       {combat, nil, (*climber).endTurn, &pb.EndTurnRequest{}},
		claimGold:     {reward, (*climber).checkClaim, (*climber).claim, &pb.ClaimGoldRequest{}},
		takeCard:      {reward, (*climber).checkClaim, (*climber).claim, &pb.TakeCardRequest{}},
		skipCards:     {reward, (*climber).checkClaim, (*climber).claim, &pb.SkipCardsRequest{}},
		claimRelic:    {reward, (*climber).checkClaim, (*climber).claim, &pb.ClaimRelicRequest{}},
		proceed:       {0, (*climber).checkProceed, (*climber).proceed, &pb.ProceedRequest{}},
		rest:          {resting, (*climber).checkRest, (*climber).rest, &pb.RestRequest{}},
		smith:         {resting, (*climber).checkRest, (*climber).openService, &pb.SmithRequest{}},
		buyCard:       {shop, (*climber).checkBuy, (*climber).buy, &pb.BuyCardRequest{}},
		buyRelic:      {shop, (*climber).checkBuy, (*climber).buy, &pb.BuyRelicRequest{}},
		removeService: {shop, (*climber).checkRemoval, (*climber).openService, &pb.RemoveServiceRequest{}},
		chooseOption:  {event, (*climber).checkOption, (*climber).chooseOption, &pb.ChooseOptionRequest{}},
		pickCard:      {pick, (*climber).checkPick, (*climber).pickCard, &pb.PickCardRequest{}},
		cancelPick:    {pick, nil, (*climber).closePick, &pb.CancelPickRequest{}},
		newRun:        {0, (*climber).checkNewRun, (*climber).newRun, &pb.NewRunRequest{}},
		abandon:       {0, nil, (*climber).abandon, &pb.AbandonRequest{}},
	}
	for v := travel; v <= abandon; v++ {
		verbOf[verbs[v].request.ProtoReflect().Descriptor()] = v
	}
}

var (
	errNoRun     = fault.New(pb.Reason_REASON_NO_RUN, "no run is under way; start one with NewRun")
	errUnderWay  = fault.New(pb.Reason_REASON_RUN_UNDER_WAY, "a run is under way; finish or abandon it first")
	errWrongMode = fault.New(pb.Reason_REASON_WRONG_MODE, "that cannot be done at this point of the run")
	errNotOffer  = fault.New(pb.Reason_REASON_NOT_ON_OFFER, "that is not on offer here, or not any more")
)

// check changes nothing, and draws no number.
func (c *climber) check(m move) error {
	switch v := &verbs[m.verb]; {
	case m.verb != newRun && !c.live():
		return errNoRun
	case v.mode != 0 && v.mode != c.GetMode():
		return errWrongMode
	case v.check != nil:
		return v.check(c, m)
	}
	return nil
}

func (c *climber) make(m move) { verbs[m.verb].make(c, m) }

func (c *climber) checkNewRun(m move) error {
	host := c.turn.Content.HostOf(systemName)
	switch {
	case c.live():
		return errUnderWay
	case host == nil:
		return nil
	case m.seed != nil:
		return fault.Invalid("seed", "a run that the realm hosts takes none")
	}
	_, err := host.Admit(c.turn, systemName)
	return err
}

func (c *climber) newRun(m move) {
	if host := c.turn.Content.HostOf(systemName); host != nil {
		enter, _ := host.Admit(c.turn, systemName)
		enter()
	}
	c.begin(m.seed, m.seed != nil && !m.scripted)
}

func (c *climber) abandon(move) { c.finish(pb.RunResult_RUN_RESULT_LOST, engine.Abandoned) }

func (c *climber) moveOf(action engine.Action) (m move, ok bool) {
	m.verb, ok = verbOf[action.ProtoReflect().Descriptor()]
	switch a := action.(type) {
	case *pb.TravelRequest:
		m.what = c.cellOf(a.GetNode())
	case *pb.PlayCardRequest:
		m.what, m.target = a.GetUid(), a.GetTarget()
	case *pb.PickCardRequest:
		m.what = a.GetUid()
	case *pb.NewRunRequest:
		m.seed = a.Seed
	case interface{ GetIndex() int32 }:
		m.what = a.GetIndex()
	}
	return m, ok
}

// request is the inverse of moveOf.
func (c *climber) request(m move) engine.Action {
	switch m.verb {
	case travel:
		return &pb.TravelRequest{Node: c.nodeOf(m.what)}
	case playCard:
		return &pb.PlayCardRequest{Uid: m.what, Target: m.target}
	case pickCard:
		return &pb.PickCardRequest{Uid: m.what}
	case takeCard:
		return &pb.TakeCardRequest{Index: m.what}
	case buyCard:
		return &pb.BuyCardRequest{Index: m.what}
	case buyRelic:
		return &pb.BuyRelicRequest{Index: m.what}
	case chooseOption:
		return &pb.ChooseOptionRequest{Index: m.what}
	case newRun:
		return &pb.NewRunRequest{Seed: m.seed}
	default:
		return verbs[m.verb].request.ProtoReflect().New().Interface()
	}
}
