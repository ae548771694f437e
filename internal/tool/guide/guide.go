// Package guide searches for inputs that make a solution do something new.
//
// Candidates come from plain draws, from swarm draws, and from edits to the samples and to earlier
// candidates, which may put in a word of the dictionary. The solution runs on each, and those on which it
// does something rare are edited further. A search goes in rounds, each of which depends only on the seed and
// on the rounds before it, and its budget is counted by a rule and not by the clock. So it finds the same
// with any number of jobs.
package guide

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Options say what a search has to go on.
type Options struct {
	// Base is what the recipes of all draws share: their Seed, Version and MaxBytes, and any Ways.
	Base recipe.Recipe
	Aims recipe.Aims
	Jobs int
	// Probe runs the solution. Without one, the candidates are only varied.
	Probe      *probe.Probe
	Samples    [][]byte // valid inputs
	Dictionary swarm.Dictionary
	// TrustsClock lets the time of a slow run count as its work, where the probe has no other measure.
	TrustsClock bool
}

// An Origin is where a candidate came from.
type Origin string

// The origins.
const (
	Sample Origin = "sample"
	Drawn  Origin = "random"
	Varied Origin = "varied"
	Edited Origin = "edited"
	Grown  Origin = "grown"
)

// A Candidate is a valid input, and what the solution did on it.
type Candidate struct {
	// Input is nil for a large one that its Recipe gives again.
	Input  []byte
	Bytes  int
	Recipe *recipe.Recipe // nil unless it was drawn
	Origin Origin
	// The Observation has the features of the output too. Its Output is kept only beside the Input.
	probe.Observation
	Class classes.Class // "" unless the solution finished

	// novelty counts the features that it was the first to have.
	novelty int
	// isAbridged means that Output is only a digest.
	isAbridged bool
	// making is what it cost beyond the usual.
	making time.Duration
	// greatest is the greatest number in the answer of a large one.
	greatest float64
	digest   [sha256.Size]byte
	tree     tree
}

// A Search serves one goroutine.
type Search struct {
	Options
	// Small and Large are the candidates so far, in order.
	Small, Large []*Candidate
	// Spent is what they have cost, and Rounds how many rounds of small ones there were.
	Spent  time.Duration
	Rounds int
	// Undrawn is why the sampler last refused.
	Undrawn error

	grammar    *core.Grammar
	swarm      *swarm.Swarm
	classifier classes.Classifier
	isWord     map[string]bool // of the dictionary
	// editable is the program that edits keep to; nil if an edit might leave the aim that was asked for.
	editable *program.Program
	// The one keeps an input small, and the other within keptBytes.
	smallEdits, largeEdits *edit.Mutator
	// least is the length of the shortest input, as far as one draw tells.
	least int64
	// meanCost is that of a candidate in the last round of small ones.
	meanCost time.Duration
	// draws are those of this round. isHard means that the small ones of some round cost far more than edits do.
	draws  drawCosts
	isHard bool

	// latest are the small candidates of the last round, whose outputs are whole.
	latest []*Candidate

	seen    map[[sha256.Size]byte]bool
	tried   uint64 // numbers the candidates, repeats included
	counts  map[probe.Feature]int64
	parents parents
}

// New starts a search of the inputs of g.
func New(ctx context.Context, g *core.Grammar, o Options) (*Search, error) {
	s := &Search{
		Options: o, grammar: g, swarm: swarm.New(g, o.Dictionary),
		seen: map[[sha256.Size]byte]bool{}, counts: map[probe.Feature]int64{},
	}
	s.isWord = map[string]bool{}
	for _, word := range o.Dictionary.Words {
		s.isWord[word] = true
	}
	if o.Probe != nil {
		s.classifier = classes.New(o.Probe.Plain.Code())
	}
	if s.editable = g.Program(); o.Aims.Only != nil {
		s.editable = o.Aims.Only.Decider()
	}
	r := o.Base
	r.Size, r.Patience = draw.Min, patience
	least, err := o.Aims.Only.Shrunk(r).Draw(ctx, g)
	if s.least = int64(len(least)); Refused(err) {
		err = nil
	}
	if s.editable != nil {
		s.smallEdits, s.largeEdits = s.newMutator(s.least+mostSmallBytes), s.newMutator(keptBytes)
	}
	return s, err
}

// Forget lets go of the candidates that the search no longer builds on, for one that may go on for hours.
func (s *Search) Forget() {
	const mostOfAClass, mostSeen = 8, 1 << 20
	hardest := s.Hardest()
	s.Small, s.Large = nil, nil
	for _, list := range hardest {
		s.Large = append(s.Large, list[:min(len(list), mostOfAClass)]...)
	}
	if len(s.seen) > mostSeen {
		clear(s.seen)
	}
}

// Refused reports whether err only means that a recipe has no input.
func Refused(err error) bool {
	_, uncompilable := errors.AsType[diag.List](err)
	_, undrawn := errors.AsType[*draw.Error](err)
	return uncompilable || undrawn
}

// patience gives the sampler little time for one candidate, since there are many more.
const patience = 1

