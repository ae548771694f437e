package guide

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

// tree is the input of a candidate, taken apart when it is first edited.
type tree struct {
	once  sync.Once
	input *edit.Input // nil if the validator cannot decide on it
	err   error
}

func (s *Search) treeOf(ctx context.Context, c *Candidate) (*edit.Input, error) {
	c.tree.once.Do(func() {
		// A deadline must not leave its error here for later rounds.
		c.tree.input, c.tree.err = edit.Parse(context.WithoutCancel(ctx), s.grammar.Program(), c.Input)
		if _, isVerdict := errors.AsType[*match.Error](c.tree.err); isVerdict {
			c.tree.err = nil
		}
	})
	return c.tree.input, c.tree.err
}

func (s *Search) newMutator(maxBytes int64) *edit.Mutator {
	if s.Base.MaxBytes > 0 {
		maxBytes = min(maxBytes, s.Base.MaxBytes)
	}
	words := slices.Clone(s.Dictionary.Words)
	for _, n := range s.Dictionary.Numbers {
		words = append(words, n.String())
	}
	return edit.NewMutator(s.grammar.Program(), int(maxBytes), words)
}

// edited returns a neighbour of parent, which may have a part of donor.
func (s *Search) edited(ctx context.Context, r *chance.Rand, m *edit.Mutator, parent, donor *Candidate) (*Candidate, error) {
	in, err := s.treeOf(ctx, parent)
	if in == nil {
		return nil, err
	}
	var donors []*edit.Input
	if other, _ := s.treeOf(ctx, donor); other != nil {
		donors = append(donors, other)
	}
	if in = m.Mutate(ctx, r, in, donors); in == nil {
		return nil, ctx.Err()
	}
	return &Candidate{Input: in.Bytes(), Origin: Edited}, nil
}

// grown returns a large input that resembles parent.
func (s *Search) grown(ctx context.Context, r *chance.Rand, parent *Candidate, maxBytes int64) (*Candidate, error) {
	in, err := s.treeOf(ctx, parent)
	if in == nil {
		return nil, err
	}
	growth := in.Growth(maxBytes)
	ways := len(growth.Ways())
	if ways == 0 {
		return nil, nil
	}
	input := growth.Grow(ctx, r.Intn(1+r.Intn(ways)), pick(r, 1, 1, 1, 1, 0.5, 0.125))
	if input == nil {
		return nil, ctx.Err()
	}
	return &Candidate{Input: input, Origin: Grown, making: time.Duration(len(input)) * 2 * costOfAByte}, nil
}
