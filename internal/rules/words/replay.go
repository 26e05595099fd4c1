package words

import (
	"fmt"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// Replayed says how some rows of a journal went, and why. It uses the rules version only for rows that had another.
func Replayed(outcome pb.ReplayOutcome, rulesVersion int32) string {
	return map[pb.ReplayOutcome]string{
		pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED:             "verified",
		pb.ReplayOutcome_REPLAY_OUTCOME_VERIFIED_ANONYMOUSLY: "verified, with a stand-in for a character that was deleted",
		pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH:             "differs from what is stored",
		pb.ReplayOutcome_REPLAY_OUTCOME_PRUNED:               "skipped: pruned from the journal",
		pb.ReplayOutcome_REPLAY_OUTCOME_OTHER_RULES:          fmt.Sprint("skipped: played under rules version ", rulesVersion),
		pb.ReplayOutcome_REPLAY_OUTCOME_ERASED:               "skipped: refused for words that were erased with another character",
		pb.ReplayOutcome_REPLAY_OUTCOME_NO_CHECKPOINT:        "skipped: no checkpoint to start again from",
		pb.ReplayOutcome_REPLAY_OUTCOME_STARTING_POINT:       "a checkpoint to start from, taken on trust",
	}[outcome]
}

// Versions gives a stretch's, such as "7" or "7 to 12".
func Versions(s *pb.ReplayStretch) string {
	if s.GetFirstVersion() == s.GetLastVersion() {
		return fmt.Sprint(s.GetFirstVersion())
	}
	return fmt.Sprint(s.GetFirstVersion(), " to ", s.GetLastVersion())
}
