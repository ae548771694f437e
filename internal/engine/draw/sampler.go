// Package draw samples valid inputs. It is a Las Vegas algorithm: it may give
// up, but what it returns is valid.
//
// It walks the layout and hands each value to the machine that the validator
// uses, so a poor guess costs time and never validity; only a value's type is
// the sampler's own to keep. Three things make the guesses good. Look-ahead
// (package bounds) keeps each value inside what can still work. Before a loop,
// plans split the budgets among its passes and fill tables with sorted values,
// distinct values and edges. And what is rejected all the same is redrawn in
// the smallest unit that helps: the value, the line, the pass, the loop, and at
// last the whole input.
package draw

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The reasons for which there is no sample.
var (
	ErrUnsatisfiable = errors.New("no input satisfies the grammar")
	ErrUnbounded     = errors.New("a variable has no finite range")
	ErrGaveUp        = errors.New("the sampler gave up")
	ErrTooLarge      = errors.New("the input is over the size limit")
	ErrBadWay        = errors.New("a draw line asks for what cannot be")
)

// Error says why there is no sample, and which part of the grammar is the cause, if one is.
type Error struct {
	Reason     error
	Pos        diag.Pos
	Constraint string
	Message    string
	Hint       string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Pos.Line > 0 {
		text = e.Pos.String() + ": " + text
	}
	if e.Hint != "" {
		text += "\n    hint: " + e.Hint
	}
	return text
}

func (e *Error) Unwrap() error { return e.Reason }

// Sampler draws the inputs of one program. It is safe for concurrent use.
type Sampler struct {
	// OnRetreat, if set before the first draw, is told of each input that falls far short of what was asked.
	OnRetreat func(*Error)

	options Options
	ways    ways
	// plan leaves room for the widest values; roomy, if set, counts on narrow ones.
	plan  *plan
	roomy func() *plan
	// plain does not count bytes.
	plain *plan
}

// New returns a sampler, or the reason why it could never draw anything.
func New(p *program.Program, o Options) (*Sampler, error) {
	if o.Size > High || o.Values > High || int(o.Shape) >= len(shapes) || o.MaxBytes < 0 {
		return nil, fmt.Errorf("bad options: size %v, values %v, shape %v, at most %d bytes", o.Size, o.Values, o.Shape, o.MaxBytes)
	}
	if o.Version == 0 {
		o.Version = Version
	}
	if o.Version < 0 || o.Version > Version {
		return nil, fmt.Errorf("there is no sampler version %d; this release has 1 to %d", o.Version, Version)
	}
	if o.MaxBytes == 0 {
		o.MaxBytes = DefaultMaxBytes
	}
	o.MaxBytes = min(o.MaxBytes, maxRank) // so that sums of lengths cannot overflow
	if o.Patience == 0 {
		o.Patience = usualPatience
	}
	all := plansOf(p, o.Version)
	if problems := problemsOf(versions[o.Version].lookahead.Of(p)); len(problems) > 0 {
		return nil, problems[0]
	}
	s := &Sampler{options: o, plan: all.plain(), plain: all.plain()}
	if err := s.plan.checkShape(o.Shape); err != nil {
		return nil, err
	}
	aimed, err := waysOfAim(s.plan, &o)
	if err != nil {
		return nil, err
	}
	s.options.Ways = append(slices.Clip(o.Ways), aimed...)
	if s.ways, err = resolveWays(s.plan, &s.options); err != nil {
		return nil, err
	}
	if s.options.Size == Max || !num.Int(o.MaxBytes).Less(s.plan.system.Root.Bytes.Hi) {
		return s, nil
	}
	if widest := all.widest(); widest.fits(o.MaxBytes) {
		s.plan, s.roomy = widest, all.narrowest
	} else if s.plan = all.narrowest(); !s.plan.fits(o.MaxBytes) {
		return nil, &Error{Reason: ErrTooLarge, Message: fmt.Sprintf("no valid input fits in %d bytes", o.MaxBytes), Hint: "raise --max-bytes"}
	}
	return s, nil
}

// Problems returns what look-ahead alone proves to stand in the way of sampling p.
func Problems(p *program.Program) []*Error { return problemsOf(bounds.Of(p)) }

func problemsOf(system *bounds.System) []*Error {
	if c := system.Conflict; c != nil {
		return []*Error{{Reason: ErrUnsatisfiable, Pos: c.Pos, Constraint: c.Text, Message: fmt.Sprintf("no input is valid: %s %s", c.Text, c.Reason)}}
	}
	var problems []*Error
	for _, s := range system.Unbounded {
		if !slices.ContainsFunc(problems, func(e *Error) bool { return e.Pos == s.Var.Pos && e.Constraint == s.Var.Name }) {
			problems = append(problems, unbounded(s, system.Static(s.Q)))
		}
	}
	return problems
}

