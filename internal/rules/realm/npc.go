package realm

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// company returns the NPCs that the hero can deal with now, by id.
func (h hero) company() (present []*npc) {
	if h.idle() != nil {
		return nil
	}
	for _, n := range h.place().npcs {
		if h.holds(n.GetCondition()) {
			present = append(present, n)
		}
	}
	return present
}

// meet returns an NPC that the hero can deal with now.
func (h hero) meet(id string) (*npc, error) {
	if err := h.idle(); err != nil {
		return nil, err
	}
	n := h.npcs[id]
	if n == nil || n.GetLocation() != h.GetLocation() || !h.holds(n.GetCondition()) {
		return nil, fault.New(pb.Reason_REASON_NPC_NOT_FOUND, `nobody called "{npc}" is at {location}`, "npc", id, "location", h.GetLocation())
	}
	return n, nil
}

// dialogue runs the conversation that is open, or about to be.
func (h hero) dialogue() (script.Runner, *script.Dialog) {
	return stage{hero: h.owing(h.GetTalkingTo()), cause: pb.Cause_CAUSE_STORY, speaker: h.GetTalkingTo()}.runner(), h.dialogs[h.GetStory().GetDialog()]
}

func (h hero) planTalk(id string) (func(), error) {
	n, err := h.meet(id)
	if err != nil {
		return nil, err
	}
	return func() {
		h.endTalk()
		h.creditTalk(n)
		if lines := n.GetLines(); n.dialog == nil && len(lines) > 0 {
			next := tally.Count(h.GetChats(), id) % int32(len(lines))
			stage{hero: h, speaker: id}.Say(&contentv1.Line{Text: lines[next]})
			tally.Set(&h.Chats, id, (next+1)%int32(len(lines)))
		}
		if n.dialog != nil {
			h.TalkingTo = id
			runner, _ := h.dialogue()
			runner.Open(n.dialog)
		}
	}, nil
}

func (h hero) planChoice(id string) (func(), error) {
	runner, dialog := h.dialogue()
	return runner.Pick(dialog, id)
}

func (h hero) planEndTalk() (func(), error) {
	if h.GetTalkingTo() == "" {
		return nil, script.ErrNoDialog
	}
	return h.endTalk, nil
}

func (h hero) endTalk() {
	if h.GetTalkingTo() != "" {
		runner, _ := h.dialogue()
		runner.Close()
		h.TalkingTo = ""
	}
}

// endTalkIfOver closes a dialogue that has run out, or that a new release has taken away.
func (h hero) endTalkIfOver() {
	if h.GetTalkingTo() == "" {
		return
	}
	runner, dialog := h.dialogue()
	if n := h.npcs[h.GetTalkingTo()]; n == nil || n.dialog != dialog || n.GetLocation() != h.GetLocation() || runner.Exhausted(dialog) {
		h.endTalk()
	}
}
