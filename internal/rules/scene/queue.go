package scene

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/script"
	"github.com/waystone-games/waystone/internal/rules/sorted"
)

const (
	// maxSteps is what one action may run, and maxAsked how many conditions it may look at.
	maxSteps = 10_000
	maxAsked = 1_000_000
	// maxDepth bounds the state, however many actions pile their unfinished steps up.
	maxDepth = 256
)

const (
	stepsFrame   = statev1.FrameKind_FRAME_KIND_UNSPECIFIED
	handlerFrame = statev1.FrameKind_FRAME_KIND_HANDLER
	arrivalFrame = statev1.FrameKind_FRAME_KIND_ARRIVAL
	dialogFrame  = statev1.FrameKind_FRAME_KIND_DIALOG
	curtainFrame = statev1.FrameKind_FRAME_KIND_CURTAIN
	endFrame     = statev1.FrameKind_FRAME_KIND_END
)

var errRunaway = fault.New(pb.Reason_REASON_RUNAWAY_SCRIPT, "the action's steps never finish, so nothing was changed; that is a fault of the pack")

// make is the one step function, of the server and of the solver. The move has been checked.
// After an error the playthrough is half changed, and must be dropped.
func (p *player) make(m move) error {
	p.steps, p.asked = 0, 0
	if p.Playthrough != nil && m.kind != listen {
		p.Cues, p.CuesShown, p.Remarks = nil, 0, nil
	}
	switch m.kind {
	case start:
		p.begin()
		p.push(p.opening)
		p.enter(p.settings.GetStartScene())
	case act, useWith:
		h, otherwise := p.answerTo(m)
		if p.push(h.steps); len(h.steps) == 0 {
			p.sayDefault(otherwise, m)
		}
	case confide:
		p.Confidant = p.GetSlots()[m.slot]
		p.open(p.companions[p.GetConfidant()].GetDialog())
	case reply:
		choice, _ := p.runner().Choice(p.dialog(), m.target)
		p.runner().Record(p.dialog(), choice)
		p.push(choice.GetSteps())
	case advance:
		p.pop()
	default:
		p.stand(m)
		return nil
	}
	return p.run()
}

// stand makes a move that runs no steps, and so wakes no trigger.
func (p *player) stand(m move) {
	switch m.kind {
	case listen:
		p.CuesShown = int32(len(p.GetCues()))
		for _, remark := range p.GetRemarks() {
			p.Say(remark)
		}
		p.Remarks = nil
	case pause:
		p.Mode = paused
	case resume:
		p.Mode = playing
	case abandon:
		p.Playthrough = nil
	default:
		step, n := 1, len(p.ordered)
		if m.backwards {
			step = n - 1
		}
		p.arrive(p.ordered[(slices.Index(p.ordered, p.here())+step)%n].GetId())
	}
}

func (p *player) begin() {
	p.Playthrough = &statev1.Playthrough{Story: new(statev1.Story), Theme: p.settings.GetTheme()}
	for _, v := range p.source.GetVars() {
		p.Vars = append(p.Vars, &statev1.Tally{Id: v.GetId(), Count: initial(v)})
	}
	for _, slot := range p.settings.GetCompanionSlots() {
		p.Slots = append(p.Slots, slot.GetCompanion())
	}
	if p.turn != nil {
		p.turn.Emit(&pb.Event{Kind: &pb.Event_StoryStarted{StoryStarted: new(pb.StoryStarted)}})
	}
}

func (p *player) mark(kind statev1.FrameKind) *statev1.Frame {
	p.Queue = append(p.Queue, &statev1.Frame{Kind: kind})
	return p.Queue[len(p.Queue)-1]
}

func (p *player) push(steps []*contentv1.Effect) {
	if len(steps) > 0 {
		p.mark(stepsFrame).Steps = steps
	}
}

func (p *player) pop() { p.Queue = p.Queue[:len(p.Queue)-1] }

// run works through the queue until it is empty and no trigger is due, or the player is needed.
func (p *player) run() error {
	for p.steps <= maxSteps && p.asked <= maxAsked && len(p.Queue) <= maxDepth {
		if len(p.Queue) == 0 {
			if p.Mode, p.Remarks = playing, nil; p.GetConfidant() != "" || !p.fireTrigger() {
				p.Confidant = ""
				return nil
			}
			continue
		}
		if mode := p.work(p.Queue[len(p.Queue)-1]); mode != playing {
			p.suspend(mode)
			return nil
		}
	}
	return errRunaway
}

// work takes up the next frame, and returns the mode to wait in, unless that is playing.
func (p *player) work(next *statev1.Frame) pb.StoryMode {
	switch next.GetKind() {
	case stepsFrame:
		e := next.Steps[0]
		if next.Steps = next.Steps[1:]; len(next.Steps) == 0 {
			p.pop()
		}
		p.perform(e)
	case arrivalFrame:
		p.pop()
		p.enter(next.GetScene())
	case dialogFrame:
		if len(next.Steps) > 0 {
			p.runner().Follow(p.dialog(), next.Steps[0])
			next.Steps = nil
		}
		if !p.runner().Exhausted(p.dialog()) {
			return talking
		}
		p.runner().Close()
		p.pop()
	case curtainFrame:
		return inCutscene
	case endFrame:
		p.Ending, p.Queue = next.Steps[0].GetEnd(), nil
		return ended
	default:
		p.pop()
	}
	return playing
}

