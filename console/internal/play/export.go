package play

import (
	"fmt"
	"net/http"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const exportPageSize = 500

// export sends the account as a JSON list with a record on each line, and holds one page at a time.
func (c *client) export(w http.ResponseWriter, r *http.Request) error {
	req := &pb.ExportAccountRequest{PageSize: exportPageSize}
	page, err := c.site.Account.ExportAccount(r.Context(), req)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", `attachment; filename="account.json"`)
	for before := "["; err == nil; page, err = c.site.Account.ExportAccount(r.Context(), req) {
		for _, record := range page.GetRecords() {
			_, _ = fmt.Fprintf(w, "%s\n%s", before, protojson.MarshalOptions{}.Format(record)) // If the visitor has gone, the next call fails.
			before = ","
		}
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			_, _ = fmt.Fprint(w, "\n]\n")
			return nil
		}
	}
	panic(http.ErrAbortHandler) // So that the browser does not take half a file for the whole.
}
