package play

// A glyph is the SVG path of an outline on a grid of 24. Glyphs mark the controls, and stand in
// for pictures that a pack does not have.
type glyph string

const (
	glyphBag       glyph = "M9 7 7 3h10l-2 4M9 7h6c3 3 5 6 5 9 0 4-3 5-8 5s-8-1-8-5c0-3 2-6 5-9ZM12 7l2 5"
	glyphCheck     glyph = "m5 13 5 5 9-11"
	glyphCoin      glyph = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 8l3 4-3 4-3-4Z"
	glyphCrown     glyph = "M5 20h14M5 17 3 7l5 4 4-7 4 7 5-4-2 10Z"
	glyphGoal      glyph = "M7 21V4h12l-3 4 3 4H7"
	glyphHeart     glyph = "M12 20c-5-4-9-7-9-11a4.5 4.5 0 0 1 9-1 4.5 4.5 0 0 1 9 1c0 4-4 7-9 11Z"
	glyphLock      glyph = "M6 11h12v9H6ZM8 11V8a4 4 0 0 1 8 0v3M12 15v2"
	glyphOffer     glyph = "M12 4v10M12 19v.5"
	glyphScroll    glyph = "M7 3h12v15a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3h10a3 3 0 0 0 3 3M7 3v15M11 8h4M11 12h4"
	glyphFlee      glyph = "M13 4h7v16h-7M15 12H3m4-4-4 4 4 4"
	glyphHero      glyph = "M12 3c-4 2-6 6-6 10l-2 8h16l-2-8c0-4-2-8-6-10ZM9 12c0-2 1-3 3-4 2 1 3 2 3 4s-1 4-3 4-3-2-3-4Z"
	glyphHourglass glyph = "M6 3h12M6 21h12M7 3c0 5 2 6 5 9-3 3-5 4-5 9M17 3c0 5-2 6-5 9 3 3 5 4 5 9"
	glyphMap       glyph = "m3 6 6-2 6 2 6-2v14l-6 2-6-2-6 2ZM9 4v14M15 6v14"
	glyphParcel    glyph = "M3 8h18v4H3ZM5 12v9h14v-9M12 8v13M12 8C9 8 7 7 7 5s3-3 5 3c2-6 5-5 5-3s-2 3-5 3"
	glyphPlace     glyph = "M3 21h18M7 21 8 7l4-4 4 4 1 14M12 9l2 3-2 3-2-3Z"
	glyphShield    glyph = "M12 3 4 6v6c0 4 3 7 8 9 5-2 8-5 8-9V6ZM12 3v18"
	glyphSkull     glyph = "M8 21v-4c-3-1-4-3-4-6 0-5 4-8 8-8s8 3 8 8c0 3-1 5-4 6v4ZM12 18v3M8 10l2 2H8ZM16 10l-2 2h2Z"
	glyphSpark     glyph = "m12 3 2 7 7 2-7 2-2 7-2-7-7-2 7-2Z"
	glyphStun      glyph = "M12 12a2 2 0 0 1 4 0 4 4 0 0 1-8 0 6 6 0 0 1 12 0 8 8 0 0 1-16 0"
	glyphSword     glyph = "M21 3h-4L8 13l3 3 10-9ZM5 11l8 8M9 15l-5 5M3 19l2 2"
	glyphTracks    glyph = "M2 12c3-5 6-7 10-7s7 2 10 7c-3 5-6 7-10 7s-7-2-10-7ZM12 8c2 2 2 6 0 8-2-2-2-6 0-8Z"
	glyphUnknown   glyph = "M8 9a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M12 19.5v.5"
)