// A maker returns a candidate that the solution has not run on, or nil.
type maker func(ctx context.Context, r *chance.Rand) (*Candidate, error)

// drawCosts sums up some draws.
type drawCosts struct {
	count int
	total time.Duration
}

// outcome is what one job has made.
type outcome struct {
	candidates []*Candidate
	undrawn    error
	draws      drawCosts
	cost       time.Duration
}

// These are what making a candidate costs, beside running it.
const (
	costOfMaking = 150 * time.Microsecond
	costOfAByte  = 30 * time.Nanosecond
)

// round makes and runs so many batches, and hands each new candidate to keep, in order.
func (s *Search) round(
	ctx context.Context, batches, size int, mostCost time.Duration, next maker, keep func(*Candidate),
) error {
	first, numbers := s.tried, make([]int, batches)
	for k := range numbers {
		numbers[k] = k
	}
	s.tried += uint64(batches * size)
	// The jobs read what the rounds before have left, so nothing is kept until all are done, or the time is over.
	outcomes := make([]outcome, batches)
	_, err := parallel.Map(ctx, s.Jobs, numbers, func(ctx context.Context, k int) (struct{}, error) {
		o, err := s.makeBatch(ctx, first+uint64(k*size), size, next)
		if s.Probe != nil {
			o.cost += s.Probe.BatchCost()
		}
		if err == nil {
			err = s.observe(ctx, o.candidates, mostCost)
		}
		if err == nil {
			outcomes[k] = o
		}
		return struct{}{}, err
	})
	for _, o := range outcomes {
		s.draws = drawCosts{s.draws.count + o.draws.count, s.draws.total + o.draws.total}
		s.Spent += o.cost
		if o.undrawn != nil {
			s.Undrawn = o.undrawn
		}
		for _, c := range o.candidates {
			s.Spent += c.Cost
			if !s.seen[c.digest] {
				s.seen[c.digest] = true
				keep(c)
			}
		}
	}
	return err
}

func (s *Search) makeBatch(ctx context.Context, first uint64, size int, next maker) (o outcome, err error) {
	own := map[[sha256.Size]byte]bool{}
	for number := range uint64(size) {
		r := chance.Seeded(s.Base.Seed, first+number)
		c, err := next(ctx, &r)
		o.cost += costOfMaking
		if c != nil {
			o.cost += c.making
			if c.Recipe != nil {
				o.draws = drawCosts{o.draws.count + 1, o.draws.total + c.making}
			}
		}
		switch {
		case errors.Is(err, errNoGrowth):
		case Refused(err):
			o.undrawn = err
		case err != nil:
			return o, err
		case c != nil:
			c.Bytes, c.digest = len(c.Input), sha256.Sum256(c.Input)
			o.cost += costOfAByte * time.Duration(c.Bytes)
			if !s.seen[c.digest] && !own[c.digest] {
				o.candidates, own[c.digest] = append(o.candidates, c), true
			}
		}
	}
	return o, ctx.Err()
}

// offAim is one class for all the answers that are not wanted, so that those which are get most of the search.
const offAim classes.Class = "not aimed at"

func (s *Search) observe(ctx context.Context, candidates []*Candidate, mostCost time.Duration) error {
	if s.Probe != nil {
		seen, err := s.Probe.Observe(ctx, inputsOf(candidates), mostCost)
		if err != nil {
			return err
		}
		for k, o := range seen {
			c := candidates[k]
			if c.Observation = o; o.Status == probe.Finished {
				if c.Class = s.classifier.Of(c.Input, o.Output); !s.Aims.Only.Admits(o.Output) {
					c.Class = offAim
				}
				c.Features = appendOutputFeatures(appendEdges(c.Features), c.Input, o.Output, c.Class)
			}
		}
	}
	for _, c := range candidates {
		if c.Bytes <= mostSmallBytes && (s.Dictionary.Words != nil || s.grammar.Program().Choices != nil) {
			if in, _ := s.treeOf(ctx, c); in != nil {
				c.Features = s.appendWords(c.Features, in, c.Class)
			}
		}
	}
	return ctx.Err()
}

// drawn completes a recipe with a seed, and draws it.
func (s *Search) drawn(ctx context.Context, r *chance.Rand, how recipe.Recipe, origin Origin) (*Candidate, error) {
	// The seed is exact for every reader of JSON.
	how.Version = s.Base.Version
	how.Seed, how.Patience = r.Word()>>32, max(how.Patience, patience)
	if most := s.Base.MaxBytes; most > 0 && (how.MaxBytes == 0 || most < how.MaxBytes) {
		how.MaxBytes = most
	}
	input, cost, err := how.DrawWithCost(ctx, s.grammar)
	return &Candidate{Input: input, Recipe: &how, Origin: origin, making: cost}, err
}

// Text returns the input of c, which may take drawing it again.
func (s *Search) Text(ctx context.Context, c *Candidate) ([]byte, error) {
	if c.Input != nil || c.Recipe == nil {
		return c.Input, nil
	}
	return c.Recipe.Draw(ctx, s.grammar)
}
