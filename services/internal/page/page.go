// Package page serves lists a page at a time.
package page

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/waystone-games/waystone/internal/rules/fault"
)

const (
	defaultSize = 50
	maxSize     = 500
)

// A Request asks for a page.
type Request interface {
	GetPageSize() int32
	GetPageToken() string
}

// ErrToken refuses a token that does not continue this list.
var ErrToken = fault.Invalid("page_token", "must be the next_page_token of the page before")

// Of returns a page and the token of the next. Fetch returns up to limit items that follow a
// cursor, which is zero for the first page; cursorOf returns the cursor that follows an item.
func Of[Item, Cursor any](req Request, fetch func(after Cursor, limit int) ([]Item, error), cursorOf func(Item) Cursor) ([]Item, string, error) {
	var after Cursor
	if err := Read(req.GetPageToken(), &after); err != nil {
		return nil, "", err
	}
	size := sizeOf(req)
	items, err := fetch(after, size+1)
	if err != nil || len(items) <= size {
		return items, "", err
	}
	next, err := Token(cursorOf(items[size-1]))
	return items[:size], next, err
}

// Token returns the token of a cursor.
func Token(cursor any) (string, error) {
	encoded, err := json.Marshal(cursor)
	return base64.RawURLEncoding.EncodeToString(encoded), err
}

// Read decodes a token into a pointer to its cursor, which an empty token leaves as it is.
func Read(token string, cursor any) error {
	if token == "" {
		return nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	// Postgres would refuse a NUL in a cursor as a fault of the query. An escaped backslash begins none.
	hasNUL := strings.Contains(strings.ReplaceAll(string(decoded), `\\`, ""), `\u0000`)
	if err != nil || hasNUL || json.Unmarshal(decoded, cursor) != nil {
		return ErrToken
	}
	return nil
}

// Slice is like [Of] for a list that is all at hand. Its tokens count the items before them.
func Slice[Item any](req Request, all []Item) ([]Item, string, error) {
	var skipped uint
	return Of(req,
		func(skip uint, limit int) ([]Item, error) {
			skipped = min(skip, uint(len(all)))
			return all[skipped:min(int(skipped)+limit, len(all))], nil
		},
		func(Item) uint { return skipped + uint(sizeOf(req)) })
}

func sizeOf(req Request) int { return int(min(cmp.Or(req.GetPageSize(), defaultSize), maxSize)) }
