package staff_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func (p *page) keys() (keys []string) {
	for n := range p.root.Descendants() {
		if n.Data == "tr" && attribute(n, "data-key") != "" {
			keys = append(keys, attribute(n, "data-key"))
		}
	}
	return keys
}

func TestListsSearchSortAndFilter(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_VIEWER)
	for address, want := range map[string]string{
		"?q=ASH+rat":                        "ash-rat",
		"?q=hp<14&sort=hp+desc":             "soot-crow ash-rat",
		"?q=hp<14&field=hp&is=!=&value=+12": "soot-crow",
	} {
		if got := strings.Join(v.get(monstersPath+address).want(http.StatusOK).keys(), " "); got != want {
			t.Errorf("%s lists %q, want %q", address, got, want)
		}
	}
	v.get(monstersPath+"?q=dragon").want(http.StatusOK, "Nothing matches. Show them all")
	v.get(monstersPath+"?q=wings>2").want(http.StatusUnprocessableEntity, `there is no field "wings"`)
	v.get(packPath+"/search?q=ash+rat").want(http.StatusOK, "Ash Rat ash-rat Monster")
}

func TestManyChangeAtOnceAndAreUndoneAtOnce(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_EDITOR)
	post := func(address, form string) *page {
		values, _ := url.ParseQuery(form)
		return v.send(http.MethodPost, address, values)
	}
	changed := post(monstersPath+"?q=hp<14", "all=on&field=hp&verb=multiply&value=1.5").want(http.StatusOK, "Changed 2 documents.")
	v.wantStored("soot-crow", "hp", "20")
	changed.submit("/undo").want(http.StatusOK, "Undone.")
	v.wantStored("soot-crow", "hp", "13")

	post(monstersPath, "key=ash-rat&field=hp&verb=set&value=20&was=11").want(http.StatusOK, "someone has just changed it to 12")
	post(monstersPath, "key=ash-rat&field=hp&verb=add&value=lots").want(http.StatusOK, `"lots" is not a number`)
	post(monstersPath, "field=hp&verb=set&value=1").want(http.StatusOK, "Choose some rows first.")
	post(packPath+"/content/realm.items", "key=hearth-tonic&field=equipment.slot&verb=set&value=body").want(http.StatusOK, "That changes nothing.")
	if n := v.draft().GetTotal().GetChanges(); n != 0 {
		t.Errorf("the draft has %d edits", n)
	}

	post(monstersPath, "key=ash-rat&key=soot-crow&do=duplicate").want(http.StatusOK, "Duplicated 2 documents", "soot-crow-copy Added")
	post(monstersPath, "key=ash-rat&key=ash-rat-copy&do=delete").want(http.StatusOK, "That would leave", `"ash-rat"`).
		submit("/realm.monsters", "do", "remove").want(http.StatusOK, "Removed 2 documents, with", "Ash Rat ash-rat Removed")
	v.get(packPath+"/problems").want(http.StatusOK, "Encounter stray-rat", "unknown-reference")
}
