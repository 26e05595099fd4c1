// Package cache is a typed face on otter's bounded, concurrent cache.
//
// Otter is instantiated here alone, behind an interface. Go compiles a generic type anew in every
// package that can reach it through a field, and otter takes seconds each time.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// Options bound a cache. Only Size is required.
type Options[V any] struct {
	// Size is the most entries or, with Weigh, their greatest total weight.
	Size  int
	Weigh func(V) int
	// Life ends an entry so long after it was set or, with Idle, after it was last used. It is real time.
	Life time.Duration
	Idle bool
	// Refresh is the age at which [Cache.Load] loads an entry again in the background.
	Refresh time.Duration
}

// A Cache may drop any entry at any time.
type Cache[K comparable, V any] struct{ entries untyped }

// New returns an empty cache. It needs no closing.
func New[K comparable, V any](o Options[V]) *Cache[K, V] {
	erased := Options[any]{Size: o.Size, Life: o.Life, Idle: o.Idle, Refresh: o.Refresh}
	if o.Weigh != nil {
		erased.Weigh = func(v any) int { return o.Weigh(as[V](v)) }
	}
	return &Cache[K, V]{newUntyped(erased)}
}

// Sized returns a cache that is bounded only by its number of entries.
func Sized[K comparable, V any](size int) *Cache[K, V] { return New[K](Options[V]{Size: size}) }

// GetIfPresent returns a key's value.
func (c *Cache[K, V]) GetIfPresent(key K) (V, bool) {
	v, ok := c.entries.GetIfPresent(key)
	return as[V](v), ok
}

// Load returns a key's value, or makes it. Callers who miss together share one call of load. An error is not kept.
func (c *Cache[K, V]) Load(ctx context.Context, key K, load func() (V, error)) (V, error) {
	v, err := c.entries.load(ctx, key, func() (any, error) { return load() })
	return as[V](v), err
}

// Set replaces a key's value.
func (c *Cache[K, V]) Set(key K, value V) { c.entries.Set(key, value) }

// SetIfAbsent returns the value that the key then has.
func (c *Cache[K, V]) SetIfAbsent(key K, value V) V {
	v, _ := c.entries.SetIfAbsent(key, value)
	return as[V](v)
}

// Invalidate removes a key, and returns the value that it had.
func (c *Cache[K, V]) Invalidate(key K) (V, bool) {
	v, ok := c.entries.Invalidate(key)
	return as[V](v), ok
}

// EstimatedSize counts the entries.
func (c *Cache[K, V]) EstimatedSize() int {
	c.entries.CleanUp()
	return c.entries.EstimatedSize()
}

func as[V any](v any) V {
	typed, _ := v.(V) // Nil gives the zero value.
	return typed
}

type untyped interface {
	GetIfPresent(key any) (any, bool)
	Set(key, value any) (any, bool)
	SetIfAbsent(key, value any) (any, bool)
	Invalidate(key any) (any, bool)
	CleanUp()
	EstimatedSize() int
	load(ctx context.Context, key any, load func() (any, error)) (any, error)
}

type otterCache struct{ *otter.Cache[any, any] }

// Inlined, it would take otter along into its callers.
//
//go:noinline
func newUntyped(o Options[any]) untyped {
	options := &otter.Options[any, any]{MaximumSize: o.Size}
	if o.Weigh != nil {
		options.MaximumSize, options.MaximumWeight = 0, uint64(o.Size)
		options.Weigher = func(_, v any) uint32 { return uint32(o.Weigh(v)) }
	}
	switch {
	case o.Idle:
		options.ExpiryCalculator = otter.ExpiryAccessing[any, any](o.Life)
	case o.Life > 0:
		options.ExpiryCalculator = otter.ExpiryWriting[any, any](o.Life)
	}
	if o.Refresh > 0 {
		options.RefreshCalculator = otter.RefreshWriting[any, any](o.Refresh)
	}
	return otterCache{otter.Must(options)}
}

func (c otterCache) load(ctx context.Context, key any, load func() (any, error)) (any, error) {
	return c.Get(ctx, key, otter.LoaderFunc[any, any](func(context.Context, any) (any, error) { return load() }))
}
