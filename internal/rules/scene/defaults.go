package scene

import (
	"cmp"
	"fmt"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// A fallback is a kind of default answer. Each verb is one.
type fallback int

const (
	useWithFail = fallback(take) + 1 + iota
	exitLook
	exitTake
	exitBlocked
)

func builtIn(en, de, es, fr string) *contentv1.Text {
	return &contentv1.Text{Translations: map[string]string{"en": en, "de": de, "es": es, "fr": fr}}
}

var (
	builtInLines = map[fallback]*contentv1.Text{
		fallback(look): builtIn("Nothing about it stands out.", "Daran fällt mir nichts auf.", "No tiene nada de particular.", "Rien de remarquable."),
		fallback(use):  builtIn("I can't use that.", "Damit kann ich nichts anfangen.", "No puedo usar eso.", "Je ne peux pas m’en servir."),
		fallback(talk): builtIn("There is no answer.", "Keine Antwort.", "No hay respuesta.", "Pas de réponse."),
		fallback(take): builtIn("I can't take that.", "Das kann ich nicht mitnehmen.", "No puedo llevarme eso.", "Je ne peux pas le prendre."),
		useWithFail:    builtIn("Those two don't go together.", "Das passt nicht zusammen.", "Eso no encaja.", "Ça ne va pas ensemble."),
		exitLook:       builtIn("That way: {target}.", "Dort entlang: {target}.", "Por ahí: {target}.", "Par là : {target}."),
		exitTake:       builtIn("I could go there instead.", "Ich könnte stattdessen hingehen.", "Mejor voy hasta allí.", "Je pourrais plutôt y aller."),
		exitBlocked:    builtIn("I can't go that way yet.", "Dort komme ich noch nicht durch.", "Aún no puedo ir por ahí.", "Je ne peux pas encore passer par là."),
	}
	lacking = builtIn("I need something first: {item}.", "Dafür fehlt mir noch etwas: {item}.", "Antes necesito algo: {item}.", "Il me manque quelque chose : {item}.")
)

func (g *game) defaultLines(kind fallback) []*contentv1.Text {
	s, verbs := g.settings, g.settings.GetVerbDefaults()
	lines := map[fallback][]*contentv1.Text{
		fallback(look): verbs.GetLook(), fallback(use): verbs.GetUse(), fallback(talk): verbs.GetTalk(), fallback(take): verbs.GetTake(),
		useWithFail: s.GetUseWithFail(), exitLook: s.GetExitLook(), exitTake: s.GetExitTake(),
	}[kind]
	if len(lines) == 0 {
		return []*contentv1.Text{builtInLines[kind]}
	}
	return lines
}

// sayDefault gives the nth try on a target the nth line, and repeats the last.
func (p *player) sayDefault(kind fallback, m move) {
	if p.turn == nil {
		return
	}
	where := p.GetScene()
	if m.held {
		where = ""
	}
	lines, key := p.defaultLines(kind), fmt.Sprint(int(kind), "/", where, "/", m.target)
	last := int32(len(lines)) - 1
	tries := min(tally.Count(p.GetTries(), key), last)
	tally.Set(&p.Tries, key, min(tries+1, last))
	tool, target := p.labels(m)
	if m.held && m.kind == act {
		tool = target
	}
	p.sayAbout(lines[tries], tool, target)
}

func (p *player) sayAbout(line, item, target *contentv1.Text) {
	filled := strings.NewReplacer("{item}", p.turn.Say(item), "{target}", p.turn.Say(target)).Replace(p.turn.Say(line))
	p.Say(&contentv1.Line{Text: &contentv1.Text{Text: filled}})
}

var presets = []*contentv1.Theme{
	{Id: "dusk", Ground: "#14110f", Panel: "#241e1a", Line: "#5a4a3c", Text: "#d9cfc0", Accent: "#e8803a", Speech: "#f4efe6", Companion: "#ffbf47"},
	{Id: "frost", Ground: "#0d131a", Panel: "#182430", Line: "#3f5568", Text: "#c9d8e4", Accent: "#7cc4f0"},
	{Id: "moss", Ground: "#0e140f", Panel: "#1a261c", Line: "#44593f", Text: "#cfdac4", Accent: "#9ccb6b"},
}

// wholeTheme fills in the colours that a theme leaves out, and drops what is not for players.
func wholeTheme(t *contentv1.Theme) *contentv1.Theme {
	base := presets[0]
	return &contentv1.Theme{
		Id: t.GetId(), Ground: cmp.Or(t.GetGround(), base.GetGround()), Panel: cmp.Or(t.GetPanel(), base.GetPanel()), Line: cmp.Or(t.GetLine(), base.GetLine()),
		Text: cmp.Or(t.GetText(), base.GetText()), Accent: cmp.Or(t.GetAccent(), base.GetAccent()),
		Speech: cmp.Or(t.GetSpeech(), base.GetSpeech()), Companion: cmp.Or(t.GetCompanion(), base.GetCompanion()),
	}
}
