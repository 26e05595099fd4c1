package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/ent"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const unmatchedShown = 20

// An audience is a query for the characters that a send is for, and the coin of each.
type audience struct {
	*pb.Audience
	worldID uuid.UUID
	coin    int32
	// roster is nil if there is no table, and listed has the characters that its rows name.
	roster    *sheet.Roster
	listed    []listing
	unmatched []*pb.UnmatchedRow
}

type listing struct {
	id, account uuid.UUID
	// share is the same for the characters that get one between them.
	share uuid.UUID
	row   sheet.RosterRow
}

// matchSQL finds the characters of a world that each row of a table names, and says whether it names them or their account.
const matchSQL = `
WITH r AS (SELECT * FROM unnest($2::uuid[], $3::uuid[], $4::text[], $5::text[], $6::text[]) WITH ORDINALITY AS r (character_id, account_id, email, name, folded, place))
SELECT place, c.id, c.account_id, c.id FROM r JOIN characters c ON c.id = r.character_id WHERE c.world_id = $1
UNION ALL
SELECT place, c.id, c.account_id, c.id FROM r, LATERAL (
	SELECT id, account_id FROM characters WHERE world_id = $1 AND name_key IN (r.name, r.folded) ORDER BY name = r.name DESC LIMIT 1
) AS c WHERE r.name <> ''
UNION ALL
SELECT place, c.id, c.account_id, c.account_id FROM r JOIN characters c ON c.account_id = r.account_id WHERE c.world_id = $1
UNION ALL
SELECT place, c.id, c.account_id, c.account_id FROM r
JOIN identities i ON i.subject = r.email AND i.kind = $7 JOIN characters c ON c.account_id = i.account_id WHERE c.world_id = $1
ORDER BY 1`

func (tx *Tx) choose(ctx context.Context, w *ent.World, req *pb.CreateSendRequest, roster *sheet.Roster) (*audience, error) {
	a := &audience{Audience: req.GetAudience(), worldID: w.ID, coin: req.GetBundle().GetCoin(), roster: roster}
	for field, at := range map[string]*timestamppb.Timestamp{"created_before": a.GetCreatedBefore(), "created_after": a.GetCreatedAfter(), "played_after": a.GetPlayedAfter()} {
		if at != nil && !at.IsValid() {
			return nil, fault.Invalid("audience."+field, "must be in the years 1 to 9999")
		}
	}
	if roster == nil {
		return a, nil
	}
	found, err := tx.match(ctx, w.ID, roster.Rows)
	if err != nil {
		return nil, err
	}
	matched, first := map[int]bool{}, map[uuid.UUID]sheet.RosterRow{}
	// A row that names a character stands for any that names its player.
	named := map[uuid.UUID]bool{}
	for _, l := range found {
		named[l.account] = named[l.account] || l.share == l.id
	}
	for _, l := range found {
		if matched[l.row.Line] = true; l.share != l.id && named[l.account] && !a.GetEveryCharacter() {
			continue
		}
		if earlier, repeated := first[l.id]; !repeated {
			first[l.id], a.listed = l.row, append(a.listed, l)
		} else if earlier.Coin != l.row.Coin {
			return nil, fault.Invalid("audience.csv", fmt.Sprintf("lines %d and %d name the same player, with different coin", earlier.Line, l.row.Line))
		}
	}
	for _, row := range roster.Rows {
		if !matched[row.Line] {
			a.unmatched = append(a.unmatched, &pb.UnmatchedRow{Line: int32(row.Line), Value: row.Text})
		}
	}
	return a, nil
}

func (tx *Tx) match(ctx context.Context, worldID uuid.UUID, table []sheet.RosterRow) (found []listing, err error) {
	id := func(text string) [16]byte {
		parsed, _ := uuid.Parse(text) // What does not parse names nobody.
		return parsed
	}
	rows, err := tx.db.QueryContext(ctx, matchSQL, worldID,
		column(table, func(r sheet.RosterRow) [16]byte { return id(r.CharacterID) }),
		column(table, func(r sheet.RosterRow) [16]byte { return id(r.AccountID) }),
		column(table, func(r sheet.RosterRow) string { return emailIdentity(r.Email).subject }),
		column(table, func(r sheet.RosterRow) string { return exactName(r.Name) }),
		column(table, func(r sheet.RosterRow) string { return nameKey(r.Name) }),
		int32(pb.IdentityKind_IDENTITY_KIND_EMAIL))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var (
			place int
			l     listing
		)
		if err := rows.Scan(&place, &l.id, &l.account, &l.share); err != nil {
			return nil, err
		}
		l.row = table[place-1]
		found = append(found, l)
	}
	return found, rows.Err()
}

