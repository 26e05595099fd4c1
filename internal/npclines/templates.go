package npclines

import (
	"slices"

	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// A voice is one way of speaking, with a few lines for each topic.
type voice struct {
	// cues are the words of a description that suggest it.
	cues                                        string
	greeting, hint, lore, self, world, farewell []string
}

// voicesOf returns those that suit an NPC, best first: by its traits, or else by what is written of it.
func voicesOf(npc NPC) (suited []*voice) {
	var described []*voice
	said := words.Split(npc.description + " " + npc.personality.GetBackstory())
	for i, word := range said {
		denied := i > 0 && words.Mentions(said[i-1], "not never no hardly")
		for _, v := range voices {
			if !denied && words.Mentions(word, v.cues) && !slices.Contains(described, v) {
				described = append(described, v)
			}
		}
	}
	p := npc.personality
	for _, t := range markedTraits(p) {
		if t.voice == &hearty && (p.GetAgreeableness() < 0.5 || slices.Contains(described, &boastful)) {
			t.voice = &boastful
		}
		suited = append(suited, t.voice)
	}
	if p != nil && p.GetAgreeableness() < 0.3 && !slices.Contains(suited, &boastful) {
		suited = append(suited, &gruff)
	}
	if len(suited) == 0 {
		suited = described
	}
	if len(suited) == 0 {
		suited = append(suited, &plain)
	}
	return suited
}

// fromTemplates speaks in the NPC's first voice, and has a word or two in its second. The NPC's id
// makes every choice, so the lines are the same each time.
func fromTemplates(npc NPC) []string {
	rng, suited := dice.New(0, "npc/"+npc.ID), voicesOf(npc)
	first, second := suited[0], suited[min(1, len(suited)-1)]
	topics := [][]string{first.greeting, first.hint, first.lore, first.self, first.world}
	topics = append(topics, [][]string{second.self, second.lore}[:rng.Between(0, mostLines-fewestLines)]...)
	var lines []string
	for _, choices := range append(topics, first.farewell) {
		unsaid := slices.DeleteFunc(slices.Clone(choices), func(line string) bool { return slices.Contains(lines, line) })
		lines = append(lines, unsaid[rng.Pick(int64(len(unsaid)))])
	}
	return lines
}
