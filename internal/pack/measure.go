package pack

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	_ "image/jpeg" // Each of these formats can be measured.
	_ "image/png"
	"strconv"
	"strings"

	_ "golang.org/x/image/webp" // Likewise.

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/cache"
)

// sizes are by hash. A zero one stands for a picture that does not say.
var sizes = cache.Sized[string, image.Point](10_000)

func (in inspector) Measure(path string) (*contentv1.Size, error) {
	asset := in.source.Asset(path)
	size, known := sizes.GetIfPresent(asset.Hash)
	if !known {
		if asset.Data == nil && in.fetch != nil && asset.Hash != "" {
			asset.Data = in.fetch(asset.Hash)
		}
		if asset.Data == nil {
			return nil, nil
		}
		size = measure(asset.Data)
		sizes.Set(asset.Hash, size)
	}
	if size.X <= 0 || size.Y <= 0 {
		return nil, fmt.Errorf("the size of %s cannot be read from it", quote(path))
	}
	return &contentv1.Size{Width: int32(size.X), Height: int32(size.Y)}, nil
}

// measure reads only a picture's header.
func measure(data []byte) image.Point {
	if config, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		return image.Pt(config.Width, config.Height)
	}
	if root, ok := svgRoot(data); ok {
		return svgSize(root)
	}
	return image.Point{}
}

// svgSize takes a width and a height in pixels, or else the view box.
func svgSize(root xml.StartElement) image.Point {
	attributes := map[string]string{}
	for _, a := range root.Attr {
		if a.Name.Space == "" {
			attributes[a.Name.Local] = a.Value
		}
	}
	pixels := func(text string) int {
		n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(text), "px"), 64)
		if err != nil || !(n >= 1 && n < 1<<30) {
			return 0
		}
		return int(n + 0.5)
	}
	size := image.Pt(pixels(attributes["width"]), pixels(attributes["height"]))
	if box := strings.Fields(strings.ReplaceAll(attributes["viewBox"], ",", " ")); len(box) == 4 && (size.X == 0 || size.Y == 0) {
		return image.Pt(pixels(box[2]), pixels(box[3]))
	}
	return size
}
