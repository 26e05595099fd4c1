package console_test

import (
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestPlayersSeeNewsAndMaintenance(t *testing.T) {
	t.Parallel()
	app, ctx := newFord(t), t.Context()
	admin, page := app.Admin(t).Admin, enterFord(t, app)
	apptest.Must(admin.SetMinClientVersion(ctx, &pb.SetMinClientVersionRequest{PackId: "ford", MinVersion: "9"}))(t)
	apptest.Must(admin.CreateAnnouncement(ctx, &pb.CreateAnnouncementRequest{PackId: "ford", Message: "Double <b>loot</b>"}))(t)
	apptest.Must(admin.CreateSend(ctx, &pb.CreateSendRequest{PackId: "ford", Audience: new(pb.Audience), Message: "Thank you"}))(t)
	page.Click("#news")
	page.WaitText(".announcement", "Double <b>loot</b>")
	page.WaitText(".parcel:not(.announcement)", "Put away")
	page.Click("#back")
	page.Wait(".game")
	apptest.Must(admin.SetMaintenance(ctx, &pb.SetMaintenanceRequest{PackId: "ford", Enabled: true, Message: "Back at ten"}))(t)
	page.WaitText("main", "Back at ten")
}
