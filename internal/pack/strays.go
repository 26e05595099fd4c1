package pack

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/waystone-games/waystone/internal/pack/schema"
)

// systemFolders returns the folder of each game system.
func systemFolders(s *schema.Schema) (folders []string) {
	for _, c := range s.Collections {
		if dir := path.Dir(c.GetPath()); dir != "." && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// reportStrays warns of files that look like content but are not read, such as realm/monster.json.
func (r *reader) reportStrays() {
	folders := systemFolders(r.schema)
	known := append([]string{Assets}, folders...)
	for _, c := range r.schema.Collections {
		known = append(known, c.GetPath()+".json", c.GetPath())
	}
	var names suggester
	for _, dir := range append(folders, ".") {
		entries, _ := fs.ReadDir(r.fsys, dir) // Reading its collections has reported any failure.
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if hidden(entry) || slices.Contains(known, name) || (!entry.IsDir() && !strings.Contains(strings.ToLower(name), ".json")) {
				continue
			}
			var help string
			meant := names.nearest(name, known)
			stem := strings.TrimSuffix(meant, ".json")
			absent := meant != "" && !r.exists(stem) && !r.exists(stem+".json")
			// The top of a pack is also the top of a project, where other files are at home.
			// Many of them, such as docs/ and tools/, are only two letters from the mods or the goals.
			optional := r.schema.Collection(stem) != nil && !r.schema.Collection(stem).GetRequired()
			farFetched := optional && levenshtein.Distance(strings.ToLower(name), meant, nil) > 1
			if dir == "." && (!absent || farFetched || name == "package.json") {
				continue
			}
			if meant != "" {
				help = "did you mean " + quote(meant) + "?"
			}
			if absent {
				r.source.misnamed[stem] = len(r.source.faults)
			}
			r.source.faults = append(r.source.faults, fileFault(&file{name: name}, 0, Warning, "unknown-file",
				"this is not a collection, so it is not read", cmp.Or(help, "rename it, or move it out of "+dir+"/")))
		}
	}
}

// blameStray is called when something is missed in a collection or folder. If a stray file was
// meant to be it, that becomes the one error, and it returns true.
func (l *loader) blameStray(missed string) bool {
	for _, name := range []string{missed, path.Dir(missed)} {
		if i, ok := l.source.misnamed[name]; ok {
			l.faults[i].Severity, l.lacking[missed] = Error, true
			return true
		}
	}
	return false
}
