//go:build unix

package postgres

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulikunitz/xz"
)

// entry is a file in a build, or a symbolic link if link is set.
type entry struct{ name, body, link string }

func makeJar(t *testing.T, extra ...entry) []byte {
	t.Helper()
	var jar bytes.Buffer
	outer := zip.NewWriter(&jar)
	txz, err := outer.Create("postgres-linux-x86_64.txz")
	must(t, err)
	inner, err := xz.NewWriter(txz)
	must(t, err)
	archive := tar.NewWriter(inner)
	for _, e := range append([]entry{{name: "bin/postgres", body: fakeServer("18.3")}, {name: "./bin/initdb"}}, extra...) {
		header := &tar.Header{Name: e.name, Mode: 0o700, Size: int64(len(e.body)), Linkname: e.link}
		if e.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		must(t, archive.WriteHeader(header))
		_, err := archive.Write([]byte(e.body))
		must(t, err)
	}
	must(t, archive.Close())
	must(t, inner.Close())
	must(t, outer.Close())
	return jar.Bytes()
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// mirroring returns a finder that sees no programs, and a local repository that holds one build.
func mirroring(t *testing.T, jar []byte, sum string) finder {
	t.Helper()
	artifact := "embedded-postgres-binaries-" + platform()
	path := "/io/zonky/test/postgres/" + artifact + "/18.3.0/" + artifact + "-18.3.0.jar"
	mux := http.NewServeMux()
	mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(jar) })
	if sum != "" {
		mux.HandleFunc(path+".sha256", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, sum) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	f := testFinder(t)
	f.mirror = server.URL
	return f
}

// This test is not parallel: Linux refuses to run a new file that another test's child has inherited.
func TestFetchFillsTheCache(t *testing.T) {
	jar := makeJar(t, entry{name: "lib/libpq.so.5", body: "library"}, entry{name: "lib/libpq.so", link: "libpq.so.5"})
	f := mirroring(t, jar, checksum(jar))
	fetched, err := f.find(t.Context(), anyMajor)
	must(t, err)
	if body, err := os.ReadFile(filepath.Join(fetched.dir, "../lib/libpq.so")); string(body) != "library" {
		t.Errorf("the link leads to %q, %v", body, err)
	}
	must(t, f.store(jar, filepath.Dir(fetched.dir))) // as if two processes had fetched at once

	f.mirror, f.places = "", cachedBuilds(f.cache)
	if cached, err := f.find(t.Context(), 18); err != nil || cached != fetched {
		t.Errorf("got %v, %v; want %v from the cache", cached, err, fetched)
	}
}

func TestFetchRefusesBadBuilds(t *testing.T) {
	t.Parallel()
	signed := func(jar []byte) finder { return mirroring(t, jar, checksum(jar)) }
	for _, tc := range []struct {
		name string
		f    finder
		want string
	}{
		{"wrong checksum", mirroring(t, makeJar(t), checksum(nil)), "does not match its checksum"},
		{"no checksum", mirroring(t, makeJar(t), ""), "status 404"},
		{"not an archive", signed([]byte("<html>")), "not a valid zip"},
		{"name that climbs out", signed(makeJar(t, entry{name: "../escaped"})), "outside its folder"},
		{"link that climbs out", signed(makeJar(t, entry{name: "up", link: ".."})), "outside its folder"},
		{"absolute link", signed(makeJar(t, entry{name: "abs", link: t.TempDir()})), "outside its folder"},
		{"links that climb out together", signed(makeJar(t,
			entry{name: "here", link: "."}, entry{name: "here/up", link: ".."}, entry{name: "up/escaped"})), "escapes"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := tc.f.find(t.Context(), anyMajor)
			wantLine(t, err, tc.want, installCommand(anyMajor))
			if left := names(t, tc.f.cache); left != "" {
				t.Errorf("the cache holds %s", left)
			}
		})
	}
}

func TestATestBinaryHasNoMirror(t *testing.T) {
	t.Parallel()
	if mirror := newFinder(Options{}, account{}).mirror; mirror != "" {
		t.Errorf("a test could download from %s", mirror)
	}
}
