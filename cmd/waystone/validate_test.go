package main

import "testing"

func TestValidate(t *testing.T) {
	t.Parallel()
	sound, flawed := packFolder(t, "pack.json"), packFolder(t, "realm/encounters.json", `["ash-rat"]`, `["ash-rta"]`)
	for _, tc := range []struct {
		args []string
		want outcome
	}{
		{[]string{sound, "--json"}, outcome{0, `{"sound":true,"diagnostics":[]}` + "\n", ""}},
		{[]string{sound}, outcome{0, "This pack is sound. The door stands open.\n", ""}},
		{[]string{flawed}, outcome{2, "", `The pack is flawed:
realm/encounters.json:6:18: error[unknown-reference]: no monster has the id "ash-rta"
  help: did you mean "ash-rat"?
`}},
		{[]string{flawed, "--json"}, outcome{2, `{"sound":false,"diagnostics":[{"severity":"error","code":"unknown-reference",` +
			`"file":"realm/encounters.json","line":6,"column":18,"pointer":"/0/monsters/0",` +
			`"message":"no monster has the id \"ash-rta\"","help":"did you mean \"ash-rat\"?"}]}` + "\n", ""}},
	} {
		if got := waystone(t, append([]string{"validate"}, tc.args...)...); got != tc.want {
			t.Errorf("validate %v:\n got %+v\nwant %+v", tc.args, got, tc.want)
		}
	}
}
