// Package backup copies a database to an archive and back, with nothing but a connection.
//
// An archive is text in a Zstandard stream, whose checksum covers all of it: a header, then each
// table's heading and rows, then a trailer. Rows are in the text format of COPY, which every version
// of Postgres reads, and the rest are lines of JSON. Tables are found in the catalogue, and
// are made again by the migrations.
package backup

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	formatName    = "waystone-backup"
	formatVersion = 1
	// endOfRows cannot be a row, since COPY escapes every backslash in a value.
	endOfRows = "\\.\n"
	// maxLine is for the lines of JSON. A row may be of any length.
	maxLine   = 1 << 20
	maxWindow = 64 << 20
)

// A Header says what an archive is.
type Header struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"formatVersion"`
	// SchemaVersion is the number of the database's last migration.
	SchemaVersion int64 `json:"schemaVersion"`
	// Waystone and Postgres are the versions that made it.
	Waystone   string    `json:"waystone"`
	Postgres   string    `json:"postgres"`
	CreateTime time.Time `json:"createTime"`
}

// A Summary is an archive's header, and how much it holds.
type Summary struct {
	Header
	Tables int   `json:"tables"`
	Rows   int64 `json:"rows"`
	// Skipped are the tables that were not restored, since no migration makes them.
	Skipped []string `json:"skipped,omitempty"`
}

// A section is a table's heading or else the trailer.
type section struct {
	Table   string   `json:"table,omitempty"`
	Columns []string `json:"columns,omitempty"`

	Sequences map[string]int64 `json:"sequences,omitempty"`
	Rows      int64            `json:"rows,omitempty"`
}

var errNotAnArchive = errors.New("this is not a Waystone backup")

func damaged(cause error) error {
	return fmt.Errorf("the backup is cut short or damaged: %w", cause)
}

// An Archive is open for reading, once.
type Archive struct {
	summary Summary
	lines   *bufio.Reader
	// latest is the last migration that this build has.
	latest int64
}

// Open reads an archive's header, and refuses one that is newer than this build.
func Open(r io.Reader) (*Archive, error) {
	// With no concurrency it starts no goroutine, and needs no closing.
	unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	a := &Archive{lines: bufio.NewReaderSize(unpacked, maxLine), latest: latestVersion()}
	h := &a.summary.Header
	switch err := a.decode(h); {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, zstd.ErrCRCMismatch):
		return nil, err
	case err != nil, h.Format != formatName, h.SchemaVersion < 1:
		return nil, errNotAnArchive
	case h.FormatVersion > formatVersion, h.SchemaVersion > a.latest:
		return nil, fmt.Errorf("the backup was made by a newer Waystone (%s): restore it with that one or a later", h.Waystone)
	}
	return a, nil
}

func (a *Archive) decode(into any) error {
	line, err := a.lines.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, into)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// Check reads the rest of the archive, and reports any damage.
func (a *Archive) Check() (Summary, error) {
	_, err := a.walk(func(section, io.Reader) error { return nil })
	return a.summary, err
}

// walk visits each table, and returns the trailer once the checksum has matched.
func (a *Archive) walk(visit func(heading section, rows io.Reader) error) (section, error) {
	for {
		var next section
		if err := a.decode(&next); err != nil {
			return next, err
		}
		if next.Table == "" {
			return next, a.finish(next)
		}
		a.summary.Tables++
		table := &rows{archive: a}
		refused := visit(next, table)
		if refused != nil && table.err == nil {
			return next, refused
		}
		if _, err := io.Copy(io.Discard, table); err != nil {
			return next, err
		}
		if refused != nil {
			return next, refused
		}
	}
}

func (a *Archive) finish(trailer section) error {
	switch _, err := a.lines.ReadByte(); {
	case err == nil:
		return damaged(errors.New("something follows its end"))
	case !errors.Is(err, io.EOF):
		return damaged(err)
	case trailer.Rows != a.summary.Rows:
		return damaged(fmt.Errorf("it has %d rows of %d", a.summary.Rows, trailer.Rows))
	}
	return nil
}

// rows reads one table's.
type rows struct {
	archive *Archive
	unread  []byte
	midRow  bool
	err     error
}

func (r *rows) Read(p []byte) (n int, _ error) {
	for n < len(p) && r.err == nil {
		if len(r.unread) == 0 {
			r.advance()
		}
		copied := copy(p[n:], r.unread)
		n, r.unread = n+copied, r.unread[copied:]
	}
	if n > 0 {
		return n, nil
	}
	return 0, r.err
}

func (r *rows) advance() {
	switch line, err := r.archive.lines.ReadSlice('\n'); {
	case errors.Is(err, bufio.ErrBufferFull):
		r.unread, r.midRow = line, true
	case err != nil:
		r.err = damaged(err)
	case !r.midRow && bytes.Equal(line, []byte(endOfRows)):
		r.err = io.EOF
	default:
		r.unread, r.midRow = line, false
		r.archive.summary.Rows++
	}
}
