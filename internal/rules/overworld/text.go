package overworld

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	heroGlyph  = '@'
	rivalGlyph = '☻'
	// reservedGlyphs are the frame of Understone's map, and the two kinds of hero.
	reservedGlyphs = "┌┐└┘─│═" + string(heroGlyph) + string(rivalGlyph)
)

// narrow reports whether a character takes exactly one column of a terminal.
func narrow(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return unicode.IsPrint(r) && !unicode.IsMark(r) && kind != width.EastAsianWide && kind != width.EastAsianFullwidth
}

// glyphProblem says why a string is not a glyph, or returns "".
func glyphProblem(s string) string {
	switch r, _ := utf8.DecodeRuneInString(s); {
	case utf8.RuneCountInString(s) != 1:
		return fmt.Sprintf("it has %d characters, and must have one", utf8.RuneCountInString(s))
	case !unicode.IsPrint(r):
		return "it does not print"
	case unicode.IsMark(r):
		return "it is a combining mark"
	case !narrow(r):
		return "it is two columns wide"
	case strings.ContainsRune(reservedGlyphs, r):
		return "it is reserved for the heroes and the frame"
	}
	return ""
}

// line returns a player's text trimmed, with its accents composed, or refuses the field.
func line(field, text string, most int) (string, error) {
	text = strings.TrimSpace(norm.NFC.String(text))
	if n := utf8.RuneCountInString(text); n == 0 || n > most {
		return "", fault.Invalid(field, fmt.Sprintf("must have 1 to %d characters", most))
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !narrow(r) }) {
		return "", fault.Invalid(field, "must have only characters that are one column wide: no emoji, tabs or line breaks")
	}
	return text, nil
}

// blank is white space as Understone counts it, which includes the four separator characters.
func blank(r rune) bool { return unicode.IsSpace(r) || (r >= 0x1c && r <= 0x1f) }
