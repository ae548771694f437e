package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

// tree is the input of a candidate, taken apart when that is first needed.
type tree struct {
	mu       sync.Mutex
	isParsed bool
	input    *edit.Input // nil if the validator cannot decide on it
}

// release saves the memory of a tree that may never be edited.
func (t *tree) release() { t.isParsed, t.input = false, nil }

func (s *Search) treeOf(ctx context.Context, c *Candidate) (_ *edit.Input, err error) {
	c.tree.mu.Lock()
	defer c.tree.mu.Unlock()
	if !c.tree.isParsed {
		c.tree.input, err = edit.Parse(ctx, cmp.Or(s.editable, s.grammar.Program()), c.Input)
		if _, isVerdict := errors.AsType[*match.Error](err); isVerdict {
			err = nil
		}
		c.tree.isParsed = err == nil
	}
	return c.tree.input, err
}

func (s *Search) newMutator(maxBytes int64) *edit.Mutator {
	if s.Base.MaxBytes > 0 {
		maxBytes = min(maxBytes, s.Base.MaxBytes)
	}
	words := slices.Clone(s.Dictionary.Words)
	for _, n := range s.Dictionary.Numbers {
		words = append(words, n.String())
	}
	return edit.NewMutator(s.editable, int(maxBytes), words)
}

// edited returns a neighbour of parent, which may have a part of donor.
func (s *Search) edited(
	ctx context.Context, r *chance.Rand, m *edit.Mutator, parent, donor *Candidate,
) (*Candidate, error) {
	in, err := s.treeOf(ctx, parent)
	if in == nil || s.editable == nil {
		return nil, err
	}
	var donors []*edit.Input
	if other, _ := s.treeOf(ctx, donor); other != nil {
		donors = append(donors, other)
	}
	if in = m.Mutate(ctx, r, in, donors); in == nil {
		return nil, ctx.Err()
	}
	return &Candidate{Input: in.Bytes(), Origin: Edited, tree: tree{isParsed: true, input: in}}, nil
}

// grown returns a large input that resembles parent.
func (s *Search) grown(ctx context.Context, r *chance.Rand, parent *Candidate, maxBytes int64) (*Candidate, error) {
	in, err := s.treeOf(ctx, parent)
	if in == nil || s.editable == nil {
		return nil, err
	}
	// Under a hard constraint, each attempt may take quadratic time.
	grown := &Candidate{Origin: Grown}
	if s.isHard {
		maxBytes, grown.making = min(maxBytes, 8*int64(parent.Bytes)+2*mostSmallBytes), 40*hardDraw
	}
	growth := in.Growth(maxBytes)
	ways := growth.Ways()
	if ways == 0 {
		return nil, nil
	}
	if grown.Input = growth.Grow(ctx, r.Intn(1+r.Intn(ways)), chance.Pick(r, 1, 1, 1, 1, 0.5, 0.125)); grown.Input == nil {
		return grown, cmp.Or(ctx.Err(), errNoGrowth)
	}
	grown.making += time.Duration(len(grown.Input)) * 2 * costOfAByte
	return grown, nil
}

var errNoGrowth = errors.New("the input cannot grow")
