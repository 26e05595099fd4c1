package play

import (
	"net/http"
	"time"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// previewCookie is sent only to the screens of one preview, so it leaves the author's own sign-in alone.
func previewCookie(previewID string) web.Cookie {
	return web.Cookie{Name: "waystone_preview", Path: worldScreen.of(previewID), Lifetime: 12 * time.Hour}
}

// AdmitToPreview lets a browser play a preview, with its token.
func AdmitToPreview(w http.ResponseWriter, r *http.Request, previewID, token string) {
	previewCookie(previewID).Set(w, r, token)
}

// PreviewURL returns the screen that a preview opens on.
func PreviewURL(p *pb.Preview) string {
	meeting := visit{npcID: p.GetOpening().GetNpcId(), after: -1}
	shopping := meeting
	shopping.counter = buyCounter.id
	return map[pb.PreviewScreen]screen{
		pb.PreviewScreen_PREVIEW_SCREEN_MAP:       mapScreen,
		pb.PreviewScreen_PREVIEW_SCREEN_INVENTORY: inventoryScreen,
		pb.PreviewScreen_PREVIEW_SCREEN_QUESTS:    questScreen,
		pb.PreviewScreen_PREVIEW_SCREEN_NPC:       meeting.screen(),
		pb.PreviewScreen_PREVIEW_SCREEN_SHOP:      shopping.screen(),
		pb.PreviewScreen_PREVIEW_SCREEN_RUN:       runScreen,
		pb.PreviewScreen_PREVIEW_SCREEN_OVERWORLD: wanderScreen,
		pb.PreviewScreen_PREVIEW_SCREEN_STORY:     storyScreen,
	}[p.GetOpening().GetScreen()].of(p.GetId())
}

// servePreview never signs the device in, which would make an account of it.
func (c *client) servePreview(w http.ResponseWriter, r *http.Request, h handler) {
	switch err := h(w, r); {
	case err == nil:
	case web.ReasonOf(err) == pb.Reason_REASON_NOT_SIGNED_IN, noSuchCharacter(web.RefusalOf(err)):
		c.site.Render(w, r, http.StatusNotFound, previewOverPage())
	default:
		c.site.Fail(w, r, err)
	}
}
