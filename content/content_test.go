package content_test

import (
	"testing"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/sim"
)

func TestHollowmereIsWonInAboutTwoWeeks(t *testing.T) {
	checked := pack.Check(pack.Read(content.Packs()["hollowmere"]))
	if len(checked.Diagnostics) > 0 {
		t.Fatal(checked.Diagnostics)
	}
	report, err := sim.Run(t.Context(), rules.Compile(checked.Content).Games[0], sim.Plan{Days: 20, Seed: 1, Seeds: 200}, sim.Crew{Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	if won := report.Metric("win").Mean(); won < 0.99 {
		t.Fatalf("the bot won %.1f%% of its runs: %v", 100*won, report.Obstacles)
	}
	if day := report.Metric("first_win_day").Percentile(50); day < 13 || day > 15 {
		t.Errorf("the median first win is on day %d, want 13 to 15", day)
	}
	if deaths := report.Metric("deaths").Mean(); deaths > 1 {
		t.Errorf("the bot died %.2f times a run, want at most 1", deaths)
	}
}
