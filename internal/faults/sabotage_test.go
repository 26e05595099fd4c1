//go:build linux

package faults

import (
	"fmt"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/suite"
)

// tamper has the database run some code on each row before it is written.
func (r *rig) tamper(event, when, code string) {
	r.db.primary().exec(
		fmt.Sprintf("CREATE FUNCTION tamper() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s; RETURN NEW; END $$", code),
		fmt.Sprintf("CREATE TRIGGER tamper BEFORE %s FOR EACH ROW WHEN (%s) EXECUTE FUNCTION tamper()", event, when))
}

// awaitRow keeps the load going until the journal has a row that a sabotage has touched.
func (r *rig) awaitRow(where string) {
	await(r.t, "a row where "+where, func() bool {
		return value[bool](r.db.primary(), "SELECT EXISTS (SELECT FROM journal j WHERE "+where+")")
	})
}

func TestTheCheckerCatchesSabotage(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	for _, tc := range []struct {
		name string
		want breach
		// always runs it without -full too.
		always bool
		// before is done to the database before the load, and during under it.
		before, during func(*rig)
	}{
		{
			name: "commits do not wait for the standby", want: lost, always: true,
			before: func(r *rig) {
				r.db.primary().exec("ALTER ROLE game SET synchronous_commit = local")
				r.db.primary().exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'game'")
			},
			during: (*rig).failOver,
		},
		{
			name: "the journal forgets request ids", want: twice,
			before: func(r *rig) {
				r.tamper("INSERT ON journal", "NEW.action LIKE '%.MoveHeroRequest'", "NEW.id = gen_random_uuid()")
			},
			during: func(r *rig) {
				r.cutCommits(true)
				r.awaitRow("EXISTS (SELECT FROM journal WHERE request_id = j.request_id AND id <> j.id AND action <> '')")
			},
		},
		{
			name: "streams cannot see some rows", want: gap,
			before: func(r *rig) {
				r.db.primary().exec("ALTER TABLE journal ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
					`CREATE POLICY hide ON journal USING (version <> 5 OR current_query() NOT LIKE '%"time", "journal"."events" FROM%') WITH CHECK (true)`)
			},
			during: func(r *rig) { r.awaitRow("version = 30") },
		},
		{
			name: "a character's row is not written", want: backwards,
			during: func(r *rig) {
				r.tamper("UPDATE ON characters", "true", "RETURN NULL")
				r.awaitRow("version > (SELECT version FROM characters WHERE id = j.character_id)")
				r.awaitProgress()
			},
		},
		{
			name: "the journal keeps the wrong seed", want: diverged,
			before: func(r *rig) { r.tamper("INSERT ON journal", "true", "NEW.seed = NEW.seed # 1") },
			during: func(r *rig) { r.awaitRow("version = 20") },
		},
		{
			name: "a write fails for good", want: badError,
			before: func(r *rig) { r.tamper("INSERT ON grants", "true", "RAISE 'no'") },
		},
		{
			name: "a lock is never freed", want: stuck,
			during: func(r *rig) {
				conn, hangUp := r.db.primary().connect()
				defer hangUp()
				apptest.Must(conn.Exec(r.t.Context(), "BEGIN; LOCK journal"))(r.t)
				r.awaitProgress()
			},
		},
	} {
		if !tc.always && !*full {
			continue
		}
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, false)
			if tc.before != nil {
				tc.before(r)
			}
			r.startLoad()
			r.patience = 5 * time.Second // Streams may never catch up with what was lost.
			if tc.during != nil {
				tc.during(r)
			}
			findings := r.check()
			for breach, all := range findings {
				t.Logf("%s, %d times, such as: %s", breach, len(all), all[0])
			}
			if findings[tc.want] == nil {
				t.Errorf("the checker did not find that %s", tc.want)
			}
		})
	}
}
