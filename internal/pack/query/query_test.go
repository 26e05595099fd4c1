package query_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/query"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

var monster = schema.Content().Collection("realm/monsters").Message

func rows() (all []*query.Row) {
	for i, json := range []string{
		`{"id": "rat", "name": "Ash Rat", "hp": 12, "weapon_damage": 3, "tags": ["cave", "small"], "custom": {"scale": 0.5}}`,
		`{"id": "eel", "name": {"fr": "Murène"}, "hp": 100, "boss": true, "description": "It hunts the rat."}`,
		`{"id": "act", "name": "Act: One", "hp": "many", "weaponDamage": 10}`,
		`[]`,
	} {
		doc := pack.NewDocument(pack.Address{Collection: "realm/monsters", Key: []string{"rat", "eel", "act", "odd"}[i]}, []byte(json))
		all = append(all, &query.Row{Document: doc, Name: query.NameOf(doc.Label()), Edited: i == 1, Flawed: i > 1, Parse: (*pack.Document).Tree})
	}
	return all
}

func keys(rows []*query.Row) string {
	var all []string
	for _, r := range rows {
		all = append(all, r.Key)
	}
	return strings.Join(all, " ")
}

func TestFilters(t *testing.T) {
	for text, want := range map[string]string{
		"":                "rat eel act odd",
		"RAT ash":         "rat",
		"murene":          "eel",
		"“ash rat”":       "rat",
		`"rat ash"`:       "",
		"act: one":        "act",
		"hp>20":           "eel",
		"hp >= 12 hp<100": "rat",
		"hp=1.2e1":        "rat",
		"hp!=12":          "eel act odd",
		"weaponDamage>2":  "rat act",
		"boss=false":      "rat act odd",
		"tags=cave":       "rat",
		"tags:sma":        "rat",
		"custom.scale<1":  "rat",
		"has:rat":         "rat eel",
		"is:edited":       "eel",
		"is:flawed act":   "act",
		"is:lost":         "there is no is:lost",
		"hitpoints>1":     `there is no field "hitpoints"`,
	} {
		filter, err := query.ParseFilter(monster, text)
		got := keys(slices.DeleteFunc(rows(), func(r *query.Row) bool { return !filter.Match(r) }))
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ";")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestOrders(t *testing.T) {
	for order, want := range map[string]string{"title": "act rat eel odd", "hp": "odd rat eel act", "weapon_damage desc": "act rat eel odd"} {
		sorted := rows()
		if err := query.Sort(sorted, monster, order); err != nil || keys(sorted) != want {
			t.Errorf("%s: got %q and %v, want %q", order, keys(sorted), err, want)
		}
	}
}

func TestAnotherTermNeverFindsMore(t *testing.T) {
	rng, pieces := rand.New(rand.NewPCG(1, 2)), strings.Fields(`hp tags custom. name is has rat 12 - . : = != < >= é`)
	for range 2000 {
		text := ""
		for range rng.IntN(6) {
			text += pieces[rng.IntN(len(pieces))]
		}
		if narrower, err := query.ParseFilter(monster, "rat  hp>1 "+text); err == nil {
			if got := keys(slices.DeleteFunc(rows(), func(r *query.Row) bool { return !narrower.Match(r) })); got != "" && got != "rat" {
				t.Fatalf("%q found %s", text, got)
			}
		}
	}
}
