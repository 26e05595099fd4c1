// Package dice is the rules' only source of chance. A seed and a name fix a stream for good,
// on every platform, so changing how any method draws changes every recorded game.
package dice

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// Stream is a SplitMix64 generator. Its value is its whole state, so it can be stored.
type Stream uint64

// New returns the stream of that name for a seed. Streams with different names say nothing
// about each other, so one may be shown to players while another stays secret.
func New(seed uint64, name string) *Stream {
	label := strconv.AppendUint(make([]byte, 0, 64), seed, 10)
	sum := sha256.Sum256(append(append(label, '/'), name...))
	return new(Stream(binary.BigEndian.Uint64(sum[:])))
}

// Next returns 64 random bits.
func (s *Stream) Next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Pick returns a number from 0 to n-1. It always draws, even when n is 1.
func (s *Stream) Pick(n int64) int64 {
	high, _ := bits.Mul64(s.Next(), uint64(n))
	return int64(high)
}

// Between returns a number from low to high, both included.
func (s *Stream) Between(low, high int64) int64 {
	return low + s.Pick(high-low+1)
}

// Weighted returns the index of one of the choices, in proportion to its weight, or -1
// without drawing if the weights add up to nothing.
func Weighted[T any](s *Stream, choices []T, weight func(T) int64) int {
	var total int64
	for _, choice := range choices {
		total += weight(choice)
	}
	if total == 0 {
		return -1
	}
	i, left := 0, s.Pick(total)
	for ; left >= weight(choices[i]); i++ {
		left -= weight(choices[i])
	}
	return i
}
