package run

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// builtInAct is played by a pack that has none. It has the schema's defaults.
var builtInAct = &contentv1.RunAct{
	Id: "act", Name: &contentv1.Text{Text: "The Climb"}, Rows: 7, Columns: 5, Paths: 3, EliteFrom: 3, RestFrom: 3, RestBeforeBoss: true,
	Weights: &contentv1.RoomWeights{Fight: 45, Elite: 12, Event: 22, Shop: 9, Rest: 12},
}

// builtInStatuses stand unless a pack has its own under the same ids.
var builtInStatuses = func() (all []*contentv1.RunStatus) {
	const (
		buff, debuff      = contentv1.StatusKind_STATUS_KIND_BUFF, contentv1.StatusKind_STATUS_KIND_DEBUFF
		never, round, use = contentv1.Decay_DECAY_NONE, contentv1.Decay_DECAY_ROUND, contentv1.Decay_DECAY_TICK
	)
	add := func(id string, kind contentv1.StatusKind, decay contentv1.Decay) *contentv1.RunStatus {
		all = append(all, &contentv1.RunStatus{Id: id, Name: &contentv1.Text{Text: words.Capital(id)}, Kind: kind, Decay: decay, DealtPct: 100, TakenPct: 100, BlockPct: 100})
		return all[len(all)-1]
	}
	tick := func(on contentv1.TickTime, op contentv1.Op) *contentv1.Tick {
		return &contentv1.Tick{On: on, Effects: []*contentv1.RunEffect{{Op: op, Amount: new(int32(1))}}}
	}
	add("strength", buff, never).DamageAdd = 1
	add("dexterity", buff, never).BlockAdd = 1
	add("weak", debuff, round).DealtPct = 75
	add("vulnerable", debuff, round).TakenPct = 150
	add("frail", debuff, round).BlockPct = 75
	add("poison", debuff, use).Tick = tick(contentv1.TickTime_TICK_TIME_TURN_START, contentv1.Op_OP_LOSE_HP)
	add("regen", buff, use).Tick = tick(contentv1.TickTime_TICK_TIME_TURN_END, contentv1.Op_OP_HEAL)
	return all
}()
