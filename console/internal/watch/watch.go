// Package watch serves the public, read-only page on which anyone can follow an overworld.
package watch

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/waystone-games/waystone/console/internal/tiles"
	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// Names are written on the map only while there are few enough to read.
const maxNamedHeroes = 12

// URL returns the address of a pack's page.
func URL(packID string) string { return "/watch/" + packID }

type pages struct{ site *web.Site }

// Mount adds the page to mux.
func Mount(mux *http.ServeMux, site *web.Site) {
	p := pages{site}
	mux.HandleFunc("GET /watch", p.choose)
	mux.HandleFunc("GET /watch/{pack}", p.show)
	mux.HandleFunc("GET /watch/{pack}/now", p.poll)
}

// choose goes to the first pack that has an overworld.
func (p pages) choose(w http.ResponseWriter, r *http.Request) {
	packs, err := p.site.Packs(r.Context())
	switch i := slices.IndexFunc(packs, func(pack *pb.Pack) bool { return slices.Contains(pack.GetSystems(), "overworld") }); {
	case err != nil:
		p.site.Fail(w, r, err)
	case i < 0:
		p.site.NotFound(w, r)
	default:
		web.Redirect(w, r, URL(packs[i].GetId()))
	}
}

// A scene is a world at one moment.
type scene struct {
	packID string
	atlas  *pb.Atlas
	now    *pb.WatchOverworldResponse
}

func (p pages) show(w http.ResponseWriter, r *http.Request) {
	if s, ok := p.load(w, r); ok {
		p.site.Render(w, r, http.StatusOK, page(s))
	}
}

// poll sends all of the page but the ground.
func (p pages) poll(w http.ResponseWriter, r *http.Request) {
	if s, ok := p.load(w, r); ok {
		p.site.Render(w, r, http.StatusOK, moment(s))
	}
}

func (p pages) load(w http.ResponseWriter, r *http.Request) (s scene, ok bool) {
	s.packID = strings.ToValidUTF8(r.PathValue("pack"), "?")
	var err error
	if s.now, err = p.site.Overworld.WatchOverworld(r.Context(), &pb.WatchOverworldRequest{PackId: s.packID}); err == nil {
		s.atlas, err = p.site.Atlas(r.Context(), s.packID, s.now.GetReleaseHash())
	}
	switch web.ReasonOf(err) {
	case pb.Reason_REASON_INVALID_REQUEST, pb.Reason_REASON_SYSTEM_NOT_IN_PACK:
		p.site.NotFound(w, r)
	default:
		if err != nil {
			p.site.Fail(w, r, err)
		}
	}
	return s, err == nil
}

func (s scene) ground() *tiles.Sheet {
	return tiles.NewSheet(s.atlas, 0, 0, int(s.atlas.GetWidth()), int(s.atlas.GetHeight()))
}

func (s scene) heroes() *tiles.Sheet {
	sheet := tiles.Overlay(int(s.atlas.GetWidth()), int(s.atlas.GetHeight()))
	names := map[[2]int32][]string{}
	for _, h := range s.now.GetHeroes() {
		names[[2]int32{h.GetX(), h.GetY()}] = append(names[[2]int32{h.GetX(), h.GetY()}], h.GetName())
	}
	for _, h := range s.now.GetHeroes() {
		here := names[[2]int32{h.GetX(), h.GetY()}]
		if label := here[0]; label == h.GetName() {
			if len(here) > 1 {
				label += fmt.Sprintf(" +%d", len(here)-1)
			}
			sheet.Mark(tiles.Mark{X: h.GetX(), Y: h.GetY(), Glyph: "☻", Color: s.atlas.GetRoleColors()["player"], Label: label, Solid: true, Named: len(names) <= maxNamedHeroes})
		}
	}
	return sheet
}

// light names the tint of the map, by the hour in UTC.
func (s scene) light() string {
	switch hour := s.now.GetServerTime().AsTime().Hour(); {
	case hour >= 20 || hour <= 5:
		return "night"
	case hour <= 7 || hour >= 18:
		return "twilight"
	}
	return "day"
}

func belongings(h *pb.Standing) string {
	parts := []string{fmt.Sprintf("%d gold", h.GetGold())}
	if h.GetVault() > 0 {
		parts = append(parts, fmt.Sprintf("%d in the vault", h.GetVault()))
	}
	for _, stack := range h.GetSatchel() {
		parts = append(parts, fmt.Sprintf("%s ×%d", stack.GetItem().GetName(), stack.GetQuantity()))
	}
	return strings.Join(parts, " · ")
}
