package staff_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/suite"
)

var referenceLinks = regexp.MustCompile(`href="/console/api/([^"]+)"`)

func TestTheReferenceLinksToEveryRPCAndReason(t *testing.T) {
	suite.Long(t)
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_VIEWER)
	pages := map[string]string{}
	var visit func(source string)
	visit = func(source string) {
		for _, link := range referenceLinks.FindAllStringSubmatch(source, -1) {
			name, anchor, _ := strings.Cut(link[1], "#")
			if pages[name] == "" {
				page := v.get("/console/api/" + name)
				if pages[name] = page.source; page.status != http.StatusOK || strings.Contains(page.source, "%!") {
					t.Fatalf("%s gives %d:\n%s", name, page.status, page.source)
				}
				visit(page.source)
			}
			if anchor != "" && !strings.Contains(pages[name], `id="`+anchor+`"`) {
				t.Errorf("%s leads nowhere", link[1])
			}
		}
	}
	visit(v.get("/console/api").source)

	want := func(page string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !strings.Contains(html.UnescapeString(pages[page]), text) {
				t.Errorf("%s lacks %q", page, text)
			}
		}
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("waystone.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			service := file.Services().Get(s)
			for i := range service.Methods().Len() {
				want(string(service.FullName()), "POST /"+string(service.FullName())+"/"+string(service.Methods().Get(i).Name()))
			}
		}
		return true
	})
	for number, name := range pb.Reason_name {
		if number != 0 {
			want("waystone.v1.Reason", ">"+strings.TrimPrefix(name, "REASON_")+"<")
		}
	}
	want("waystone.v1.Reason", "already_exists", "Another character in this world has the name.")
	want("waystone.v1.CombatService", "Players", "a UUID", "at least 1", "exactly one of action", "the same request id")
	want("waystone.v1.EventService", "at least 0s · at most 1m0s", "A stream of responses")
	want("waystone.v1.AuthoringService", "Role: publisher")
	if got := v.get("/console/api/waystone.state.v1.Character").status; got != http.StatusNotFound {
		t.Errorf("stored state gives %d", got)
	}
}

func TestSearchingTheReference(t *testing.T) {
	t.Parallel()
	v := member(t, newApp(t), pb.Role_ROLE_VIEWER)
	for query, first := range map[string]string{
		"start travel":                      "TravelService#StartTravel",
		"/waystone.v1.TravelService/GetMap": "TravelService#GetMap",
		"NAME_TAKEN":                        "Reason#REASON_NAME_TAKEN",
		"arriveTime":                        "Journey#arrive_time",
		"draw struck through":               "DialogChoice#spent",
	} {
		_, hits, _ := strings.Cut(v.get("/console/api?q="+url.QueryEscape(query)).source, `id="hits"`)
		if got := referenceLinks.FindStringSubmatch(hits); got == nil || got[1] != "waystone.v1."+first {
			t.Errorf("%q finds %v first, want %s", query, got, first)
		}
	}
	if source := v.get("/console/api?q=%3Cscript%3Ezzz").source; strings.Contains(source, "<script>zzz") || !strings.Contains(source, "No name or comment") {
		t.Errorf("a search for nothing gives:\n%s", source)
	}
}
