package ldtk

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

// The structs here have only what a level needs.
type (
	text   = mapfile.Text
	whole  = mapfile.Int
	tileID = mapfile.ID
)

type project struct {
	Defs struct {
		Layers []struct {
			UID    whole      `json:"uid"`
			Values []valueDef `json:"intGridValues"`
		} `json:"layers"`
		Tilesets []struct {
			UID  whole `json:"uid"`
			Name text  `json:"identifier"`
		} `json:"tilesets"`
	} `json:"defs"`
	Levels []level `json:"levels"`
	Worlds []world `json:"worlds"`
	// A level's own file has these at its root.
	level
}

type valueDef struct {
	Value tileID `json:"value"`
	Name  text   `json:"identifier"`
	Color text   `json:"color"`
}

type world struct {
	Name   text    `json:"identifier"`
	Levels []level `json:"levels"`
}

type level struct {
	Name       text    `json:"identifier"`
	Path       string  `json:"externalRelPath"`
	Background text    `json:"bgRelPath"`
	Fields     []field `json:"fieldInstances"`
	// Layers has the top-most first.
	Layers *[]layer `json:"layerInstances"`
}

type layer struct {
	Name      text           `json:"__identifier"`
	Type      text           `json:"__type"`
	Def       whole          `json:"layerDefUid"`
	Tileset   whole          `json:"__tilesetDefUid"`
	Picture   text           `json:"__tilesetRelPath"`
	Visible   *bool          `json:"visible"`
	IntGrid   jsontext.Value `json:"intGridCsv"`
	Tiles     []tile         `json:"gridTiles"`
	AutoTiles []tile         `json:"autoLayerTiles"`
	Entities  []entity       `json:"entityInstances"`
	grid
}

type grid struct {
	Width   whole `json:"__cWid"`
	Height  whole `json:"__cHei"`
	Size    whole `json:"__gridSize"`
	OffsetX whole `json:"__pxTotalOffsetX"`
	OffsetY whole `json:"__pxTotalOffsetY"`
}

type tile struct {
	Pixel [2]whole `json:"px"`
	ID    tileID   `json:"t"`
	Flips whole    `json:"f"`
}

type entity struct {
	Name   text     `json:"__identifier"`
	Cell   [2]whole `json:"__grid"`
	Color  text     `json:"__smartColor"`
	Fields []field  `json:"fieldInstances"`
}

type field struct {
	Name  text `json:"__identifier"`
	Value text `json:"__value"`
}
