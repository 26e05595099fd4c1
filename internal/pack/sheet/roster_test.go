package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack/sheet"
)

func TestARosterReadsAsPeopleSaveIt(t *testing.T) {
	for text, want := range map[string]string{
		"name,coin\nAda,5\nBo,1200\n":                     "2 Ada 5, 3 Bo 1200",
		"\uFEFFName;Coin;Note\r\nAda;5;x\r\n;;\r\nBo;7;y": "2 Ada 5, 4 Bo 7",
		"Refunds\nemail\tcoin\na@b.c\t 5 \n":              "3 a@b.c 5",
		"character_id,name\nabc,Ada\n,Bo\n":               "2 abc 0, 3 Bo 0",
		"Ada\nName\nBo\n":                                 "1 Ada 0, 2 Name 0, 3 Bo 0",
		"Ada,5\nBo,7\n":                                   "row 1: the row has more cells",
		"who,coin\nAda,5\n":                               "no column names the players",
		"name,coin\nAda,5.5\n":                            "row 2, column B (coin): ",
		"name,coin\nAda,\n":                               "row 2, column B (coin): ",
		"PK\x03\x04":                                      "this is a workbook",
		strings.Repeat("Ada\n", 200_001):                  "the sheet has more than 200000 rows",
	} {
		var rows []string
		roster, err := sheet.ReadRoster([]byte(text))
		if err != nil {
			rows = []string{fmt.Sprintf("%.*s", len(want), err)}
		} else {
			for _, row := range roster.Rows {
				rows = append(rows, fmt.Sprint(row.Line, " ", row.Text, " ", row.Coin))
			}
		}
		if got := strings.Join(rows, ", "); got != want {
			t.Errorf("%.40q gave %q (%v), want %q", text, got, err, want)
		}
	}
}
