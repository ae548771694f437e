package suite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// The tests that the grammar alone calls for.

// wish is a test that the plan would like.
type wish struct {
	label string
	kind  kind
	recipe.Recipe
	// isGuess is as in swarm.Corner.
	isGuess bool
}

// fillBytes bounds random tests and, where the maximum is too large to make, the big ones.
const fillBytes = 16 << 20

// wishPatience keeps the tests that a suite can do without from taking seconds each to fail.
const wishPatience = 10

// addFirst adds the samples and the least input, which it returns. No limit on time stops it.
func (p *planner) addFirst(ctx context.Context) (*drawn, error) {
	// The sampler's reason for having no input at all is the best error there is.
	least, err := p.draw(ctx, recipe.Recipe{Size: draw.Min, Values: draw.Min}, "min", 0, true)
	if guide.Refused(err) {
		least, err = p.draw(ctx, recipe.Recipe{Size: draw.Small}, "small", 0, true)
	}
	if errors.Is(err, draw.ErrGaveUp) && p.aims.Only == nil {
		if samples := p.ownSamples(ctx); len(samples) > 0 {
			p.warnf("the sampler found no input, so all tests are edits of the samples: %v", err)
			p.onlyEdits = true
			least, err = p.given(ctx, slices.MinFunc(samples, func(a, b []byte) int { return len(a) - len(b) }), "sample", true)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := p.addSamples(ctx); err != nil {
		return nil, err
	}
	if err := p.solve(ctx, least); err != nil {
		return nil, err
	}
	p.add(least)
	p.large, p.largest = recipe.Recipe{MaxBytes: fillBytes}, least.bytes
	p.folder.Statuses = slices.Repeat([]Status{Missed}, len(p.hits))
	return least, nil
}

// missesTargets reports whether it is still of use to measure a test.
func (p *planner) missesTargets() bool {
	for i, hit := range p.hits {
		if !hit && !p.targets.Targets[i].Impossible {
			return true
		}
	}
	return false
}

// outcome is a drawn wish, or why the sampler refused it.
type outcome struct {
	*drawn
	refusal error
}

// grant draws and solves wishes in parallel, and passes them to take in order until the folder is full.
func (p *planner) grant(ctx context.Context, wishes iter.Seq2[int, wish], take func(wish, outcome) error) error {
	type numbered struct {
		wish
		attempt int
	}
	var waiting []string
	items := func(yield func(numbered) bool) {
		for attempt, w := range wishes {
			if waiting = append(waiting, w.label); p.room() <= 0 || !yield(numbered{w, attempt}) {
				return
			}
		}
	}
	measure, share := p.missesTargets(), p.timeOfAWish(ctx)
	err := parallel.Ordered(ctx, max(1, p.options.Jobs), items, func(ctx context.Context, w numbered) (outcome, error) {
		drawing, cancel := ctx, func() {}
		if w.label != "max" {
			w.Patience = wishPatience
		}
		if w.kind != ends && share > 0 {
			drawing, cancel = context.WithTimeout(ctx, share)
		}
		defer cancel()
		d, err := p.draw(drawing, w.Recipe, w.label, w.attempt, measure)
		switch {
		case guide.Refused(err):
			return outcome{refusal: err}, nil
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
			return outcome{refusal: errLate}, nil
		case err != nil:
			return outcome{}, err
		}
		d.kind = w.kind
		return outcome{drawn: d}, p.solve(ctx, d)
	}, func(w numbered, o outcome) error {
		if waiting = waiting[1:]; p.room() <= 0 {
			return parallel.Stop
		}
		p.report(w.label)
		p.isCut = p.isCut || errors.Is(o.refusal, errLate)
		return take(w.wish, o)
	})
	if errors.Is(err, context.DeadlineExceeded) && len(waiting) > 0 {
		p.warn(waiting[0], err)
	}
	return err
}

var errLate = errors.New("it could not be made in time")

// timeOfAWish keeps one draw from using up the time of its step, unless all large ones take as long. It is 0 for no limit.
func (p *planner) timeOfAWish(ctx context.Context) time.Duration {
	deadline, isTimed := ctx.Deadline()
	if !isTimed {
		return 0
	}
	return max(time.Until(deadline)/3, 4*p.largeCost, time.Second)
}

func (p *planner) addOrWarn(w wish, o outcome) error {
	if o.refusal != nil {
		p.warn(w.label, o.refusal)
	} else {
		p.add(o.drawn)
	}
	return nil
}

func (p *planner) measureReach(ctx context.Context) error {
	return p.keepReach(guide.Reach(ctx, p.grammar, p.reachRecipe()))
}

// measureFarReach finds a size for the large tests, if the largest was not made though small ones come with ease.
func (p *planner) measureFarReach(ctx context.Context) (err error) {
	if p.large.Size == draw.Max {
		return nil
	}
	if p.reach == 0 {
		err = p.keepReach(guide.FarReach(ctx, p.grammar, p.reachRecipe(), fillBytes))
	}
	p.largest = max(p.largest, p.reach)
	return err
}

func (p *planner) reachRecipe() recipe.Recipe {
	return p.aims.Only.Shrunk(recipe.Recipe{Seed: p.seedFor("reach", 0), Version: p.version, MaxBytes: p.maxBytes})
}

func (p *planner) keepReach(reach int64, err error) error {
	if p.reach = reach; reach > 0 {
		p.large.MaxBytes = reach
	}
	return err
}

// addMaximum adds the largest input, and settles how the other big tests are drawn.
func (p *planner) addMaximum(ctx context.Context) error {
	var wishes []wish
	for _, c := range swarm.Maxima(p.grammar.Program(), recipe.Recipe{}) {
		wishes = append(wishes, wish{label: c.Label, kind: ends, Recipe: c.Recipe})
	}
	return p.grant(ctx, slices.All(wishes), func(w wish, o outcome) error {
		if o.refusal == nil && swarm.IsNearly(o.bytes, p.largest) {
			p.large, p.largest, p.largeCost = w.Recipe, o.bytes, o.cost
		}
		return p.addOrWarn(w, o)
	})
}

func (p *planner) addTargets(ctx context.Context) error {
	// Those that need a large input come last, since they may use up the time.
	var small, large []int
	for i, t := range p.targets.Targets {
		if t.IsSize && t.Kind == coverage.Greatest {
			large = append(large, i)
		} else {
			small = append(small, i)
		}
	}
	for _, i := range append(small, large...) {
		if p.hits[i] {
			continue
		}
		d, status, err := p.witness(ctx, i, p.isRepeat)
		if err != nil {
			return err
		}
		// A subtask is judged alone, so a bound of its own outweighs a repeat from another folder.
		if p.folder.Statuses[i] = min(status, Missed); d != nil && p.room() > 0 && p.owners[d.digest] != p.folder {
			if err := p.solve(ctx, d); err != nil {
				return err
			}
			if !p.isOffAim(d) {
				p.keep(d)
			}
		}
	}
	return nil
}

// random returns a stream that depends on the folder and the purpose.
func (p *planner) random(purpose string) *chance.Rand {
	return new(chance.Seeded(p.seedFor(purpose, 0), 0))
}

// These bound the corners of a folder: by their share of its room, by their bytes, and by what it costs to draw them.
const (
	cornersInHundred = 36
	cornerBytes      = 200 << 20
	fewestCorners    = 10
	cornerBudget     = 30 * time.Second
	costOfGivingUp   = 3 * time.Second
)

func (p *planner) addCorners(ctx context.Context) error {
	quota := min(p.spare*cornersInHundred/100, max(fewestCorners, int(cornerBytes/max(p.largest, 1))))
	var wishes []wish
	for _, c := range swarm.New(p.grammar, p.dictionary).Corners(p.random("corners"), p.large) {
		wishes = append(wishes, wish{label: Slug(c.Label), kind: corner, Recipe: c.Recipe, isGuess: c.IsGuess})
	}
	if quota == 0 {
		return nil
	}
	budget := cornerBudget
	return p.grant(ctx, slices.All(wishes), func(w wish, o outcome) error {
		switch {
		case errors.Is(o.refusal, draw.ErrUnsatisfiable): // no valid input has that shape
		case o.refusal != nil:
			if !w.isGuess || errors.Is(o.refusal, errLate) {
				p.warn(w.label, o.refusal)
			}
			if errors.Is(o.refusal, draw.ErrGaveUp) {
				budget -= costOfGivingUp
			}
		default:
			if budget -= o.cost; p.add(o.drawn) {
				quota--
			}
		}
		if quota == 0 || budget <= 0 {
			return parallel.Stop
		}
		return nil
	})
}

// addMiddle adds tests that are too long for the search, and too short for a limit to decide their answer.
func (p *planner) addMiddle(ctx context.Context) error {
	// A draw that keeps less than this share of its limit is not what its name says, and another takes its place.
	const inHundred, triesOfATest, share = 8, 3, 16
	s, r := swarm.New(p.grammar, p.dictionary), p.random("middle")
	tests := p.spare * inHundred / 100
	quota := tests
	var wishes []wish
	for k := range triesOfATest * tests {
		size := [...]int64{10, 100, 3, 30, 1000}[k%5]
		w := wish{label: fmt.Sprintf("random-%dk", size), kind: middle, Recipe: recipe.Recipe{MaxBytes: size << 10}}
		if k > 0 {
			w.label, w.Recipe = fmt.Sprintf("varied-%dk", size), s.Vary(r, w.Recipe)
		}
		if w.MaxBytes < 2*p.largest {
			wishes = append(wishes, w)
		} else if k < tests {
			quota--
		}
	}
	if quota == 0 {
		return nil
	}
	return p.grant(ctx, slices.All(wishes), func(w wish, o outcome) error {
		if o.refusal == nil && !o.lacksAnswer() && share*o.bytes >= w.MaxBytes && p.add(o.drawn) {
			if quota--; quota == 0 {
				return parallel.Stop
			}
		}
		return nil
	})
}

// addFill adds random tests of several magnitudes, if a number of tests was asked for and the search found too few.
func (p *planner) addFill(ctx context.Context) error {
	if p.options.Count == 0 || p.room() <= 0 {
		return nil
	}
	round := []wish{
		{label: "random-tiny", kind: small, Recipe: recipe.Recipe{Size: draw.Small, Values: draw.Small}},
		{label: "random-small", kind: small, Recipe: recipe.Recipe{Size: draw.Small}},
		{label: "random-1k", kind: small, Recipe: recipe.Recipe{Values: draw.Log, MaxBytes: 1 << 10}},
		{label: "random-10k", kind: middle, Recipe: recipe.Recipe{MaxBytes: 10 << 10}},
		{label: "random-100k", kind: middle, Recipe: recipe.Recipe{Values: draw.Edge, MaxBytes: 100 << 10}},
		{label: "random-log", kind: middle, Recipe: recipe.Recipe{Size: draw.Log, Values: draw.Log, MaxBytes: fillBytes}},
		{label: "random-large", kind: middle, Recipe: recipe.Recipe{MaxBytes: fillBytes}},
	}
	// After this many draws in a row that add nothing, the grammar's inputs are taken to have run out.
	patience, idle := 100+10*p.options.Count, 0
	wishes := func(yield func(int, wish) bool) {
		for k := 0; yield(k, round[k%len(round)]); k++ {
		}
	}
	refusals := map[string]bool{}
	err := p.grant(ctx, wishes, func(w wish, o outcome) error {
		if idle++; o.refusal != nil {
			refusals[w.label] = true
		} else if p.add(o.drawn) {
			idle = 0
		}
		if idle > patience || len(refusals) == len(round) {
			return parallel.Stop
		}
		return nil
	})
	if err == nil && p.room() > 0 {
		p.warn(fmt.Sprint("number ", len(p.tests)+1), errors.New("the sampler found no more different inputs"))
	}
	return err
}
