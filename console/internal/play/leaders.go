package play

import (
	"net/http"
	"net/url"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const leadersPerPage = 12

// A board is one page of the leaderboard.
type board struct {
	view
	*pb.ListLeadersResponse
	renown *pb.Repute
}

func (c *client) showLeaders(w http.ResponseWriter, r *http.Request) error {
	quests, err := c.questLog(r)
	if err != nil {
		return err
	}
	page, err := c.site.Character.ListLeaders(r.Context(), &pb.ListLeadersRequest{
		CharacterId: characterID(r), PageSize: leadersPerPage, PageToken: valid(r.FormValue("page")), AroundMe: r.FormValue("around") == "me",
	})
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, quests.GetCharacter())
	if err != nil {
		return err
	}
	c.site.Render(w, r, http.StatusOK, leaderPage(board{v, page, quests.GetQuestLog().GetRenown()}))
	return nil
}

func (b board) nextPage() string {
	return b.url(leaderScreen) + "?page=" + url.QueryEscape(b.GetNextPageToken())
}
