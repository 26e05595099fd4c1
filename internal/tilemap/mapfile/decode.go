package mapfile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html/charset"

	"github.com/waystone-games/waystone/internal/rules/fault"
)

// IsXML goes by how the text begins, since files get renamed.
func (f *File) IsXML() bool { return bytes.HasPrefix(bytes.TrimSpace(f.text), []byte("<")) }

// IsJSON is like [File.IsXML], for a JSON object.
func (f *File) IsJSON() bool { return bytes.HasPrefix(bytes.TrimSpace(f.text), []byte("{")) }

// IsBlank reports whether there is only white space.
func (f *File) IsBlank() bool { return len(bytes.TrimSpace(f.text)) == 0 }

// Decode fills a struct from XML or JSON, and stops as soon as that takes too much memory.
func (f *File) Decode(into any) error {
	decode := f.decodeJSON
	if f.IsXML() {
		decode = f.decodeXML
	}
	line, err := decode(into)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, errHuge):
		return f.Refuse(TooLarge, "line %d: %v", line, err)
	case err != nil:
		return f.Refuse(Malformed, "line %d: %v", line, err)
	}
	return nil
}

func (f *File) charge(size uintptr, depth int) error {
	if depth > maxDepth {
		return f.Refuse(TooLarge, "the file nests more than %d deep", maxDepth)
	}
	if f.folder.decoded += int64(size); f.folder.decoded > maxDecoded {
		return f.Refuse(TooLarge, "there are too many layers, tiles and objects to hold in %d MiB: split the map", maxDecoded>>20)
	}
	return nil
}

var errCutShort = errors.New("the file is cut short")

func (f *File) decodeJSON(into any) (line int, err error) {
	meter := json.UnmarshalFromFunc(func(d *jsontext.Decoder, target any) error {
		// SkipFunc has the value decoded as usual.
		return cmp.Or(f.charge(reflect.TypeOf(target).Elem().Size(), d.StackDepth()), json.SkipFunc)
	})
	err = json.Unmarshal(f.text, into, json.WithUnmarshalers(meter), jsontext.AllowDuplicateNames(true))
	lineAt := func(offset int64) int { return 1 + bytes.Count(f.text[:min(offset, int64(len(f.text)))], []byte("\n")) }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return lineAt(syntax.ByteOffset), errCutShort
		}
		return lineAt(syntax.ByteOffset), fmt.Errorf("this is not JSON as an editor saves it: %w", plainly(syntax.Err, f.text[min(syntax.ByteOffset, int64(len(f.text))):]))
	}
	if misfit, ok := errors.AsType[*json.SemanticError](err); ok {
		if misfit.Err == nil {
			misfit.Err = errors.New("this is the wrong kind of value")
		}
		return lineAt(misfit.ByteOffset), fmt.Errorf("at %q, %w", Clip(string(misfit.JSONPointer), MaxName), misfit.Err)
	}
	return 1, err
}

// plainly names the two slips of editing JSON by hand, given the text from the fault on.
func plainly(err error, rest []byte) error {
	after, comma := bytes.CutPrefix(rest, []byte(","))
	switch after = bytes.TrimSpace(after); {
	case bytes.HasPrefix(after, []byte("//")), bytes.HasPrefix(after, []byte("/*")):
		return errors.New("it has a comment")
	case comma && bytes.IndexAny(after, "]}") == 0:
		return errors.New("it has a comma before a closing bracket")
	}
	return err
}

func (f *File) decodeXML(into any) (line int, err error) {
	if f.folder.tags += bytes.Count(f.text, []byte("<")); f.folder.tags > maxTags {
		return 0, f.Refuse(TooLarge, "there are more than %d XML tags: set the map's tile layer format to CSV, or split it", maxTags)
	}
	// The decoder holds all of a tag's attributes before anything can count them.
	const maxAttributes = 10_000
	for tag := range bytes.SplitSeq(f.text, []byte("<")) {
		if len(tag) > maxAttributes && bytes.Count(tag, []byte("=")) > maxAttributes {
			return 0, f.Refuse(TooLarge, "an element has more than %d attributes", maxAttributes)
		}
	}
	source := xml.NewDecoder(bytes.NewReader(f.text))
	source.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if utf8.Valid(f.text) {
			return r, nil // It had a byte-order mark, or was saved again under its old declaration.
		}
		return charset.NewReaderLabel(label, r)
	}
	err = xml.NewTokenDecoder(&meteredXML{file: f, source: source}).Decode(into)
	line, _ = source.InputPos()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); errors.Is(err, io.EOF) || ok && strings.Contains(syntax.Msg, "EOF") {
		return line, errCutShort
	} else if ok {
		return line, errors.New("this is not XML as an editor saves it: " + syntax.Msg)
	}
	return line, err
}

type meteredXML struct {
	file   *File
	source *xml.Decoder
	open   []string
}

func (m *meteredXML) Token() (xml.Token, error) {
	// About what the struct of a layer or an object takes, and that of one of TMX's <tile gid> cells.
	const elementSize, cellSize = 256, 8
	token, err := m.source.Token()
	switch t := token.(type) {
	case xml.StartElement:
		size := uintptr(elementSize)
		if n := len(m.open); n > 0 && t.Name.Local == "tile" && (m.open[n-1] == "data" || m.open[n-1] == "chunk") {
			size = cellSize
		}
		m.open = append(m.open, t.Name.Local)
		if err := m.file.charge(size, len(m.open)); err != nil {
			return nil, err
		}
	case xml.EndElement:
		m.open = m.open[:len(m.open)-1]
	}
	return token, err
}
