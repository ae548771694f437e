package suite

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// Status is how a set of tests stands to a target.
type Status uint8

// A target is Missed only if a valid input is known to reach it, or the search
// was stopped by the limit on size or by a variable with no range. Whether one exists is undecidable in general, so
// Unreachable also covers a target that the search found no input for.
const (
	Unreachable Status = iota
	Missed
	Hit
)

// searcher draws inputs of one grammar and measures them.
type searcher struct {
	grammar  *core.Grammar
	targets  *coverage.Map
	seed     uint64
	maxBytes int64 // 0 for the sampler's default
	version  int
	aims     recipe.Aims
}

// kind orders the tests of a folder.
type kind uint8

const (
	sample kind = iota
	ends
	small
	catching
	middle
	corner
	hardest
)

// drawn is an input and what is known of it.
type drawn struct {
	recipe  *recipe.Recipe
	literal Literal // in its place
	label   string
	kind    kind
	input   []byte
	digest  string
	bytes   int64
	hits    coverage.Hits
	cost    time.Duration // of drawing it
	retreat *draw.Error   // set if it falls far short of its recipe

	answer *answer
	// isNeeded means that it catches a wrong solution.
	isNeeded bool
	isOfAim  bool
}

func (d *drawn) lacksAnswer() bool { return d.answer != nil && d.answer.problem != "" }

// seedFor depends on the folder and a label, and not on the tests before it. It is exact for every reader of JSON.
func (s *searcher) seedFor(label string, attempt int) uint64 {
	if s.aims.Only != nil {
		label += " of " + s.aims.Only.Name
	}
	sum := sha256.Sum256(fmt.Append(nil, s.seed, s.grammar.Options().Subtask, label, attempt))
	return uint64(binary.LittleEndian.Uint32(sum[:]))
}

// draw completes a recipe with a seed, and draws it.
func (s *searcher) draw(ctx context.Context, r recipe.Recipe, label string, attempt int, measure bool) (*drawn, error) {
	r = s.aims.Only.Apply(r)
	r.Seed = s.seedFor(label, attempt)
	if r.Version = s.version; r.MaxBytes == 0 || 0 < s.maxBytes && s.maxBytes < r.MaxBytes {
		r.MaxBytes = s.maxBytes
	}
	sampler, err := r.Sampler(s.grammar)
	if err != nil {
		return nil, err
	}
	var retreat *draw.Error
	sampler.OnRetreat = func(e *draw.Error) { retreat = e }
	input, cost, err := sampler.SampleWithCost(ctx, 0)
	if err != nil {
		return nil, err
	}
	d, err := s.measured(ctx, input, label, measure)
	d.recipe, d.cost, d.retreat = &r, cost, retreat
	return d, err
}

// given is draw for an input that has no recipe.
func (s *searcher) given(ctx context.Context, input []byte, label string, measure bool) (*drawn, error) {
	d, err := s.measured(ctx, input, label, measure)
	d.literal = LiteralOf(input)
	return d, err
}

// measured also validates an input, if it is to find the targets that it hits.
func (s *searcher) measured(ctx context.Context, input []byte, label string, measure bool) (*drawn, error) {
	d := &drawn{
		label: label, kind: ends, input: present(input), digest: folder.Digest(input), bytes: int64(len(input)),
		hits: s.targets.NewHits(),
	}
	if !measure {
		return d, nil
	}
	var summary reach.Summary
	err := match.Run(ctx, s.grammar.Program(), bytes.NewReader(input), match.Options{Reach: &summary})
	d.hits = s.targets.Hits(&summary)
	if failure, ok := errors.AsType[*match.Error](err); ok && failure.Undecided {
		d.hits, err = s.targets.NewHits(), nil
	}
	return d, err
}

