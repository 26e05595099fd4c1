package play

import "github.com/a-h/templ"

// Shortcut keys, dealt out in order. Controls beyond them have none. The navigation keeps P, M, I,
// J and L on every screen.
const (
	numberKeys = "123456789"
	letterKeys = "QWERTYU"
	itemKeys   = "ZXCVB"
	cardKeys   = "1234567890"
	homeKeys   = "ASDFGH"
)

func nthKey(keys string, i int) string {
	if i < 0 || i >= len(keys) {
		return ""
	}
	return keys[i : i+1]
}

// shortcut returns the attribute by which play-keys.js finds a control, unless key is empty.
func shortcut(key string) templ.Attributes {
	if key == "" {
		return nil
	}
	return templ.Attributes{"aria-keyshortcuts": key}
}
