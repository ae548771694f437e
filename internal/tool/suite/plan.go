// Package suite plans a set of tests from a grammar and, if there is one, a right
// solution. It records them in a manifest, from which the same tests can be made again.
package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// DefaultCount is the most tests that a folder gets unless a number is asked for. Two digits number them.
const DefaultCount = 99

// Options say what suite to plan. The zero value is the whole plan, with seed 0 and no solution.
type Options struct {
	// Version is the sampler's; 0 is the latest.
	Version int
	Seed    uint64
	// Count is the number of tests in each folder, or 0 for up to DefaultCount.
	Count    int
	MaxBytes int64
	Jobs     int
	// Time bounds the planning; 0 leaves that to the plan's own budgets, which go by no clock.
	Time time.Duration

	// Aim and Draws, as in a recipe, hold for every test. Without them, each aim of the grammar gets some tests.
	Aim   string
	Draws []string

	// Samples and the examples of the Statement are the first tests, unless they are kept Apart. The search starts
	// from them.
	Samples   []textfile.File
	Statement textfile.File
	Apart     bool

	// Jury guides the search, unless it is nil. Wrong needs it.
	Jury  *Jury
	Wrong []Wrong
	// OnlyCatching plans no tests but those that catch Wrong, for a caller that has the others.
	OnlyCatching bool
	// NeedsAnswers ends the plan of a folder as soon as a test has no answer, for a caller that must then give up.
	NeedsAnswers bool
	// Progress, if set, is told what is being done.
	Progress func(step string)
}

// Wrong is a solution that some test of each of these subtasks must catch; "" is the whole problem.
type Wrong struct {
	*runner.Program
	Subtasks []string
}

// Suite is a plan: how to make each test, and what the tests reach.
type Suite struct {
	Folders []*Folder
	// Warnings name the planned tests that could not be made, and the like.
	Warnings []string
	// Uncaught names the wrong solutions that pass all the tests of a folder that should catch them.
	Uncaught []string

	held int64
}

// maxHeld is how many bytes of its tests and answers a plan holds. The rest are made again when they are asked for.
const maxHeld = 512 << 20

// Folder is the tests of the whole grammar, or of one subtask.
type Folder struct {
	Subtask  string // also the name of the folder; "" for the top one
	Grammar  *core.Grammar
	Tests    []Test
	Targets  *coverage.Map
	Statuses []Status // of each target
}

// shared is what the planners of all folders have in common.
type shared struct {
	options    Options
	suite      *Suite
	owners     map[string]*Folder // of each input so far, by digest
	samples    [][]byte
	dictionary swarm.Dictionary
	probes     map[*runner.Program]*probe.Probe
	// isCut means that Time has ended a step.
	isCut bool
	// overtime is what the wrong solutions have taken beyond it. The folders after them are not to pay for that.
	overtime time.Duration
}

// Plan plans the tests of g. Unless g has a subtask chosen already, each of its
// subtasks gets a folder too. The result does not depend on Jobs, unless Time cuts it short.
func Plan(ctx context.Context, g *core.Grammar, o Options) (*Suite, error) {
	start, s := time.Now(), &Suite{Folders: []*Folder{{Grammar: g}}}
	subtasks, err := SubtasksOf(g)
	if err != nil {
		return nil, err
	}
	for _, subtask := range subtasks {
		s.Folders = append(s.Folders, &Folder{Subtask: subtask.Options().Subtask, Grammar: subtask})
	}
	all := &shared{options: o, suite: s, owners: map[string]*Folder{}, probes: map[*runner.Program]*probe.Probe{}}
	if err := all.readHints(ctx, g); err != nil {
		return nil, err
	}
	for i, f := range s.Folders {
		f.Targets = coverage.New(f.Grammar)
		p := planner{
			searcher: searcher{grammar: f.Grammar, targets: f.Targets, seed: o.Seed, maxBytes: o.MaxBytes, version: o.Version},
			shared:   all, folder: f, hits: f.Targets.NewHits(), count: cmp.Or(o.Count, DefaultCount), start: time.Now(),
		}
		if o.OnlyCatching && p.mustCatch() == nil {
			continue
		}
		if o.Time > 0 {
			p.time = max((o.Time+all.overtime-time.Since(start))/time.Duration(len(s.Folders)-i), 1)
		}
		if err := p.plan(ctx); errors.Is(err, draw.ErrUnsatisfiable) && f.Subtask != "" && o.Aim != "" {
			all.warnf("subtask %s has no tests, since no input of aim %s is in it", f.Subtask, o.Aim)
			f.Statuses = make([]Status, len(p.hits))
		} else if err != nil && f.Subtask != "" {
			return nil, fmt.Errorf("subtask %s: %w", f.Subtask, err)
		} else if err != nil {
			return nil, err
		}
	}
	if all.isCut && o.Time == 0 {
		all.warnf("the search was cut short, since the solution takes far longer than its steps suggest; " +
			"the seed may give other tests next time")
	} else if all.isCut {
		all.warnf("--time %v cut the planning short, so the seed may give other tests next time; "+
			"the manifest gives these", o.Time)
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

func (s *shared) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.suite.Warnings, warning) {
		s.suite.Warnings = append(s.suite.Warnings, warning)
	}
}

