package pack

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/waystone-games/waystone/content"
	"github.com/waystone-games/waystone/internal/pack/packtest"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

func zipOf(t testing.TB, files fstest.MapFS, rename func(string) string, more func(*zip.Writer)) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, f := range files {
		add(t, w, &zip.FileHeader{Name: rename(name), Method: zip.Deflate}, f.Data)
	}
	if more != nil {
		more(w)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func add(t testing.TB, w *zip.Writer, header *zip.FileHeader, data []byte) {
	entry, err := w.CreateHeader(header)
	if err == nil {
		_, err = entry.Write(data)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func unzip(data []byte) *Source {
	return newReader(schema.Content(), nil).readZip(bytes.NewReader(data), int64(len(data)))
}

func TestZipsAsPeopleMakeThemReadTheSame(t *testing.T) {
	files := packtest.Bundled(t, "emberfall")
	for name, data := range map[string][]byte{
		"plain":   zipOf(t, files, asWritten, nil),
		"dotted":  zipOf(t, files, func(name string) string { return "./" + name }, nil),
		"Windows": zipOf(t, files, func(name string) string { return "M\x81hle\\" + strings.ReplaceAll(name, "/", `\`) }, nil),
		"macOS": zipOf(t, files, func(name string) string { return "My Pack/" + name }, func(w *zip.Writer) {
			add(t, w, &zip.FileHeader{Name: "My Pack/"}, nil)
			add(t, w, &zip.FileHeader{Name: ".DS_Store"}, []byte{0})
			add(t, w, &zip.FileHeader{Name: "__MACOSX/My Pack/._pack.json"}, []byte{0, 5, 22, 7})
		}),
	} {
		if source := unzip(data); source.Hash() != Read(files).Hash() || len(Check(source).Diagnostics) > 0 {
			t.Errorf("%s: %v", name, Check(source).Diagnostics)
		}
	}
}

func TestBadZipsGetOneDiagnostic(t *testing.T) {
	files := packtest.Bundled(t, "emberfall")
	with := func(name string, mode fs.FileMode, data []byte) []byte {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(mode)
		return zipOf(t, files, asWritten, func(w *zip.Writer) { add(t, w, header, data) })
	}
	claiming := func(size uint64) []byte {
		return zipOf(t, files, asWritten, func(w *zip.Writer) {
			entry, _ := w.CreateRaw(&zip.FileHeader{Name: "realm/monsters/liar.json", CompressedSize64: 4096, UncompressedSize64: size})
			_, _ = entry.Write(make([]byte, 4096))
		})
	}
	whole := zipOf(t, files, asWritten, nil)
	// A zip may grow in proportion to its size, so the bomb travels without the pack's pictures.
	bomb := zipOf(t, fstest.MapFS{"pack.json": files["pack.json"]}, asWritten, func(w *zip.Writer) {
		add(t, w, &zip.FileHeader{Name: "realm/monsters/bomb.json", Method: zip.Deflate}, make([]byte, 40<<20))
	})
	for name, tc := range map[string]struct {
		data []byte
		want string
	}{
		"empty":       {nil, "whole zip"},
		"truncated":   {whole[:len(whole)/2], "whole zip"},
		"parent":      {with("../pack.json", 0, nil), "outside"},
		"backslashes": {with(`realm\..\..\pack.json`, 0, nil), "outside"},
		"absolute":    {with("/pack.json", 0, nil), "outside"},
		"drive":       {with(`C:\pack.json`, 0, nil), "outside"},
		"link":        {with("assets/link.png", fs.ModeSymlink, []byte("../../secret")), "link"},
		"twice":       {with("pack.json", 0, nil), "twice"},
		"deep":        {with(strings.Repeat("a/", 30_000)+"a", 0, nil), "too long"},
		"bomb":        {bomb, "times its size"},
		"claims less": {claiming(2), "cannot read"},
		"claims more": {claiming(1 << 63), "times its size"},
		"many entries": {zipOf(t, nil, nil, func(w *zip.Writer) {
			for i := range maxZipEntries + 1 {
				add(t, w, &zip.FileHeader{Name: fmt.Sprint(i)}, nil)
			}
		}), "entries"},
	} {
		if got := Check(unzip(tc.data)).Diagnostics; len(got) != 1 || got[0].Severity != Error || !strings.Contains(got[0].Message, tc.want) {
			t.Errorf("%s: got %v, want one error about %q", name, got, tc.want)
		}
	}
}

func exported(t testing.TB, source *Source) []byte {
	files, err := Export(source)
	var archive bytes.Buffer
	if err != nil || WriteZip(&archive, files) != nil {
		t.Fatal("cannot export:", err)
	}
	return archive.Bytes()
}

func TestExportImportExportGivesTheSameBytes(t *testing.T) {
	for id, files := range content.Packs() {
		first := exported(t, Read(files))
		if again := unzip(first); again.Hash() != Read(files).Hash() || !bytes.Equal(first, exported(t, again)) {
			t.Errorf("%s changes on the way", id)
		}
	}
}
