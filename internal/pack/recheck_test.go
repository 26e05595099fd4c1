package pack_test

import (
	"fmt"
	"reflect"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/dice"
)

func TestARecheckFindsWhatAFreshCheckWould(t *testing.T) {
	t.Parallel()
	for id, files := range content.Packs() {
		for seed := range uint64(4) {
			t.Run(fmt.Sprint(id, "/", seed), func(t *testing.T) {
				t.Parallel()
				sound, rng := stored(pack.Read(files)), dice.New(seed, id)
				source, last := sound, pack.Check(sound)
				for step := range 8 {
					if source = vandalised(source, rng); step%3 == 2 {
						source = sound
					}
					before := proto.CloneOf(last.Content)
					got, want := pack.Checker{Earlier: last}.Check(source), pack.Check(source)
					if !reflect.DeepEqual(got.Diagnostics, want.Diagnostics) {
						t.Fatalf("step %d: got %v\nwant %v", step, got.Diagnostics, want.Diagnostics)
					}
					if !proto.Equal(got.Content, want.Content) {
						t.Fatalf("step %d: the content differs", step)
					}
					if !proto.Equal(last.Content, before) {
						t.Fatalf("step %d changed the report before it", step)
					}
					last = got
				}
			})
		}
	}
}
