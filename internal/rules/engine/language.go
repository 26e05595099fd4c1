package engine

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
)

// Languages lists what a reader understands, best first, as lower-case tags.
type Languages []string

// maxAcceptLanguage is far beyond any browser's header, and bounds the cost of parsing one.
const maxAcceptLanguage = 512

// ParseLanguages reads an Accept-Language header. Each regional tag is followed by its plain
// language. A header that makes no sense means no preference.
func ParseLanguages(header string) Languages {
	if header == "" || len(header) > maxAcceptLanguage {
		return nil
	}
	tags, _, _ := language.ParseAcceptLanguage(header)
	var languages Languages
	for _, tag := range tags {
		name := normalTag(tag.String())
		languages = append(languages, name)
		if plain, _, regional := strings.Cut(name, "-"); regional {
			languages = append(languages, plain)
		}
	}
	return languages
}

func normalTag(tag string) string { return strings.ToLower(tag) }

// Say returns text in the first of the languages that it has, or else in the pack's, or else in
// any.
func (c *Content) Say(text *contentv1.Text, languages Languages) string {
	translations := text.GetTranslations()
	if len(translations) == 0 {
		return text.GetText()
	}
	for _, tag := range languages {
		if said, ok := translations[tag]; ok {
			return said
		}
	}
	if said, ok := translations[c.language]; ok {
		return said
	}
	return translations[slices.Min(slices.Collect(maps.Keys(translations)))]
}