// audienceSQL takes where its candidates come from. A character was last played with the last
// action that has a public name, since those of staff and grants have a stored one.
const audienceSQL = `
SELECT DISTINCT ON (player) c.id, l.coin
FROM %s, LATERAL (SELECT CASE WHEN $2 THEN c.id ELSE l.share END AS player, COALESCE((
	SELECT time FROM journal WHERE character_id = c.id AND action LIKE 'waystone.v1.%%' ORDER BY version DESC LIMIT 1
), c.create_time) AS played OFFSET 0) AS p
WHERE c.world_id = $1 AND c.level >= $3 AND c.renown >= $4
	AND (c.create_time < $5) IS NOT FALSE AND (c.create_time > $6) IS NOT FALSE AND (played > $7) IS NOT FALSE
ORDER BY player, played DESC, c.id DESC`

func (a *audience) query() (sql string, args []any) {
	orNever := func(at *timestamppb.Timestamp) *time.Time {
		if at == nil {
			return nil
		}
		return new(at.AsTime())
	}
	args = []any{a.worldID, a.GetEveryCharacter(), a.GetMinLevel(), a.GetMinRenown(), orNever(a.GetCreatedBefore()), orNever(a.GetCreatedAfter()), orNever(a.GetPlayedAfter())}
	if a.roster == nil {
		return fmt.Sprintf(audienceSQL, `characters c, LATERAL (SELECT c.account_id AS share, $8::int AS coin) AS l`), append(args, a.coin)
	}
	return fmt.Sprintf(audienceSQL, `unnest($8::uuid[], $9::uuid[], $10::int[]) AS l (id, share, coin) JOIN characters c USING (id)`), append(args,
		column(a.listed, func(l listing) [16]byte { return l.id }),
		column(a.listed, func(l listing) [16]byte { return l.share }),
		column(a.listed, func(l listing) int32 { return map[bool]int32{false: a.coin, true: l.row.Coin}[a.roster.HasCoin] }))
}

func (tx *Tx) count(ctx context.Context, a *audience) (characters int32, coin int64, err error) {
	sql, args := a.query()
	return tx.total(ctx, sql, args)
}

func (tx *Tx) enlist(ctx context.Context, a *audience, sendID uuid.UUID) (characters int32, coin int64, err error) {
	sql, args := a.query()
	insert := fmt.Sprintf(`INSERT INTO recipients (send_id, character_id, coin) SELECT $%d, id, coin FROM (%s) AS chosen RETURNING coin`, len(args)+1, sql)
	return tx.total(ctx, insert, append(args, sendID))
}

func (tx *Tx) total(ctx context.Context, sql string, args []any) (characters int32, coin int64, err error) {
	rows, err := tx.db.QueryContext(ctx, `WITH found AS (`+sql+`) SELECT count(*), COALESCE(sum(coin), 0) FROM found`, args...)
	if err != nil {
		return 0, 0, err
	}
	if rows.Next() {
		err = rows.Scan(&characters, &coin)
	}
	return characters, coin, errors.Join(err, rows.Err(), rows.Close())
}

// describe names nobody, so that it can outlive them.
func (a *audience) describe() string {
	var parts []string
	if a.roster != nil {
		parts = append(parts, "a table of "+words.Count(len(a.roster.Rows), "row"))
	}
	when := func(what string, at *timestamppb.Timestamp) {
		if at != nil {
			parts = append(parts, what+at.AsTime().Format(" 2 Jan 2006 15:04 UTC"))
		}
	}
	when("created before", a.GetCreatedBefore())
	when("created after", a.GetCreatedAfter())
	when("played after", a.GetPlayedAfter())
	if a.GetMinLevel() > 0 {
		parts = append(parts, fmt.Sprint("level ", a.GetMinLevel(), " or more"))
	}
	if a.GetMinRenown() > 0 {
		parts = append(parts, fmt.Sprint("renown ", a.GetMinRenown(), " or more"))
	}
	described := cmp.Or(strings.Join(parts, ", "), "everyone")
	if a.GetEveryCharacter() {
		described += ", each of their characters"
	}
	return described
}
