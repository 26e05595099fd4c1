package play

import (
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// runArt is what the catalogue adds to the views of a run.
type runArt struct {
	heroes, acts, cards, relics, enemies, statuses, events gallery
	// cover is the pack's own picture.
	cover string
}

// An exhibit is a document's words and the address of its picture. Any of them may be empty.
type exhibit struct{ name, description, art string }

type gallery map[string]exhibit

func newRunArt(res *pb.GetCatalogResponse) runArt {
	run, urls := res.GetContent().GetRun(), res.GetAssetUrls()
	return runArt{
		cover:    urls[res.GetContent().GetManifest().GetArt()],
		heroes:   hang(run.GetHero(), urls, (*contentv1.RunHero).GetArt),
		acts:     hang(run.GetRunActs(), urls, (*contentv1.RunAct).GetArt),
		cards:    hang(run.GetCards(), urls, (*contentv1.Card).GetArt),
		relics:   hang(run.GetRelics(), urls, (*contentv1.Relic).GetIcon),
		enemies:  hang(run.GetTurnEnemies(), urls, (*contentv1.TurnEnemy).GetArt),
		statuses: hang(run.GetStatuses(), urls, (*contentv1.RunStatus).GetArt),
		events:   hang(run.GetRunEvents(), urls, (*contentv1.RunEvent).GetArt),
	}
}

func hang[D interface {
	GetId() string
	GetName() *contentv1.Text
}](docs []D, assetURLs map[string]string, art func(D) string) gallery {
	g := make(gallery, len(docs))
	for _, doc := range docs {
		e := exhibit{name: doc.GetName().GetText(), art: assetURLs[art(doc)]}
		if described, ok := any(doc).(document); ok {
			e.description = described.GetDescription().GetText()
		}
		g[doc.GetId()] = e
	}
	return g
}

func (g gallery) of(n *pb.Named) exhibit { return g[n.GetId()] }

// initials tell apart things that have no picture.
func initials(name string) string {
	parts := strings.Fields(name)
	if len(parts) == 0 {
		return ""
	}
	first := []rune(parts[0])
	if len(parts) == 1 {
		return string(first[:min(2, len(first))])
	}
	return string([]rune{first[0], []rune(parts[len(parts)-1])[0]})
}

const (
	glyphAnvil  glyph = "M3 7h18c0 3-3 5-6 5v3l3 4H6l3-4v-3C6 12 4 10 3 7Z"
	glyphBroken glyph = "M12 3 4 6v6c0 4 3 7 8 9 5-2 8-5 8-9V6ZM13 4l-3 6 4 3-3 7"
	glyphCards  glyph = "M9 3h11v15H9ZM9 6 3 8l4 13 8-3"
	glyphDown   glyph = "m6 6 6 6 6-6M6 13l6 6 6-6"
	glyphDrop   glyph = "M12 3c4 5 6 8 6 12a6 6 0 0 1-12 0c0-4 2-7 6-12ZM9 15a3 3 0 0 0 3 3"
	glyphFire   glyph = "M12 2c1 4 5 6 5 10a5 5 0 0 1-10 0c0-2 1-3 2-4l1 2c2-2 2-5 2-8ZM4 19l16 3M20 19 4 22"
	glyphHorns  glyph = "M9 21v-3c-2-1-3-3-3-5 0-4 3-6 6-6s6 2 6 6c0 2-1 4-3 5v3ZM7 10C3 9 2 6 3 2c1 3 3 4 6 5M17 10c4-1 5-4 4-8-1 3-3 4-6 5M9 13l2 1M15 13l-2 1"
	glyphSnap   glyph = "m14 8-6 5 3 3 5-5-2-1ZM5 11l8 8M9 15l-5 5M17 6l4-3v4l-2 2"
	glyphTarget glyph = "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14ZM12 2v7M12 15v7M2 12h7M15 12h7"
	glyphUp     glyph = "m6 18 6-6 6 6M6 11l6-6 6 6"
)

var (
	builtInGlyphs = map[string]glyph{
		"strength": glyphSword, "dexterity": glyphShield, "weak": glyphSnap, "vulnerable": glyphTarget,
		"frail": glyphBroken, "poison": glyphDrop, "regen": glyphHeart,
	}
	cardGlyphs = map[contentv1.CardType]glyph{
		contentv1.CardType_CARD_TYPE_ATTACK: glyphSword, contentv1.CardType_CARD_TYPE_SKILL: glyphShield,
		contentv1.CardType_CARD_TYPE_POWER: glyphSpark, contentv1.CardType_CARD_TYPE_STATUS: glyphStun,
		contentv1.CardType_CARD_TYPE_CURSE: glyphSkull,
	}
	intentGlyphs = map[contentv1.MoveIntent]glyph{
		contentv1.MoveIntent_MOVE_INTENT_ATTACK: glyphSword, contentv1.MoveIntent_MOVE_INTENT_DEFEND: glyphShield,
		contentv1.MoveIntent_MOVE_INTENT_BUFF: glyphUp, contentv1.MoveIntent_MOVE_INTENT_DEBUFF: glyphDown,
		contentv1.MoveIntent_MOVE_INTENT_UNKNOWN: glyphUnknown,
	}
)
