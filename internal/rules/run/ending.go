package run

import (
	"fmt"
	"slices"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// labelLanguages are those of each entry of labels, in order.
var labelLanguages = []string{"en", "de", "es", "fr"}

var labels = map[string][]string{
	"result":       {"Result", "Ergebnis", "Resultado", "Résultat"},
	"seed":         {"Seed", "Seed", "Semilla", "Graine"},
	"act":          {"Act", "Akt", "Acto", "Acte"},
	"floor":        {"Floor", "Etage", "Piso", "Étage"},
	"fights":       {"Fights won", "Gewonnene Kämpfe", "Combates ganados", "Combats gagnés"},
	"elites":       {"Elites beaten", "Besiegte Elitegegner", "Élites derrotados", "Élites vaincues"},
	"bosses":       {"Bosses beaten", "Besiegte Bosse", "Jefes derrotados", "Boss vaincus"},
	"turns":        {"Turns", "Züge", "Turnos", "Tours"},
	"cards_played": {"Cards played", "Gespielte Karten", "Cartas jugadas", "Cartes jouées"},
	"damage_dealt": {"Damage dealt", "Verursachter Schaden", "Daño infligido", "Dégâts infligés"},
	"damage_taken": {"Damage taken", "Erlittener Schaden", "Daño recibido", "Dégâts subis"},
	"gold_earned":  {"Gold earned", "Verdientes Gold", "Oro ganado", "Or gagné"},
	"gold":         {"Gold held", "Verbliebenes Gold", "Oro restante", "Or restant"},
	"deck_size":    {"Cards in the deck", "Karten im Deck", "Cartas en el mazo", "Cartes dans le paquet"},
	"relics":       {"Relics", "Relikte", "Reliquias", "Reliques"},
}

func (c *climber) endingView() *pb.RunEnding {
	var language int
	for _, tag := range slices.Backward(c.turn.Languages) {
		if i := slices.Index(labelLanguages, tag); i >= 0 {
			language = i
		}
	}
	view, totals := &pb.RunEnding{Result: c.GetResult()}, c.GetTotals()
	add := func(key string, value any) {
		view.Stats = append(view.Stats, &pb.EndStat{Key: key, Label: labels[key][language], Value: fmt.Sprint(value)})
	}
	add("result", words.Enum(c.GetResult()))
	add("seed", c.GetSeed())
	add("act", c.GetAct())
	add("floor", c.GetFloor())
	add("fights", totals.GetFights())
	add("elites", totals.GetElites())
	add("bosses", totals.GetBosses())
	add("turns", totals.GetTurns())
	add("cards_played", totals.GetCardsPlayed())
	add("damage_dealt", totals.GetDamageDealt())
	add("damage_taken", totals.GetDamageTaken())
	add("gold_earned", totals.GetGoldEarned())
	add("gold", c.GetGold())
	add("deck_size", totals.GetDeckSize())
	add("relics", len(c.GetRelics()))
	return view
}
