package staff_test

import (
	"net/http"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func TestWithNoScriptTheServerAsksForTheOverride(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), publisher)
	apptest.Must(v.api.Authoring.PatchDocuments(t.Context(), &pb.PatchDocumentsRequest{PackId: "hollowmere", Patches: []*pb.DocumentPatch{
		{Collection: "goals", Values: []*pb.FieldValue{{Json: `{"id":"at-once","metric":"win","min":0.9,"days":1,"seeds":10}`}}},
	}}))(t)
	review := v.get("/console/packs/hollowmere/publish")
	review.submit("/lab/diff").want(http.StatusOK, "the same in both", "Missed", "Bots are not players.")
	review.submit("/publish").want(http.StatusConflict, "misses the goals at-once", "Override the goals.").
		submit("/publish", "override_goals", "on").want(http.StatusOK, "Release 2 is live.")
}

func TestTheLabExplainsABadQuestion(t *testing.T) {
	t.Parallel()
	const lab = "/console/packs/hollowmere/lab"
	v := member(t, newApp(t), viewer)
	for question, says := range map[string]string{
		"/sweep?number=nothing%ff":                     "no number called “nothing”",
		"/sweep?q=nothing":                             "No number that bots play with matches",
		"/sweep?from=NaN":                              "“NaN” is not a number",
		"/report?days=-1":                              "“-1” is not a number of days",
		"/diff?set/overworld.x=lots":                   "“lots” is not a number",
		"/tune?goal=*&go=on&number=settings.rest_cost": "Give the least",
	} {
		v.get(lab+question).want(http.StatusOK, says)
	}
	v.get(lab + "/run?setup=[").want(http.StatusNotFound)
	v.get("/console/packs/lowtide/lab/report").want(http.StatusOK, "no system that the lab reports on")
}

func TestAMadeUpGoalNeedsNoNumberOfSeeds(t *testing.T) {
	t.Parallel()
	member(t, newApp(t), viewer).get("/console/packs/hollowmere/lab/tune?goal=*&go=on&max=1&days=1&number=settings.rest_cost").
		submit("rest_cost").want(http.StatusOK, "The goal is met already.")
}

func TestAPackThatWasNeverPublishedHasNothingToCompareWith(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	member(t, app, editor).get("/console/packs").submit("/packs", "name", "Mist", "source", "hollowmere")
	member(t, app, viewer).get("/console/packs/mist/publish").submit("/lab/diff").want(http.StatusOK, "Nothing to compare")
}
