package staff_test

import (
	"net/http"
	"net/url"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestTheMapRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	editor, viewer := member(t, app, pb.Role_ROLE_EDITOR), member(t, app, pb.Role_ROLE_VIEWER)
	for _, tc := range []struct {
		who    *visitor
		posted string
		status int
	}{
		{viewer, "do=move&key=saltwick&x=1&y=2", http.StatusForbidden},
		{viewer, "do=add&name=Cove&x=1&y=2", http.StatusForbidden},
		{editor, "do=move&key=saltwick&x=1&y=far", http.StatusUnprocessableEntity},
		{editor, "do=move&key=atlantis&x=1&y=2", http.StatusNotFound},
		{editor, "do=move&x=1&y=2", http.StatusUnprocessableEntity},
		{editor, "do=join&from=saltwick&to=atlantis", http.StatusUnprocessableEntity},
		{editor, "do=cut&key=harvest-lane&etag=old", http.StatusConflict},
		{editor, "do=undo&change=7", http.StatusUnprocessableEntity},
	} {
		tc.who.send(http.MethodPost, packPath+"/map", apptest.Must(url.ParseQuery(tc.posted))(t)).want(tc.status, "Saltwick")
		if editor.draft().GetTotal().GetChanges() > 0 {
			t.Fatalf("%s changed the draft", tc.posted)
		}
	}
}
