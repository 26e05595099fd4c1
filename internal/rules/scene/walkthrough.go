package scene

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// walk plays moves from the start, and writes them out with the advances that they need.
func (s *solver) walk(moves []move) *pb.Walkthrough {
	p, way := &player{game: s.game, meter: s.meter}, new(pb.Walkthrough)
	for _, m := range slices.Concat([]move{{kind: start}}, moves) {
		_, err := p.makeWhole(m, func(m move) {
			if m.kind != start {
				way.Moves = append(way.Moves, p.written(m))
			}
		})
		if err != nil {
			return way
		}
	}
	way.EndingId = p.GetEnding().GetId()
	return way
}

func (p *player) written(m move) *pb.StoryMove {
	w := &pb.StoryMove{SceneId: p.GetScene(), Label: p.describe(m)}
	switch a := m.action().(type) {
	case *pb.ApplyVerbRequest:
		w.Request = &pb.StoryMove_ApplyVerb{ApplyVerb: a}
	case *pb.UseItemOnRequest:
		w.Request = &pb.StoryMove_UseItemOn{UseItemOn: a}
	case *pb.PickReplyRequest:
		w.Request = &pb.StoryMove_PickReply{PickReply: a}
	case *pb.AdvanceCutsceneRequest:
		w.Request = &pb.StoryMove_AdvanceCutscene{AdvanceCutscene: a}
	}
	return w
}

// Action returns a new copy of the request that a walkthrough's move holds.
func Action(w *pb.StoryMove) engine.Action { return moveIn(w).action() }

func moveIn(w *pb.StoryMove) move {
	held := w.ProtoReflect()
	m, _ := moveOf(held.Get(held.WhichOneof(held.Descriptor().Oneofs().ByName("request"))).Message().Interface())
	return m
}

func (p *player) describe(m move) string {
	switch m.kind {
	case advance:
		return "go on"
	case reply:
		choice, _ := p.runner().Choice(p.dialog(), m.target)
		return fmt.Sprintf("say “%s”", p.text(choice.GetText()))
	default:
	}
	switch tool, target := p.labels(m); {
	case m.kind == useWith:
		return fmt.Sprintf("use %s on %s", p.text(tool), p.text(target))
	case m.verb == use && strings.HasPrefix(m.target, exitPrefix):
		return "go to " + p.text(target)
	default:
		return words.Enum(m.verb) + [...]string{look: " at ", use: " ", talk: " to ", take: " "}[m.verb] + p.text(target)
	}
}

// culprit returns the last move of a way that is not an advance, and where its steps are written.
func (g *game) culprit(way *pb.Walkthrough) (label string, at engine.Place) {
	p := &player{game: g}
	label, at = "starting the story", engine.At(g.settings, "start_scene")
	_ = p.make(move{kind: start}) // Only the way's last move can fail.
	for _, w := range way.GetMoves() {
		switch m := moveIn(w); m.kind {
		case advance:
		case reply:
			d := p.dialog()
			node := slices.Index(d.GetNodes(), d.Node(p.GetStory().GetNode()))
			choice := slices.IndexFunc(d.GetNodes()[node].GetChoices(), func(c *contentv1.Choice) bool { return c.GetId() == m.target })
			label, at = w.GetLabel(), engine.At(d.Dialog, "nodes", node, "choices", choice)
		default:
			h, _ := p.answerTo(m)
			label, at = w.GetLabel(), h.at
		}
		_ = p.make(moveIn(w))
	}
	return label, at
}

// retell gives the moves of a way in a line, or the last of them.
func retell(way *pb.Walkthrough) string {
	const most = 30
	var labels []string
	for _, w := range way.GetMoves() {
		if w.GetAdvanceCutscene() == nil {
			labels = append(labels, w.GetLabel())
		}
	}
	if n := len(labels) - most; n > 0 {
		labels = append([]string{words.Count(n, "move")}, labels[n:]...)
	}
	return strings.Join(slices.Concat([]string{"start"}, labels), ", ")
}