// planner fills one folder, with what matters most first, so that a low count cuts off the least.
type planner struct {
	searcher
	*shared
	folder *Folder
	count  int
	// time is this folder's share of Options.Time, from start on.
	time  time.Duration
	start time.Time
	// untimed is the context of the whole plan, without the deadline of a step.
	untimed context.Context

	tests []*drawn
	hits  coverage.Hits
	// large is how the big tests are drawn: at the maximum, if that fits. largest is about their length, and
	// largeCost what it takes to draw one.
	large     recipe.Recipe
	largest   int64
	largeCost time.Duration
	// reach is as guide.Reach gives it.
	reach  int64
	search *guide.Search
	// onlyEdits means that the sampler finds no input, though there are samples.
	onlyEdits bool
	// isOfOneAim marks the planner of an aim's share of a folder.
	isOfOneAim bool
	// wasHurried means that the time ended one of that aim's steps.
	wasHurried bool
	// spare is the room that was left for all but the samples, the ends and the targets.
	spare int
}

// A step of the plan ends once so many hundredths of the folder's time are over.
type step struct {
	name  string
	run   func(context.Context) error
	until time.Duration
}

const smallTests = "small tests"

func (p *planner) plan(ctx context.Context) error {
	p.untimed = ctx
	if err := p.findAims(); err != nil {
		return err
	}
	least, err := p.addFirst(ctx)
	if err != nil {
		return err
	}
	if err := p.take(ctx, step{"the sampler's reach", p.measureReach, 5}); err != nil {
		return err
	}
	for _, s := range p.steps() {
		if p.options.NeedsAnswers && slices.ContainsFunc(p.tests, (*drawn).lacksAnswer) {
			break
		}
		if err := p.take(ctx, s); err != nil {
			return err
		}
	}
	if len(p.tests) == 0 && p.isOffAim(least) {
		return p.noTestOfAim(nil)
	} else if len(p.tests) == 0 {
		p.keep(least) // each of its inputs is in another folder, and it may not be empty
	}
	if p.options.OnlyCatching {
		p.tests = slices.DeleteFunc(p.tests, func(d *drawn) bool { return !d.isNeeded && d.kind != catching })
	}
	p.finish()
	return nil
}

func (p *planner) steps() []step {
	if p.options.OnlyCatching {
		return []step{
			{"the largest test", p.addMaximum, 10},
			{"instrumenting", p.instrument, 25},
			{"small inputs", p.explore, 40},
			{"the wrong solutions", p.catchWrong, 100},
		}
	}
	// Where the sampler's reach is short, the planned large tests mostly fail, so their time goes to the search.
	until := func(usually, ifShort time.Duration) time.Duration {
		if p.reach > 0 {
			return ifShort
		}
		return usually
	}
	steps := []step{
		{"the largest test", p.addMaximum, until(30, 12)},
		{"the bounds", p.addTargets, until(38, 18)},
		{"the sampler's reach", p.measureFarReach, 43},
		{"instrumenting", p.instrument, 48},
		{"small inputs", p.explore, until(56, 52)},
		{"packed test cases", p.addPacks, until(60, 56)},
		{"large tests", p.addCorners, until(72, 60)},
		{"the hardest inputs", p.addHardest, 86},
		{"tests of middle size", p.addMiddle, 89},
		{smallTests, p.addSmall, 99},
		{"random tests", p.addFill, 100},
	}
	if p.onlyEdits {
		steps = []step{
			{"instrumenting", p.instrument, 30},
			{"small inputs", p.explore, 50},
			{"packed test cases", p.addPacks, 55},
			{"the hardest inputs", p.addHardest, 86},
			{smallTests, p.addSmall, 100},
		}
	}
	if p.aims.Offered != nil {
		steps = p.withAims(steps)
	}
	if p.mustCatch() == nil {
		return steps
	}
	for i := range steps {
		steps[i].until = steps[i].until * 2 / 3
	}
	return append(steps, step{"the wrong solutions", p.catchWrong, 100})
}

