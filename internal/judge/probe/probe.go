// Package probe runs a solution on many inputs, and tells what it did on each: its output
// and, for C, C++ and Python, the edges that it took and how its comparisons came out.
//
// What it sees only guides a search. An answer or a verdict always comes from the plain program.
package probe

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Feature is something that a run did. Those of a program are below 1<<FeatureBits.
type Feature uint32

// FeatureBits leaves room for the features that a caller adds.
const FeatureBits = 20

// Edge returns which edge f counts, unless it is an outcome of a comparison.
func (f Feature) Edge() (edge int, ok bool) { return int(f >> 6), f&32 == 0 }

// Bucket tells how often an edge was taken: the count up to 4, and then one more for each doubling.
func (f Feature) Bucket() int { return int(f & 31) }

// Status says how a run ended.
type Status uint8

// The ways.
const (
	Finished Status = iota
	Failed
	// Capped means that it was stopped for the work or the time that it took.
	Capped
)

// An Observation is what a program did on one input.
type Observation struct {
	Status   Status
	Output   []byte
	Features []Feature // ascending
	// Work counts the blocks that were run; it is 0 without feedback, and if the clock stopped the run.
	Work int64
	// Cost is about what the run takes, by a rule that depends on no clock.
	Cost time.Duration
	// CPU is measured only without feedback.
	CPU time.Duration
}

// A Probe is safe for concurrent use.
type Probe struct {
	Plain *runner.Program
	// Lack says why a program of C, C++ or Python has no feedback.
	Lack string

	harness   *runner.Program // or nil
	arguments []string
	limits    runner.Limits
	prices    prices
	// setUp is the work that every run takes, as for a sieve. hasRun is set once the harness has passed its trial.
	setUp  int64
	hasRun bool
}

// prices are roughly those of a slow machine.
type prices struct{ run, block, byte time.Duration }

// priceOfALine allows for a solution that flushes each line of its output.
const priceOfALine = 2 * time.Microsecond

var (
	//go:embed runtime.c.txt
	runtimeOfC []byte
	//go:embed runtime.py
	runtimeOfPython []byte
)

var errHarness = errors.New("the instrumented build does not run")

// OfOutput returns a probe that sees only what plain prints.
func OfOutput(plain *runner.Program, limits runner.Limits) *Probe {
	p := &Probe{Plain: plain, limits: limits, prices: prices{run: 12 * time.Millisecond, byte: 50}}
	switch source, _ := plain.Source(); source.Language {
	case runner.Java:
		p.prices.run = 150 * time.Millisecond
	case runner.Python:
		p.prices.run = 40 * time.Millisecond
	case runner.C, runner.CPP, runner.Go, runner.Rust:
		p.prices.run = 5 * time.Millisecond
	}
	if plain.IsInteractive() {
		p.prices.run += 60 * time.Millisecond
	}
	return p
}

// Open instruments plain if it can. It does so only if that changes nothing on the trial inputs, and gives the same
// twice.
func Open(ctx context.Context, plain *runner.Program, s judging.Settings, trial [][]byte) (*Probe, error) {
	p, fallback := &Probe{Plain: plain, limits: s.Limits}, OfOutput(plain, s.Limits)
	source, isSource := plain.Source()
	// The harness runs many inputs in one process, which cannot hold a dialogue on each.
	isSource = isSource && !plain.IsInteractive()
	if !isSource || !slices.Contains([]runner.Language{runner.C, runner.CPP, runner.Python}, source.Language) {
		return fallback, nil
	}
	err := p.build(ctx, source, s)
	if err == nil {
		err = p.try(ctx, fallback, trial)
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		fallback.Lack = strings.TrimSuffix(reason, ":")
		return fallback, ctx.Err()
	}
	return p, nil
}

func (p *Probe) build(ctx context.Context, source runner.SourceFile, s judging.Settings) (err error) {
	if runtime.GOOS == "windows" {
		return errors.New("that needs fork, which Windows lacks")
	}
	s.Warn = nil
	if builder := s.Builder(); source.Language == runner.Python {
		p.harness, err = builder.Build(ctx, runner.SourceFile{Name: "probe.py", Text: runtimeOfPython, Dir: source.Dir})
		p.arguments = p.Plain.Args[len(p.Plain.Args)-1:]
		p.prices = prices{run: 3 * time.Millisecond, block: 700, byte: 50}
	} else {
		p.harness, err = buildC(ctx, builder, source)
		p.prices = prices{run: 500 * time.Microsecond, block: 8, byte: 30}
	}
	if err != nil {
		return err
	}
	p.harness = p.harness.InPlaceOf(p.Plain).AsReference()
	if s.InputFile != "" {
		p.harness = p.harness.WithEnv("CCFG_PROBE_INPUT=" + s.InputFile)
	}
	if s.OutputFile != "" {
		p.harness = p.harness.WithEnv("CCFG_PROBE_OUTPUT=" + s.OutputFile)
	}
	return nil
}

