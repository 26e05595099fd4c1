package main

import (
	"io"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
	"github.com/waystone-games/waystone/internal/store"
)

// A replayReport is what --json prints.
type replayReport struct {
	Matches      bool            `json:"matches"`
	Characters   int             `json:"characters"`
	Mismatched   int             `json:"mismatched"`
	RowsVerified int             `json:"rowsVerified"`
	RowsSkipped  int             `json:"rowsSkipped"`
	Journals     []journalReport `json:"journals"`
}

type journalReport struct {
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	Pack           string          `json:"pack"`
	StateConfirmed bool            `json:"stateConfirmed"`
	FirstMismatch  int64           `json:"firstMismatch,omitempty"`
	Stretches      []stretchReport `json:"stretches"`
}

type stretchReport struct {
	From         int64              `json:"from"`
	To           int64              `json:"to"`
	Outcome      string             `json:"outcome"`
	RulesVersion int32              `json:"rulesVersion,omitempty"`
	Differences  []differenceReport `json:"differences,omitempty"`

	stretch *pb.ReplayStretch
}

type differenceReport struct {
	Field    string `json:"field"`
	Stored   string `json:"stored"`
	Replayed string `json:"replayed"`
}

func reportOn(journal *pb.Journal, verdict store.Verdict) journalReport {
	j := journalReport{ID: journal.GetCharacterId(), Name: journal.GetName(), Pack: journal.GetPackId(), StateConfirmed: verdict.StateConfirmed}
	for _, s := range verdict.Stretches {
		view := stretchReport{From: s.GetFirstVersion(), To: s.GetLastVersion(), Outcome: words.Enum(s.GetOutcome()), RulesVersion: s.GetRulesVersion(), stretch: s}
		for _, d := range s.GetDifferences() {
			view.Differences = append(view.Differences, differenceReport{d.GetField(), d.GetStored(), d.GetReplayed()})
		}
		if j.FirstMismatch == 0 && len(view.Differences) > 0 {
			j.FirstMismatch = view.From
		}
		j.Stretches = append(j.Stretches, view)
	}
	return j
}

func (s stretchReport) verified() bool { return strings.HasPrefix(s.Outcome, "verified") }

// notable leaves out what retention does to every journal in time.
func (s stretchReport) notable() bool {
	outcome := s.stretch.GetOutcome()
	return !s.verified() && outcome != pb.ReplayOutcome_REPLAY_OUTCOME_PRUNED && outcome != pb.ReplayOutcome_REPLAY_OUTCOME_STARTING_POINT
}

func (r *replayReport) add(j journalReport, listed bool) {
	r.Characters++
	if j.FirstMismatch > 0 {
		r.Matches, r.Mismatched = false, r.Mismatched+1
	}
	for _, s := range j.Stretches {
		if rows := int(s.To - s.From + 1); s.verified() {
			r.RowsVerified += rows
		} else if len(s.Differences) == 0 {
			r.RowsSkipped += rows
		}
	}
	if listed {
		r.Journals = append(r.Journals, j)
	}
}

func (r *replayReport) print(w io.Writer) {
	for _, j := range r.Journals {
		j.print(w)
	}
	printf(w, "Replayed %s: %s verified, %d skipped", words.Count(r.Characters, "character"), words.Count(r.RowsVerified, "row"), r.RowsSkipped)
	if r.Matches {
		printf(w, ", and nothing differs.\n")
	} else {
		printf(w, ", and a mismatch in %s.\n", words.Count(r.Mismatched, "journal"))
	}
}

func (j journalReport) print(w io.Writer) {
	printf(w, "%s of %s (%s) ", oneLine(j.Name), j.Pack, j.ID)
	switch {
	case j.FirstMismatch > 0:
		printf(w, "first differs at version %d\n", j.FirstMismatch)
	case j.StateConfirmed:
		printf(w, "replays to its stored state\n")
	default:
		printf(w, "could not be replayed as far as its stored state\n")
	}
	for _, s := range j.Stretches {
		printf(w, "  %-14s %s\n", words.Versions(s.stretch), words.Replayed(s.stretch.GetOutcome(), s.RulesVersion))
		for _, d := range s.Differences {
			printf(w, "    %s: stored %s", oneLine(d.Field), oneLine(d.Stored))
			if d.Replayed != "" {
				printf(w, ", replayed %s", oneLine(d.Replayed))
			}
			printf(w, "\n")
		}
	}
	printf(w, "\n")
}
