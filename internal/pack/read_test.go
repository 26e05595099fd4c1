package pack

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/packtest"
)

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	clean := Read(packtest.Bundled(t, "emberfall")).Hash()
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"byte-order mark": func(text string) string { return "\uFEFF" + text },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"comments":        func(text string) string { return "/* a [ */" + strings.ReplaceAll(text, "\n", " // \"b\n") + "// c" },
		"trailing commas": strings.NewReplacer("\n]", ",\n]", "\n}", ",\n}").Replace,
	} {
		files := packtest.Bundled(t, "emberfall")
		for path, file := range files {
			if strings.HasSuffix(path, ".json") {
				file.Data = []byte(save(string(file.Data)))
			}
		}
		if source := Read(files); source.Hash() != clean || len(Check(source).Diagnostics) > 0 {
			t.Errorf("%s: %v", name, Check(source).Diagnostics)
		}
	}
}

func TestAFolderOfDocumentsIsACollection(t *testing.T) {
	files := packtest.Bundled(t, "emberfall")
	clean := Read(files).Hash()
	list, err := jsontree.Parse(files[monstersFile].Data)
	if err != nil {
		t.Fatal(err)
	}
	delete(files, monstersFile)
	for i, monster := range list.Children {
		files[fmt.Sprintf("realm/monsters/%03d.json", i)] = &fstest.MapFile{Data: monster.Indented()}
	}
	files["realm/monsters/._0.json"] = &fstest.MapFile{Data: []byte{0, 5, 22, 7}}
	if source := Read(files); source.Hash() != clean {
		t.Errorf("the pack reads differently: %v", Check(source).Diagnostics)
	}
}

func TestFoldersThatCannotBeRead(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.json")
	for code, spoil := range map[string]func(monsters string) error{
		"unreadable": func(monsters string) error {
			if err := os.Rename(monsters, outside); err != nil {
				return err
			}
			return os.Symlink(outside, monsters)
		},
		"too-large": func(monsters string) error { return os.Truncate(monsters, MaxFileBytes+1) },
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, packtest.Bundled(t, "emberfall")); err != nil {
			t.Fatal(err)
		}
		if err := spoil(filepath.Join(dir, monstersFile)); err != nil {
			t.Fatal(err)
		}
		if got := Check(ReadDir(dir)).Diagnostics; brief(got) != code || got[0].File != monstersFile {
			t.Errorf("got %v, want %s", got, code)
		}
	}
	if got := Check(ReadDir(filepath.Join(t.TempDir(), "nowhere"))).Diagnostics; brief(got) != "unreadable" {
		t.Errorf("a missing folder gave %v", got)
	}
}
