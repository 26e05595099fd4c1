package staff

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

const switchesPerPage = 15

func (ws *workspace) controlsPath() string { return packPath(ws.packID()) + "/controls" }

// A switchboard is the page of a pack's controls.
type switchboard struct {
	*pb.Controls
	query string
	found []*pb.Switch
	pager pager
}

var switchKinds = map[pb.SwitchKind]string{
	pb.SwitchKind_SWITCH_KIND_OFFER: "Buying", pb.SwitchKind_SWITCH_KIND_SALE: "Selling", pb.SwitchKind_SWITCH_KIND_RPC: "RPC",
}

func switchKindLabel(kind pb.SwitchKind) string {
	if label, ok := switchKinds[kind]; ok {
		return label
	}
	return words.Capital(words.Enum(kind))
}

func (p pages) controls(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	v := switchboard{query: typedText(r, "q"), pager: pagerOf(r)}
	if ws.draft.GetLive().GetNumber() == 0 {
		return p.show(w, r, ws, http.StatusOK, unpublishedPage(ws, "Controls", ws.controlsPath()))
	}
	reply, err := p.Admin.GetControls(r.Context(), &pb.GetControlsRequest{PackId: ws.packID()})
	if err != nil {
		return err
	}
	if v.Controls = reply.GetControls(); r.Form.Has("q") {
		listed, err := p.Admin.ListSwitches(r.Context(), &pb.ListSwitchesRequest{PackId: ws.packID(), Query: v.query, PageSize: switchesPerPage, PageToken: v.pager.token()})
		if err != nil {
			return err
		}
		v.found, v.pager.next = slices.DeleteFunc(listed.GetSwitches(), (*pb.Switch).GetOff), listed.GetNextPageToken()
	}
	return p.show(w, r, ws, http.StatusOK, controlsPage(ws, v, r.Form.Has("q")))
}

// controlled answers one of the page's forms.
func controlled(w http.ResponseWriter, r *http.Request, ws *workspace, said string, err error) error {
	back := ws.controlsPath()
	if r.PostForm.Has("q") {
		back = withParams(back, map[string][]string{"q": {typedText(r, "q")}})
	}
	if err != nil {
		return refused(w, r, back, err)
	}
	return done(w, r, back, web.Flash{Text: said})
}

func (p pages) setSwitch(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.SetSwitchRequest{
		PackId: ws.packID(), Kind: pb.SwitchKind(pb.SwitchKind_value[r.PostFormValue("kind")]), Id: typedText(r, "id"),
		Off: r.PostForm.Has("off"), Note: typedText(r, "note"), RequestId: web.RequestID(r),
	}
	_, err := p.Admin.SetSwitch(r.Context(), req)
	return controlled(w, r, ws, req.GetId()+map[bool]string{true: " is off, on every server.", false: " is on again."}[req.GetOff()], err)
}

func (p pages) setMaintenance(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.SetMaintenanceRequest{PackId: ws.packID(), Enabled: r.PostForm.Has("enabled"), Message: typedText(r, "message"), RequestId: web.RequestID(r)}
	_, err := p.Admin.SetMaintenance(r.Context(), req)
	return controlled(w, r, ws, map[bool]string{true: "The game is closed to players.", false: "The game is open again."}[req.GetEnabled()], err)
}

func (p pages) requireClient(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.SetMinClientVersionRequest{PackId: ws.packID(), MinVersion: typedText(r, "version"), Message: typedText(r, "message"), RequestId: web.RequestID(r)}
	_, err := p.Admin.SetMinClientVersion(r.Context(), req)
	if req.GetMinVersion() == "" {
		return controlled(w, r, ws, "Any client may play.", err)
	}
	return controlled(w, r, ws, "Clients older than "+req.GetMinVersion()+" are refused.", err)
}

func (p pages) retireRelease(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	number, _ := strconv.ParseInt(typedText(r, "release"), 10, 32) // The API refuses 0.
	_, err := p.Admin.RetireRelease(r.Context(), &pb.RetireReleaseRequest{PackId: ws.packID(), ReleaseNumber: int32(number), Note: typedText(r, "note"), RequestId: web.RequestID(r)})
	return controlled(w, r, ws, fmt.Sprintf("Release %d is retired.", number), err)
}

func (p pages) announce(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	start, badStart := typedTime(r, "start")
	end, badEnd := typedTime(r, "end")
	if badStart != nil || badEnd != nil {
		return done(w, r, ws.controlsPath(), web.Flash{Text: "Give each time as a day and a time, or leave it blank.", Problem: true})
	}
	_, err := p.Admin.CreateAnnouncement(r.Context(), &pb.CreateAnnouncementRequest{
		PackId: ws.packID(), Message: typedText(r, "message"), StartTime: start, EndTime: end, RequestId: web.RequestID(r),
	})
	return controlled(w, r, ws, "The announcement is set.", err)
}

func (p pages) withdrawAnnouncement(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	_, err := p.Admin.DeleteAnnouncement(r.Context(), &pb.DeleteAnnouncementRequest{PackId: ws.packID(), AnnouncementId: typedText(r, "id"), RequestId: web.RequestID(r)})
	return controlled(w, r, ws, "The announcement is withdrawn.", err)
}
