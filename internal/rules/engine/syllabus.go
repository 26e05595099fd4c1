package engine

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// Flow returns the mark of a change in a currency, which must not be zero.
func Flow(currency, cause string, change int64) Mark {
	if change < 0 {
		return Mark{Kind: Spent, Currency: currency, Cause: cause, Amount: -change}
	}
	return Mark{Kind: Earned, Currency: currency, Cause: cause, Amount: change}
}

// Slug makes a [Ref]'s id of the first words of a name.
func Slug(name string) string {
	const mostWords = 6
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "unnamed"
	}
	return strings.Join(words[:min(len(words), mostWords)], "-")
}

// Distinct numbers the ids and the labels that repeat among topics of one collection, in place.
func Distinct(topics []Topic) []Topic {
	ids, labels := map[string]int{}, map[string]int{}
	for i := range topics {
		topics[i].ID, topics[i].Label = fresh(ids, topics[i].ID, "-"), fresh(labels, topics[i].Label, " ")
	}
	return topics
}

func fresh(uses map[string]int, stem, joint string) string {
	name := stem
	for uses[name] > 0 {
		uses[stem]++
		name = stem + joint + strconv.Itoa(uses[stem])
	}
	uses[name] = 1
	return name
}

// A Language is the one that a pack is written in.
type Language string

// LanguageOf returns a pack's.
func LanguageOf(pack *contentv1.Pack) Language {
	return Language(normalTag(pack.GetManifest().GetLanguage()))
}

// Say returns text as its author reads it.
func (l Language) Say(text *contentv1.Text) string {
	return (&Content{language: string(l)}).Say(text, nil)
}

// Topic returns the document at a place in a collection, labelled with its name or else its id.
func (l Language) Topic(collection string, place int, d Document) Topic {
	return Topic{Ref: Ref{collection, d.GetId()}, Place: place, Label: cmp.Or(l.Say(d.GetName()), d.GetId())}
}
