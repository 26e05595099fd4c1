package pack

import (
	"fmt"

	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Checks lists what the loader looks for in every pack. Each system lists its own.
func Checks() engine.Checks {
	var checks engine.Checks
	checks.Error("unreadable", "A file or a zip cannot be read, a link or a zip's entry leaves the pack, or a picture is empty.")
	checks.Error("too-large", "A file or the whole pack is over its limit.")
	checks.Error("syntax", "A file is not JSON text, or nests too deeply.")
	checks.Error("missing-file", "A file that the pack or one of its systems needs is not there.")
	checks.Error("no-system", "The pack has the files of no game system.")
	checks.Error("missing-key", "A required key is not there.")
	checks.Error("duplicate-key", "An object has a key twice. In Understone's files it is a warning, and the last one wins.")
	checks.Error("conflicting-keys", "An object has two keys of which it may have only one.")
	checks.Error("wrong-type", "A value is of the wrong kind, such as a string for a number.")
	checks.Error("wrong-length", "A list or a string is too short or too long.")
	checks.Error("out-of-band", "A number is outside its band.")
	checks.Error("too-precise", "A number has more decimal places than it may.")
	checks.Error("unknown-word", "A word is not one of the choices.")
	checks.Error("bad-format", "A string, such as an id, does not fit its pattern.")
	checks.Error("bad-language", "A key of a translated text is not a language tag.")
	checks.Error("ragged-grid", "A row is not as long as the others.")
	checks.Error("duplicate-entry", "A list that allows no repeats has one.")
	checks.Error("broken-rule", "Values disagree, such as a range whose first number is above its second.")
	checks.Error("duplicate-id", "Two documents of a collection have the same id. In Understone's files it is a warning, and the last one wins.")
	checks.Error("unknown-reference", "An id names no document of the collection that it refers to.")
	checks.Error("unknown-asset", "A picture is not under assets/.")
	checks.Error("bad-target", "A mod names a collection or a setting that the pack's systems do not have, or adds or removes a document of which there is only one.")
	checks.Error("ambiguous-name", "A mod names a collection or a setting that several of the pack's systems have.")
	checks.Error("fixed-field", "A mod patches an id, or another field that no mod may change.")
	checks.Error("partial-mod", "A mod that only some players have changes a map that all of them share.")
	checks.Error("too-many-combinations", fmt.Sprintf("The mods can be on in more than %d combinations.", maxCombinations))
	checks.Warning("unknown-key", "A key has no effect, usually because it is misspelt.")
	checks.Warning("unknown-file", "A file looks like content but is not read, usually because its name is misspelt.")
	checks.Warning("coerced", "In Understone's files, a value of the wrong type is converted, or a huge number is capped.")
	return checks
}
