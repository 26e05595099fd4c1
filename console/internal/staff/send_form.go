package staff

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

// A sendForm is a send on its way from what was typed, through its count.
type sendForm struct {
	// typed has every field. A file is in "sheet", in base64, and its name in "sheet_name".
	typed   url.Values
	goods   wares
	problem string
	counted *pb.CreateSendResponse
	// lastTake is the newest earlier one, which may have been for the same gains.
	lastTake *pb.Send
}

// readSendForm leaves a problem in the form if it cannot be read.
func readSendForm(r *http.Request, ws *workspace) (*sendForm, *pb.CreateSendRequest, error) {
	f := &sendForm{typed: url.Values{}}
	uploads, err := web.Uploads(r, "file")
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(f.typed, r.PostForm)
	f.typed.Del("request_id")
	switch {
	case len(uploads) > 0 && len(uploads[0].Data) > sheet.MaxBytes:
		f.problem = fmt.Sprintf("The file is larger than %d MiB. Send to it in parts.", sheet.MaxBytes>>20)
	case len(uploads) > 0 && len(uploads[0].Data) == 0:
		f.problem = "The file is empty."
	case len(uploads) > 0:
		f.typed.Set("sheet", base64.StdEncoding.EncodeToString(uploads[0].Data))
		f.typed.Set("sheet_name", uploads[0].Name)
		f.typed.Del("table")
	}
	req := &pb.CreateSendRequest{
		PackId: ws.packID(), Message: typedText(r, "message"), Note: typedText(r, "note"), Take: f.typed.Has("take"),
		SkipUnmatched: f.typed.Has("skip_unmatched"), Bundle: postedGoods(r), Audience: f.audience(r),
	}
	return f, req, nil
}

func (f *sendForm) audience(r *http.Request) *pb.Audience {
	when := func(name string) *timestamppb.Timestamp {
		at, err := typedTime(r, name)
		if err != nil {
			f.problem = "Give each time as a day and a time, or leave it blank."
		}
		return at
	}
	a := &pb.Audience{
		CreatedBefore: when("created_before"), CreatedAfter: when("created_after"), PlayedAfter: when("played_after"),
		MinLevel: f.number("min_level"), MinRenown: f.number("min_renown"), EveryCharacter: f.typed.Has("every_character"),
	}
	if table := f.typed.Get("table"); strings.TrimSpace(table) != "" {
		a.Csv = []byte(table)
	} else if carried := f.typed.Get("sheet"); carried != "" {
		data, _ := base64.StdEncoding.DecodeString(carried) // The API refuses what is left of a broken one.
		a.Csv = append([]byte{}, data...)
	}
	return a
}

func (f *sendForm) number(name string) int32 {
	text := strings.TrimSpace(f.typed.Get(name))
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil && text != "" {
		f.problem = "Give the least renown and level as whole numbers."
	}
	return int32(n)
}
