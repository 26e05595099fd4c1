package store

import (
	"context"

	"github.com/alexedwards/argon2id"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"
)

// hashParams are OWASP's for Argon2id with 19 MiB.
var hashParams = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// weakHashParams are the least that Argon2id allows.
var weakHashParams = &argon2id.Params{Memory: 8, Iterations: 1, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// hashing bounds the memory and the cores that a flood of sign-ins can take.
var hashing = semaphore.NewWeighted(2)

// hashPassword composes accents first, since keyboards differ in how they type them.
func (s *Store) hashPassword(ctx context.Context, password string) (string, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer hashing.Release(1)
	params := hashParams
	if s.options.WeakHashes {
		params = weakHashParams
	}
	return argon2id.CreateHash(norm.NFC.String(password), params)
}

func checkPassword(ctx context.Context, password, hash string) (bool, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer hashing.Release(1)
	return argon2id.ComparePasswordAndHash(norm.NFC.String(password), hash)
}
