// Package suite plans a set of tests from a grammar alone, and records it in a
// manifest from which the same tests can be made again.
package suite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Options say what suite to plan. The zero value is the whole plan, with seed 0.
type Options struct {
	// Version is the sampler's; 0 is the latest.
	Version int
	Seed    uint64
	// Count is the number of tests in each folder, or 0 for what the plan needs.
	Count    int
	MaxBytes int64
	Jobs     int
	// Progress, if set, is told of each test as it is planned.
	Progress func(label string)
}

// Suite is a plan: how to make each test, and what the tests reach.
type Suite struct {
	Folders []*Folder
	// Warnings name the planned tests that could not be made.
	Warnings []string

	held int64
}

// maxHeld is how many bytes of its tests a plan holds. The rest are drawn again when they are asked for.
const maxHeld = 256 << 20

// Folder is the tests of the whole grammar, or of one subtask.
type Folder struct {
	Subtask  string // also the name of the folder; "" for the top one
	Grammar  *core.Grammar
	Tests    []Test
	Targets  *coverage.Map
	Statuses []Status // of each target
}

// Plan plans the tests of g. Unless g has a subtask chosen already, each of its
// subtasks gets a folder too. The result does not depend on Jobs.
func Plan(ctx context.Context, g *core.Grammar, o Options) (*Suite, error) {
	s := &Suite{Folders: []*Folder{{Grammar: g}}}
	if g.Options().Subtask == "" {
		for _, name := range g.Subtasks() {
			subtask, err := g.Subtask(name)
			if err != nil {
				return nil, err
			}
			s.Folders = append(s.Folders, &Folder{Subtask: name, Grammar: subtask})
		}
	}
	owners := map[string]*Folder{}
	for _, f := range s.Folders {
		f.Targets = coverage.New(f.Grammar)
		p := planner{
			searcher: searcher{f.Grammar, f.Targets, o.Seed, o.MaxBytes, o.Version},
			options:  o, suite: s, folder: f, owners: owners, hits: f.Targets.NewHits(),
		}
		if err := p.plan(ctx); err != nil && f.Subtask != "" {
			return nil, fmt.Errorf("subtask %s: %w", f.Subtask, err)
		} else if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Tests returns the tests of all the folders.
func (s *Suite) Tests() (tests []Test) {
	for _, f := range s.Folders {
		tests = append(tests, f.Tests...)
	}
	return tests
}

// planner fills one folder, with what matters most first, so that Count cuts off the least.
type planner struct {
	searcher
	options Options
	suite   *Suite
	folder  *Folder
	owners  map[string]*Folder // of each input so far, by digest
	tests   []*drawn
	hits    coverage.Hits
	// large is how the big tests are drawn: at the maximum, if that fits.
	large recipe.Recipe
}

// wish is a test that the plan would like.
type wish struct {
	label string
	recipe.Recipe
}

// fillBytes bounds random tests and, where the maximum is too large to make, the big ones.
const fillBytes = 16 << 20

// wishPatience keeps the tests that a suite can do without from taking seconds each to fail.
const wishPatience = 10

func (p *planner) plan(ctx context.Context) error {
	// The sampler's reason for having no input at all is the best error there is.
	least, err := p.draw(ctx, recipe.Recipe{Size: draw.Min, Values: draw.Min}, "min", 0, true)
	if refused(err) {
		least, err = p.draw(ctx, recipe.Recipe{Size: draw.Small}, "small", 0, true)
	}
	if err != nil {
		return err
	}
	p.add(least)
	for _, stage := range []func(context.Context) error{p.addMaximum, p.addTargets, p.addShapes, p.addFill} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	if len(p.tests) == 0 {
		p.keep(least) // each of its inputs is in another folder, and it may not be empty
	}
	for i, status := range p.folder.Statuses {
		if p.hits[i] {
			status = Hit
		}
		p.folder.Statuses[i] = status
	}
	for i, d := range p.tests {
		name := fileName(p.folder.Subtask, i+1, len(p.tests), d.label)
		p.folder.Tests = append(p.folder.Tests, Test{Name: name, Subtask: p.folder.Subtask, Recipe: d.Recipe, Flags: d.Flags(), Bytes: d.bytes, SHA256: d.digest, input: d.input})
	}
	return nil
}

func (p *planner) isFull() bool { return p.options.Count > 0 && len(p.tests) >= p.options.Count }

func (p *planner) isRepeat(d *drawn) bool { return p.owners[d.digest] != nil }

// add keeps a test if it is new and there is room.
func (p *planner) add(d *drawn) bool {
	if p.isRepeat(d) || p.isFull() {
		return false
	}
	p.keep(d)
	return true
}

func (p *planner) keep(d *drawn) {
	if p.suite.held += d.bytes; p.suite.held > maxHeld {
		d.input = nil
	}
	p.tests, p.owners[d.digest] = append(p.tests, d), p.folder
	p.hits.Add(d.hits)
	if p.options.Progress != nil {
		p.options.Progress(d.label)
	}
}

func (p *planner) warn(label string, err error) {
	if p.folder.Subtask != "" {
		label = p.folder.Subtask + "/" + label
	}
	p.suite.Warnings = append(p.suite.Warnings, fmt.Sprintf("no test %q: %v", label, err))
}

// outcome is a drawn wish, or why the sampler refused it.
type outcome struct {
	*drawn
	refusal error
}

// grant draws wishes in parallel, and passes them to take in order until the folder is full.
func (p *planner) grant(ctx context.Context, wishes iter.Seq2[int, wish], take func(wish, outcome) error) error {
	type numbered struct {
		wish
		attempt int
	}
	items := func(yield func(numbered) bool) {
		for attempt, w := range wishes {
			if p.isFull() || !yield(numbered{w, attempt}) {
				return
			}
		}
	}
	// Measuring costs more than drawing, and is of no use once every target is hit.
	measure := false
	for i, hit := range p.hits {
		measure = measure || !hit && !p.targets.Targets[i].Impossible
	}
	return parallel.Ordered(ctx, max(1, p.options.Jobs), items, func(ctx context.Context, w numbered) (outcome, error) {
		if w.label != "max" {
			w.Patience = wishPatience
		}
		d, err := p.draw(ctx, w.Recipe, w.label, w.attempt, measure)
		if refused(err) {
			return outcome{refusal: err}, nil
		}
		return outcome{drawn: d}, err
	}, func(w numbered, o outcome) error {
		if p.isFull() {
			return parallel.Stop
		}
		return take(w.wish, o)
	})
}

func (p *planner) addOrWarn(w wish, o outcome) error {
	if o.refusal != nil {
		p.warn(w.label, o.refusal)
	} else {
		p.add(o.drawn)
	}
	return nil
}

// addMaximum adds the largest input, and settles how the other big tests are drawn.
func (p *planner) addMaximum(ctx context.Context) error {
	wishes := []wish{{"max", recipe.Recipe{Size: draw.Max}}}
	// A path or a sorted array does its harm as one long case, not as many short ones.
	if fewest := p.fewestCases(); fewest != "" {
		wishes = append(wishes, wish{draw.OneBig.String(), recipe.Recipe{Size: draw.Max, Where: fewest}})
	}
	p.large = recipe.Recipe{MaxBytes: fillBytes}
	largest := int64(0)
	return p.grant(ctx, slices.All(wishes), func(w wish, o outcome) error {
		// If one case is far smaller than the maximum, the cases there are long already.
		if o.refusal == nil && 8*o.bytes >= largest {
			p.large, largest = recipe.Recipe{Size: draw.Max, Where: w.Where}, o.bytes
		}
		return p.addOrWarn(w, o)
	})
}

// fewestCases returns a constraint such as `t = 1` if the input is a list of
// test cases: its only size at the top counts passes that have sizes of their own.
func (p *planner) fewestCases() (constraint string) {
	nested := false
	for _, t := range p.targets.Targets {
		switch {
		case t.Kind != coverage.Least || !t.IsSize:
		case t.Var.Scope.Parent != nil:
			nested = true
		case constraint != "" || t.Var.Dims > 0 || t.Var.Type != program.Integer:
			return ""
		default:
			constraint = fmt.Sprint(t.Var.Name, " = ", num.Max(t.Value, num.Int(1)))
		}
	}
	if !nested {
		return ""
	}
	return constraint
}

func (p *planner) addTargets(ctx context.Context) error {
	p.folder.Statuses = make([]Status, len(p.hits))
	for i := range p.hits {
		if p.hits[i] {
			continue
		}
		d, status, err := p.witness(ctx, i, p.isRepeat)
		if err != nil {
			return err
		}
		// A subtask is judged alone, so a bound of its own outweighs a repeat from another folder.
		if p.folder.Statuses[i] = min(status, Missed); d != nil && !p.isFull() && p.owners[d.digest] != p.folder {
			p.keep(d)
		}
	}
	return nil
}

func (p *planner) addShapes(ctx context.Context) error {
	var wishes []wish
	for _, values := range []draw.Mode{draw.Max, draw.Min} {
		r := p.large
		r.Values = values
		wishes = append(wishes, wish{"max-values-" + values.String(), r})
	}
	for _, shape := range draw.Shapes(p.grammar.Program()) {
		r := p.large
		if shape == draw.OneBig && r.Where != "" {
			continue // addMaximum has made it
		}
		if r.Shape = shape; r.Where != "" && (shape == draw.ManySmall || !p.hasPlace(r.Where, shape)) {
			r.Where = ""
		}
		wishes = append(wishes, wish{shape.String(), r})
	}
	// Where there are several sizes, one large beside small ones is a case of its own.
	if sizes := p.largestSizes(); len(sizes) > 1 && p.large.Size == draw.Max {
		for _, t := range sizes {
			r := constrainedTo(t)
			r.Size = draw.Min
			wishes = append(wishes, wish{"only-" + labelOf(t), *r})
		}
	}
	return p.grant(ctx, slices.All(wishes), func(w wish, o outcome) error {
		if errors.Is(o.refusal, draw.ErrUnsatisfiable) {
			return nil // no valid input has that shape
		}
		return p.addOrWarn(w, o)
	})
}

// hasPlace reports whether a shape still applies under a constraint.
func (p *planner) hasPlace(constraint string, shape draw.Shape) bool {
	g, err := p.grammar.Where(constraint)
	return err == nil && slices.Contains(draw.Shapes(g.Program()), shape)
}

// largestSizes returns the upper bounds that were hit, of the variables that decide how long an input is.
func (p *planner) largestSizes() (sizes []coverage.Target) {
	for i, t := range p.targets.Targets {
		if p.hits[i] && t.Kind == coverage.Greatest && t.IsSize && t.Var.Name != "" && t.Var.Dims == 0 {
			sizes = append(sizes, t)
		}
	}
	return sizes
}

// addFill adds random tests of several magnitudes: one round of them, or as many as Count needs.
func (p *planner) addFill(ctx context.Context) error {
	round := []wish{
		{"random-tiny", recipe.Recipe{Size: draw.Small, Values: draw.Small}},
		{"random-small", recipe.Recipe{Size: draw.Small}},
		{"random-1k", recipe.Recipe{Values: draw.Log, MaxBytes: 1 << 10}},
		{"random-10k", recipe.Recipe{MaxBytes: 10 << 10}},
		{"random-100k", recipe.Recipe{Values: draw.Edge, MaxBytes: 100 << 10}},
		{"random-log", recipe.Recipe{Size: draw.Log, Values: draw.Log, MaxBytes: fillBytes}},
		{"random-large", recipe.Recipe{MaxBytes: fillBytes}},
	}
	// After this many draws in a row that add nothing, the grammar's inputs are taken to have run out.
	patience, idle := 100+10*p.options.Count, 0
	wishes := func(yield func(int, wish) bool) {
		for k := 0; (p.options.Count > 0 || k < len(round)) && yield(k, round[k%len(round)]); k++ {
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
	if err == nil && p.options.Count > len(p.tests) {
		p.warn(fmt.Sprint("number ", len(p.tests)+1), errors.New("the sampler found no more different inputs"))
	}
	return err
}
