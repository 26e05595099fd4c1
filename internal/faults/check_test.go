//go:build linux

package faults

import (
	"encoding/json"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

type storedCharacter struct {
	ID, Name, Pack string
	Version        int64
}

type journalRow struct {
	Character     string
	Version       int64
	RequestID     string
	Reply, Events []byte
}

// check stops the load, compares the ledger with the database, and returns all that was found wrong.
func (r *rig) check() (findings map[breach][]string) {
	r.stopLoad()
	l, db := r.ledger, r.db.primary()
	r.checkGold() // Reading may settle a character, so it comes first.
	if err := r.analyst.step(r.t.Context()); err != nil {
		l.find(badError, "%v", err)
	}
	characters := query[storedCharacter](db, "SELECT c.id::text, c.name, w.pack_id, c.version FROM characters c JOIN worlds w ON w.id = c.world_id")
	versions := map[string]int64{}
	for _, c := range characters {
		versions[c.ID] = c.Version
	}
	r.awaitStreams(versions)
	journal := query[journalRow](db, "SELECT character_id::text, version, request_id, reply, events FROM journal ORDER BY version")

	r.checkCharacters(characters, versions)
	r.checkReplies(journal)
	r.checkEvents(characters, journal)
	r.checkOnce("note", l.notes, "SELECT detail FROM herald WHERE private")
	r.checkOnce("grant", l.orders, "SELECT order_id FROM grants")
	r.checkReleases()
	replayed := r.checkReplay(realmPack) + r.checkReplay(overworldPack)

	l.with(func() {
		findings = maps.Clone(l.findings)
		heard := 0
		for _, s := range l.streams {
			heard += len(s.events)
		}
		r.t.Logf("%d actions, %d reads, %d characters, %d grants, %d publishes and rollbacks, %d streamed events, %d failed attempts, %d rows replayed",
			len(l.replies), l.reads, len(l.characters), len(l.orders), len(l.releases[realmPack])+len(l.releases[overworldPack]), heard, r.failures.Load(), replayed)
	})
	return findings
}

func (r *rig) checkCharacters(stored []storedCharacter, versions map[string]int64) {
	for name, id := range r.ledger.characters {
		if seen := r.ledger.newestVersion(id); versions[id] < max(1, seen) {
			r.ledger.find(lost, "%s was seen at version %d, and is stored at %d", name, seen, versions[id])
		}
	}
	for _, c := range stored {
		if r.ledger.characters[c.Name] != c.ID {
			r.ledger.find(twice, "nobody was told that %s is %s", c.Name, c.ID)
		}
	}
}

// checkReplies wants one row for each action, holding the very reply that its player got.
func (r *rig) checkReplies(journal []journalRow) {
	rows := map[string][]journalRow{}
	for _, row := range journal {
		rows[row.RequestID] = append(rows[row.RequestID], row)
	}
	for requestID, told := range r.ledger.replies {
		if n := len(rows[requestID]); n > 1 {
			r.ledger.find(twice, "request %s has %d rows in the journal", requestID, n)
		}
		if !slices.ContainsFunc(rows[requestID], func(row journalRow) bool {
			stored := told.ProtoReflect().New().Interface()
			return proto.Unmarshal(row.Reply, stored) == nil && proto.Equal(stored, told)
		}) {
			r.ledger.find(lost, "the journal lacks the reply to request %s", requestID)
		}
	}
}

// checkEvents wants each stream, and the feed, to have given exactly the journal's events in order.
func (r *rig) checkEvents(characters []storedCharacter, journal []journalRow) {
	events, last := map[string][]*pb.Event{}, map[string]int64{}
	for _, row := range journal {
		var stored statev1.Events
		must(r.t, proto.Unmarshal(row.Events, &stored))
		events[row.Character] = append(events[row.Character], stored.GetEvents()...)
		if last[row.Character]++; last[row.Character] != row.Version {
			r.ledger.find(lost, "the journal of %s lacks version %d", row.Character, last[row.Character])
			last[row.Character] = row.Version
		}
	}
	for _, c := range characters {
		heard := map[string][]*pb.Event{}
		r.ledger.with(func() {
			if s := r.ledger.streams[c.ID]; s != nil {
				heard["its stream"] = s.events
			}
			if c.Pack == realmPack {
				heard["the feed"] = r.ledger.feed[c.ID]
			}
		})
		for source, got := range heard {
			if !slices.EqualFunc(got, events[c.ID], func(a, b *pb.Event) bool { return proto.Equal(a, b) }) {
				r.ledger.find(gap, "%s has %d events, and %s gave %d that are not the same", c.Name, len(events[c.ID]), source, len(got))
			}
		}
	}
}

// checkOnce wants a query to return each text once, and nothing else.
func (r *rig) checkOnce(what string, told []string, sql string) {
	surplus := map[string]int{}
	for _, row := range query[struct{ Text string }](r.db.primary(), sql) {
		surplus[row.Text]++
	}
	for _, text := range told {
		surplus[text]--
	}
	for text, n := range surplus {
		r.balance(n, what+" "+text)
	}
}

// checkGold rests on no journal: a walker has what it began with, and its grants.
func (r *rig) checkGold() {
	for _, p := range r.players {
		walker := p.walker
		if err := p.read(r.t.Context(), &walker); err != nil {
			r.ledger.find(badError, "%v", err)
		}
		r.balance(int(walker.GetOverworld().GetGold()-p.startingGold-r.ledger.gold[walker.GetId()]), "the gold of "+walker.GetName())
	}
}

func (r *rig) checkReleases() {
	for packID, told := range r.ledger.releases {
		stored := value[[]int32](r.db.primary(), "SELECT array_agg(r.number ORDER BY m.epoch) FROM moves m JOIN releases r ON r.id = m.release_id WHERE r.pack_id = '"+packID+"'")
		if r.balance(len(stored)-len(told), "the releases of "+packID); len(stored) == len(told) && !slices.Equal(stored, told) {
			r.ledger.find(lost, "%s went through releases %v, and not %v", packID, stored, told)
		}
	}
}

// balance takes how much more is stored than was acknowledged.
func (r *rig) balance(surplus int, what string) {
	if surplus < 0 {
		r.ledger.find(lost, "%s: %d too few", what, -surplus)
	} else if surplus > 0 {
		r.ledger.find(twice, "%s: %d too many", what, surplus)
	}
}

func (r *rig) checkReplay(packID string) (rows int) {
	var report struct {
		Matches                               bool
		Mismatched, RowsVerified, RowsSkipped int
	}
	out, err := r.replicas[0].command("replay", "--pack-id="+packID, "--all", "--json").Output()
	if json.Unmarshal(out, &report) != nil || !report.Matches || report.RowsSkipped > 0 || report.RowsVerified == 0 {
		r.ledger.find(diverged, "%s: %+v (%v)", packID, report, err)
	}
	return report.RowsVerified
}
