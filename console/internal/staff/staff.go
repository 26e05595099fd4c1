// Package staff serves the pages under /console. Its lists and forms come from the content
// schema, so a new field or collection needs no change here.
package staff

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/waystone-games/waystone/console/internal/play"
	"github.com/waystone-games/waystone/console/internal/web"
)

type pages struct {
	*web.Site
	stills play.Stills
}

// Mount adds the staff pages to mux.
func Mount(mux *http.ServeMux, site *web.Site) {
	p := pages{site, play.NewStills(site)}
	mux.HandleFunc("GET "+setupPath, p.showSetup)
	mux.HandleFunc("POST "+setupPath, p.acceptInvitation)
	mux.HandleFunc("GET "+signInPath, p.showSignIn)
	mux.HandleFunc("POST "+signInPath, p.signIn)
	mux.HandleFunc("POST "+signOutPath, p.signOut)
	for pattern, h := range p.routes() {
		mux.Handle(pattern, p.signedIn(h))
	}
}

// routes are for staff who are signed in. What each may do there is up to the API.
func (p pages) routes() map[string]handler {
	const (
		pack     = "/console/packs/{pack}"
		document = pack + "/content/{collection}/{key}"
		webhook  = webhooksPath + "/{webhook}"
	)
	return map[string]handler{
		"GET /console":                           p.home,
		"GET /console/{$}":                       p.home,
		"GET " + pack:                            p.drawn(overviewPage),
		"GET " + pack + "/content/{collection}":  p.list,
		"POST " + pack + "/content/{collection}": p.changeListed,
		"GET " + pack + "/new/{collection}":      p.edit,
		"POST " + pack + "/new/{collection}":     p.submit,
		"GET " + document:                        p.edit,
		"POST " + document:                       p.submit,
		"GET " + pack + "/pick":                  p.pick,
		"POST " + pack + "/pick":                 p.pickUpload,
		"GET " + pack + "/pick/{collection}":     p.pick,
		"GET " + document + "/uses":              p.about(p.uses),
		"GET " + document + "/history":           p.about(p.history),
		"POST " + document + "/undo":             p.about(p.undoRevision),
		"POST " + document + "/restore":          p.about(p.restore),
		"GET " + document + "/rename":            p.about(p.showRename),
		"POST " + document + "/rename":           p.about(p.rename),
		"POST " + document + "/duplicate":        p.about(p.duplicateDocument),
		"GET " + document + "/delete":            p.about(p.showDelete),
		"POST " + document + "/delete":           p.delete,
		"POST " + document + "/revert":           p.revert,
		"POST " + pack + "/preview":              p.directPreview,
		"GET " + pack + "/publish":               p.review,
		"POST " + pack + "/publish":              p.publish,
		"GET " + pack + "/releases":              p.releases,
		"GET " + pack + "/compare":               p.compare,
		"GET " + pack + "/rollback":              p.showRollback,
		"POST " + pack + "/rollback":             p.rollBack,
		"POST " + pack + "/unschedule":           p.unschedule,
		"GET " + pack + "/search":                p.search,
		"GET " + pack + "/problems":              p.problems,
		"POST " + pack + "/undo":                 p.undo,
		"GET " + pack + "/drafts":                p.drafts,
		"POST " + pack + "/drafts":               p.createDraft,
		"POST " + pack + "/discard":              p.discardDraft,
		"GET " + pack + "/export":                p.exportPack,
		"GET " + pack + "/art":                   p.gallery,
		"POST " + pack + "/art":                  p.uploadPictures,
		"GET " + pack + "/picture":               p.picture,
		"POST " + pack + "/picture":              p.changePicture,
		"GET " + packsPath:                       p.showNewPack,
		"POST " + packsPath:                      p.createPack,
		"GET " + pack + "/balance":               p.balance,
		"POST " + pack + "/balance":              p.balance,
		"GET " + pack + "/balance/review":        p.reviewBalance,
		"POST " + pack + "/balance/review":       p.reviewBalance,
		"POST " + pack + "/balance/apply":        p.applyBalance,
		"GET " + membersPath:                     p.members,
		"POST " + membersPath:                    p.invite,
		"POST " + membersPath + "/revoke":        p.revokeInvitation,
		"POST " + membersPath + "/role":          p.changeRole,
		"POST " + membersPath + "/remove":        p.removeMember,
		"GET " + accountPath:                     p.account,
		"POST " + accountPath:                    p.changePassword,
		"GET " + auditPath:                       p.audit,

		"GET " + keysPath:                p.keys,
		"POST " + keysPath:               p.createKey,
		"POST " + keysPath + "/revoke":   p.revokeKey,
		"GET " + webhooksPath:            p.webhooks,
		"GET " + webhooksPath + "/new":   p.showNewWebhook,
		"POST " + webhooksPath:           p.createWebhook,
		"GET " + webhook:                 p.webhook,
		"GET " + webhook + "/settings":   p.showWebhookSettings,
		"POST " + webhook + "/settings":  p.updateWebhook,
		"POST " + webhook + "/secret":    p.rotateSecret,
		"POST " + webhook + "/ping":      p.pingWebhook,
		"POST " + webhook + "/redeliver": p.redeliver,
		"POST " + webhook + "/remove":    p.deleteWebhook,

		"GET " + pack + "/sheets/{collection}/export": p.exportSheet,
		"GET " + pack + "/sheets/{collection}":        p.importSheet,
		"POST " + pack + "/sheets/{collection}":       p.importSheet,
		"GET " + pack + "/translations":               p.translations,
		"GET " + pack + "/translations/export":        p.exportTranslations,
		"GET " + pack + "/translations/import":        p.importTranslations,
		"POST " + pack + "/translations/import":       p.importTranslations,

		"GET " + pack + scenesPage:               p.showSceneGraph,
		"GET " + pack + solverPage:               p.showSolver,
		"POST " + pack + solverPage:              p.solve,
		"POST " + pack + solverPage + "/step":    p.step,
		"POST " + pack + "/publish" + solverPage: p.solveForReview,

		"GET " + pack + labGoals:             p.inquire(p.readGoalCheck),
		"POST " + pack + labGoals:            p.inquire(p.readGoalCheck),
		"GET " + pack + labDiff:              p.inquire(p.readDiff),
		"POST " + pack + labDiff:             p.inquire(p.readDiff),
		"GET " + pack + labReport:            p.inquire(p.readReport),
		"POST " + pack + labReport:           p.inquire(p.readReport),
		"GET " + pack + labSweep:             p.inquire(p.readSweep),
		"POST " + pack + labSweep:            p.inquire(p.readSweep),
		"GET " + pack + labTune:              p.inquire(p.readTune),
		"POST " + pack + labTune:             p.inquire(p.readTune),
		"GET " + pack + labExample:           p.showExample,
		"POST " + pack + labExample:          p.showExample,
		"POST " + pack + labTune + "/accept": p.acceptTuning,

		"GET " + pack + livePlay:   p.inquire(p.readLivePlay),
		"POST " + pack + livePlay:  p.inquire(p.readLivePlay),
		"GET " + pack + liveTrace:  p.inquire(p.readTrace),
		"POST " + pack + liveTrace: p.inquire(p.readTrace),

		"POST " + pack + "/levels/begin":    p.beginLevels,
		"POST " + pack + "/levels/survey":   p.surveyLevel,
		"GET " + pack + "/levels/generate":  p.generateLevels,
		"POST " + pack + "/levels/generate": p.generateLevels,
		"GET " + pack + "/levels/import":    p.importMap,
		"POST " + pack + "/levels/import":   p.importMap,
		"GET " + pack + "/levels/export":    p.exportLevels,
		"POST " + pack + "/lines":           p.writeLines,

		"GET " + playersPath:                                              p.findPlayers,
		"GET " + playersPath + "/{account}":                               p.player,
		"POST " + playersPath + "/{account}/note":                         p.leaveNote,
		"POST " + playersPath + "/{account}/reset":                        p.resetPlayerPassword,
		"POST " + playersPath + "/{account}/ban":                          p.banPlayer,
		"POST " + playersPath + "/{account}/lift":                         p.liftBan,
		"GET " + playersPath + "/characters/{character}":                  p.character,
		"GET " + playersPath + "/characters/{character}/screen":           p.characterScreen,
		"GET " + playersPath + "/characters/{character}/screen/{rest...}": p.characterScreen,
		"POST " + playersPath + "/characters/{character}/adjust":          p.adjustCharacter,
		"POST " + playersPath + "/characters/{character}/rename":          p.renameCharacter,
		"POST " + playersPath + "/characters/{character}/free":            p.freeCharacter,
		"POST " + playersPath + "/characters/{character}/reverse":         p.reverseGrant,

		"GET " + replayPath:                                             p.findJournal,
		"GET " + replayPath + "/{character}":                            p.replayJournal,
		"GET " + replayPath + "/{character}/{version}/screen":           p.replayScreen,
		"GET " + replayPath + "/{character}/{version}/screen/{rest...}": p.replayScreen,

		"GET " + pack + "/controls":              p.controls,
		"POST " + pack + "/controls/switch":      p.setSwitch,
		"POST " + pack + "/controls/maintenance": p.setMaintenance,
		"POST " + pack + "/controls/client":      p.requireClient,
		"POST " + pack + "/controls/retire":      p.retireRelease,
		"POST " + pack + "/controls/announce":    p.announce,
		"POST " + pack + "/controls/withdraw":    p.withdrawAnnouncement,
		"GET " + pack + "/sends":                 p.sends,
		"POST " + pack + "/sends":                p.createSend,
		"GET " + pack + "/sends/new":             p.showNewSend,
		"POST " + pack + "/sends/new":            p.countSend,
		"GET " + pack + "/sends/{send}":          p.send,
		"POST " + pack + "/sends/cancel":         p.cancelSend,

		"GET " + referencePath:             p.referenceIndex,
		"GET " + referencePath + "/{name}": p.referenceEntry,

		"POST " + document + "/begin":                   p.about(p.beginOutlined),
		"GET " + pack + mapPage:                         p.showRealmMap,
		"POST " + pack + mapPage:                        p.editRealmMap,
		"GET " + pack + mapPage + "/{collection}/{key}": p.about(p.inspectOnMap),
	}
}

