package tilemap

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

var (
	idPattern    = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,63}$`)
	colorPattern = regexp.MustCompile(`^#[0-9A-Fa-f]{6}$`)
	// windowsDevice is what no file can be called there, whatever its extension.
	windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\d)$`)
)

func colorOr(color, otherwise string) string {
	if colorPattern.MatchString(color) {
		return color
	}
	return otherwise
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// upperSnake turns "fireBat", "Fire bat" and "FIRE-BAT" into "FIRE_BAT", and leaves an id as it is.
func upperSnake(name string) string {
	if idPattern.MatchString(name) {
		return name
	}
	var spaced []rune
	for _, r := range norm.NFKD.String(name) {
		n := len(spaced)
		switch {
		case unicode.Is(unicode.Mn, r):
			continue
		case n > 0 && unicode.IsUpper(r) && (unicode.IsLower(spaced[n-1]) || unicode.IsDigit(spaced[n-1])):
			spaced = append(spaced, ' ')
		case n > 1 && unicode.IsLower(r) && unicode.IsUpper(spaced[n-1]) && unicode.IsUpper(spaced[n-2]):
			spaced = append(spaced[:n-1], ' ', spaced[n-1]) // As in "HPPotion".
		}
		spaced = append(spaced, r)
	}
	return strings.ToUpper(strings.Join(strings.FieldsFunc(string(spaced), isSeparator), "_"))
}

// fileNames hands out names that every file system can hold and tell apart.
type fileNames map[string]bool

func (taken fileNames) stemFor(id string) string {
	const maxLength = 48
	parts := strings.FieldsFunc(norm.NFC.String(id), func(r rune) bool { return isSeparator(r) && r != '_' })
	wanted := cmp.Or(mapfile.Clip(strings.Join(parts, "-"), maxLength), "level")
	if windowsDevice.MatchString(wanted) {
		wanted = "level-" + wanted
	}
	stem := wanted
	for n := 2; taken[strings.ToUpper(stem)]; n++ {
		stem = fmt.Sprintf("%s~%d", wanted, n)
	}
	taken[strings.ToUpper(stem)] = true
	return stem
}
