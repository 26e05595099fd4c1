package scene

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const (
	playing    = pb.StoryMode_STORY_MODE_PLAY
	talking    = pb.StoryMode_STORY_MODE_DIALOG
	inCutscene = pb.StoryMode_STORY_MODE_CUTSCENE
	paused     = pb.StoryMode_STORY_MODE_PAUSED
	ended      = pb.StoryMode_STORY_MODE_ENDED

	look = pb.Verb_VERB_LOOK
	use  = pb.Verb_VERB_USE
	talk = pb.Verb_VERB_TALK
	take = pb.Verb_VERB_TAKE
)

type moveKind int

const (
	start moveKind = iota
	act
	useWith
	confide
	reply
	advance
	listen
	pause
	resume
	abandon
	review
)

// modes gives the one that each move belongs to.
var modes = [...]pb.StoryMode{
	start: ended, act: playing, useWith: playing, confide: playing, reply: talking, advance: inCutscene, listen: inCutscene,
	pause: playing, resume: paused, abandon: paused, review: playing,
}

// A move is an action, without the allocations of its request.
type move struct {
	kind moveKind
	verb pb.Verb
	// target is a hotspot or, if held is set, an item. For a reply, it is the choice.
	target string
	held   bool
	tool   string
	// slot counts from 0.
	slot      int
	backwards bool
}

func aimed(m move, t *pb.Target) move {
	_, m.held = t.GetKind().(*pb.Target_ItemId)
	m.target = t.GetHotspotId() + t.GetItemId()
	return m
}

func moveOf(action engine.Action) (move, bool) {
	switch a := action.(type) {
	case *pb.StartStoryRequest:
		return move{kind: start}, true
	case *pb.ApplyVerbRequest:
		return aimed(move{kind: act, verb: a.GetVerb()}, a.GetTarget()), true
	case *pb.UseItemOnRequest:
		return aimed(move{kind: useWith, tool: a.GetItemId()}, a.GetTarget()), true
	case *pb.TalkToCompanionRequest:
		return move{kind: confide, slot: int(a.GetSlot()) - 1}, true
	case *pb.PickReplyRequest:
		return move{kind: reply, target: a.GetChoiceId()}, true
	case *pb.AdvanceCutsceneRequest:
		return move{kind: advance}, true
	case *pb.ListenToRemarkRequest:
		return move{kind: listen}, true
	case *pb.PauseStoryRequest:
		return move{kind: pause}, true
	case *pb.ResumeStoryRequest:
		return move{kind: resume}, true
	case *pb.AbandonStoryRequest:
		return move{kind: abandon}, true
	case *pb.ReviewSceneRequest:
		return move{kind: review, backwards: a.GetBackwards()}, true
	}
	return move{}, false
}

func (m move) action() engine.Action {
	target := &pb.Target{Kind: &pb.Target_HotspotId{HotspotId: m.target}}
	if m.held {
		target.Kind = &pb.Target_ItemId{ItemId: m.target}
	}
	return [...]engine.Action{
		start: new(pb.StartStoryRequest), act: &pb.ApplyVerbRequest{Verb: m.verb, Target: target}, useWith: &pb.UseItemOnRequest{ItemId: m.tool, Target: target},
		confide: &pb.TalkToCompanionRequest{Slot: int32(m.slot) + 1}, reply: &pb.PickReplyRequest{ChoiceId: m.target},
		advance: new(pb.AdvanceCutsceneRequest), listen: new(pb.ListenToRemarkRequest), pause: new(pb.PauseStoryRequest), resume: new(pb.ResumeStoryRequest),
		abandon: new(pb.AbandonStoryRequest), review: &pb.ReviewSceneRequest{Backwards: m.backwards},
	}[m.kind]
}

