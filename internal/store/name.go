package store

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

const maxNameLength = 24

// nameFor returns a new character's name as it is shown, and the key that must be unique.
func nameFor(content *engine.Content, typed string) (name, key string, err error) {
	if shared := content.Shared(); shared != nil {
		name = exactName(typed)
		return name, name, shared.CheckName(name)
	}
	name, err = cleanName(typed)
	return name, nameKey(name), err
}

func exactName(typed string) string { return strings.TrimSpace(norm.NFC.String(typed)) }

// cleanName returns a name as it is shown: composed, trimmed, and with single spaces.
func cleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	if nameKey(name) == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", fault.Invalid("name", "must have 1 to "+strconv.Itoa(maxNameLength)+" characters")
	}
	// Joiners are part of the spelling of Persian, of Indic scripts and of some emoji.
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) }) {
		return "", fault.Invalid("name", "must not hold control or invisible characters")
	}
	return name, nil
}

// nameKey is the same for names that differ only in case, width or characters that do not show.
func nameKey(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Join_Control, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return strings.TrimSpace(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible))))
}
