package lab

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/fault"
	"github.com/waystone-games/waystone/internal/sim"
)

// An Edition is one version of a sound pack, for one job at a time.
type Edition struct {
	source  *pack.Source
	content *contentv1.Pack
	systems func() []*system
	// checked lets a variant decode only what differs. It is nil until there has been one.
	checked *pack.Report
}

// A system is one of an edition's games.
type system struct {
	*Edition
	name, hash string
	game       engine.Game
	// measured is nil for a game that has only outcomes, and its syllabus is then empty.
	measured engine.MeasuredGame
	syllabus func() *engine.Syllabus
	topics   func() map[engine.Ref]engine.Topic
}

// Open takes a pack and its decoded content.
func Open(source *pack.Source, content *contentv1.Pack) *Edition {
	e := &Edition{source: source, content: content}
	e.systems = sync.OnceValue(func() (all []*system) {
		compiled := rules.Compile(content)
		for i, game := range compiled.Games {
			s := &system{Edition: e, name: compiled.Systems[i], game: game, hash: hashOf(content, compiled.Systems[i])}
			s.syllabus, s.topics = sync.OnceValue(func() *engine.Syllabus { return new(engine.Syllabus) }), sync.OnceValue(s.indexTopics)
			if s.measured, _ = game.(engine.MeasuredGame); s.measured != nil {
				s.syllabus = sync.OnceValue(s.readSyllabus)
			}
			all = append(all, s)
		}
		return all
	})
	return e
}

// ID returns the pack's.
func (e *Edition) ID() string { return e.content.GetManifest().GetId() }

// hashOf covers one system's content alone, since a bot plays no other with it.
func hashOf(content *contentv1.Pack, system string) string {
	root := content.ProtoReflect()
	data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(root.Get(root.Descriptor().Fields().ByName(protoreflect.Name(system))).Message().Interface()) // It was decoded from text.
	return fmt.Sprintf("%s/%x", system, sha256.Sum256(data))
}

// find takes "" for the first, and returns nil if there is none such.
func (e *Edition) find(name string) *system {
	if i := slices.IndexFunc(e.systems(), func(s *system) bool { return s.name == name || name == "" }); i >= 0 {
		return e.systems()[i]
	}
	return nil
}

func (e *Edition) system(name string) (*system, error) {
	if s := e.find(name); s != nil {
		return s, nil
	}
	var names []string
	for _, s := range e.systems() {
		names = append(names, s.name)
	}
	if len(names) == 0 {
		return nil, fault.New(pb.Reason_REASON_SYSTEM_NOT_IN_PACK, "the pack has no system that a bot can play")
	}
	return nil, fault.New(pb.Reason_REASON_SYSTEM_NOT_IN_PACK, `no bot can play "{system}" in this pack; choose one of: {systems}`, "system", name, "systems", strings.Join(names, ", "))
}

// with returns the edition with some edits, or nil if they leave it with errors. Unless it is
// thorough, it skips the checks that play the game.
func (e *Edition) with(thorough bool, edits ...pack.Edit) *Edition {
	source := e.source.Stored().Apply(edits).Stored()
	e.checked = pack.Checker{Earlier: e.checked, Hurried: !thorough}.Check(source)
	if len(e.checked.Errors()) > 0 {
		return nil
	}
	return Open(source, e.checked.Content)
}

func (s *system) readSyllabus() *engine.Syllabus {
	y := *s.measured.Syllabus()
	y.Options, y.Boons, y.Sights = toldApart(y.Options), toldApart(y.Boons), toldApart(y.Sights)
	return &y
}

// toldApart adds its id to each label that a collection has more than once.
func toldApart(topics []engine.Topic) []engine.Topic {
	uses := map[[2]string]int{}
	for _, t := range topics {
		uses[[2]string{t.Collection, t.Label}]++
	}
	topics = slices.Clone(topics)
	for i, t := range topics {
		if uses[[2]string{t.Collection, t.Label}] > 1 {
			topics[i].Label += " (" + t.ID + ")"
		}
	}
	return topics
}

func (s *system) indexTopics() map[engine.Ref]engine.Topic {
	topics, y := map[engine.Ref]engine.Topic{}, s.syllabus()
	for _, t := range slices.Concat(y.Options, y.Boons, y.Sights, y.Foes) {
		topics[t.Ref] = t
	}
	return topics
}

// subject returns nil for a topic that has no document, such as one that a mod adds.
func (s *system) subject(t engine.Topic) *pb.LabSubject {
	if documents := s.source.In(t.Collection); t.Place >= 0 && t.Place < len(documents) {
		return &pb.LabSubject{Collection: t.Collection, Key: documents[t.Place].Key, Title: t.Label}
	}
	return nil
}

func subjectOf(doc *pack.Document) *pb.LabSubject {
	return &pb.LabSubject{Collection: doc.Collection, Key: doc.Key, Title: doc.Label().Title}
}

// The usual plan.
const (
	DefaultDays  = 30
	DefaultSeeds = 200
)

// PlanOf fills in the defaults, but for the number of seeds, which depends on the system. It takes nil.
func PlanOf(asked *pb.LabPlan) sim.Plan {
	plan := sim.Plan{Days: cmp.Or(int(asked.GetDays()), DefaultDays), Seed: 1, Seeds: int(asked.GetSeeds()), Bot: sim.SkillOf(asked.GetBot()), Observe: true}
	if asked != nil && asked.Seed != nil {
		plan.Seed = uint64(asked.GetSeed())
	}
	return plan
}

// sized gives a plan that has no seeds the system's usual number.
func (s *system) sized(plan sim.Plan) sim.Plan {
	plan.Seeds = cmp.Or(plan.Seeds, s.syllabus().Seeds, DefaultSeeds)
	return plan
}

func skillView(skill sim.Skill) contentv1.BotSkill {
	if skill == sim.Novice {
		return contentv1.BotSkill_BOT_SKILL_NOVICE
	}
	return contentv1.BotSkill_BOT_SKILL_EXPERT
}

func (s *system) planView(plan sim.Plan) *pb.LabPlan {
	return &pb.LabPlan{System: s.name, Bot: skillView(plan.Bot), Days: int32(plan.Days), Seed: new(int64(plan.Seed)), Seeds: int32(plan.Seeds)}
}

// example opens one of a plan's runs at a step.
func (s *system) example(plan sim.Plan, run, step int) *pb.PreviewSetup {
	setup := &pb.PreviewSetup{Seed: int64(plan.Seed) + int64(run), BotRun: &pb.BotRun{System: s.name, Bot: skillView(plan.Bot), Step: int32(step)}}
	if plan.Boon != (engine.Ref{}) {
		setup.BotRun.Boon = &pb.Holding{Collection: plan.Boon.Collection, Id: plan.Boon.ID}
	}
	return setup
}
