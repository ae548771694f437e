// Package nearmiss makes inputs that are only just invalid, to test a validator
// that was written by hand.
//
// Each kind of miss proposes candidates, by editing a valid input or by drawing
// from a grammar with one bound moved. None is trusted: the matcher says what a
// candidate really breaks, and the one that breaks least else is kept.
package nearmiss

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Miss is an invalid input.
type Miss struct {
	Input []byte
	// Breaks is a constraint, such as "a_i <= 10^9", or "format: " and a fault.
	Breaks string
	// Also are the other constraints that it could not avoid breaking.
	Also []string
}

// Generator makes the near misses of one grammar. It is safe for concurrent use.
type Generator struct {
	grammar *core.Grammar
	recipe  recipe.Recipe
	kinds   []*kind
}

// kind is one way to be invalid.
type kind struct {
	name string
	// atoms are those that name stands for. A fault of layout or spelling has none.
	atoms      []*program.Atom
	candidates func(*attempt) iter.Seq[[]byte]

	// specimen is its miss with seed 0, which decides once whether it has any.
	mu       sync.Mutex
	probed   bool
	specimen *Miss
}

// New returns a generator that starts from inputs drawn by r. Where r leaves
// sizes random they are small, so that a miss is easy to read.
func New(g *core.Grammar, r recipe.Recipe) (*Generator, error) {
	if r.Size == draw.Random {
		r.Size = draw.Small
	}
	if _, err := r.Sampler(g); err != nil {
		return nil, err
	}
	// The two sorts are mixed evenly, so that a short batch has some of each.
	constraints, formats := slices.Concat(constraintKinds(g.Program()), typeKinds(g.Program(), r.Version)), formatKinds()
	gen, placed := &Generator{grammar: g, recipe: r}, 0
	for i, format := range formats {
		due := (i + 1) * len(constraints) / len(formats)
		gen.kinds, placed = append(append(gen.kinds, format), constraints[placed:due]...), due
	}
	return gen, nil
}

// Kinds returns how many misses in a row hold one of every kind that the grammar has.
func (g *Generator) Kinds() int { return len(g.kinds) }

// SeedOf returns the seed whose first miss is miss k.
func (g *Generator) SeedOf(k int) uint64 { return g.recipe.Seed + uint64(k) }

// Miss returns miss k, which depends only on the grammar, the recipe and SeedOf(k).
func (g *Generator) Miss(ctx context.Context, k int) (*Miss, error) {
	seed := g.SeedOf(k)
	first := int(seed % uint64(len(g.kinds)))
	for i := range g.kinds {
		kind := g.kinds[(first+i)%len(g.kinds)]
		specimen, err := g.probe(ctx, kind)
		if err != nil {
			return nil, err
		}
		if specimen == nil {
			continue
		}
		miss, err := g.search(ctx, kind, seed)
		if err == nil && (miss == nil || len(miss.Also) > len(specimen.Also)) {
			miss = specimen
		}
		return miss, err
	}
	return nil, fmt.Errorf("%w: no near miss was found", draw.ErrGaveUp)
}

func (g *Generator) probe(ctx context.Context, k *kind) (_ *Miss, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.probed {
		k.specimen, err = g.search(ctx, k, 0)
		k.probed = err == nil
	}
	return k.specimen, err
}

// attempt is one search for a miss.
type attempt struct {
	*Generator
	ctx    context.Context
	random *rand.Rand
	err    error
}

// searchBytes bounds how much a search reads, which only matters if inputs are large.
const searchBytes = 64 << 20

func (g *Generator) search(ctx context.Context, k *kind, seed uint64) (best *Miss, err error) {
	a := &attempt{Generator: g, ctx: ctx, random: rand.New(rand.NewPCG(seed, uint64(slices.Index(g.kinds, k))))}
	read := 0
	for input := range k.candidates(a) {
		miss, err := g.judge(ctx, k, input)
		if err != nil {
			return nil, err
		}
		if miss != nil && (best == nil || len(miss.Also) < len(best.Also)) {
			best = miss
		}
		if read += len(input); best != nil && len(best.Also) == 0 || read > searchBytes {
			break
		}
	}
	return best, errors.Join(a.err, ctx.Err())
}

// judge returns input as a miss of that kind, or nil if it is none.
func (g *Generator) judge(ctx context.Context, k *kind, input []byte) (*Miss, error) {
	failures, err := match.Broken(ctx, g.grammar.Program(), input)
	miss := &Miss{Input: input, Breaks: k.name}
	if verdict, unreadable := errors.AsType[*match.Error](err); unreadable && !verdict.Undecided && k.atoms == nil {
		return miss, nil
	}
	// Any other error, such as an overflow in a check, leaves the verdict open.
	if err != nil || k.atoms == nil {
		return nil, ctx.Err()
	}
	found := false
	for _, f := range failures {
		if slices.Contains(k.atoms, f.Atom) {
			found = true
		} else if !slices.Contains(miss.Also, f.Text) {
			miss.Also = append(miss.Also, f.Text)
		}
	}
	if !found {
		return nil, nil
	}
	return miss, nil
}

// base is a valid input, with its values listed.
type base struct {
	*edit.Input
	fields []field
	// isLocated means that the fields know their start and end, which only version 1 asks.
	isLocated bool
}

// A field is a value, and where it stands.
type field struct {
	edit.Value
	part edit.Part
	row  edit.Row

	start, end int
}

func newBase(in *edit.Input) base {
	b := base{Input: in}
	for p, row := range in.Parts() {
		if read, ok := p.Node().(*program.Read); ok {
			value := edit.Value{Var: read.Var, Text: in.Text(p), Num: in.Num(p)}
			b.fields = append(b.fields, field{Value: value, part: p, row: row})
		}
	}
	return b
}

// with returns the input with one value replaced, and nothing repaired.
func (b base) with(f field, text string) []byte {
	if b.isLocated {
		return b.spliced(f.start, f.end, text)
	}
	d := b.Draft()
	d.SetText(f.part, text)
	return d.Bytes()
}

// spliced returns the input with text in the place of its bytes from start to end.
func (b base) spliced(start, end int, text string) []byte {
	return slices.Concat(b.Bytes()[:start], []byte(text), b.Bytes()[end:])
}

// bases yields some valid inputs. Those after the first vary in their values,
// since many misses are one step from a value at its bound.
func (a *attempt) bases(count int) iter.Seq[base] {
	return func(yield func(base) bool) {
		for i := range count {
			r := a.recipe
			if r.Values == draw.Random {
				r.Values = []draw.Mode{draw.Random, draw.Edge, draw.Small}[i%3]
			}
			input, err := a.draw(a.grammar, r)
			if err != nil && i == 0 {
				a.err = err
				return
			} else if err != nil {
				continue
			}
			in, err := edit.Parse(a.ctx, a.grammar.Program(), input)
			if err != nil {
				continue
			}
			if b := newBase(in); (!a.isVersion1() || a.locate(&b)) && !yield(b) {
				return
			}
		}
	}
}

func (a *attempt) draw(g *core.Grammar, r recipe.Recipe) ([]byte, error) {
	r.Seed = a.random.Uint64()
	return r.Draw(a.ctx, g)
}

// choose returns a random one of the items that satisfy keep.
func choose[T any](a *attempt, items []T, keep func(T) bool) (chosen T, found bool) {
	kept := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
	if len(kept) == 0 {
		return chosen, false
	}
	return kept[a.random.IntN(len(kept))], true
}
