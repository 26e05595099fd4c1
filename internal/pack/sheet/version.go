package sheet

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"
)

// The last two columns of an export say where each row came from, and what it held.
const keyColumn, versionColumn = "_key", "_version"

// A version remembers a row as it was exported, so that an import can tell an edit in the sheet
// from one in the draft. It has a short hash of the name and of the text of each cell that was not empty.
type version map[string]string

const hashLength = 5

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:hashLength]
}

// stamp writes a version. Pairs alternates the columns' names and their texts.
func stamp(pairs ...string) string {
	var out strings.Builder
	out.WriteByte('v')
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			out.WriteString(shortHash(pairs[i]) + shortHash(fold(pairs[i+1])))
		}
	}
	return out.String()
}

var versionPattern = regexp.MustCompile(`^v([\w-]{10})*$`)

// versionOf returns nil for a row that has none.
func (p *Plan) versionOf(r row) version {
	cell, _ := p.table.cell(r, versionColumn)
	if !versionPattern.MatchString(cell) {
		if cell != "" {
			p.report(Blocking, p.table.place(r, versionColumn), "the cell is not as it was exported", "put it back, or empty it to import the row over whatever has changed since")
		}
		return nil
	}
	v := version{}
	for rest := cell[1:]; rest != ""; rest = rest[2*hashLength:] {
		v[rest[:hashLength]] = rest[hashLength : 2*hashLength]
	}
	return v
}

// had reports whether a column held a text at the export.
func (v version) had(name, text string) bool {
	if hash, ok := v[shortHash(name)]; ok {
		return text != "" && hash == shortHash(fold(text))
	}
	return v != nil && text == ""
}