// witness searches for an input that reaches a target, and that is not one to
// avoid if there is another. Without one, it returns the target's status.
func (s *searcher) witness(ctx context.Context, target int, avoid func(*drawn) bool) (*drawn, Status, error) {
	t := s.targets.Targets[target]
	var fallback *drawn
	status, refusals, spent := Unreachable, map[string]int{}, map[draw.Mode]time.Duration{}
	for i, approach := range approaches(t) {
		if approach.aim == nil {
			continue
		}
		// What a small input cannot do, a large one may.
		r, effort := *approach.aim, fmt.Sprint(approach.aim, approach.size == draw.Max)
		r.Size, r.Values, r.Patience = approach.size, approach.values, searchPatience
		for try := 0; try < approach.tries && refusals[effort] < maxRefusals && spent[r.Size] < sizeBudget; try++ {
			d, err := s.draw(ctx, r, labelOf(t), i*maxTries+try, true)
			switch tooLarge := errors.Is(err, draw.ErrTooLarge); {
			case errors.Is(err, draw.ErrUnbounded), tooLarge && r.Where != "" && r.Size != draw.Max:
				return fallback, Missed, nil
			case guide.Refused(err):
				// Under a limit that the user set, the target may lie among the inputs past it.
				if refusals[effort]++; tooLarge && s.maxBytes > 0 {
					status = Missed
				}
			case err != nil:
				return nil, status, err
			case d.hits[target] && !avoid(d):
				return d, Hit, nil
			case d.hits[target]:
				fallback, status = d, Missed
			}
			if d != nil {
				spent[r.Size] += d.cost
			}
			if d == nil || d.bytes > smallBytes {
				break
			}
		}
	}
	return fallback, status, nil
}

const (
	maxTries = 20
	// smallBytes is the size up to which an approach is cheap enough to repeat.
	smallBytes = 10_000
	// Many aims have no input, so a search gives the sampler little time, and drops an aim that it refuses twice.
	searchPatience = 1
	maxRefusals    = 2
	// sizeBudget ends the approaches of one size to one target, where each draw is slow.
	sizeBudget = 2 * time.Second
)

// approach is a way to reach a target, and how often to try it.
type approach struct {
	// aim is nil if it cannot be put. The approach still counts, since seeds come from the numbers of approaches.
	aim          *recipe.Recipe
	size, values draw.Mode
	tries        int
}

// approaches lists the small ones first, since a small test is easier to debug with.
func approaches(t coverage.Target) []approach {
	if t.Impossible {
		return nil
	}
	var aims []*recipe.Recipe
	switch t.Kind {
	case coverage.Least, coverage.Greatest:
		// A constraint must hold in every pass, which a total may forbid; a push holds where it can.
		push := recipe.Push{Variable: draw.NameOf(t.Var), Mode: draw.Min}
		if t.Kind == coverage.Greatest {
			push.Mode = draw.Max
		}
		aims = []*recipe.Recipe{constrainedTo(t), {Push: push}}
	case coverage.Alternative:
		aims = []*recipe.Recipe{{Prefer: t.Alt.Text}}
	case coverage.Member, coverage.Tight:
		aims = []*recipe.Recipe{constrainedTo(t)}
	}
	// One element at its bound among others says more than all at it, so chance comes first.
	plain := &recipe.Recipe{}
	list := []approach{{plain, draw.Small, draw.Edge, 3}}
	for _, aim := range aims {
		list = append(list, approach{aim, draw.Small, draw.Random, 3}, approach{aim, draw.Min, draw.Edge, 3})
	}
	list = append(list,
		approach{plain, draw.Small, draw.Edge, maxTries}, approach{plain, draw.Small, draw.Small, maxTries})
	for _, size := range []draw.Mode{draw.Min, draw.Max} {
		for _, aim := range append(aims, plain) {
			list = append(list, approach{aim, size, draw.Max, 2}, approach{aim, size, draw.Min, 2})
		}
	}
	return list
}

// constrainedTo prints the constraint of a target, as a manifest stores it; nil if it has none.
func constrainedTo(t coverage.Target) *recipe.Recipe {
	if t.Constraint == nil {
		return nil
	}
	return &recipe.Recipe{Where: syntax.FormatExpr(t.Constraint)}
}

// Judge returns the status of each target of a grammar, given those that some tests hit.
func Judge(ctx context.Context, g *core.Grammar, targets *coverage.Map, hits coverage.Hits) ([]Status, error) {
	s := searcher{grammar: g, targets: targets}
	statuses := make([]Status, len(hits))
	reachable := targets.NewHits()
	for i, hit := range hits {
		switch {
		case hit:
			statuses[i] = Hit
		case reachable[i]:
		default:
			d, status, err := s.witness(ctx, i, func(*drawn) bool { return false })
			if err != nil {
				return nil, err
			}
			if reachable[i] = status != Unreachable; d != nil {
				reachable.Add(d.hits)
			}
		}
	}
	for i := range hits {
		if !hits[i] && reachable[i] {
			statuses[i] = Missed
		}
	}
	return statuses, nil
}