// A handler answers a member of staff. If it returns an error, it has written nothing.
type handler func(http.ResponseWriter, *http.Request, *workspace) error

func (p pages) signedIn(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = withSession(r)
		ws, err := p.openWorkspace(r)
		if err == nil {
			err = h(w, r, ws)
		}
		switch {
		case err == nil:
		case isNoSuchPage(err):
			p.NotFound(w, r)
		case isSignedOut(err):
			p.askToSignIn(w, r)
		default:
			p.Fail(w, r, err)
		}
	}
}

// show sends a page of a workspace, with the line that the form before it left.
func (p pages) show(w http.ResponseWriter, r *http.Request, ws *workspace, status int, page templ.Component) error {
	ws.flash = web.TakeFlash(w, r)
	p.Render(w, r, status, page)
	return nil
}

// done answers a form by going to a page that says what happened.
func done(w http.ResponseWriter, r *http.Request, path string, flash web.Flash) error {
	web.SetFlash(w, r, flash)
	web.Redirect(w, r, path)
	return nil
}

// refused answers a form that the API turned down by going to a page that says why.
func refused(w http.ResponseWriter, r *http.Request, path string, err error) error {
	refusal := web.RefusalOf(err)
	if refusal.Message == "" || refusal.Status >= http.StatusInternalServerError || isSignedOut(err) {
		return err
	}
	return done(w, r, path, web.Flash{Text: explain(refusal), Problem: true})
}

// isAuthorsDoing reports whether a call was refused for what it asked, or for the state of the
// draft, which a page can explain in place.
func isAuthorsDoing(err error) bool {
	refusal := web.RefusalOf(err)
	return refusal.Message != "" && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusForbidden
}

// drawn makes a handler for a page that needs only its workspace.
func (p pages) drawn(page func(*workspace) templ.Component) handler {
	return func(w http.ResponseWriter, r *http.Request, ws *workspace) error {
		return p.show(w, r, ws, http.StatusOK, page(ws))
	}
}
