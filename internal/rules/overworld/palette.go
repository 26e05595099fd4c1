package overworld

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const defaultRole = "default"

type role struct{ name, color string }

// authorRoles are the same in every theme.
var authorRoles = []role{
	{"wall", "#5a6b60"}, {"floor", "#3f7a52"}, {"water", "#4aa6c8"}, {"tree", "#3fae6a"}, {"town", "#ffd089"},
	{"dungeon", "#c98bff"}, {"road", "#b89a6a"}, {"forest", "#6a9f3f"}, {"scrub", "#9c6038"}, {"lava", "#ff7a3c"},
	{"barren", "#9a8b7a"}, {"inn", "#ff9d4d"}, {"shop", "#ffd24d"}, {"healer", "#5fd6b0"},
}

var engineRoles = []role{{defaultRole, "#7dffa0"}, {"player", "#ffb44d"}, {"other_player", "#ffd089"}, {"monster", "#ff6b6b"}, {"item", "#ffe07d"}}

// RoleColor returns the colour that a role is drawn in, such as "#3fae6a". An unknown role has the default.
func RoleColor(name string) string {
	for _, r := range slices.Concat(authorRoles, engineRoles) {
		if r.name == name {
			return r.color
		}
	}
	return RoleColor(defaultRole)
}

func themeOf(theme contentv1.WatchTheme) *pb.Theme {
	switch theme {
	case contentv1.WatchTheme_WATCH_THEME_AMBER:
		return &pb.Theme{Name: "amber", Text: "#ffc14d", Accent: "#fff0a8", Background: "#0a0702"}
	case contentv1.WatchTheme_WATCH_THEME_ICE:
		return &pb.Theme{Name: "ice", Text: "#9fe6ff", Accent: "#ffe07d", Background: "#04080a"}
	case contentv1.WatchTheme_WATCH_THEME_EMBER:
		return &pb.Theme{Name: "ember", Text: "#ff8a6b", Accent: "#ffd07d", Background: "#0a0503"}
	default:
		return &pb.Theme{Name: "phosphor", Text: "#7dffa0", Accent: "#ffb44d", Background: "#050a06"}
	}
}

// safeGlyphs are one column wide in most fonts.
var safeGlyphs = []struct{ use, glyphs string }{
	{"terrain", `≋≈░▒▓♣↑▲.,'"=~§ø¤Ω`}, {"buildings", "⌂✚∩†‡$◊☖"}, {"beings", "☺¶"}, {"other", "•⁂★"},
}

// textures break up large fields of two glyphs.
var textures = map[string][]rune{".": []rune(".,'"), "≋": []rune("≋≈")}

// glyphAt returns the terrain of a cell as it is drawn.
func (l *land) glyphAt(p point) rune {
	glyph := l.at(p).terrain.GetGlyph()
	if texture := textures[glyph]; texture != nil {
		return texture[int(31*p.x+17*p.y)%len(texture)]
	}
	return []rune(glyph)[0]
}
