// Package shrink reduces a valid input to a minimal one that still fails.
//
// It works on the input's derivation, not on its text. A move edits that tree in
// place: it cuts a range out of everything that shares a count, lowers values,
// or rearranges them. Repair then restores what plainly follows from the edit
// (repair.go), the tree is printed, and the edit is undone. Moves and repairs
// only guess; the validator decides, and only then is the predicate asked.
//
// Every accepted input is simpler than the last by a fixed order, so the search
// ends. A candidate costs time in proportion to the input, so coarse moves go
// first, and finer ones only when the coarse ones have stopped working.
package shrink

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// DefaultMaxCalls is the budget of predicate calls unless the caller sets another.
const DefaultMaxCalls = 10_000

// Candidates that are invalid cost no call, so there is a budget of bytes printed
// too: this much for each allowed call, and inputCopies times the input.
const (
	bytesPerCall = 8 << 10
	inputCopies  = 200
	// candidateCost is what a candidate counts for beside its bytes.
	candidateCost = 64
)

// firstWidth is how many pieces a sequence is cut into before finer moves are needed.
const firstWidth = 16

// ErrPasses reports an input that does not fail to begin with.
var ErrPasses = errors.New("the input to shrink does not fail")

// An outcome is what became of a candidate.
type outcome uint8

const (
	passed   outcome = iota // it is valid but does not fail, or there is no budget to find out
	invalid                 // it is not valid
	useless                 // it is no simpler
	accepted                // it is now the best input
)

type shrinker struct {
	*model
	ctx   context.Context
	fails func([]byte) bool
	calls int   // left
	work  int64 // left
	err   error
	seen  map[[sha256.Size]byte]outcome

	undo []saved // room for an edit

	best []byte
	*tree
	// width bounds the candidates that one move tries at one size; cramped is set when it left some out.
	width   int
	cramped bool
}

// Run returns the simplest failing input that it finds within maxCalls calls of
// fails. If ctx ends first, it returns the best so far with ctx's error.
func Run(ctx context.Context, p *program.Program, input []byte, fails func([]byte) bool, maxCalls int) ([]byte, error) {
	s := &shrinker{
		model: program.Derived(p, newModel), ctx: ctx, fails: fails,
		calls: maxCalls - 1,
		work:  int64(min(maxCalls, 1<<30))*bytesPerCall + int64(len(input))*inputCopies,
		seen:  map[[sha256.Size]byte]outcome{},
		width: firstWidth,
	}
	if s.adopt(slices.Clone(input)); s.err != nil {
		return s.best, s.err
	}
	if !fails(slices.Clone(input)) {
		return s.best, cmp.Or(ctx.Err(), ErrPasses)
	}
	for s.running() {
		before := s.best
		s.cramped = false
		s.cutAll()
		s.simplifyStructure()
		s.lowerNumbers()
		s.lowerText()
		if bytes.Equal(s.best, before) {
			s.lowerPairs()
			s.rearrange()
			s.swapCharacters()
		}
		switch {
		case !bytes.Equal(s.best, before):
		case s.cramped:
			s.width *= 8
		default:
			return s.best, s.err
		}
	}
	return s.best, s.err
}

func (s *shrinker) running() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err == nil && s.calls > 0 && s.work > 0
}

// affords reports whether a move may try this many candidates in the present round.
func (s *shrinker) affords(candidates int64) bool {
	ok := candidates <= int64(s.width)
	s.cramped = s.cramped || !ok
	return ok && s.running()
}

func (s *shrinker) adopt(input []byte) {
	s.best = input
	steps, err := match.Derive(s.ctx, s.program, input)
	s.tree, s.err = s.index(steps), err
}

// try offers the input that move makes of the best one. The steps of the old
// tree are stale once it is accepted, so moves find their place by number.
func (s *shrinker) try(move func(*edit)) outcome {
	if !s.running() {
		return passed
	}
	e := &edit{model: s.model, root: s.root, undo: s.undo[:0]}
	move(e)
	s.undo = e.undo
	if len(e.undo) == 0 {
		s.work -= candidateCost
		return useless
	}
	candidate, size := match.Print(s.root.Body), sizeOf(s.root.Body)
	e.rollBack()
	s.work -= int64(len(s.best) + candidateCost)
	if cmp.Or(cmp.Compare(size, s.size), cmp.Compare(len(candidate), len(s.best)), bytes.Compare(candidate, s.best)) >= 0 {
		return useless
	}
	key := sha256.Sum256(candidate)
	if known, ok := s.seen[key]; ok {
		return known
	}
	// An ambiguous input may be read as larger than it was built, so none is accepted twice.
	if s.seen[key] = passed; match.Run(s.ctx, s.program, bytes.NewReader(candidate), match.Options{Hasty: true}) != nil {
		s.seen[key] = invalid
		return invalid
	}
	if s.calls--; !s.fails(slices.Clone(candidate)) {
		return passed
	}
	s.adopt(candidate)
	return accepted
}

// tryRepairing is try, and if the result is not valid, try again with repair.
func (s *shrinker) tryRepairing(move func(*edit)) outcome {
	if result := s.try(move); result != invalid {
		return result
	}
	if result := s.try(func(e *edit) { move(e); e.repair() }); result != useless {
		return result
	}
	return invalid
}

// eachChunk offers ever smaller ranges of a sequence to move, which may shorten it.
// A range is given by its length and by how many elements follow it.
func (s *shrinker) eachChunk(length func() int64, move func(count, tail int64) bool) {
	for count := length(); count > 0; count = min((count+1)/2, count-1, length()) {
		// In a short sequence every offset is tried, since only some ranges may be valid.
		stride := count
		if length() <= firstWidth || count == 2 && length() <= int64(s.width) {
			stride = 1
		}
		// With too many ranges only the last is tried, which is enough to find a least length.
		// A count of vertices may far exceed the input, and then most ranges are alike.
		ranges := length() / count
		everywhere := ranges <= int64(4*s.size+firstWidth) && s.affords(ranges)
		for tail := int64(0); tail < length() && s.running(); {
			before := length()
			if !move(min(count, before-tail), tail) || length() >= before {
				if tail+count >= before || !everywhere {
					break
				}
				tail += stride
			}
		}
	}
}
