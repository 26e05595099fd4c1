package staff_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestAnyStaffRunTheSolverAndStepWithoutChangingTheDraft(t *testing.T) {
	t.Parallel()
	const solver = "/console/packs/lowtide/solver"
	members, outsiders := everyone(t, newApp(t))
	step := func(v *visitor, way, to string) *page {
		return v.send(http.MethodPost, solver+"/step", url.Values{"way": {way}, "to": {to}})
	}
	const goOn = `{"moves":[{"advanceCutscene":{}},{"advanceCutscene":{}}]}`
	for _, v := range members {
		v.get(solver).submit("/solver").want(http.StatusOK, "Solved.", "1 ending and no dead ends", "The ending “away”")
		step(v, goOn, "1").want(http.StatusOK, `"at":1`, `"refusal":""`)
	}
	for _, v := range outsiders {
		if strings.Contains(v.send(http.MethodPost, solver, nil).source, "Solved") || strings.Contains(step(v, goOn, "1").source, `"token"`) {
			t.Error("an outsider was served")
		}
	}

	v := members[viewer]
	step(v, goOn, "2").want(http.StatusOK, `"at":1`, "run the solver again")
	for _, bad := range [][2]string{{goOn, "3"}, {goOn, "-1"}, {`{"moves":[{}]}`, "1"}, {"[", "0"}} {
		step(v, bad[0], bad[1]).want(http.StatusNotFound)
	}
	v.get("/console/packs/lowtide/publish").want(http.StatusOK, "Nothing to publish")
}
