// Package lab answers questions of balance by having bots play a pack on the real rules: what a
// change moves, whether goals are met, and what would meet them. It knows the game systems only
// through [engine.MeasuredGame].
//
// Every answer depends on the content and the plan alone.
package lab

import (
	"context"
	"slices"
	"sync"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/cache"
	"github.com/waystone-games/waystone/internal/sim"
)

// keptFigures bounds the cache, at about 8 bytes for each.
const keptFigures = 2 << 20

// queues has the most seeds that a batch may have in each but the last.
var queues = [...]int{20, DefaultSeeds}

// A Lab has its jobs take turns, and keeps what they have played. It plays one batch at a time from each
// of its queues, so that a short one never waits for a long one to end.
type Lab struct {
	crew    sim.Crew
	turns   [len(queues) + 1]chan struct{}
	batches *cache.Cache[batchKey, *batch]
	grids   *cache.Cache[batchKey, []int]
}

// A batchKey has the hash of one system's content.
type batchKey struct {
	hash string
	plan sim.Plan
}

// New returns a lab that plays with a crew.
func New(crew sim.Crew) *Lab {
	l := &Lab{
		crew:    crew.Shared(),
		batches: cache.New[batchKey](cache.Options[*batch]{Size: keptFigures, Weigh: (*batch).weight}),
		grids:   cache.Sized[batchKey, []int](64),
	}
	for i := range l.turns {
		l.turns[i] = make(chan struct{}, 1)
	}
	return l
}

// A Job is one caller's work. Only Progress may be called while another method runs.
type Job struct {
	lab *Lab

	mu          sync.Mutex
	stage       string
	done, total int
}

// NewJob returns a job that has yet to be given its work.
func (l *Lab) NewJob() *Job { return &Job{lab: l, stage: "Starting"} }

// Progress says how far the job has got.
func (j *Job) Progress() *pb.LabProgress {
	j.mu.Lock()
	defer j.mu.Unlock()
	return &pb.LabProgress{Stage: j.stage, Done: int32(min(j.done, j.total)), Total: int32(j.total)}
}

func (j *Job) begin(stage string, total int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stage, j.done, j.total = stage, 0, total
}

func (j *Job) advance(n int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.done += n
}

// once returns what the cache has, or else waits its turn to work that out. It counts for so much of the job's progress.
func once[T any](ctx context.Context, j *Job, cache *cache.Cache[batchKey, T], key batchKey, size int, work func(sim.Crew) (T, error)) (result T, err error) {
	if _, kept := cache.GetIfPresent(key); !kept {
		queue, _ := slices.BinarySearch(queues[:], key.plan.Seeds)
		select {
		case j.lab.turns[queue] <- struct{}{}:
			defer func() { <-j.lab.turns[queue] }()
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
	if result, kept := cache.GetIfPresent(key); kept {
		j.advance(size)
		return result, nil
	}
	crew := j.lab.crew
	crew.Played = func() { j.advance(1) }
	if result, err = work(crew); err == nil {
		cache.Set(key, result)
	}
	return result, err
}

func (j *Job) play(ctx context.Context, s *system, plan sim.Plan) (*batch, error) {
	return once(ctx, j, j.lab.batches, batchKey{s.hash, plan}, plan.Seeds, func(crew sim.Crew) (*batch, error) {
		report, err := sim.Run(ctx, s.game, plan, crew)
		return &batch{report, plan}, err
	})
}

// Simulate plays one system, which may be "" for the first. It returns that system's name too.
func (j *Job) Simulate(ctx context.Context, e *Edition, name string, plan sim.Plan) (*sim.Report, string, error) {
	s, err := e.system(name)
	if err != nil {
		return nil, "", err
	}
	j.begin("Playing the "+s.name, plan.Seeds)
	b, err := j.play(ctx, s, plan)
	if err != nil {
		return nil, "", err
	}
	return b.Report, s.name, nil
}
