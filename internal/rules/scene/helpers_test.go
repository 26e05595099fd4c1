package scene_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/rules/scene"
)

// edited reads a pack with some replacements, each a collection of the story, a text and another.
func edited(t testing.TB, files fs.FS, edits ...string) *pack.Source {
	t.Helper()
	copied := fstest.MapFS{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			copied[name] = new(fstest.MapFile)
			copied[name].Data, err = fs.ReadFile(files, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for ; len(edits) > 0; edits = edits[3:] {
		file := copied["scenes/"+edits[0]+".json"]
		if !strings.Contains(string(file.Data), edits[1]) {
			t.Fatalf("%s has no %s", edits[0], edits[1])
		}
		file.Data = []byte(strings.Replace(string(file.Data), edits[1], edits[2], 1))
	}
	return pack.Read(copied)
}

func attic(t testing.TB, edits ...string) *pack.Source {
	t.Helper()
	return edited(t, os.DirFS("testdata/attic"), edits...)
}

// written makes a story of collections and their JSON, in turn.
func written(files ...string) *pack.Source {
	all := fstest.MapFS{"pack.json": {Data: []byte(`{"id": "tale", "name": "Tale"}`)}}
	for ; len(files) > 0; files = files[2:] {
		all["scenes/"+files[0]+".json"] = &fstest.MapFile{Data: []byte(files[1])}
	}
	return pack.Read(all)
}

// alone compiles a pack's story, which has no static error, without its other systems.
func alone(t testing.TB, source *pack.Source) *engine.Content {
	t.Helper()
	checked := pack.Check(source)
	if errs := checked.Errors(); len(errs) > 0 {
		t.Fatal(errs)
	}
	checked.Content.Realm, checked.Content.Run = nil, nil
	return rules.Compile(checked.Content)
}

// A reader plays a story, and is saved and loaded before each action.
type reader struct {
	*engine.Turn
	t testing.TB
}

func open(t testing.TB, content *engine.Content) *reader {
	r := &reader{&engine.Turn{State: new(statev1.Character)}, t}
	r.Adopt(content)
	return r
}

func (r *reader) fork() *reader {
	state := new(statev1.Character)
	if saved, err := proto.Marshal(r.State); err != nil || proto.Unmarshal(saved, state) != nil {
		r.t.Fatal("the state does not survive saving:", err)
	}
	return &reader{&engine.Turn{State: state, Content: r.Content, Languages: r.Languages}, r.t}
}

func (r *reader) story() *statev1.Playthrough { return r.State.GetScenes().GetPlaythrough() }

func (r *reader) sight() scene.Sight {
	sight, err := scene.See(r.Turn)
	if err != nil {
		r.t.Fatal(err)
	}
	return sight
}

// parse reads "look mat", "use @watch" for a held item, "key on hatch", "say tools", "ask 1" or a bare word.
func parse(command string) engine.Action {
	words := strings.Fields(command)
	last := words[len(words)-1]
	target := &pb.Target{Kind: &pb.Target_HotspotId{HotspotId: last}}
	if id, held := strings.CutPrefix(last, "@"); held {
		target.Kind = &pb.Target_ItemId{ItemId: id}
	}
	switch {
	case len(words) == 1:
		return map[string]engine.Action{
			"start": new(pb.StartStoryRequest), "advance": new(pb.AdvanceCutsceneRequest), "listen": new(pb.ListenToRemarkRequest),
			"pause": new(pb.PauseStoryRequest), "resume": new(pb.ResumeStoryRequest), "abandon": new(pb.AbandonStoryRequest),
			"next": new(pb.ReviewSceneRequest), "previous": &pb.ReviewSceneRequest{Backwards: true},
		}[last]
	case len(words) == 3:
		return &pb.UseItemOnRequest{ItemId: words[0], Target: target}
	case words[0] == "say":
		return &pb.PickReplyRequest{ChoiceId: last}
	case words[0] == "ask":
		return &pb.TalkToCompanionRequest{Slot: int32(last[0] - '0')}
	}
	return &pb.ApplyVerbRequest{Verb: pb.Verb(pb.Verb_value["VERB_"+strings.ToUpper(words[0])]), Target: target}
}

// play takes a step on each line: a command and, after a colon, the cues that it must give or the
// reason that it must be refused for.
func (r *reader) play(script string) *reader {
	r.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		command, want, checked := strings.Cut(strings.TrimSpace(line), ": ")
		before := r.State
		r.Turn = r.fork().Turn
		got, err := "", r.Step(parse(command))
		if err == nil {
			got = retell(r.sight().Fresh)
		} else if got = strings.TrimPrefix(fault.ReasonOf(err).String(), "REASON_"); !proto.Equal(r.State, before) || r.Touched() {
			r.t.Fatalf("%s: its refusal left a trace", command)
		}
		if checked && got != want || !checked && err != nil {
			r.t.Fatalf("%s: got %q, want %q", command, got, want)
		}
	}
	return r
}

func retell(cues []*pb.Cue) string {
	var told []string
	for _, cue := range cues {
		switch kind := cue.GetKind().(type) {
		case *pb.Cue_Say:
			told = append(told, strings.Repeat("~", int(kind.Say.GetChannel())-1)+kind.Say.GetText())
		case *pb.Cue_Scene:
			told = append(told, "@"+kind.Scene.GetId())
		case *pb.Cue_Gain:
			told = append(told, "+"+kind.Gain.GetId())
		case *pb.Cue_Lose:
			told = append(told, "-"+kind.Lose.GetId())
		case *pb.Cue_Parallel:
			told = append(told, "("+retell(kind.Parallel.GetCues())+")")
		default:
			told = append(told, fmt.Sprint(cue.ProtoReflect().WhichOneof(cue.ProtoReflect().Descriptor().Oneofs().Get(0)).Name()))
		}
	}
	return cmp.Or(strings.Join(told, " "), "nothing")
}
