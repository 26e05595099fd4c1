package load

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A habit is a way to play one system from its views. It keeps a player busy, and does not try to win.
type habit struct {
	system string
	move   func(*player) proto.Message
	// reads are what such a player looks at now and then.
	reads func(*player) []proto.Message
}

// habits are in the order of preference, since a realm hosts the others.
var habits = []*habit{
	{"realm", (*player).hunter, func(*player) []proto.Message {
		return []proto.Message{new(pb.GetInventoryRequest), new(pb.GetQuestLogRequest), new(pb.ListNpcsRequest), &pb.ListLeadersRequest{PageSize: 20, AroundMe: true}}
	}},
	{"overworld", (*player).wanderer, func(p *player) []proto.Message {
		return []proto.Message{new(pb.LookAroundRequest), new(pb.ReadHeraldRequest), &pb.GetRankingRequest{PackId: p.pack.GetId()}}
	}},
	{"run", (*player).climber, func(*player) []proto.Message { return []proto.Message{new(pb.GetRunRequest)} }},
	{"scenes", (*player).adventurer, func(*player) []proto.Message { return []proto.Message{new(pb.GetSceneRequest)} }},
}

func habitFor(pack *pb.Pack) *habit {
	if i := slices.IndexFunc(habits, func(h *habit) bool { return slices.Contains(pack.GetSystems(), h.system) }); i >= 0 {
		return habits[i]
	}
	return nil
}

func pick[T any](p *player, from ...T) T { return from[p.dice.IntN(len(from))] }

func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

func (p *player) errand() proto.Message {
	return pick(p, append(p.habit.reads(p), new(pb.GetCharacterRequest), &pb.WriteStorageRequest{Writes: []*pb.StorageWrite{{
		Shelf: &pb.Shelf{Writer: pb.StorageWriter_STORAGE_WRITER_OWNER}, Key: "settings", Change: &pb.StorageWrite_Value{Value: `{"volume": 7}`},
	}}})...)
}

// hunter walks to where there is hunting, and fights what is not deadly. While they must wait, they look at their character.
func (p *player) hunter() proto.Message {
	hero := p.character.GetRealm()
	switch fight := hero.GetFight(); {
	case hero == nil, hero.GetJourney() != nil:
		return new(pb.GetCharacterRequest)
	case fight != nil:
		foe := fight.GetMonsters()[max(0, slices.IndexFunc(fight.GetMonsters(), func(f *pb.Foe) bool { return f.GetHp() > 0 }))]
		return &pb.PlayRoundRequest{Round: fight.GetRound(), Action: &pb.PlayRoundRequest_Attack{Attack: &pb.AttackAction{Target: foe.GetSlot()}}}
	case p.hunt == nil:
		return new(pb.GetHuntRequest)
	case !p.hunt.GetHuntable():
		return p.traveller()
	}
	if offers := only(p.hunt.GetOffers(), func(o *pb.Offer) bool { return o.GetDanger() != pb.Danger_DANGER_DEADLY }); len(offers) > 0 {
		p.hunt.Offers = offers[1:]
		return &pb.StartFightRequest{OfferId: offers[0].GetId()}
	}
	if p.hunt.GetReadyTime().AsTime().After(p.character.GetServerTime().AsTime()) {
		return new(pb.GetCharacterRequest)
	}
	return new(pb.StartHuntRequest)
}

func (p *player) traveller() proto.Message {
	if roads := only(p.roads.GetRoads(), (*pb.Road).GetAvailable); len(roads) > 0 {
		return &pb.StartTravelRequest{RouteId: pick(p, roads...).GetRoute().GetId()}
	}
	return new(pb.GetMapRequest)
}

func (p *player) wanderer() proto.Message {
	switch hero := p.character.GetOverworld(); {
	case hero.GetBuilding() != nil:
		return new(pb.LeaveBuildingRequest)
	case hero.GetWild() && hero.GetTurns() > 0:
		return new(pb.FightFoeRequest)
	}
	return &pb.MoveHeroRequest{Steps: strings.Repeat(pick(p, "N", "S", "E", "W"), 3)}
}

// climber makes a legal move at random. A verb has the name of its RPC, and its arguments those of the request's fields.
func (p *player) climber() proto.Message {
	legal := only(p.run.GetLegal(), func(a *pb.RunAction) bool { return a.GetVerb() != pb.RunVerb_RUN_VERB_ABANDON })
	if len(legal) == 0 {
		return new(pb.GetRunRequest)
	}
	action, name := pick(p, legal...), ""
	for word := range strings.SplitSeq(strings.TrimPrefix(action.GetVerb().String(), "RUN_VERB_"), "_") {
		name += word[:1] + strings.ToLower(word[1:])
	}
	m := methods()[protoreflect.Name(name+"Request")]
	if m == nil { // A later server's verb.
		return new(pb.GetRunRequest)
	}
	request := m.request.New()
	action.ProtoReflect().Range(func(from protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if to := request.Descriptor().Fields().ByName(from.Name()); to != nil {
			request.Set(to, value)
		}
		return true
	})
	return request.Interface()
}

func (p *player) adventurer() proto.Message {
	choices := only(p.scene.GetDialog().GetChoices(), func(c *pb.ReplyView) bool { return !c.GetSpent() })
	switch mode := p.scene.GetMode(); {
	case p.scene == nil && p.character == nil:
	case mode == pb.StoryMode_STORY_MODE_UNSPECIFIED, mode == pb.StoryMode_STORY_MODE_ENDED:
		return new(pb.StartStoryRequest)
	case mode == pb.StoryMode_STORY_MODE_CUTSCENE:
		return new(pb.AdvanceCutsceneRequest)
	case len(choices) > 0:
		return &pb.PickReplyRequest{ChoiceId: pick(p, choices...).GetId()}
	case len(p.scene.GetHotspots()) > 0:
		verb := pick(p, pb.Verb_VERB_LOOK, pb.Verb_VERB_USE, pb.Verb_VERB_TALK, pb.Verb_VERB_TAKE)
		return &pb.ApplyVerbRequest{Verb: verb, Target: &pb.Target{Kind: &pb.Target_HotspotId{HotspotId: pick(p, p.scene.GetHotspots()...).GetId()}}}
	}
	return new(pb.GetSceneRequest)
}
