package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
)

// Static serves files at /static/HASH/NAME. One hash covers them all, so that a module can
// import its neighbour by a relative path and still be cached for good.
type Static struct {
	files fs.FS
	hash  string
}

// NewStatic serves the "static" folder of files, which are embedded: it panics if it cannot read them.
func NewStatic(files fs.FS) *Static {
	sum := sha256.New()
	err := fs.WalkDir(files, "static", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, path)
		sum.Write(fmt.Appendf(nil, "%s %d %s", path, len(data), data))
		return err
	})
	if err != nil {
		panic(err)
	}
	return &Static{files: files, hash: fmt.Sprintf("%x", sum.Sum(nil)[:6])}
}

// URL returns the address of a file.
func (s *Static) URL(name string) string { return "/static/" + s.hash + "/" + name }

func (s *Static) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	hash, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
	path := "static/" + name
	if info, err := fs.Stat(s.files, path); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, a page from one build may ask a server of another. It gets what there
	// is, but must not keep it under that hash.
	caching := "no-store"
	if hash == s.hash {
		caching = "public, max-age=31536000, immutable"
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFileFS(w, r, s.files, path)
}
