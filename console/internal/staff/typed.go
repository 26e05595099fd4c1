package staff

import (
	"net/http"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"
)

// pathID is fit for Protobuf, whatever the address holds.
func pathID(r *http.Request, name string) string { return strings.ToValidUTF8(r.PathValue(name), "?") }

// typedText returns a field as Protobuf can carry it.
func typedText(r *http.Request, name string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(r.FormValue(name), "?"), "\r\n", "\n"))
}

// typedTime returns nil for a field that is blank. Its input's data-instant is its name and "_instant".
func typedTime(r *http.Request, name string) (*timestamppb.Timestamp, error) {
	if r.PostFormValue(name) == "" {
		return nil, nil
	}
	at, err := postedTime(r.PostFormValue(name), r.PostFormValue(name+"_instant"))
	return timestamppb.New(at), err
}

// postedTime takes what the script made of a typed time in the author's zone. With no script, it is in UTC.
func postedTime(typed, instant string) (time.Time, error) {
	if instant != "" {
		return time.Parse(time.RFC3339, instant)
	}
	return time.Parse("2006-01-02T15:04", typed)
}
