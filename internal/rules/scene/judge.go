package scene

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/sorted"
	"github.com/waystone-games/waystone/internal/rules/words"
)

var (
	unsolvable   = checks.Unfinished("unsolvable", "The solver saw every state of the story, and none ends it.")
	deadEnd      = checks.Unfinished("story-dead-end", `A player can reach a state from which no ending can be reached, and "allowDeadEnds" is not set.`)
	runaway      = checks.Unfinished("runaway", "A move runs more than 10,000 steps, or never comes back to the player.")
	noEndingYet  = checks.Unfinished("no-ending-found", "The solver hit its limit before it found any ending.")
	inconclusive = checks.Warning("inconclusive", "The solver found an ending, but hit its limit, so there may be dead ends.")
	neverReached = checks.Warning("never-reached", "No state of the story has a scene, an item, a choice or an ending.")
)

// Judge says what a proof means for publishing.
func (g *game) Judge(in engine.Inspector, proof *pb.StoryProof) {
	states := words.Count(proof.GetStates(), "state")
	const shrink = `use fewer flags and narrower variables, or raise "solverLimit"`
	if way := proof.GetRunaway(); way != nil {
		move, at := g.culprit(way)
		in.Report(runaway, at, move+" never finishes", "look for scenes or triggers that set each other off; the way there is: "+retell(way))
	}
	switch verdict := proof.GetVerdict(); {
	case verdict == pb.Verdict_VERDICT_INCONCLUSIVE && len(proof.GetEndings()) == 0:
		in.Report(noEndingYet, engine.At(g.settings, "solver_limit"), "no ending was found in "+states, shrink)
	case verdict == pb.Verdict_VERDICT_INCONCLUSIVE:
		in.Report(inconclusive, engine.At(g.settings, "solver_limit"),
			fmt.Sprintf("the solver stopped at %s, having found %s, and cannot say whether there are dead ends", states, words.Count(len(proof.GetEndings()), "ending")), shrink)
	case proof.GetRunaway() != nil: // The rest may only follow from that.
	case verdict == pb.Verdict_VERDICT_UNSOLVABLE:
		in.Report(unsolvable, engine.At(g.settings, "start_scene"), "the story cannot be finished: no ending is among its "+states, obstacles(proof))
	default:
		if proof.GetDeadEnds() > 0 && !g.settings.GetAllowDeadEnds() {
			move, at := g.culprit(proof.GetDeadEnd())
			in.Report(deadEnd, at, fmt.Sprintf("after the move %q the story can no longer be finished; it has %s", move, words.Count(proof.GetDeadEnds(), "dead end")),
				`give the player a way back, or set "allowDeadEnds"; the shortest way there is: `+retell(proof.GetDeadEnd()))
		}
		g.judgeGaps(in, proof)
	}
}

func obstacles(proof *pb.StoryProof) string {
	var found []string
	list := func(what string, ids []string) {
		const most = 20
		if len(ids) > most {
			ids = append(ids[:most:most], "and more")
		}
		if len(ids) > 0 {
			found = append(found, what+": "+strings.Join(ids, ", "))
		}
	}
	list("exits never opened", proof.GetUnopenedExits())
	list("flags never set", proof.GetUnsetFlagIds())
	list("items never held", proof.GetUnheldItemIds())
	if len(found) == 0 {
		return `add an "end" step that the player can reach`
	}
	return strings.Join(found, "; ")
}

// judgeGaps leaves out what Check has warned of already.
func (g *game) judgeGaps(in engine.Inspector, proof *pb.StoryProof) {
	const help = "look at the conditions on the way to it, or remove it"
	scripts := g.allScripts()
	used := g.usage(scripts)
	for _, id := range proof.GetUnreachedSceneIds() {
		in.Report(neverReached, engine.At(g.scenes[id].Scene, "id"), fmt.Sprintf("no way of playing reaches the scene %q", id), help)
	}
	for _, id := range proof.GetUnheldItemIds() {
		if used.items[id] {
			in.Report(neverReached, engine.At(g.items[id].SceneItem, "id"), fmt.Sprintf("no way of playing gives the item %q", id), help)
		}
	}
	for at, e := range scripts.Effects() {
		if id := e.GetEnd().GetId(); sorted.Has(proof.GetUnreachedEndingIds(), id) {
			in.Report(neverReached, at, fmt.Sprintf("no way of playing reaches the ending %q", id), help)
		}
	}
	unoffered := slices.Sorted(slices.Values(proof.GetUnofferedChoices()))
	for _, d := range g.source.GetDialogs() {
		for i, node := range d.GetNodes() {
			for j, choice := range node.GetChoices() {
				if _, never := slices.BinarySearch(unoffered, choiceKey(d, node, choice)); never && used.dialogs[d.GetId()] {
					in.Report(neverReached, engine.At(d, "nodes", i, "choices", j, "id"), fmt.Sprintf("no way of playing offers the choice %q", choice.GetId()), help)
				}
			}
		}
	}
}
