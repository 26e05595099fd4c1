package staff

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func (v playback) headline() (text, tone string) {
	switch {
	case v.mismatch() != nil:
		return fmt.Sprintf("Replay first differs from what is stored at version %d.", v.mismatch().GetFirstVersion()), "bad"
	case v.verdict.GetStateConfirmed():
		return "The journal replays to exactly the stored state.", "added"
	case v.earlier != "":
		return "Nothing differs in these earlier rows.", "added"
	}
	return "Nothing differs, but replay could not get as far as the stored state.", "warn"
}

func outcomeBadge(outcome pb.ReplayOutcome) (label, tone string) {
	switch outcome {
	case pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED, pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED_ANONYMOUSLY:
		return "Verified", "added"
	case pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH:
		return "Differs", "bad"
	default:
		return "Skipped", "warn"
	}
}

// happenings names each kind of event in a row once, such as "round played, fight ended".
func happenings(row *pb.JournalRow) string {
	var kinds []string
	for _, event := range row.GetEvents() {
		m := event.ProtoReflect()
		if field := m.WhichOneof(m.Descriptor().Oneofs().ByName("kind")); field != nil {
			if kind := strings.ReplaceAll(string(field.Name()), "_", " "); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return strings.Join(kinds, ", ")
}
