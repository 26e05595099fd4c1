package rollout_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/rollout"
)

func hour(n int) time.Time { return time.Date(2031, time.May, 1, n, 0, 0, 0, time.UTC) }

func account(n int) string { return fmt.Sprint("account-", n) }

func TestRaisingThePercentKeepsThoseWhoHadTheMod(t *testing.T) {
	const accounts = 10_000
	had := map[int]bool{}
	for _, percent := range []int32{0, 1, 10, 50, 99, 100} {
		s := rollout.New([]*contentv1.Mod{{Id: "trial", Enabled: true, Percent: percent}})
		for n := range accounts {
			if len(s.Active(account(n), hour(0))) > 0 {
				had[n] = true
			} else if had[n] {
				t.Fatalf("%s lost the mod at %d%%", account(n), percent)
			}
		}
		if off := len(had) - int(percent)*accounts/100; max(off, -off) > 150 {
			t.Errorf("at %d%%, %d of %d have the mod", percent, len(had), accounts)
		}
	}
}

// A change to the lots would move players in and out of mods that are live.
func TestTheLotsNeverChange(t *testing.T) {
	s := rollout.New([]*contentv1.Mod{{Id: "a", Enabled: true, Percent: 50}, {Id: "b", Enabled: true, Percent: 50}})
	var got []string
	for n := range 8 {
		got = append(got, strings.Join(s.Active(account(n), hour(0)), ""))
	}
	if want := "ab,ab,,ab,a,a,,b"; strings.Join(got, ",") != want {
		t.Errorf("got %s, want %s", strings.Join(got, ","), want)
	}
}

func randomMods(rng *rand.Rand) (mods []*contentv1.Mod) {
	for i := range 1 + rng.IntN(5) {
		mod := &contentv1.Mod{Id: fmt.Sprint("m", i), Enabled: rng.IntN(8) > 0, Percent: 50 * rng.Int32N(3)}
		start := 1 + rng.IntN(3)
		if rng.IntN(2) == 0 {
			mod.StartTime = hour(start).Format(time.RFC3339)
		}
		if rng.IntN(2) == 0 {
			mod.EndTime = hour(start + 1 + rng.IntN(2)).Format(time.RFC3339)
		}
		for range rng.IntN(3) * rng.IntN(2) {
			mod.Testers = append(mod.Testers, account(rng.IntN(3)))
		}
		mods = append(mods, mod)
	}
	return mods
}

func TestCombinationsAndNextAgreeWithWhatAccountsGet(t *testing.T) {
	for seed := range uint64(200) {
		mods := randomMods(rand.New(rand.NewPCG(seed, 0)))
		s := rollout.New(mods)
		combinations, _ := s.Combinations(64)
		unseen := map[string]bool{}
		for _, ids := range combinations {
			unseen[fmt.Sprint(ids)] = true
		}
		for n := range 400 {
			var change time.Time
			for h := 7; h >= 0; h-- {
				active := s.Active(account(n), hour(h))
				if delete(unseen, fmt.Sprint(active)); active != nil && !slices.ContainsFunc(combinations, func(ids []string) bool { return slices.Equal(ids, active) }) {
					t.Fatalf("seed %d: %v is on, and not among %v", seed, active, combinations)
				}
				if !slices.Equal(active, s.Active(account(n), hour(h+1))) {
					change = hour(h + 1)
				}
				if next := s.Next(account(n), hour(h)); !next.Equal(change) {
					t.Fatalf("seed %d: after %v the next change is at %v, not %v", seed, hour(h), change, next)
				}
			}
		}
		// A tester has one draw, and every draw is checked.
		if len(unseen) > 0 && !slices.ContainsFunc(mods, func(m *contentv1.Mod) bool { return m.GetTesters() != nil }) {
			t.Errorf("seed %d: nobody had %v", seed, unseen)
		}
	}
}