func unbounded(s *bounds.Site, x bounds.Interval) *Error {
	name, missing := bounds.Range{Site: s}.Name(), "lower or upper"
	if !x.Lo.IsInf() {
		missing = "upper"
	} else if !x.Hi.IsInf() {
		missing = "lower"
	}
	return &Error{
		Reason: ErrUnbounded, Pos: s.Var.Pos, Constraint: s.Var.Name,
		Message: fmt.Sprintf("%s has no %s bound, so it cannot be sampled", name, missing),
		Hint:    fmt.Sprintf("give it a range, such as 1 <= %s <= 100", name),
	}
}

func (pl *plan) fits(limit int64) bool {
	if pl.system.Conflict != nil {
		return false
	}
	if pl.fitted.Load() == limit {
		return true
	}
	r := pl.borrow()
	defer pl.giveBack(r)
	fits := r.limitBytes(limit)
	if fits {
		pl.fitted.Store(limit)
	}
	return fits
}

func (pl *plan) checkShape(shape Shape) error {
	if shape == NoShape {
		return nil
	}
	fitting := pl.shapes()
	if slices.Contains(fitting, shape) {
		return nil
	}
	var names []string
	for _, s := range fitting {
		names = append(names, s.String())
	}
	err := fmt.Errorf("the grammar has no place for the shape %v; those that apply are %s", shape, strings.Join(names, ", "))
	if names == nil {
		err = fmt.Errorf("the grammar has no place for the shape %v, or for any other", shape)
	}
	if shape.ofGraph() {
		return fmt.Errorf("%w\n    hint: it needs a graph predicate, such as tree(1..n, u_i, v_i), or tree(1..n, p_i, i) for a parent list", err)
	}
	return err
}

// Sample returns test k.
func (s *Sampler) Sample(ctx context.Context, k int) ([]byte, error) {
	input, _, err := s.SampleWithCost(ctx, k)
	return input, err
}

// These are about what one step takes: of the search, of its bounds on fractions, and of a check.
const (
	timeOfAStep         = 250 * time.Nanosecond
	timeOfAFractionStep = 4 * time.Microsecond
	timeOfAScriptStep   = 200 * time.Nanosecond
)

func (r *run) cost() time.Duration {
	cost := time.Duration(r.work()+r.repairSteps)*timeOfAStep + time.Duration(r.state.ScriptSteps)*timeOfAScriptStep
	if slices.ContainsFunc(r.program.Vars, func(v *program.Var) bool { return v.MaxPlaces > 0 }) {
		cost += time.Duration(r.box.Steps) * timeOfAFractionStep
	}
	return cost
}

// SampleWithCost also tells about what the draw took, by a count that is the same on every machine.
func (s *Sampler) SampleWithCost(ctx context.Context, k int) ([]byte, time.Duration, error) {
	return s.sample(ctx, seeded(SeedOf(s.options.Seed, k), 0))
}

// SampleFrom returns the input that the choices of source lead to.
func (s *Sampler) SampleFrom(ctx context.Context, source Source) ([]byte, error) {
	input, _, err := s.sample(ctx, random{chance.Rand{Source: source}})
	return input, err
}

func (s *Sampler) sample(ctx context.Context, rand random) (input []byte, cost time.Duration, err error) {
	r := s.start(ctx, rand)
	defer r.giveBack(r)
	if err = r.sampleUnlessEnded(); err == nil {
		input = r.out.bytes()
	}
	return input, r.cost(), err
}

// Write writes test k, or nothing if there is none.
func (s *Sampler) Write(ctx context.Context, w io.Writer, k int) error {
	r := s.start(ctx, seeded(SeedOf(s.options.Seed, k), 0))
	defer r.giveBack(r)
	if err := r.sampleUnlessEnded(); err != nil {
		return err
	}
	return r.out.flush(ctx, w)
}

func (s *Sampler) start(ctx context.Context, rand random) *run {
	pl := s.plan
	// Some inputs fit only because their values are short. Looking for one can
	// waste a whole limit's worth of bytes, so it is rarer under a large limit.
	// Rows that must keep apart cannot all be short.
	if s.roomy != nil && !pl.hasPacking && rand.OneIn(int(min(4+s.options.MaxBytes>>14, 256))) {
		pl = s.roomy()
	}
	return s.startOn(ctx, pl, rand)
}

func (s *Sampler) startOn(ctx context.Context, pl *plan, rand random) *run {
	r := pl.borrow()
	r.ctx, r.options, r.ways, r.random, r.onRetreat = ctx, &s.options, &s.ways, rand, s.OnRetreat
	return r
}
