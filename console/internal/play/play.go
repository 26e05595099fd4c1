// Package play serves the player's screens, which are the reference client. They know a pack only
// through the API and its catalogue, and they work without script: each action is a form that
// redirects to a screen.
package play

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
)

const home = "/play"

// A screen is the end of the path to one of a character's pages.
type screen string

const (
	// worldScreen shows what the hero is doing: standing somewhere, travelling or fighting.
	worldScreen     screen = ""
	mapScreen       screen = "/map"
	inventoryScreen screen = "/inventory"
	resultScreen    screen = "/result"
	questScreen     screen = "/quests"
	endingScreen    screen = "/ending"
	leaderScreen    screen = "/leaders"
	inboxScreen     screen = "/inbox"
	deleteScreen    screen = "/delete"
	// wanderScreen is the overworld's map or the building that the hero is in, and squareScreen its other heroes.
	wanderScreen screen = "/overworld"
	squareScreen screen = "/overworld/heroes"
	// runScreen shows what a run is waiting for.
	runScreen     screen = "/run"
	runMapScreen  screen = "/run/map"
	deckScreen    screen = "/run/deck"
	pilesScreen   screen = "/run/piles"
	abandonScreen screen = "/run/abandon"
	// storyScreen is the point-and-click story.
	storyScreen screen = "/story"
)

func (s screen) of(characterID string) string {
	return home + "/" + url.PathEscape(characterID) + string(s)
}

type client struct {
	site     *web.Site
	catalogs catalogCache
}

// A handler returns an error only if it has sent nothing.
type handler func(http.ResponseWriter, *http.Request) error

// Mount adds the screens to mux.
func Mount(mux *http.ServeMux, site *web.Site) {
	c := &client{site: site}
	mux.Handle("GET /play", c.open(c.showTitle))
	mux.Handle("GET /play/{$}", http.RedirectHandler(home, http.StatusMovedPermanently))
	mux.Handle("POST /play", c.open(c.createCharacter))
	mux.Handle("GET "+accountPath, c.open(c.showAccount))
	mux.Handle("POST "+accountPath, c.open(c.changeAccount))
	mux.Handle("GET "+signInPath, c.show(signInPage))
	mux.HandleFunc("POST "+signInPath, c.signInByEmail)
	mux.Handle("GET "+forgotPath, c.show(forgotPage))
	mux.HandleFunc("POST "+forgotPath, c.requestReset)
	mux.Handle("GET "+resetPath, c.show(resetPage))
	mux.HandleFunc("POST "+resetPath, c.resetPassword)

	for pattern, h := range c.routes() {
		mux.Handle(pattern, c.signedIn(h))
	}
}

// routes are for those who have an account.
func (c *client) routes() map[string]handler {
	return map[string]handler{
		"GET " + exportPath: c.export,
		"GET " + erasePath:  c.confirmErase,
		"POST " + erasePath: c.erase,

		"GET /play/{character}":           c.showWorld,
		"GET /play/{character}/map":       c.showMap,
		"GET /play/{character}/inventory": c.showInventory,
		"GET /play/{character}/result":    c.showResult,
		"GET /play/{character}/npc/{npc}": c.showMeeting,
		"GET /play/{character}/quests":    c.showQuests,
		"GET /play/{character}/ending":    c.showEnding,
		"GET /play/{character}/leaders":   c.showLeaders,
		"GET /play/{character}/inbox":     c.showInbox,
		"POST /play/{character}/inbox":    c.act(c.claimParcel),
		"GET /play/{character}/events":    c.relayEvents,
		"GET /play/{character}/delete":    c.confirmDelete,
		"POST /play/{character}/delete":   c.deleteCharacter,
		"POST /play/{character}/travel":   c.act(c.travel),
		"POST /play/{character}/hunt":     c.act(c.hunt),
		"POST /play/{character}/fight":    c.act(c.startFight),
		"POST /play/{character}/round":    c.act(c.playRound),
		"POST /play/{character}/equip":    c.actAndTell(c.equip),
		"POST /play/{character}/unequip":  c.actAndTell(c.unequip),
		"POST /play/{character}/use":      c.actAndTell(c.use),
		"POST /play/{character}/discard":  c.actAndTell(c.discard),
		"POST /play/{character}/claim":    c.actAndTell(c.claim),
		"POST /play/{character}/talk":     c.act(c.talk),
		"POST /play/{character}/answer":   c.act(c.answer),
		"POST /play/{character}/leave":    c.act(c.leave),
		"POST /play/{character}/buy":      c.act(c.buy),
		"POST /play/{character}/sell":     c.act(c.sell),
		"POST /play/{character}/exchange": c.act(c.exchange),
		"POST /play/{character}/heal":     c.act(c.heal),
		"POST /play/{character}/accept":   c.act(c.accept),
		"POST /play/{character}/complete": c.act(c.complete),
		"POST /play/{character}/abandon":  c.actAndTell(c.abandon),

		"GET /play/{character}/overworld":         c.showWander,
		"POST /play/{character}/overworld":        c.act(c.wanderAction),
		"GET /play/{character}/overworld/heroes":  c.showSquare,
		"POST /play/{character}/overworld/heroes": c.showSquare,

		"GET /play/{character}/run":        c.showRun,
		"GET /play/{character}/run/{part}": c.showRun,
		"POST /play/{character}/run":       c.act(c.runAction),

		"GET /play/{character}/story":  c.showStory,
		"POST /play/{character}/story": c.act(c.storyAction),
	}
}

// valid makes text from a request fit for Protobuf, which cannot carry broken UTF-8.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func characterID(r *http.Request) string { return valid(r.PathValue("character")) }
