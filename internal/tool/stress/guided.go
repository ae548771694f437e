package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// Between rounds of plain cases, a guided search takes a turn. It runs instrumented builds on many more
// candidates, and only nominates: the plain programs judge what it suspects, as they do a plain case.

// Guidance is what the guided search has to go on.
type Guidance struct {
	Plan    Plan
	Samples [][]byte // valid inputs
	Texts   []string // whose words it tries, such as the statement
	Log     func(message string)
}

const (
	// turnBudget is about the CPU time of a turn.
	turnBudget = 2 * time.Second
	// idleTurns in a row that bring no new candidate end the guided search.
	idleTurns = 3
)

// guided is the state of that search.
type guided struct {
	Guidance
	// own goes by what the program does. The reference has a search too, since it has the cases that the program
	// forgot.
	own, references *guide.Search
	rivals          []*probe.Probe // of the peers
	large           recipe.Recipe
	turns, idle     int
	disputing       time.Duration
	hardest         int64
}

// takeTurn returns parallel.Stop if it has made a finding.
func (s *search) takeTurn(ctx context.Context) error {
	g := s.guided
	if g.own == nil {
		if err := s.startGuidance(ctx); err != nil {
			return err
		}
	}
	g.turns++
	before := s.report.Guided
	for end := g.spent() + turnBudget; g.spent() < end; {
		start, step := s.report.Guided, s.exploreOwn
		switch {
		case g.turns%3 == 2 && s.timeOut == nil:
			step = s.climb
		case g.turns%3 == 0 && g.references != nil:
			step = s.exploreReferences
		}
		if err := step(ctx); err != nil {
			return err
		}
		if s.report.Guided == start {
			break
		}
	}
	if g.idle++; s.report.Guided > before {
		g.idle = 0
	}
	return nil
}

func (g *guided) spent() time.Duration {
	if g.references == nil {
		return g.own.Spent + g.disputing
	}
	return g.own.Spent + g.references.Spent + g.disputing
}

func (s *search) startGuidance(ctx context.Context) (err error) {
	g, grammar := s.guided, s.guided.Plan.Grammar
	s.bar.Status("instrumenting")
	programs := []*runner.Program{s.Program}
	if s.Oracle == Reference {
		programs = append(programs, s.Peers...)
	}
	probes, err := parallel.Map(ctx, s.Jobs, programs, func(ctx context.Context, p *runner.Program) (*probe.Probe, error) {
		settings := s.Judging
		settings.Limits, settings.Sanitize = s.Limits, settings.Sanitize && p == s.Program
		return probe.Open(ctx, p, settings, s.first)
	})
	if err != nil {
		return err
	}
	if lack := probes[0].Lack; lack != "" {
		g.Log("the search sees only the output of " + s.Program.Name + ", and not its branches: " + lack)
	}
	// Variants are too many to instrument, and may be confined.
	if g.rivals = probes[1:]; s.Oracle != Reference {
		for _, variant := range s.Peers {
			g.rivals = append(g.rivals, probe.OfOutput(variant, s.Limits))
		}
	}
	var code []byte
	for _, p := range programs {
		code = append(code, p.Code()...)
	}
	o := guide.Options{
		Aims: g.Plan.Aims, Jobs: s.Jobs, Samples: g.Samples, TrustsClock: true,
		Dictionary: guide.Words(code, append(g.Texts, grammar.String())...),
		Base:       recipe.Recipe{Version: g.Plan.Base.Version, MaxBytes: g.Plan.maxBytes()},
	}
	open := func(k int) (*guide.Search, error) {
		// No plain case has this number, and each shard has its own.
		o.Probe, o.Base.Seed = probes[k], g.Plan.Base.Nth(-1-k-2*s.budget.Shard.Index).Seed
		return guide.New(ctx, grammar, o)
	}
	if len(probes) > 1 && probes[1].HasFeedback() {
		if g.references, err = open(1); err != nil {
			return err
		}
	}
	if g.large, err = g.Plan.largest(ctx); err != nil {
		return err
	}
	g.own, err = open(0)
	return err
}

func (s *search) exploreOwn(ctx context.Context) error {
	g := s.guided
	made, err := s.round(ctx, g.own)
	if err != nil {
		return err
	}
	suspects := guide.Ending(probe.Failed, made)
	if len(g.rivals) > 0 {
		rival := guide.Rival{Probe: g.rivals[g.own.Rounds%len(g.rivals)], IsTrusted: true}
		return s.settle(ctx, rival, made, suspects)
	}
	suspects = append(suspects, guide.Ending(probe.Capped, made)...)
	if s.Comparer.Checker != nil {
		novel := slices.DeleteFunc(slices.Clone(made), func(c *guide.Candidate) bool { return !c.IsNovel() })
		suspects = append(suspects, novel...)
	}
	return s.settle(ctx, guide.Rival{}, nil, suspects)
}

func (s *search) exploreReferences(ctx context.Context) error {
	made, err := s.round(ctx, s.guided.references)
	if err != nil {
		return err
	}
	return s.settle(ctx, guide.Rival{Probe: s.guided.own.Probe}, made, nil)
}

func (s *search) round(ctx context.Context, of *guide.Search) ([]*guide.Candidate, error) {
	made, _, err := of.Round(ctx)
	s.report.Guided += len(made)
	of.Forget()
	return made, err
}

// settle has the plain programs judge the suspects, and those of the candidates that the rival disputes.
func (s *search) settle(ctx context.Context, rival guide.Rival, candidates, suspects []*guide.Candidate) error {
	if rival.Comparer, rival.Jobs = s.Comparer, s.Jobs; rival.Probe != nil {
		disputed, cost, err := rival.Dispute(ctx, candidates)
		if err != nil {
			return err
		}
		s.guided.disputing, suspects = s.guided.disputing+cost, append(disputed, suspects...)
	}
	for _, c := range suspects {
		if _, err := s.nominate(ctx, Case{c.Input, "guided"}); err != nil {
			return err
		}
	}
	return nil
}

// climb judges each large candidate that is the hardest so far, or on which the instrumented build did not finish.
func (s *search) climb(ctx context.Context) error {
	g := s.guided
	made, err := g.own.Climb(ctx, g.large)
	if err != nil {
		return err
	}
	defer g.own.Forget()
	s.report.Guided += len(made)
	for _, c := range made {
		work := cmp.Or(c.Work, int64(c.CPU))
		if c.Status == probe.Finished && work-work/8 <= g.hardest {
			continue
		}
		g.hardest = max(g.hardest, work)
		input, err := g.own.Text(ctx, c)
		if err != nil {
			return err
		}
		// Past the work at which an instrumented run is stopped, only the clock tells which is harder.
		took, err := s.nominate(ctx, Case{input, draw.Random.String()})
		if c.CPU = max(c.CPU, took); err != nil {
			return err
		}
	}
	return nil
}

// nominate judges a case that has no number, and returns the program's time on it.
func (s *search) nominate(ctx context.Context, c Case) (time.Duration, error) {
	a := s.judge(ctx, attempt{Case: c, digest: sha256.Sum256(c.Input)})
	s.guided.disputing += s.guided.own.Probe.RunCost() + time.Duration(len(c.Input))*costOfAByte
	return a.trial.time, s.record(ctx, Unnumbered, a)
}

// costOfAByte is about what the plain programs take for one.
const costOfAByte = 50 * time.Nanosecond
