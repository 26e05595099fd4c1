package engine_test

import (
	"testing"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func TestSayPicksTheReadersLanguage(t *testing.T) {
	content := engine.Compile(&contentv1.Pack{Manifest: &contentv1.Manifest{Language: "en"}}, nil)
	rat := &contentv1.Text{Translations: map[string]string{"en": "rat", "de": "Ratte", "pt-br": "rato"}}
	for header, want := range map[string]string{
		"":                   "rat",
		"de-CH, en;q=0.5":    "Ratte",
		"en;q=0.1, pt-BR":    "rato",
		"de;q=0, ja":         "rat",
		"not a ;; language=": "rat",
	} {
		if got := content.Say(rat, engine.ParseLanguages(header)); got != want {
			t.Errorf("Accept-Language %q: got %q, want %q", header, got, want)
		}
	}
	foreign := &contentv1.Text{Translations: map[string]string{"fr": "rat gris", "de": "Ratte"}}
	if got := content.Say(foreign, nil); got != "Ratte" {
		t.Errorf("with no text in the pack's language: got %q", got)
	}
}
