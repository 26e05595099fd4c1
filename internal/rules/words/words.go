// Package words has the bits of English that the rules, the commands and the console all write.
package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Enum returns a value in lower case without its prefix: "rare" for RARITY_RARE. It returns "" for
// a number that the enum lacks.
func Enum(value protoreflect.Enum) string {
	values := value.Descriptor().Values()
	named := values.ByNumber(value.Number())
	if named == nil {
		return ""
	}
	prefix := strings.TrimSuffix(string(values.Get(0).Name()), "UNSPECIFIED")
	return strings.ToLower(strings.TrimPrefix(string(named.Name()), prefix))
}

// Capital returns text with its first letter in upper case.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Count gives a number of things whose plural ends in s, such as "1 round" or "2 rounds".
func Count[N int | int32](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Ordinal gives a place in an order, such as "2nd" or "11th".
func Ordinal(n int32) string {
	if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
		return fmt.Sprint(n, [...]string{"st", "nd", "rd"}[last-1])
	}
	return fmt.Sprint(n, "th")
}

// Split returns the words of a text or an id, in lower case.
func Split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Mentions reports whether a text has one of the words in a list, or its plural. The list has spaces between them.
func Mentions(text, list string) bool {
	for _, word := range Split(text) {
		for known := range strings.FieldsSeq(list) {
			if rest, ok := strings.CutPrefix(word, known); ok && (rest == "" || rest == "s" || rest == "es") {
				return true
			}
		}
	}
	return false
}
