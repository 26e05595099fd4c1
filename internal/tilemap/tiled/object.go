package tiled

import (
	"cmp"
	"math"
	"strings"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// A template's object cannot have a template of its own, so there are no cycles.
type template struct {
	object
	gids   gidTable
	facing text
}

func (r *reader) template(reference string) (*template, error) {
	if reference == "" {
		return new(template), nil
	}
	name := r.file.Resolve(reference)
	if known := r.templates[name]; known != nil {
		return known, nil
	}
	file, err := r.file.Companion("template", reference)
	if err != nil {
		return nil, err
	}
	var t templateFile
	if err := file.Decode(&t); err != nil {
		return nil, err
	}
	if t.Object == nil {
		return nil, file.Refuse(mapfile.Malformed, "%s names this as a template, and it has no object", r.file.Path)
	}
	var refs []tilesetRef
	if t.Tileset != nil {
		refs = append(refs, *t.Tileset)
	}
	gids, err := r.table(file, refs)
	t.Object.Properties.noteDropped(&r.out.Notes, propFacing)
	r.templates[name] = &template{*t.Object, gids, t.Object.Properties.get(propFacing)}
	return r.templates[name], err
}

// addObject places an object in the cell that holds its centre, before any cropping.
func (r *reader) addObject(o object, offset point) error {
	t, err := r.template(o.Template)
	if err != nil {
		return err
	}
	o.Properties.noteDropped(&r.out.Notes, propFacing, propKind, propExtra)
	gids := r.gidTable
	if o.GID == 0 {
		o.GID, gids = t.GID, t.gids
	}
	class, facing := cmp.Or(o.class(), t.class()), cmp.Or(o.Properties.get(propFacing), t.facing)
	size, look := point{cmp.Or(o.Width, t.Width), cmp.Or(o.Height, t.Height)}, "(rectangle)"
	centre := point{size.X / 2, size.Y / 2}
	switch outline := cmp.Or(o.Polygon, o.Polyline, t.Polygon, t.Polyline); {
	case o.GID&^flipBits != 0:
		set, id := gids.find(o.GID)
		tile, anchor := set.described[id], anchorOf(set.alignment)
		size = point{cmp.Or(size.X, tile.size.X, set.size.X), cmp.Or(size.Y, tile.size.Y, set.size.Y)}
		centre, look = point{size.X * (0.5 - anchor.X), size.Y * (0.5 - anchor.Y)}, set.tile(id).Key
		class, facing = cmp.Or(class, tile.class), cmp.Or(facing, tile.facing)
	case outline != nil:
		centre, look = point{(outline.least.X + outline.most.X) / 2, (outline.least.Y + outline.most.Y) / 2}, "(polygon)"
	case bool(o.Point || t.Point):
		centre, look = point{}, "(point)"
	case bool(o.Ellipse || t.Ellipse):
		look = "(ellipse)"
	}
	degrees := *cmp.Or(o.Rotation, t.Rotation, new(float64))
	if o.GID&flipBits != 0 || degrees != 0 {
		r.out.Notes.Add(mapfile.ObjectFlips, 1, "")
	}
	// An object turns clockwise about its x and y.
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	x, y := r.cellAt(point{offset.X + o.X + centre.X*cos - centre.Y*sin, offset.Y + o.Y + centre.X*sin + centre.Y*cos})
	r.out.Objects = append(r.out.Objects, mapfile.Object{
		Class: string(class), Name: string(cmp.Or(o.Name, t.Name)), Look: look, Facing: string(facing),
		Kind: string(o.Properties.get(propKind)), Extra: string(o.Properties.uncut(propExtra)), X: x, Y: y,
	})
	return nil
}

// anchorOf returns how far across and down a tile object its x and y are, from 0 to 1.
func anchorOf(alignment text) point {
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	share := func(start, end string) float64 {
		switch {
		case strings.Contains(string(alignment), start):
			return 0
		case strings.Contains(string(alignment), end):
			return 1
		}
		return 0.5
	}
	return point{share("left", "right"), share("top", "bottom")}
}
