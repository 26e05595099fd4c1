package pack

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/waystone-games/waystone/internal/pack/schema/schematest"
)

// The fixture has every file shape, once strict and once with Understone's coercions.
const fixture = `
syntax = "proto3";
import "buf/validate/validate.proto";
import "waystone/content/v1/common.proto";
import "waystone/content/v1/options.proto";

message Root {
  repeated Thing strict = 1 [(waystone.content.v1.collection) = {path: "strict" noun: "thing"}];
  repeated Thing loose = 2 [(waystone.content.v1.collection) = {path: "loose" noun: "thing" coerce: true}];
}
message Thing {
  string id = 1;
  int32 hit_points = 2 [(buf.validate.field).int32 = {gte: 0 lte: 9}];
  waystone.content.v1.Range range = 3;
  waystone.content.v1.Text name = 4;
  double share = 5 [(waystone.content.v1.field).decimals = 2];
  Mood mood = 6;
  bool flag = 7;
  repeated string rows = 8 [(waystone.content.v1.field).grid = true];
  repeated Row cells = 9 [(waystone.content.v1.field).grid = true];
  repeated Part parts = 10 [(waystone.content.v1.field).keyed_by = "key"];
  map<string, int32> costs = 11 [(waystone.content.v1.field).key_ref = "strict"];
  repeated string verbs = 12;
  oneof kind { int32 heal = 13; int32 hurt = 14; }
}
message Row {
  option (waystone.content.v1.shape) = SHAPE_INLINE;
  repeated int32 values = 1;
}
message Part {
  string key = 1 [(buf.validate.field).string.max_len = 3];
  int32 size = 2 [(waystone.content.v1.field).default = "4", (buf.validate.field).int32 = {gte: 1 lte: 9}];
}
enum Mood { MOOD_UNSPECIFIED = 0; MOOD_CALM = 1; MOOD_VERY_CROSS = 2; }`

// brief lists diagnostics as "code pointer", with a question mark after a warning's code.
func brief(diagnostics []Diagnostic) string {
	lines := make([]string, len(diagnostics))
	for i, d := range diagnostics {
		lines[i] = fmt.Sprint(d.Code, map[Severity]string{Warning: "?"}[d.Severity], " ", d.Pointer)
	}
	return strings.TrimSpace(strings.Join(lines, "; "))
}

func TestShapes(t *testing.T) {
	s := schematest.Compile(t, fixture, "Root")
	// A case with errors does not say what is decoded.
	for _, tc := range []struct{ collection, json, decoded, faults string }{
		{"strict", `"hitPoints": 3`, `hit_points: 3`, ""},
		{"strict", `"hit_points": 3.0, "flag": null, "$comment": ""`, `hit_points: 3`, ""},
		{"strict", `"hitPoints": 3, "hit_points": 4`, "", "duplicate-key /0/hit_points"},
		{"strict", `"hitPoints": "3", "flag": 1`, "", "wrong-type /0/hitPoints; wrong-type /0/flag"},
		{"strict", `"hitPoints": 1e99`, "", "out-of-band /0/hitPoints"},
		{"strict", `"range": [10, 20]`, `range {min: 10 max: 20}`, ""},
		{"strict", `"range": [20, 10]`, "", "broken-rule /0/range"},
		{"strict", `"range": [1, 2, 3]`, "", "wrong-length /0/range"},
		{"strict", `"range": [1, "x"]`, "", "wrong-type /0/range/1"},
		{"strict", `"name": "Rat"`, `name {text: "Rat"}`, ""},
		{"strict", `"name": {"pt_BR": "Rato"}`, `name {translations {key: "pt-br" value: "Rato"}}`, ""},
		{"strict", `"name": {"Portuguese": "Rato"}`, "", "bad-language /0/name/Portuguese"},
		{"strict", `"share": 0.29`, `share: 0.29`, ""},
		{"strict", `"share": 0.291`, "", "too-precise /0/share"},
		{"strict", `"mood": "very_cross"`, `mood: MOOD_VERY_CROSS`, ""},
		{"strict", `"mood": "clam"`, "", "unknown-word /0/mood"},
		{"strict", `"rows": ["♣.", ".."], "cells": [[1], [2]]`, `rows: ["♣.", ".."] cells {values: 1} cells {values: 2}`, ""},
		{"strict", `"rows": [".", "..", ".."], "cells": [[1], [2], []]`, "", "ragged-grid /0/rows/0; ragged-grid /0/cells/2"},
		{"strict", `"parts": {"z": {}, "a": {"size": 1}}`, `parts {key: "z" size: 4} parts {key: "a" size: 1}`, ""},
		{"strict", `"parts": {"a/b": {"size": 0}, "long": {}}`, "", "out-of-band /0/parts/a~1b/size; wrong-length /0/parts/long"},
		{"strict", `"id": "me", "costs": {"me": 2}`, `id: "me" costs {key: "me" value: 2}`, ""},
		{"strict", `"costs": {"you": 2}`, "", "unknown-reference /0/costs/you"},
		{"strict", `"heal": 1, "hurt": 1`, "", "conflicting-keys /0/hurt"},

		{"loose", `"hitPoints": 6.9`, `hit_points: 6`, "coerced? /0/hitPoints"},
		{"loose", `"hitPoints": -0.5`, ``, "coerced? /0/hitPoints"},
		{"loose", `"hitPoints": " 7 ", "share": "0.5"`, `hit_points: 7 share: 0.5`, "coerced? /0/hitPoints; coerced? /0/share"},
		{"loose", `"hitPoints": true`, `hit_points: 1`, "coerced? /0/hitPoints"},
		{"loose", `"heal": 9223372036854775808`, `heal: 1000000000`, "coerced? /0/heal"},
		{"loose", `"hitPoints": "6.5"`, "", "wrong-type /0/hitPoints"},
		{"loose", `"hitPoints": null`, "", "wrong-type /0/hitPoints"},
		{"loose", `"flag": "false", "id": null`, `flag: true id: "None"`, "coerced? /0/flag; coerced? /0/id"},
		{"loose", `"verbs": "go"`, `verbs: ["g", "o"]`, "coerced? /0/verbs"},
		{"loose", `"heal": 1, "heal": 2`, `heal: 2`, "duplicate-key? /0/heal"},
	} {
		files := fstest.MapFS{tc.collection + ".json": {Data: []byte("[{" + tc.json + "}]")}}
		l := decode(s, newReader(s, files).read()).verify()
		report := Report{Diagnostics: position(l.faults)}
		if got := brief(report.Diagnostics); got != tc.faults {
			t.Errorf("%s: got the faults %q, want %q", tc.json, got, tc.faults)
		}
		want := s.Root.New().Interface()
		if err := prototext.Unmarshal([]byte(tc.collection+" {"+tc.decoded+"}"), want); err != nil {
			t.Fatal(err)
		}
		if got := l.root.Interface(); len(report.Errors()) == 0 && !proto.Equal(got, want) {
			t.Errorf("%s: decoded to %v, want %v", tc.json, got, want)
		}
	}
}
