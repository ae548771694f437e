// Package shrink reduces a valid input to a minimal one that still fails.
//
// It is a list of moves on a draft of the best input so far (package edit): cut a
// range out of everything that shares a count, lower values, or rearrange them. The
// validator decides whether the result is valid, and only then is the predicate asked.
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
	"runtime"
	"slices"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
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

// From this size on, garbage is collected at each step. Left to itself, the
// collector lets it grow as large as all that is in use.
const largeInput = 8 << 20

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
	ctx     context.Context
	program *program.Program
	fails   func([]byte) bool
	calls   int   // left
	work    int64 // left
	err     error
	seen    map[[sha256.Size]byte]outcome

	best    []byte
	in      *edit.Input // best, taken apart
	size    int
	adopted int // how many inputs have been the best
	// The parts of in that moves work on.
	sequences                        list[edit.Sequence]
	numbers, texts, loops, branching list[edit.Part]

	draft     edit.Draft
	candidate []byte // room for one

	// width bounds the candidates that one move tries at one size; cramped is set when it left some out.
	width   int
	cramped bool
}

// Run returns the simplest failing input that it finds within maxCalls calls of
// fails. If ctx ends first, it returns the best so far with ctx's error.
func Run(
	ctx context.Context, p *program.Program, input []byte, fails func([]byte) bool, maxCalls int,
) ([]byte, error) {
	s := &shrinker{
		ctx: ctx, program: p, fails: fails,
		calls: maxCalls - 1,
		work:  int64(min(maxCalls, 1<<30))*bytesPerCall + int64(len(input))*inputCopies,
		seen:  map[[sha256.Size]byte]outcome{sha256.Sum256(input): passed},
		width: firstWidth,
	}
	if s.adopt(input); s.err == nil && !fails(slices.Clone(input)) {
		s.err = cmp.Or(ctx.Err(), ErrPasses)
	}
	s.search()
	return slices.Clone(s.best), s.err
}

func (s *shrinker) search() {
	for s.running() {
		before := s.adopted
		s.cramped = false
		s.cutAll()
		s.simplifyStructure()
		s.lowerNumbers()
		s.lowerRunes()
		s.lowerText()
		if s.adopted == before {
			s.liftPhrases()
			s.lowerPairs()
			s.rearrange()
			s.swapCharacters()
		}
		switch {
		case s.adopted != before:
		case s.cramped:
			s.width *= 8
		default:
			return
		}
	}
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

func (s *shrinker) collectGarbage() {
	if len(s.best) >= largeInput {
		runtime.GC()
	}
}

// adopt makes an input the best. If it cannot be read, the search is over and the old tree stays.
func (s *shrinker) adopt(input []byte) {
	s.best = input
	if len(input) >= largeInput {
		s.draft, s.candidate = edit.Draft{}, nil
	}
	s.collectGarbage()
	in, err := edit.Parse(s.ctx, s.program, input)
	if s.err = err; err != nil {
		return
	}
	s.in, s.size, s.adopted = in, in.Size(), s.adopted+1
	s.sequences = list[edit.Sequence]{all: in.Sequences()}
	s.numbers, s.texts = partsOf(in, isNumber), partsOf(in, isText)
	s.loops, s.branching = partsOf(in, isLoop), partsOf(in, isBranching)
}

// try offers the input that move makes of the best one. The parts of the old
// tree are stale once it is accepted, so moves find their place by number.
func (s *shrinker) try(move func(*edit.Draft)) outcome {
	if !s.running() {
		return passed
	}
	s.collectGarbage()
	d := &s.draft
	d.Shrinking = true
	d.Reset(s.in)
	if move(d); !d.Changed() {
		s.work -= int64(len(s.best)/16 + candidateCost)
		return useless
	}
	s.work -= int64(len(s.best) + candidateCost)
	candidate := d.Append(slices.Grow(s.candidate[:0], len(s.best)))
	s.candidate = candidate
	order := cmp.Or(cmp.Compare(d.Size(), s.size), cmp.Compare(len(candidate), len(s.best)))
	if cmp.Or(order, bytes.Compare(candidate, s.best)) >= 0 {
		return useless
	}
	// A regex matches a stray byte as U+FFFD, but no user would call that simpler.
	if !utf8.Valid(candidate) && utf8.Valid(s.best) {
		return invalid
	}
	key := sha256.Sum256(candidate)
	if known, ok := s.seen[key]; ok {
		return known
	}
	s.collectGarbage()
	if match.Run(s.ctx, s.program, bytes.NewReader(candidate), match.Options{Hasty: true}) != nil {
		s.seen[key] = invalid
		return invalid
	}
	// An ambiguous input may be read as larger than it was built, so none is accepted twice.
	s.seen[key] = passed
	if s.calls--; !s.fails(slices.Clone(candidate)) {
		return passed
	}
	s.candidate = nil
	s.adopt(candidate)
	return accepted
}

// tryRepairing is try, and if the result is not valid, try again with repair.
func (s *shrinker) tryRepairing(move func(*edit.Draft)) outcome {
	if result := s.try(move); result != invalid {
		return result
	}
	if result := s.try(func(d *edit.Draft) { move(d); d.Repair() }); result != useless {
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
