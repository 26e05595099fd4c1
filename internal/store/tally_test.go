package store

import (
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/dice"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// BenchmarkCount is what the totals add to an action, over a bot's first turns in Emberfall.
func BenchmarkCount(b *testing.B) {
	edition := newRelease(ReleaseInfo{PackID: "emberfall"}, pack.Read(content.Packs()["emberfall"])).plain
	playing := &engine.Turn{State: new(statev1.Character), Now: time.Unix(0, 0), Seed: 1}
	playing.Adopt(edition.Content)
	bot, s := edition.Content.Games[0].NewBot(dice.New(1, "bot")), new(Store)
	turns := make([]*Turn, 500)
	for i := range turns {
		action, wait := bot.Next(playing)
		playing.Events, playing.Now = nil, playing.Now.Add(wait)
		if playing.Settle(); action != nil && playing.Step(action) != nil {
			b.Fatalf("%v was refused", action)
		}
		turns[i] = &Turn{Turn: &engine.Turn{State: proto.CloneOf(playing.State), Content: edition.Content, Events: playing.Events}, edition: edition}
	}
	for i := 0; b.Loop(); i++ {
		s.count(turns[i%len(turns)])
	}
}
