package store

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const (
	maxBatch   = 256
	maxRunners = 2
	// A second runner overlaps the wait for the database, but halves the batches, so it starts only
	// once this many callers are waiting.
	secondRunnerAt = 24
)

// A batcher lets concurrent callers share a trip to the database. It never waits for a batch to
// fill, so a lone player pays nothing for it.
type batcher[In, Out any] struct {
	// run returns an output for each input, in their order.
	run func([]In) ([]Out, error)

	// batches counts the runs, and batched their inputs.
	batches, batched atomic.Uint64

	mu      sync.Mutex
	waiting []*errand[In, Out]
	running int
}

type errand[In, Out any] struct {
	in   In
	out  Out
	err  error
	done sync.WaitGroup
}

// do cannot be cancelled, so run must have a time limit of its own.
func (b *batcher[In, Out]) do(in In) (Out, error) {
	e := &errand[In, Out]{in: in}
	e.done.Add(1)
	b.mu.Lock()
	b.waiting = append(b.waiting, e)
	if b.running == 0 || (b.running < maxRunners && len(b.waiting) >= secondRunnerAt) {
		b.running++
		go b.drain()
	}
	b.mu.Unlock()
	e.done.Wait()
	return e.out, e.err
}

func (b *batcher[In, Out]) drain() {
	for batch := b.take(); batch != nil; batch = b.take() {
		outs, err := b.try(column(batch, func(e *errand[In, Out]) In { return e.in }))
		for i, e := range batch {
			if e.err = err; err == nil {
				e.out = outs[i]
			}
			e.done.Done()
		}
	}
}

func (b *batcher[In, Out]) try(ins []In) (outs []Out, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	b.batches.Add(1)
	b.batched.Add(uint64(len(ins)))
	return b.run(ins)
}

// take returns the next batch. If it is nil, the caller must stop.
func (b *batcher[In, Out]) take() []*errand[In, Out] {
	runtime.Gosched() // On a busy server, callers who are nearly ready get their turn first. An idle one does not wait.
	b.mu.Lock()
	defer b.mu.Unlock()
	n := min(len(b.waiting), maxBatch)
	if n == 0 || (b.running > 1 && n < secondRunnerAt) {
		b.running--
		return nil
	}
	batch := b.waiting[:n:n]
	b.waiting = b.waiting[n:]
	return batch
}