// suspend drops the marks of handlers that have nothing left to do, so that going round and round
// in a story comes back to the same state.
func (p *player) suspend(mode pb.StoryMode) {
	if p.Mode = mode; mode != inCutscene {
		p.Remarks = nil
	}
	kept := p.Queue[:0]
	for i, f := range p.Queue {
		if f.GetKind() != handlerFrame || len(kept) > 0 && fallsThrough(p.Queue[i+1]) {
			kept = append(kept, f)
		}
	}
	p.Queue = kept
}

// fallsThrough reports whether a failed requireItem reaches what is beneath a frame.
func fallsThrough(f *statev1.Frame) bool {
	return f.GetKind() == stepsFrame || f.GetKind() == curtainFrame
}

// perform does what moves through the queue, and leaves the rest to the script's runner.
func (p *player) perform(e *contentv1.Effect) {
	p.steps++
	p.seen.note(e)
	switch r := p.runner(); {
	case e.GetIf() != nil:
		p.push(r.Branch(e.GetIf()))
	case e.GetRequireItem() != nil:
		if !p.has(e.GetRequireItem().GetItem()) {
			r.Do(e)
			p.dropHandler()
		}
	case script.Leaves(e):
		if f := p.dialogFrame(); f != nil {
			f.Steps = []*contentv1.Effect{e}
		}
	default:
		r.Do(e)
	}
}

// dropHandler drops the remaining steps, and those of the scripts' callers. A cutscene still holds.
func (p *player) dropHandler() {
	for i := len(p.Queue) - 1; i >= 0 && fallsThrough(p.Queue[i]); i-- {
		if p.Queue[i].GetKind() == stepsFrame {
			p.Queue = slices.Delete(p.Queue, i, i+1)
		}
	}
}

func (p *player) dialog() *script.Dialog { return p.dialogs[p.GetStory().GetDialog()] }

func (p *player) dialogFrame() *statev1.Frame {
	if i := slices.IndexFunc(p.Queue, func(f *statev1.Frame) bool { return f.GetKind() == dialogFrame }); i >= 0 {
		return p.Queue[i]
	}
	return nil
}

// open takes the place of a dialogue whose choice led to a scene that opens another.
func (p *player) open(dialogID string) {
	if f := p.dialogFrame(); f != nil {
		f.Kind, f.Steps = handlerFrame, nil
	}
	p.mark(dialogFrame)
	p.steps += len(p.dialogs[dialogID].Opening.GetLines())
	p.runner().Open(p.dialogs[dialogID])
}

// pushScript takes "" for none.
func (p *player) pushScript(id string) {
	s := p.scripts[id]
	if s.GetCutscene() {
		p.mark(curtainFrame)
		p.show(&pb.Cue{Kind: &pb.Cue_Curtain{Curtain: true}})
	}
	p.FinalePlayed = p.GetFinalePlayed() || (s != nil && id == p.settings.GetFinaleScript())
	p.push(s.GetSteps())
}

func (p *player) here() *scene { return p.scenes[p.GetScene()] }

func (p *player) goTo(sceneID string) {
	p.mark(arrivalFrame).Scene = sceneID
	p.push(p.here().GetOnLeave())
}

func (p *player) enter(sceneID string) {
	p.arrive(sceneID)
	if steps := p.here().GetOnEnter(); len(steps) > 0 {
		p.mark(handlerFrame)
		p.push(steps)
	}
}

func (p *player) arrive(sceneID string) {
	p.PreviousScene, p.Scene, p.Holding, p.Walkers = p.GetScene(), sceneID, nil, nil
	p.seen.visit(sceneID)
	p.showScene()
}

// end drops all that was still to be done, except the finale.
func (p *player) end(e *contentv1.Effect) {
	p.Queue = nil
	p.runner().Close()
	p.mark(endFrame).Steps = []*contentv1.Effect{e}
	if !p.GetFinalePlayed() {
		p.pushScript(p.settings.GetFinaleScript())
	}
}

// fireTrigger queues the first whose condition has turned true, and reports whether there was one.
func (p *player) fireTrigger() bool {
	var due *trigger
	for i, t := range p.here().triggers {
		switch {
		case t.GetOnce() && sorted.Has(p.GetFired(), t.key):
		case !p.holds(t.GetWhen()):
			sorted.Remove(&p.Holding, t.key)
		case due == nil && !sorted.Has(p.GetHolding(), t.key):
			due = &p.here().triggers[i]
		}
	}
	switch {
	case due == nil:
		return false
	case due.GetOnce():
		sorted.Add(&p.Fired, due.key)
	default:
		sorted.Add(&p.Holding, due.key)
	}
	p.push(due.GetDo())
	return true
}
