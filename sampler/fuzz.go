package sampler

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// FromBytes returns the valid input that data stands for, in place of the seed.
// Any bytes will do: each choice of the sampler takes the next few, and the
// simplest option once they run out. A small change to data is then a small
// change to the input, which lets `go test -fuzz` search inside the grammar.
func (s *Sampler) FromBytes(ctx context.Context, data []byte) ([]byte, error) {
	input, err := s.inner.SampleFrom(ctx, (*chance.Bytes)(&data))
	return input, public(err)
}
