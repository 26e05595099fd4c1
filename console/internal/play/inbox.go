package play

import (
	"context"
	"net/http"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// An inbox is the parcels that wait for a character, in any game system.
type inbox struct {
	*pb.GetInboxResponse
	pack     *pb.Pack
	coinName string
	flash    web.Flash

	announcements []*pb.Announcement
}

func (c *client) showInbox(w http.ResponseWriter, r *http.Request) error {
	res, err := c.site.Inbox.GetInbox(r.Context(), &pb.GetInboxRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	cat, err := c.catalogOf(r.Context(), res.GetCharacter())
	if err != nil {
		return err
	}
	t, err := c.loadTitle(r)
	if err != nil {
		return err
	}
	var status *pb.GetPackStatusResponse
	if len(res.GetCharacter().GetAnnouncementIds()) > 0 {
		if status, err = c.site.Pack.GetPackStatus(r.Context(), &pb.GetPackStatusRequest{PackId: res.GetCharacter().GetPackId()}); err != nil {
			return err
		}
	}
	coinName := either(res.GetCharacter().GetRealm() != nil, cat.coinName, "gold")
	c.site.Render(w, r, http.StatusOK, inboxPage(inbox{res, t.packByID(res.GetCharacter().GetPackId()), coinName, web.TakeFlash(w, r), status.GetAnnouncements()}))
	return nil
}

func (c *client) claimParcel(ctx context.Context, f form) (reply, error) {
	return c.site.Inbox.ClaimParcel(ctx, &pb.ClaimParcelRequest{CharacterId: f.characterID, RequestId: f.requestID, ParcelId: f.text("parcel")})
}

// obstacleTo says what the player must do before they can claim a parcel.
func obstacleTo(p *pb.Parcel) string {
	switch p.GetObstacle() {
	case pb.Reason_REASON_NO_ROOM:
		return "Make room for all of it first."
	case pb.Reason_REASON_PURSE_FULL:
		return "Your purse cannot hold it yet."
	case pb.Reason_REASON_NO_RUN:
		return "Claim it during a run."
	case pb.Reason_REASON_RELIC_OWNED:
		return "You have that relic. Claim it in another run."
	}
	return "It cannot be claimed just now. It will keep."
}
