//go:build unix

package postgres

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindChoosesAVersion(t *testing.T) {
	t.Parallel()
	v15, v17 := fakePrograms(t, "15.4 (Debian 15.4-1)", ""), fakePrograms(t, "17beta1", "")
	link := publicDir(t)
	must(t, os.Symlink(filepath.Join(v17, "postgres"), filepath.Join(link, "postgres")))
	f := testFinder(t)
	f.places = []string{"/nowhere", v15, link, fakePrograms(t, "16.0", ""), fakePrograms(t, "17.2", "")}

	for want, dir := range map[int]string{anyMajor: v17, 15: v15} {
		if p, err := f.find(t.Context(), want); err != nil || p.dir != dir {
			t.Errorf("wanting %d: got %v, %v; want %s", want, p, err, dir)
		}
	}
}

func TestFindSaysWhatToDo(t *testing.T) {
	t.Parallel()
	v12, v16 := fakePrograms(t, "12.1", ""), fakePrograms(t, "16.1", "")
	for _, tc := range []struct {
		name, binDir, place string
		major               int
		want                []string
	}{
		{name: "none", want: []string{"postgres is not installed", installCommand(anyMajor)}},
		{name: "too old", place: v12, want: []string{"12 is too old", "13 or newer"}},
		{name: "another version", place: v16, major: 15, want: []string{"made by postgres 15", installCommand(15)}},
		{name: "chosen folder is wrong", binDir: "/nowhere", place: v16, want: []string{"/nowhere", "--postgres-bin"}},
		{name: "chosen folder is too old", binDir: v12, want: []string{"too old", "--postgres-bin"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := testFinder(t)
			f.binDir, f.places = tc.binDir, []string{tc.place}
			_, err := f.find(t.Context(), tc.major)
			wantLine(t, err, tc.want...)
		})
	}
}

func TestRootPassesOverProgramsOnlyItCanRun(t *testing.T) {
	needRoot(t)
	t.Parallel()
	private, public := fakePrograms(t, "17.0", ""), fakePrograms(t, "15.0", "")
	must(t, os.Chmod(private, 0o700))
	f := testFinder(t)
	f.places = []string{private, public}
	if p, err := f.find(t.Context(), anyMajor); err != nil || p.dir != public {
		t.Errorf("got %v, %v; want %s", p, err, public)
	}

	f.binDir = private
	_, err := f.find(t.Context(), anyMajor)
	wantLine(t, err, private, "ordinary user")
}

func TestNeedScriptLooksInTheSamePlaces(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("../../scripts/need.sh")
	must(t, err)
	for _, place := range packagedPlaces {
		if strings.HasPrefix(place, "/") && !strings.Contains(string(script), "\t"+place+" ") {
			t.Errorf("need.sh does not look in %s", place)
		}
	}
}
