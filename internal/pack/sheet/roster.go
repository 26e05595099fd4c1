package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/ratio"
)

const maxRosterRows = 200_000

// A Roster is a table of players.
type Roster struct {
	Rows    []RosterRow
	HasCoin bool
}

// A RosterRow names one player. Its text is also in each of the fields that it may stand for.
type RosterRow struct {
	Line                                int
	Text                                string
	CharacterID, AccountID, Email, Name string
	Coin                                int32
}

// rosterKeys are the columns that can name a player, the surest first. The last two hold any of the others.
var rosterKeys = []string{"character_id", "account_id", "email", "name", "id", "player"}

// ReadRoster reads a table with a column that names players, or a bare list of them. Its error is for the user.
func ReadRoster(data []byte) (*Roster, error) {
	p, known := newPlan(Ask), vocabularyOf(append(slices.Clone(rosterKeys), "coin")...)
	p.table.maxRows, p.table.bare = maxRosterRows, "player"
	p.read(data, known)
	roster, key := new(Roster), slices.IndexFunc(rosterKeys, func(name string) bool { _, ok := p.table.columns[name]; return ok })
	_, roster.HasCoin = p.table.columns["coin"]
	if key < 0 && !p.Blocked() {
		p.report(Blocking, Place{}, "no column names the players", "head one character_id, account_id, email or name")
	}
	for i := 0; i < len(p.table.rows) && !p.Blocked(); i++ {
		row := p.rosterRow(p.table.rows[i])
		if roster.HasCoin {
			row.Coin = p.coinOf(p.table.rows[i])
		}
		roster.Rows = append(roster.Rows, row)
	}
	for _, problem := range p.Problems {
		if problem.Level == Blocking {
			return nil, errors.New(strings.Trim(problem.String()+": "+problem.Message+"; "+problem.Help, ":; "))
		}
	}
	return roster, nil
}

func (p *Plan) rosterRow(r row) RosterRow {
	for _, key := range rosterKeys {
		text, _ := p.table.cell(r, key)
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		as := func(keys ...string) string {
			if key == "player" || slices.Contains(keys, key) {
				return text
			}
			return ""
		}
		return RosterRow{Line: r.number, Text: text, CharacterID: as("character_id", "id"), AccountID: as("account_id", "id"), Email: as("email"), Name: as("name")}
	}
	return RosterRow{Line: r.number}
}

func (p *Plan) coinOf(r row) int32 {
	cell, _ := p.table.cell(r, "coin")
	number, wrong := p.table.dialect.number(strings.TrimSpace(cell), true)
	coin, err := strconv.ParseInt(number, 10, 32)
	if wrong != nil || err != nil || coin < 0 || coin > ratio.Ceiling {
		p.report(Blocking, p.table.place(r, "coin"), fmt.Sprintf("%s is not a whole number from 0 to %d", brief(cell), ratio.Ceiling), "write digits alone")
	}
	return int32(coin)
}
