package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// The tests that are chosen by what the solution does.

// These are about the CPU time that each search of a folder may take. The folders of subtasks get less.
const (
	smallBudget = 20 * time.Second
	largeBudget = 16 * time.Second
	// backstop ends either by the clock, for a solution whose time goes where no step is counted, as in memset.
	backstop = 2 * time.Minute
)

func (p *planner) budget(whole time.Duration) time.Duration {
	if p.folder != p.suite.Folders[0] {
		whole /= time.Duration(len(p.suite.Folders))
	}
	tests := p.spare
	if p.aims.Only.HasAnswer() {
		tests *= answerEffort
	}
	return whole * time.Duration(min(tests, DefaultCount/2)) / (DefaultCount / 2)
}

// solve gives d its answer, if there is a solution.
func (p *planner) solve(ctx context.Context, d *drawn) (err error) {
	if p.options.Jury == nil {
		return nil
	}
	d.answer, err = p.options.Jury.answer(ctx, d.input)
	return err
}

// probeOf instruments a program once for all folders.
func (p *planner) probeOf(ctx context.Context, program *runner.Program) (*probe.Probe, error) {
	if p.probes[program] != nil {
		return p.probes[program], nil
	}
	const mostTrials = 6
	var trial [][]byte
	for _, d := range p.tests {
		if (d.bytes <= smallBytes || trial == nil && d.input != nil) && len(trial) < mostTrials {
			trial = append(trial, d.input)
		}
	}
	opened, err := probe.Open(ctx, program, p.options.Jury.Judging, trial)
	if errors.Is(err, context.DeadlineExceeded) {
		opened, p.isCut = probe.OfOutput(program, p.options.Jury.Judging.Limits), true
		opened.Lack = "there was no time to instrument it"
	} else if err != nil {
		return nil, err
	}
	p.probes[program] = opened
	if opened.Lack != "" {
		p.warnf("the search sees only the output of %s, and not its branches: %s", program.Name, opened.Lack)
	}
	return opened, nil
}

// newSearch starts one that is guided by a program, unless that is nil.
func (p *planner) newSearch(ctx context.Context, program *runner.Program, purpose string) (*guide.Search, error) {
	o := guide.Options{
		Base: recipe.Recipe{Seed: p.seedFor(purpose, 0), Version: p.version, MaxBytes: p.maxBytes},
		Aims: p.aims, Jobs: p.options.Jobs, Samples: p.ownSamples(ctx), Dictionary: p.dictionary,
	}
	if program != nil {
		var err error
		if o.Probe, err = p.probeOf(ctx, program); err != nil {
			return nil, err
		}
	}
	return guide.New(ctx, p.grammar, o)
}

// guidingSolution returns nil if there is none, or it has answered nothing so far.
func (p *planner) guidingSolution() *runner.Program {
	hasAnswer := func(d *drawn) bool { return !d.lacksAnswer() }
	if p.options.Jury == nil || p.tests != nil && !slices.ContainsFunc(p.tests, hasAnswer) {
		return nil
	}
	return p.options.Jury.Solution
}

func (p *planner) needsSearch() bool { return p.room() > 0 || p.mustCatch() != nil && !p.isOfOneAim }

// instrument is a step of its own, so that a slow build does not use up the time of the search.
func (p *planner) instrument(ctx context.Context) (err error) {
	if solution := p.guidingSolution(); solution != nil && p.needsSearch() {
		_, err = p.probeOf(ctx, solution)
	}
	return err
}

// explore gathers the small candidates.
func (p *planner) explore(ctx context.Context) (err error) {
	p.spare = p.room()
	if !p.needsSearch() {
		return nil
	}
	if p.search, err = p.newSearch(ctx, p.guidingSolution(), "search"); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, backstop)
	defer cancel()
	report := func() { p.report(plural.Of(len(p.search.Small), "small input")) }
	return p.search.Explore(ctx, p.budget(smallBudget), p.spare, report)
}

// adopt makes a test of a candidate. It returns nil for a repeat, for one off the aim, and for one that is
// too long to record unless it is to catch a wrong solution.
func (p *planner) adopt(ctx context.Context, s *guide.Search, c *guide.Candidate, label string, k kind) (*drawn, error) {
	input, err := s.Text(ctx, c)
	if err != nil {
		return nil, err
	}
	d := &drawn{}
	if c.Recipe == nil {
		d, err = p.given(ctx, input, label, p.missesTargets())
	} else {
		d, err = p.measured(ctx, input, label, p.missesTargets())
		d.recipe = c.Recipe
	}
	d.kind = k
	if err != nil || p.isRepeat(d) || k != catching && len(d.literal.Gzip) > mostPackedBytes {
		return nil, err
	}
	if err := p.solve(ctx, d); err != nil || p.isOffAim(d) {
		return nil, err
	}
	return d, nil
}

