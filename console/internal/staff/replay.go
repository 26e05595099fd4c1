package staff

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	replayPath = "/console/replay"
	// rowsAtOnce stay in place while the version shown is one of them.
	rowsAtOnce = 16
)

// A journalSearch is the form that finds a character.
type journalSearch struct {
	params  url.Values
	packs   []string
	problem string
}

func (p pages) findJournal(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	s, status := journalSearch{params: r.URL.Query()}, http.StatusOK
	typed := func(name string) string { return strings.TrimSpace(strings.ToValidUTF8(s.params.Get(name), "")) }
	// Even with nothing typed, so that the API says who may be here.
	found, err := p.Replay.FindJournal(r.Context(), &pb.FindJournalRequest{CharacterId: typed("id"), PackId: typed("pack"), Name: typed("name")})
	switch refusal := web.RefusalOf(err); {
	case err == nil:
		web.Redirect(w, r, replayPath+"/"+found.GetJournal().GetCharacterId())
		return nil
	case !isAuthorsDoing(err):
		return err
	case len(s.params) > 0:
		s.problem, status = "No such character was found. Check the spelling and the pack, or give its id.", refusal.Status
	}
	packs, err := p.Pack.ListPacks(r.Context(), &pb.ListPacksRequest{PageSize: largestPage})
	if err != nil {
		return err
	}
	for _, pack := range packs.GetPacks() {
		s.packs = append(s.packs, pack.GetId())
	}
	return p.show(w, r, ws, status, findJournalPage(ws, s))
}

// A playback is a character's journal, open at one row.
type playback struct {
	*pb.Journal
	// verdict is on the newest rows, or on those of the page token in earlier.
	verdict *pb.VerifyJournalResponse
	earlier string
	rows    []*pb.JournalRow
	at      *pb.JournalRow
}

func (p pages) replayJournal(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	ctx := r.Context()
	found, err := p.Replay.FindJournal(ctx, &pb.FindJournalRequest{CharacterId: strings.ToValidUTF8(r.PathValue("character"), "?")})
	if err != nil {
		return err
	}
	v := playback{Journal: found.GetJournal(), earlier: strings.ToValidUTF8(r.FormValue("earlier"), "?")}
	if v.verdict, err = p.Replay.VerifyJournal(ctx, &pb.VerifyJournalRequest{CharacterId: v.GetCharacterId(), PageToken: v.earlier}); err != nil {
		return err
	}
	asked, _ := strconv.ParseInt(r.FormValue("version"), 10, 64) // What is no number asks for none.
	version := v.within(cmp.Or(asked, v.mismatch().GetFirstVersion(), v.GetLastVersion()))
	newest := v.GetLastVersion() - (v.GetLastVersion()-version)/rowsAtOnce*rowsAtOnce
	listed, err := p.Replay.ListJournalRows(ctx, &pb.ListJournalRowsRequest{CharacterId: v.GetCharacterId(), Version: newest, PageSize: rowsAtOnce})
	if err != nil {
		return err
	}
	v.rows = listed.GetRows()
	i := slices.IndexFunc(v.rows, func(row *pb.JournalRow) bool { return row.GetVersion() == version })
	if i < 0 {
		return errNoSuchPage // It was pruned just now.
	}
	v.at = v.rows[i]
	return p.show(w, r, ws, http.StatusOK, replayPage(ws, v))
}

func (p pages) replayScreen(w http.ResponseWriter, r *http.Request, _ *workspace) error {
	id := r.PathValue("character")
	version, err := strconv.ParseInt(r.PathValue("version"), 10, 64)
	if err != nil || version < 1 {
		return errNoSuchPage
	}
	p.stills.Show(w, r, screenPath(id, version), id, version)
	return nil
}

func screenPath(characterID string, version int64) string {
	return fmt.Sprintf("%s/%s/%d/screen", replayPath, url.PathEscape(characterID), version)
}

func (v playback) within(version int64) int64 {
	return min(max(version, v.GetFirstVersion()), v.GetLastVersion())
}

func (v playback) path() string { return replayPath + "/" + v.GetCharacterId() }

func (v playback) pathAt(version int64) string {
	params := url.Values{"version": {strconv.FormatInt(v.within(version), 10)}}
	if v.earlier != "" {
		params.Set("earlier", v.earlier)
	}
	return withParams(v.path(), params)
}

func (v playback) earlierPath() string {
	return withParams(v.path(), url.Values{"earlier": {v.verdict.GetNextPageToken()}})
}

// mismatch returns the verdict's first, or nil.
func (v playback) mismatch() *pb.ReplayStretch {
	for _, s := range v.verdict.GetStretches() {
		if s.GetOutcome() == pb.ReplayOutcome_REPLAY_OUTCOME_MISMATCH {
			return s
		}
	}
	return nil
}
