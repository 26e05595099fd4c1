package pack

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Assets is the folder of a pack's pictures and sounds, and stands for them where a collection's path would.
const Assets = "assets"

// maxPathBytes is within what file systems and database indexes take.
const maxPathBytes = 1024

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".svg": "image/svg+xml",
	".ogg": "audio/ogg", ".mp3": "audio/mpeg", ".wav": "audio/wav",
}

// Asset is a file under assets/.
type Asset struct {
	Path      string `json:"path"`
	Hash      string `json:"hash"`
	MediaType string `json:"-"`
	// Data is not set on an asset of a stored release.
	Data []byte `json:"-"`

	// file is the name that it was read under.
	file string
}

// NewAsset returns the asset at a path under assets/, if one can be there.
func NewAsset(name string, data []byte) (Asset, error) {
	mediaType, err := MediaType(name)
	return Asset{Path: name, Hash: hash(data), MediaType: mediaType, Data: data}, err
}

// MediaType returns that of an asset. It fails unless the path is a picture's or a sound's, and stays under
// assets/ on every system.
func MediaType(name string) (string, error) {
	mediaType := mediaTypes[strings.ToLower(path.Ext(name))]
	if mediaType == "" || len(name) > maxPathBytes || !fs.ValidPath(name) || strings.Contains("/"+name, "/.") || strings.ContainsAny(name, `\:`) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("%s cannot be the name of a picture or a sound", quote(name))
	}
	return mediaType, nil
}

// AssetsOf returns assets with no data, in order, from their hashes by path.
func AssetsOf(hashes map[string]string) (assets []Asset) {
	for name, hash := range hashes {
		assets = append(assets, Asset{Path: name, Hash: hash})
	}
	sortAssets(assets)
	return assets
}

// AssetHashes returns the hash of each asset, by its path.
func (s *Source) AssetHashes() map[string]string {
	hashes := make(map[string]string, len(s.Assets))
	for _, asset := range s.Assets {
		hashes[asset.Path] = asset.Hash
	}
	return hashes
}

// AssetChanges returns the new hash of each asset that differs in next, or "" if it is gone.
func (s *Source) AssetChanges(next *Source) map[string]string {
	changes := next.AssetHashes()
	for _, asset := range s.Assets {
		if hash := changes[asset.Path]; hash == asset.Hash {
			delete(changes, asset.Path)
		} else {
			changes[asset.Path] = hash
		}
	}
	return changes
}

// ChangeAssets returns the pack with changes from [Source.AssetChanges] made to it.
func (s *Source) ChangeAssets(changes map[string]string) *Source {
	assets := append(slices.DeleteFunc(slices.Clone(s.Assets), func(a Asset) bool {
		_, changed := changes[a.Path]
		return changed
	}), AssetsOf(changes)...)
	sortAssets(assets)
	return &Source{Documents: s.Documents, Assets: slices.DeleteFunc(assets, func(a Asset) bool { return a.Hash == "" })}
}

func sortAssets(assets []Asset) {
	slices.SortFunc(assets, func(a, b Asset) int { return strings.Compare(a.Path, b.Path) })
}

// Asset returns the one at a path. Its Hash is empty if there is none.
func (s *Source) Asset(name string) Asset {
	if i, ok := slices.BinarySearchFunc(s.Assets, name, func(a Asset, name string) int { return strings.Compare(a.Path, name) }); ok {
		return s.Assets[i]
	}
	return Asset{Path: name}
}

// IsSound reports whether a path is that of a sound.
func IsSound(name string) bool {
	return strings.HasPrefix(mediaTypes[strings.ToLower(path.Ext(name))], "audio/")
}

// An assetKind words a picture or a sound for diagnostics.
type assetKind struct{ noun, formats string }

func kindOf(sound bool) assetKind {
	if sound {
		return assetKind{"sound", "an OGG, MP3 or WAV file"}
	}
	return assetKind{"picture", "a PNG, JPEG, WebP or SVG file"}
}

// CheckFormat fails unless the data is of the kind that the path says. It is served as that kind
// whatever it holds, so any other would only show as broken.
func (a Asset) CheckFormat() error {
	switch ending := endingFor(a.Data); {
	case mediaTypes["."+ending] == a.MediaType:
		return nil
	case ending != "":
		return fmt.Errorf("%s is really a %s file; end its name in .%s", quote(a.Path), strings.ToUpper(ending), ending)
	case IsSound(a.Path):
		return fmt.Errorf("%s is not an OGG, MP3 or WAV sound", quote(a.Path))
	}
	return fmt.Errorf("%s is not a PNG, JPEG, WebP or SVG picture", quote(a.Path))
}

// sniffed gives the ending for what net/http makes of a file.
var sniffed = map[string]string{
	"image/png": "png", "image/jpeg": "jpeg", "image/webp": "webp", "application/ogg": "ogg", "audio/mpeg": "mp3", "audio/wave": "wav",
}

func endingFor(data []byte) string {
	switch ending := sniffed[http.DetectContentType(data)]; {
	case ending != "":
		return ending
	case isSVG(data):
		return "svg"
	case len(data) > 4 && data[0] == 0xFF && data[1]&0xE6 == 0xE2: // A frame of layer III, with no tag before it.
		return "mp3"
	}
	return ""
}

func isSVG(data []byte) bool {
	_, ok := svgRoot(data)
	return ok
}

func svgRoot(data []byte) (xml.StartElement, bool) {
	markup := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), textunicode.BOMOverride(transform.Nop)))
	markup.Strict = false
	markup.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // Only the root's name and size matter.
	for {
		token, err := markup.RawToken()
		if root, ok := token.(xml.StartElement); ok || err != nil {
			return root, root.Name.Local == "svg"
		}
	}
}