// moves appends every verb, use-with pair and choice that is legal now or, if moving is set, only
// those that might change the world. It leaves some out once a solver has been stopped.
func (p *player) moves(to []move, moving bool) []move {
	try := func(m move) {
		if h, _ := p.answerTo(m); h.moves || !moving {
			to = append(to, m)
		}
	}
	tryAll := func(target string, held bool) {
		if !p.spend(int(take) + len(p.GetInventory())) {
			return
		}
		for verb := look; verb <= take; verb++ {
			try(move{kind: act, verb: verb, target: target, held: held})
		}
		for _, tool := range p.GetInventory() {
			if !held || tool != target {
				try(move{kind: useWith, tool: tool, target: target, held: held})
			}
		}
	}
	switch p.GetMode() {
	case playing:
		for _, s := range p.here().spots {
			if p.holds(s.when) {
				tryAll(s.id, false)
			}
		}
		for _, id := range p.GetInventory() {
			tryAll(id, true)
		}
	case talking:
		for _, option := range p.runner().Options(p.dialog(), p.GetStory().GetNode()) {
			if !option.Spent {
				to = append(to, move{kind: reply, target: option.GetId()})
			}
		}
	default:
	}
	return to
}

func (p *player) check(m move) error {
	switch {
	case p.Playthrough == nil && m.kind == start:
		return nil
	case p.Playthrough == nil:
		return errNoStory
	case p.GetMode() != modes[m.kind]:
		return fault.New(pb.Reason_REASON_WRONG_STORY_MODE, "that cannot be done while the story's mode is {mode}", "mode", words.Enum(p.GetMode()))
	}
	switch m.kind {
	case act, useWith:
		return p.checkAim(m)
	case confide:
		if m.slot < 0 || m.slot >= len(p.GetSlots()) || p.GetSlots()[m.slot] == "" {
			return fault.New(pb.Reason_REASON_SLOT_EMPTY, "no companion is in that slot")
		}
	case reply:
		_, err := p.runner().Choice(p.dialog(), m.target)
		return err
	case listen:
		if len(p.GetRemarks()) == 0 {
			return fault.New(pb.Reason_REASON_NO_REMARK, "nobody has anything to add")
		}
	default:
	}
	return nil
}

var errNoStory = fault.New(pb.Reason_REASON_NO_STORY, "the story has not been started")

func (p *player) checkAim(m move) error {
	lacks := func(id string) error {
		return fault.New(pb.Reason_REASON_ITEM_NOT_FOUND, `not holding "{item}"`, "item", id)
	}
	switch s := p.here().byID[m.target]; {
	case m.kind == act && (m.verb < look || m.verb > take):
		return fault.Invalid("verb", "must be look, use, talk or take")
	case m.kind == useWith && !p.has(m.tool):
		return lacks(m.tool)
	case m.held && !p.has(m.target):
		return lacks(m.target)
	case m.held && m.kind == useWith && m.tool == m.target:
		return fault.Invalid("target", "must be something other than the item itself")
	case !m.held && (s == nil || !p.holds(s.when)):
		return fault.New(pb.Reason_REASON_HOTSPOT_NOT_FOUND, `there is no "{hotspot}" here`, "hotspot", m.target)
	}
	return nil
}

func (p *player) has(itemID string) bool { return slices.Contains(p.GetInventory(), itemID) }

// answerTo returns the handler of a verb or a pair, and which default answers if that has no steps.
func (p *player) answerTo(m move) (handler, fallback) {
	written := func(first, second handler) handler {
		if len(first.steps) > 0 {
			return first
		}
		return second
	}
	if m.held {
		it := p.items[m.target]
		if m.kind == act {
			return it.verbs[m.verb], fallback(m.verb)
		}
		return written(p.items[m.tool].with[m.target], it.with[m.tool]), useWithFail
	}
	switch s := p.here().byID[m.target]; {
	case m.kind == useWith:
		return written(s.with[m.tool], s.withAny), useWithFail
	case !s.exit:
		return s.verbs[m.verb], fallback(m.verb)
	case m.verb == use && s.needs != "" && !sorted.Has(p.GetStory().GetFlags(), s.needs):
		return s.blocked, exitBlocked
	default:
		return s.verbs[m.verb], [...]fallback{look: exitLook, talk: fallback(talk), take: exitTake}[m.verb]
	}
}

// labels returns those of a move's tool, which may be nil, and of its target.
func (p *player) labels(m move) (tool, target *contentv1.Text) {
	if m.kind == useWith {
		tool = p.items[m.tool].label
	}
	if m.held {
		return tool, p.items[m.target].label
	}
	return tool, p.here().byID[m.target].label
}
