package store

import (
	"context"
	"errors"
	"slices"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules"
	"github.com/waystone-games/waystone/internal/rules/engine"
)

// Prove is [Draft.Check] with the solver's findings too, which are all that publishing asks for. It tells
// progress, unless that is nil, how many states the solver has seen. It stops with the context.
func (d *Draft) Prove(ctx context.Context, progress func(states int)) (*Findings, error) {
	if found := d.proven.Load(); found != nil {
		return found, nil
	}
	found, err := d.Check()
	if err != nil || len(found.Errors()) > 0 || !slices.ContainsFunc(rules.Compile(found.Content).Games, isProven) {
		return found, err
	}
	// One at a time on a server: a search can take some hundreds of megabytes, and a core for a minute.
	select {
	case d.checker.solver <- struct{}{}:
		defer func() { <-d.checker.solver }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	found, err = d.checker.run(d, pack.Checker{CarryOn: pack.While(ctx, progress)})
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	d.proven.Store(found)
	return found, nil
}

func isProven(g engine.Game) bool {
	_, ok := g.(engine.ProvenGame)
	return ok
}

// fetchAsset is for checks, which have no context and take nil for a file that is out of reach.
func (s *Store) fetchAsset(hash string) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), defaultConnectTimeout)
	defer cancel()
	file, err := s.Asset(ctx, hash)
	if err != nil {
		s.options.Log.Warn("cannot read a picture to check it", "error", err)
	}
	return file.Data
}
