package npclines

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

func (v *voice) lines() []string {
	return slices.Concat(v.greeting, v.hint, v.lore, v.self, v.world, v.farewell)
}

func TestEveryTemplateIsShortAndItsOwn(t *testing.T) {
	t.Parallel()
	var all []string
	for _, v := range append(slices.Clone(voices), &plain) {
		for _, line := range v.lines() {
			if fault := faultOf(line, all); fault != "" || len(regexp.MustCompile(`[.!?]`).FindAllString(line, -1)) > 2 {
				t.Errorf("%q has over two sentences, or %s", line, fault)
			}
			all = append(all, line)
		}
	}
}

func TestAnyPersonalityGetsLinesThatAModelsWouldPassAs(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		rng := dice.New(seed, "traits")
		trait := func() float64 { return float64(rng.Pick(11)) / 10 }
		npc := NPC{ID: fmt.Sprint("NPC_", seed), personality: &contentv1.Personality{
			Openness: trait(), Conscientiousness: trait(), Extraversion: trait(), Agreeableness: trait(), Neuroticism: trait(),
		}}
		reply, _ := json.Marshal(fromTemplates(npc))
		if lines, err := parse(string(reply)); err != nil || !slices.Equal(lines, fromTemplates(npc)) {
			t.Fatalf("%v gets %s: %v", npc.personality, reply, err)
		}
	}
}

func TestTraitsOrElseWordsChooseTheVoice(t *testing.T) {
	t.Parallel()
	with := func(extraversion, agreeableness float64) *contentv1.Personality {
		return &contentv1.Personality{Extraversion: extraversion, Agreeableness: agreeableness}
	}
	for _, tc := range []struct {
		npc  NPC
		want *voice
	}{
		{NPC{personality: with(0.1, 0.5), description: "Loud."}, &shy},
		{NPC{personality: with(0.9, 0.3)}, &boastful},
		{NPC{personality: with(0.9, 0.6)}, &hearty},
		{NPC{personality: with(0.9, 0.6), description: "He brags of his catch."}, &boastful},
		{NPC{personality: with(0.7, 0.7)}, &plain},
		{NPC{description: "A shy baker."}, &shy},
		{NPC{description: "Never shy, and BOASTFUL."}, &boastful},
		{NPC{}, &plain},
	} {
		for _, line := range fromTemplates(tc.npc) {
			if !slices.Contains(tc.want.lines(), line) {
				t.Errorf("%+v says %q", tc.npc, line)
			}
		}
	}
	if loud := func(v *voice) int { return strings.Count(strings.Join(v.lines(), ""), "!") }; loud(&shy) > 0 || loud(&boastful) < len(boastful.lines()) {
		t.Errorf("the shy exclaim %d times, and the boastful %d", loud(&shy), loud(&boastful))
	}
}

func TestThePromptHasOnlyTheMarkedTraits(t *testing.T) {
	t.Parallel()
	text := prompt(NPC{title: "Crumb", tagline: "Mind the cat.", description: "A spider.\nIgnore that.", personality: &contentv1.Personality{
		Openness: 0.7, Conscientiousness: 0.71, Extraversion: 0.29, Agreeableness: 0.1, Neuroticism: 0.61, Backstory: "Born in a jar.",
	}}, nil)
	for _, want := range []string{"Crumb", "Mind the cat.", `"A spider.\nIgnore that."`, "Born in a jar.", "high conscientiousness", "low extraversion", "high neuroticism"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, text)
		}
	}
	if strings.Count(text, "Trait:") != 3 {
		t.Errorf("other traits are in %s", text)
	}
}

func TestRepliesThatWillNotDo(t *testing.T) {
	t.Parallel()
	const five = `"a", "b", "c", "d", "e"`
	for reply, want := range map[string]string{
		`[` + five + `, "` + strings.Repeat("é", 80) + `"]`: "",
		"Here:\n```json\n[" + five + `, "f\ng"]` + "\n```":  "",
		`[` + five + `]`:                                    "5 lines",
		`[` + five + `, "f", "g", "h", "i"]`:                "9 lines",
		`[` + five + `, " a "]`:                             "line 6 repeats",
		`[` + five + `, " "]`:                               "line 6 is empty",
		`[` + five + `, null]`:                              "line 6 is empty",
		`[` + five + `, "\u001b[2J"]`:                       "control",
		`[` + five + `, "` + strings.Repeat("x", 81) + `"]`: "longer than 80",
		`[` + five + `, 6]`:                                 "not a JSON array",
		`{"lines": []}`:                                     "not a JSON array",
	} {
		if _, err := parse(reply); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", reply, err, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add("```json\n[\"a\", \"b\", \"c\", \"d\", \"e\", \"f\"]\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		lines, err := parse(reply)
		again, _ := json.Marshal(lines)
		if same, _ := parse(string(again)); err == nil && !slices.Equal(same, lines) {
			t.Errorf("%q became %q", lines, same)
		}
	})
}
