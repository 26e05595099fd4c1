package services_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
	"github.com/waystone-games/waystone/internal/throng"
)

func TestTheLeaderboardPagesAndFindsMe(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db, state := database(t, app), see(t, app, app.Hero(t)).State
	var heroes []*apptest.Hero
	for _, renown := range []int32{5, 900, 70, 70, 70, 0, 8, 1} {
		state.GetRealm().Renown = renown
		heroes = append(heroes, implant(t, app, db, state))
	}
	read := func(hero *apptest.Hero, size int32, aroundMe bool) (pages []string) {
		for req := (&pb.ListLeadersRequest{CharacterId: hero.ID, PageSize: size, AroundMe: aroundMe}); ; {
			page := apptest.Must(hero.Character.ListLeaders(t.Context(), req))(t)
			var rows []string
			for _, l := range page.GetLeaders() {
				if rows = append(rows, fmt.Sprint(l.GetPosition(), ":", l.GetRenown())); l.GetMe() {
					rows[len(rows)-1] += "*"
				}
			}
			if pages, req.PageToken = append(pages, strings.Join(rows, " ")), page.GetNextPageToken(); req.GetPageToken() == "" {
				return pages
			}
		}
	}
	for want, pages := range map[string][]string{
		"1:900 2:70 3:70* | 4:70 5:8 6:5 | 7:1": read(heroes[3], 3, false),
		"3:70 4:70* 5:8 | 6:5 7:1":              read(heroes[4], 3, true),
		"1:900* 2:70 3:70 4:70 5:8 | 6:5 7:1":   read(heroes[1], 5, true),
		"6:5 7:1":                               read(heroes[5], 4, true),
	} {
		if got := strings.Join(pages, " | "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPositionFarDownTheBoardIsRight(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	db, state := database(t, app), see(t, app, app.Hero(t)).State
	state.GetRealm().Renown = 1
	apptest.Must(0, throng.Copy(t.Context(), db, implant(t, app, db, state).ID, 3000))(t)
	apptest.Must(db.Exec(t.Context(), `UPDATE characters SET renown = 1 + substr(name, 6)::int % 7 WHERE name LIKE 'copy %'`))(t)
	var heroes []*apptest.Hero
	for renown := range int32(9) {
		state.GetRealm().Renown = renown
		heroes = append(heroes, implant(t, app, db, state))
	}
	board := query[[]string](t, db, `SELECT array_agg(name ORDER BY renown DESC, id) FROM characters WHERE renown > 0`)
	for renown, hero := range heroes {
		leaders := apptest.Must(hero.Character.ListLeaders(t.Context(), &pb.ListLeadersRequest{CharacterId: hero.ID, PageSize: 21, AroundMe: true}))(t).GetLeaders()
		if renown > 0 && !slices.ContainsFunc(leaders, (*pb.Leader).GetMe) {
			t.Errorf("the page around a renown of %d lacks its hero", renown)
		}
		for _, l := range leaders {
			if want := board[l.GetPosition()-1]; l.GetName() != want {
				t.Fatalf("around a renown of %d, position %d is %s, want %s", renown, l.GetPosition(), l.GetName(), want)
			}
		}
	}
}
