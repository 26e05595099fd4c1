package staff

import (
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
)

// A stop is a page in the sidebar, which the palette finds too.
type stop struct {
	label, path string
	// counts, if set, is what the page lists. A page with one document shows no size.
	counts *pb.Counts
	single bool
}

// stops returns a pack's pages other than its collections.
func (ws *workspace) stops() []stop {
	stops := []stop{
		{label: "Overview", path: ws.rootPath()},
		{label: "Problems", path: ws.problemsPath()},
		{label: "Publish", path: ws.publishPath()},
		{label: "Releases", path: ws.releasesPath()},
		{label: "Drafts", path: ws.draftsPath()},
		{label: "Balance", path: ws.balancePath()},
		{label: "Lab", path: ws.labPath(labGoals, nil)},
		{label: "Live play", path: ws.livePath(nil)},
		{label: "Controls", path: ws.controlsPath()},
	}
	if ws.is(pb.Role_ROLE_SUPPORT) {
		stops = append(stops, stop{label: "Sends", path: ws.sendsPath()})
	}
	return append(stops, stop{label: "Translations", path: ws.translationsPath()},
		stop{label: "Art", path: ws.artPath(), counts: ws.draft.GetCollections()[pack.Assets]})
}

func (ws *workspace) stopsIn(s system) []stop {
	stops := ws.viewStops(s)
	for _, c := range s.collections {
		stops = append(stops, stop{collectionLabel(c), ws.listPath(c.GetPath()), ws.counts(c), c.Single})
	}
	return stops
}

// serverStops returns the pages that belong to no pack.
func (ws *workspace) serverStops() []stop {
	stops := []stop{{label: "Packs", path: homePath}}
	if ws.is(pb.Role_ROLE_SUPPORT) {
		stops = append(stops, stop{label: "Players", path: playersPath}, stop{label: "Replay", path: replayPath})
	}
	if ws.is(pb.Role_ROLE_ADMIN) {
		stops = append(stops, stop{label: "Staff", path: membersPath}, stop{label: "API keys", path: keysPath},
			stop{label: "Webhooks", path: webhooksPath}, stop{label: "Audit log", path: auditPath})
	}
	return append(stops, stop{label: "API reference", path: referencePath}, stop{label: "Your account", path: accountPath})
}
