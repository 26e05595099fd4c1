package store

import (
	"github.com/jackc/pgx/v5/pgxpool"
)

// Stats are one server's figures. The counts are since it started.
type Stats struct {
	// Actions counts those that players have asked for, retries and refusals included.
	Actions uint64
	// SharedCommits counts the writer's statements, and SharedChanges the changes that they were given.
	SharedCommits, SharedChanges uint64
	Pool                         *pgxpool.Stat
	// Cached is how many entries each cache has, by name.
	Cached map[string]int
}

// Stats asks nothing of the database.
func (s *Store) Stats() Stats {
	return Stats{
		Actions:       s.Actions(),
		SharedCommits: s.writer.batches.Load(),
		SharedChanges: s.writer.batched.Load(),
		Pool:          s.pool.Stat(),
		Cached: map[string]int{
			"characters": s.characters.EstimatedSize(),
			"releases":   s.releases.EstimatedSize(),
			"editions":   s.editions.EstimatedSize(),
			"sessions":   s.sessions.EstimatedSize(),
			"drafts":     s.drafts.EstimatedSize(),
			"snapshots":  s.snapshots.EstimatedSize(),
		},
	}
}