// addSmall fills the folder with the best of the small candidates.
func (p *planner) addSmall(ctx context.Context) error {
	if p.search == nil || p.aims.Only.SetsSizes() {
		return nil
	}
	var failed []*drawn
	defer func() { p.warnOfFailures(failed) }()
	for _, c := range guide.Ending(probe.Failed, p.search.Small) {
		if d, err := p.adopt(ctx, p.search, c, "", small); err != nil {
			return err
		} else if d != nil && d.lacksAnswer() {
			failed = append(failed, d)
		}
	}
	// An input on which the solution fails may break a promise of the story, so it is no test.
	const mostFailures = 10 * DefaultCount
	for c, choice := range p.search.Choose() {
		if p.room() <= 0 || len(failed) > mostFailures {
			break
		}
		d, err := p.adopt(ctx, p.search, c, labelOfChoice(c, choice.Reason), small)
		switch {
		case err != nil:
			return err
		case d == nil:
		case d.lacksAnswer():
			failed = append(failed, d)
		default:
			p.keep(d)
			choice.Keep()
		}
	}
	return nil
}

// addPacks adds tests that each hold many of the small candidates, as their test cases.
func (p *planner) addPacks(ctx context.Context) error {
	const inHundred = 6
	if p.search == nil || p.search.Probe == nil || p.aims.Only.SetsSizes() {
		return nil
	}
	packs, err := p.search.Packs(ctx, (p.spare*inHundred+50)/100)
	if err != nil {
		return err
	}
	for _, c := range packs {
		d, err := p.adopt(ctx, p.search, c, "packed-cases", middle)
		if err != nil {
			return err
		} else if d != nil && !d.lacksAnswer() {
			p.add(d)
		}
	}
	return nil
}

func (p *planner) warnOfFailures(failed []*drawn) {
	if len(failed) == 0 {
		return
	}
	const shownBytes = 200
	d := slices.MinFunc(failed, func(a, b *drawn) int { return cmp.Compare(a.bytes, b.bytes) })
	reason, _, _ := strings.Cut(d.answer.problem, "\n")
	p.warnf("some valid inputs are left out since they have no answer, "+
		"so the solution is wrong or the grammar allows too much. On %.*q, %s", shownBytes, d.input, reason)
}

// addHardest adds, for each class of answer, the large inputs on which the solution works hardest.
func (p *planner) addHardest(ctx context.Context) error {
	const inHundred = 9
	return p.addHardestOf(ctx, (p.spare*inHundred+50)/100)
}

func (p *planner) addHardestOf(ctx context.Context, quota int) error {
	// With no solution, the longest inputs are the hardest, and only worth a search where the largest is out of reach.
	if p.search == nil || p.search.Probe == nil && (p.reach == 0 || p.large.Size == draw.Max) || quota == 0 {
		return nil
	}
	report := func() { p.report(plural.Of(len(p.search.Large), "large input")) }
	ascend := func(ctx context.Context) error { return p.search.Ascend(ctx, p.large, p.budget(largeBudget), report) }
	if _, err := p.within(ctx, min(backstop, cmp.Or(twoThirdsOf(ctx), backstop)), ascend); err != nil {
		return err
	}
	const fewestBeside = 3 // of the hardest, which matter more
	if c := p.search.LargestAnswer(); c != nil && quota > fewestBeside {
		if isNew, err := p.addLarge(ctx, c, "largest-answer"); err != nil {
			return err
		} else if isNew {
			quota--
		}
	}
	for c := range p.search.ChooseLarge() {
		label := "hardest"
		if p.search.Probe == nil {
			label = "longest"
		}
		if c.Class != "" {
			label = Slug(fmt.Sprint("hardest ", nameOf(c.Class)))
		}
		isNew, err := p.addLarge(ctx, c, label)
		if isNew {
			quota--
		}
		if err != nil || quota == 0 {
			return err
		}
	}
	return nil
}

// addLarge makes a test of a large candidate, or warns that it has no answer. It reports whether it did either.
func (p *planner) addLarge(ctx context.Context, c *guide.Candidate, label string) (isNew bool, err error) {
	d, err := p.adopt(ctx, p.search, c, label, hardest)
	switch {
	case d == nil:
		return false, err
	case d.lacksAnswer():
		reason, _, _ := strings.Cut(d.answer.problem, "\n")
		p.warnf("a valid input of %d bytes is left out, since %s; ccfg stress looks for such inputs", d.bytes, reason)
	default:
		p.add(d)
	}
	return true, nil
}
