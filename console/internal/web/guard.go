package web

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
)

const (
	maxFormBytes = 2 << 20
	// maxEditorBytes is for a pack's forms. An editor's holds a document of 1 MiB three times, escaped.
	maxEditorBytes = 10 << 20
	// maxUploadBytes is for a form with files, which only the staff pages have.
	maxUploadBytes = 32 << 20
	// contentPolicy forbids inline script and style, the style attribute included.
	contentPolicy = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'self'"
)

// Guard wraps every page. It sets the security headers, refuses forms that come from another
// site or are too large, parses the rest, and prepares the context for calls and templates.
func (s *Site) Guard(pages http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")

		v := visit{language: r.Header.Get("Accept-Language"), address: r.RemoteAddr, header: r.Header, static: s.static}
		r = r.WithContext(v.in(r.Context()))
		if origins.Check(r) != nil {
			s.problem(w, r, http.StatusForbidden, "That form was sent from another site, so nothing was done.")
			return
		}
		limit, err := parseForm(w, r)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			s.problem(w, r, http.StatusRequestEntityTooLarge, fmt.Sprintf("A form may hold at most %d MiB.", limit>>20))
			return
		}
		if err != nil {
			s.problem(w, r, http.StatusBadRequest, "The address or the form could not be read.")
			return
		}
		if r.MultipartForm != nil {
			defer func() { _ = r.MultipartForm.RemoveAll() }() // It fails only if the files are gone.
		}
		pages.ServeHTTP(w, r)
	})
}

func parseForm(w http.ResponseWriter, r *http.Request) (limit int64, err error) {
	switch {
	case !strings.HasPrefix(r.URL.Path, "/console/packs"):
		limit = maxFormBytes
	case strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data"):
		r.Body = http.MaxBytesReader(w, r.Body, maxUploadBytes)
		return maxUploadBytes, r.ParseMultipartForm(maxFormBytes)
	default:
		limit = maxEditorBytes
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	return limit, r.ParseForm()
}

// An Upload is a file that a form has sent.
type Upload struct {
	Name string
	Data []byte
}

// Uploads returns the files of one of a form's fields.
func Uploads(r *http.Request, field string) (uploads []Upload, err error) {
	if r.MultipartForm == nil {
		return nil, nil
	}
	for _, header := range r.MultipartForm.File[field] {
		data, err := readUpload(header)
		if err != nil {
			return nil, err
		}
		uploads = append(uploads, Upload{strings.ToValidUTF8(header.Filename, ""), data})
	}
	return uploads, nil
}

func readUpload(header *multipart.FileHeader) ([]byte, error) {
	file, err := header.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	return io.ReadAll(file)
}
