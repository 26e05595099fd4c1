package play

import (
	"net/http"
	"strings"
	"time"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func explainBan(refusal web.Refusal) string {
	end, _ := time.Parse(time.RFC3339, refusal.Metadata["end_time"]) // The API wrote it so.
	return strings.TrimSpace("This account is banned until " + end.Format("2 January 2006, 15:04 UTC") + ". " + refusal.Metadata["message"])
}

// showBan answers in place of any page. A player who is still signed in may take their data and go.
func (c *client) showBan(w http.ResponseWriter, r *http.Request, banned error) {
	s, err := c.loadSheet(w, r, banned)
	if err != nil {
		c.site.Fail(w, r, err)
		return
	}
	_, err = c.site.Account.GetAccount(r.Context(), &pb.GetAccountRequest{})
	c.site.Render(w, r, s.status, banPage(s, err == nil, memberCookie.Get(r) != ""))
}
