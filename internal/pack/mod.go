package pack

import (
	"fmt"
	"slices"
	"strings"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/pack/rollout"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// ModCollection is the path of the collection of mods.
const ModCollection = "mods"

// Mods returns every mod of a pack, on or off.
func Mods(source *Source) []*contentv1.Mod {
	return decode(schema.Content(), &Source{Documents: source.In(ModCollection)}).content().GetMods()
}

// ModHash stands for a sound pack with some of its mods on. It begins with the pack's own hash,
// and the rest cannot be worked out without the mods' text, so it gives no way to an unreleased one.
func ModHash(source *Source, packHash string, ids []string) string {
	if len(ids) == 0 {
		return packHash
	}
	parts := []string{packHash}
	for _, doc := range source.In(ModCollection) {
		if slices.Contains(ids, idOf(doc)) {
			parts = append(parts, doc.Hash)
		}
	}
	return packHash + hash([]byte(strings.Join(parts, " ")))[:modDigits]
}

const modDigits = 24

// WithoutMods returns the pack's own hash, given one from [ModHash].
func WithoutMods(modHash string) string { return modHash[:min(len(modHash), 2*hashBytes)] }

// mod returns nil if the document is not a mod.
func (d *decoder) mod() *contentv1.Mod {
	mod, _ := d.message.Interface().(*contentv1.Mod)
	return mod
}

// setModsAside takes the mods out of the content and returns them. What one refers to may be
// something that it adds, so it is linked only when it is applied.
func (l *loader) setModsAside() (mods []*decoder) {
	for _, d := range l.documents {
		if d.mod() != nil {
			mods, d.aside = append(mods, d), true
		}
	}
	l.content().Mods = nil
	return mods
}

// checkSwitch finds what the schema cannot in who gets a mod, and when.
func (d *decoder) checkSwitch() {
	mod := d.mod()
	for field, text := range map[string]string{"start_time": mod.GetStartTime(), "end_time": mod.GetEndTime()} {
		if _, ok := rollout.Time(text); !ok && text != "" {
			if n := d.locate([]string{field}).node; !d.flawed[n] {
				d.report(n, Error, "bad-format", "there is no such time as "+quote(text), "write the year, month and day, and then the hour from 00 to 23")
			}
		}
	}
	start, starts := rollout.Time(mod.GetStartTime())
	if end, ends := rollout.Time(mod.GetEndTime()); starts && ends && !end.After(start) {
		d.report(d.locate([]string{"end_time"}).node, Error, "broken-rule", "the mod is over before it begins", fmt.Sprintf("make this later than %s", mod.GetStartTime()))
	}
	if len(mod.GetTesters()) > 0 && !d.locate([]string{"percent"}).exact {
		d.report(d.node, Error, "missing-key", `"percent" is missing, so everyone would have this mod and not only its testers`,
			`add "percent": 0 for the testers alone`).Pointer += "/percent"
	}
}
