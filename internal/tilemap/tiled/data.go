package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// flipBits are horizontal, vertical, diagonal and hexagonal.
const flipBits = 0xF0000000

// maxWindow is the most memory that zstd may ask for. Its reference encoder keeps to this unless told otherwise.
const maxWindow = 8 << 20

func (r *reader) checkEncoding(name text, d *layerData) error {
	switch d.Encoding {
	case "", "csv", "base64":
	default:
		return r.file.Refuse(mapfile.UnknownEncoding, "the layer %q has the encoding %q, which is neither csv nor base64", name, d.Encoding)
	}
	switch d.Compression {
	case "", "zlib", "gzip", "zstd":
		return nil
	default:
		return r.file.Refuse(mapfile.UnknownEncoding, "the layer %q has the compression %q, which is not zlib, gzip or zstd", name, d.Compression)
	}
}

// gids decodes one chunk of a layer, or the whole of a finite one.
func (r *reader) gids(name text, d *layerData, c chunk) (gids []tileID, err error) {
	width, height := int(c.Width), int(c.Height)
	if width < 0 || height < 0 {
		return nil, r.file.Refuse(mapfile.Malformed, "the layer %q has a size of %d × %d", name, width, height)
	}
	if err := r.file.Spend(width, height); err != nil {
		return nil, err
	}
	switch c.JSON.Kind() {
	case '[':
		return r.file.CSV(name, c.JSON[1:len(c.JSON)-1], width, height)
	case '"':
		c.Text, _ = jsontext.AppendUnquote(nil, c.JSON) // It has been parsed once.
	}
	switch {
	case d.Encoding == "csv":
		return r.file.CSV(name, c.Text, width, height)
	case d.Encoding == "base64":
		return r.unpack(name, d.Compression, c.Text, width, height)
	case len(bytes.TrimSpace(c.Text)) > 0:
		return nil, r.file.Refuse(mapfile.UnknownEncoding, "the layer %q has text for its data, and does not say in which encoding", name)
	}
	for _, t := range c.Tiles {
		gids = append(gids, t.GID)
	}
	return gids, r.file.CheckLength(name, len(gids), width, height)
}

func (r *reader) unpack(name, compression text, encoded []byte, width, height int) ([]tileID, error) {
	packed, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Map(dropSpace, encoded), "="))
	if err != nil {
		return nil, r.file.Refuse(mapfile.Malformed, "the data of the layer %q is not base64", name)
	}
	want := 4 * width * height
	raw, err := r.inflate(compression, packed, want+1)
	switch {
	case len(raw) > want:
		return nil, r.file.Refuse(mapfile.WrongLength, "the layer %q has more than the %d bytes that %d × %d cells need", name, want, width, height)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, r.file.Refuse(mapfile.WrongLength, "the layer %q asks for over %d MiB to unpack, where %d × %d cells need %d bytes", name, maxWindow>>20, width, height, want)
	case err != nil:
		return nil, r.file.Refuse(mapfile.Malformed, "the %s data of the layer %q is damaged: %v", compression, name, err)
	case len(raw) < want:
		return nil, r.file.Refuse(mapfile.WrongLength, "the layer %q has %d bytes, where %d × %d cells need %d", name, len(raw), width, height, want)
	}
	gids := make([]tileID, width*height)
	for i := range gids {
		gids[i] = tileID(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return gids, nil
}

func dropSpace(r rune) rune {
	if r <= ' ' {
		return -1
	}
	return r
}

// inflate stops at a limit.
func (r *reader) inflate(compression text, packed []byte, limit int) (_ []byte, err error) {
	var stream io.Reader = bytes.NewReader(packed)
	switch {
	case compression == "" || len(packed) == 0:
		return packed, nil
	case compression == "zstd":
		if r.zstd == nil {
			// With no concurrency it starts no goroutine, and so needs no closing.
			if r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow)); err != nil {
				return nil, err
			}
		}
		stream, err = r.zstd, r.zstd.Reset(stream)
	case bytes.HasPrefix(packed, []byte("\x1f\x8b")): // Tiled takes either header under either name.
		stream, err = gzip.NewReader(stream)
	default:
		stream, err = zlib.NewReader(stream)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(stream, int64(limit)))
}

// present is false for the empty layer of an infinite map.
func (c cells) present() bool {
	return len(c.Tiles) > 0 || len(bytes.TrimSpace(c.Text)) > 0 || len(bytes.Trim(c.JSON, "[]\" \t\r\n")) > 0
}
