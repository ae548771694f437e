package sampler

import (
	"context"
	"math/bits"
)

// FromBytes returns the valid input that data stands for, in place of the seed.
// Any bytes will do: each choice of the sampler takes the next few, and the
// simplest option once they run out. A small change to data is then a small
// change to the input, which lets `go test -fuzz` search inside the grammar.
func (s *Sampler) FromBytes(ctx context.Context, data []byte) ([]byte, error) {
	input, err := s.inner.SampleFrom(ctx, (*byteSource)(&data))
	return input, public(err)
}

type byteSource []byte

func (s *byteSource) Below(n uint64) uint64 {
	taken := min((bits.Len64(n-1)+7)/8, len(*s))
	var v uint64
	for i, b := range (*s)[:taken] {
		v |= uint64(b) << (8 * i)
	}
	*s = (*s)[taken:]
	return v % n
}