// take runs a step, which keeps what it has made when its time is over.
func (p *planner) take(ctx context.Context, s step) error {
	p.report(s.name)
	var limit time.Duration
	if p.time > 0 {
		// A step that starts late still gets a little, and the one that makes most of the tests gets more.
		least := p.time / 50
		if s.name == smallTests {
			least = p.time / 10
		}
		limit = max(time.Until(p.start.Add(p.time/100*s.until)), least, time.Nanosecond)
	}
	_, err := p.within(ctx, limit, s.run)
	return err
}

// within gives run so much time, or with 0 all that ctx has. To run out of that limit is no error, but is noted.
func (p *planner) within(ctx context.Context, limit time.Duration, run func(context.Context) error) (isCut bool, err error) {
	timed, cancel := ctx, func() {}
	if limit != 0 {
		timed, cancel = context.WithTimeout(ctx, limit)
	}
	defer cancel()
	if err = run(timed); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		p.isCut = true
		return true, nil
	}
	return false, err
}

// twoThirdsOf returns that much of the time that ctx has left, or 0 if it has no deadline.
func twoThirdsOf(ctx context.Context) time.Duration {
	if deadline, isTimed := ctx.Deadline(); isTimed {
		return time.Until(deadline) * 2 / 3
	}
	return 0
}

func (p *planner) report(step string) {
	if p.options.Progress != nil {
		p.options.Progress(strings.TrimPrefix(p.folder.Subtask+": "+step, ": "))
	}
}

// finish puts the tests in the folder, the small before the large.
func (p *planner) finish() {
	for i := range p.folder.Statuses {
		if p.hits[i] {
			p.folder.Statuses[i] = Hit
		} else if p.targets.Targets[i].Impossible {
			p.folder.Statuses[i] = Unreachable // even if there was no time to look at it
		}
	}
	slices.SortStableFunc(p.tests, func(a, b *drawn) int { return cmp.Compare(a.kind, b.kind) })
	for i, d := range p.tests {
		t := Test{
			Name: fileName(p.folder.Subtask, i+1, len(p.tests), d.label), Subtask: p.folder.Subtask,
			Recipe: d.recipe, Literal: d.literal,
			Flags: []string{}, Bytes: d.bytes, SHA256: d.digest, input: d.input, answer: d.answer,
		}
		if d.recipe != nil {
			t.Flags = d.recipe.Flags()
		}
		p.folder.Tests = append(p.folder.Tests, t)
	}
}

func (p *planner) room() int { return p.count - len(p.tests) }

func (p *planner) isRepeat(d *drawn) bool { return p.owners[d.digest] != nil }

// add keeps a test if it is new and there is room.
func (p *planner) add(d *drawn) bool {
	if p.isRepeat(d) || p.isOffAim(d) || p.room() <= 0 {
		return false
	}
	p.keep(d)
	return true
}

func (p *planner) keep(d *drawn) {
	size := d.bytes
	if d.answer != nil {
		size += int64(len(d.answer.text))
	}
	if p.suite.held += size; p.suite.held > maxHeld && size > smallBytes {
		d.input, d.answer = nil, nil
	}
	p.tests, p.owners[d.digest] = append(p.tests, d), p.folder
	if p.hits.Add(d.hits); d.retreat != nil {
		p.warnf("%v", d.retreat)
	}
}

func (p *planner) warn(label string, err error) {
	if p.isOfOneAim {
		label = Slug(p.aims.Only.Name + " " + label)
	}
	if p.folder.Subtask != "" {
		label = p.folder.Subtask + "/" + label
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w, and those of its kind that were to follow are left out too", errLate)
	}
	p.warnf("no test %q: %v", label, err)
}
