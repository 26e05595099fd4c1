package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/load"
)

func TestLoadtestStopsByItselfAndReports(t *testing.T) {
	t.Parallel()
	got := waystone(t, "loadtest", "--server="+apptest.New(t).URL, "--pack-id=hollowmere", "--players=2", "--duration=500ms", "--json")
	var report load.Report
	if err := json.Unmarshal([]byte(got.out), &report); err != nil || got.code != 0 || report.Calls == 0 || report.Failed > 0 || len(report.RPCs) == 0 {
		t.Errorf("got %+v: %v", got, err)
	}
}

func TestLoadtestSaysWhatIsInItsWay(t *testing.T) {
	t.Parallel()
	server := "--server=" + apptest.New(t).URL
	for flag, want := range map[string]string{
		"--duration=2h":       "at most 1h",
		"--players=0":         "--players must be",
		"--rate=NaN":          "--rate must be",
		"--pack-id=emberfell": `no pack "emberfell"`,
	} {
		if got := waystone(t, "loadtest", server, flag); got.code == 0 || !strings.Contains(got.err, want) {
			t.Errorf("%s: got %+v, want %q", flag, got, want)
		}
	}
}
