package scene

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

func (g *game) CallOff(t *engine.Turn, cause pb.CallOffCause) {
	t.EmitCalledOff(systemName, cause)
	t.State.Scenes.Playthrough = nil
	t.Emit(&pb.Event{Kind: &pb.Event_StoryFinished{StoryFinished: new(pb.StoryFinished)}})
	if host := t.Content.HostOf(systemName); host != nil {
		host.Dismiss(t, systemName, engine.CalledOff)
	}
}

// Fits holds only for the same story in other words, since no other has been proved from where the player stands.
func (g *game) Fits(_ *statev1.Character, content *engine.Content) bool {
	next, ok := engine.Find[*game](content)
	return ok && proto.Equal(g.plot(), next.plot())
}

// plotOf returns a story with all its texts blank.
func plotOf(story *contentv1.Adventure) *contentv1.Adventure {
	plot := proto.CloneOf(story)
	_ = protorange.Range(plot.ProtoReflect(), func(path protopath.Values) error { // It fails only if this does.
		if m, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if text, ok := m.Interface().(*contentv1.Text); ok {
				text.Reset()
			}
		}
		return nil
	})
	return plot
}