func buildC(ctx context.Context, builder *runner.Builder, source runner.SourceFile) (*runner.Program, error) {
	object, err := builder.Build(ctx, runner.SourceFile{
		Name: "the probe", Text: runtimeOfC, Language: source.Language, Flags: []string{"-c"},
	})
	if err != nil {
		return nil, err
	}
	// At -O2 many a branch has become a move before it is counted.
	source.Flags = []string{"-O1", "-fsanitize-coverage=trace-pc,trace-cmp", object.Args[0]}
	if runtime.GOOS == "linux" {
		source.Flags = append(source.Flags,
			"-Wl,--wrap=memcmp,--wrap=time,--wrap=clock,--wrap=clock_gettime,--wrap=gettimeofday,--wrap=_ZNSt13random_device9_M_getvalEv")
	}
	source.Name = "the instrumented " + source.Name
	program, err := builder.Build(ctx, source)
	if err != nil && strings.Contains(err.Error(), "clang") {
		// Clang would link a library of its own for those calls.
		source.Flags = append(source.Flags, "-fno-sanitize-link-runtime")
		return builder.Build(ctx, source)
	}
	return program, err
}

// try compares p with the plain program, and with itself.
func (p *Probe) try(ctx context.Context, plain *Probe, inputs [][]byte) error {
	const patience = 100 * time.Millisecond
	if err := p.measureSetUp(ctx, inputs); err != nil {
		return err
	}
	seen, err := p.Observe(ctx, inputs, patience)
	if err != nil {
		return err
	}
	again, err := p.Observe(ctx, inputs, patience)
	if err != nil {
		return err
	}
	for k, first := range seen {
		if !slices.Equal(first.Features, again[k].Features) {
			return errors.New("it does not do the same twice on one input")
		}
		// An output may differ by a seed from the clock, but not be missing.
		if first.Status == Capped || first.Status == Finished && len(first.Output) > 0 {
			continue
		}
		truth, err := plain.Observe(ctx, inputs[k:k+1], patience)
		if err != nil {
			return err
		}
		if truth[0].Status == Finished && (first.Status == Failed || len(truth[0].Output) > 0) {
			return fmt.Errorf("%w as the plain one does", errHarness)
		}
	}
	p.hasRun = true
	return nil
}

// measureSetUp takes the work on the shortest input for that of every run.
func (p *Probe) measureSetUp(ctx context.Context, inputs [][]byte) error {
	const longest = time.Second
	if len(inputs) == 0 {
		return errors.New("there is no small input to try it on")
	}
	shortest := slices.MinFunc(inputs, func(a, b []byte) int { return len(a) - len(b) })
	seen, err := p.Observe(ctx, [][]byte{shortest}, longest)
	if err != nil {
		return err
	} else if seen[0].Status == Capped {
		return errors.New("it takes too long when instrumented, even on the shortest input")
	}
	p.setUp = seen[0].Work
	return nil
}

// HasFeedback reports whether an Observation has more than the output.
func (p *Probe) HasFeedback() bool { return p.harness != nil }

// RunCost is the least Cost of an Observation.
func (p *Probe) RunCost() time.Duration { return p.prices.run + p.prices.block*time.Duration(p.setUp) }

// BatchCost is that of a call of Observe, beside its Observations: the harness has to start.
func (p *Probe) BatchCost() time.Duration {
	if p.harness == nil {
		return 0
	}
	return 10 * p.prices.run
}

// Observe runs each input in turn. With feedback, a run is Capped once its work beyond the set-up has cost mostCost.
func (p *Probe) Observe(ctx context.Context, inputs [][]byte, mostCost time.Duration) ([]Observation, error) {
	var seen []Observation
	for len(seen) < len(inputs) {
		more, err := p.observeSome(ctx, inputs[len(seen):], mostCost)
		if err != nil {
			return nil, err
		}
		seen = append(seen, more...)
	}
	for k := range inputs {
		o := &seen[k]
		o.Cost = p.prices.run + p.prices.block*time.Duration(o.Work)
		o.Cost += p.prices.byte * time.Duration(len(inputs[k])+len(o.Output))
		o.Cost += priceOfALine * time.Duration(bytes.Count(o.Output, []byte("\n")))
		if o.Status == Capped && o.Work == 0 {
			o.Cost += p.limits.OrDefaults().Time
		}
	}
	return seen[:len(inputs)], nil
}

func (p *Probe) observeSome(ctx context.Context, inputs [][]byte, mostCost time.Duration) ([]Observation, error) {
	if p.harness != nil {
		return p.runBatch(ctx, inputs, p.setUp+int64(mostCost/p.prices.block))
	}
	result, err := p.Plain.Run(ctx, inputs[0], p.limits)
	o := Observation{Status: Failed, Output: result.Output, CPU: result.CPU}
	switch result.Verdict {
	case runner.OK:
		o.Status = Finished
	case runner.TimeLimit:
		o.Status = Capped
	}
	return []Observation{o}, err
}
