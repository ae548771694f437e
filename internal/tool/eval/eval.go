// Package eval measures grammars and tests against labelled grammars, by the
// metrics of the CCFG paper.
//
// A candidate is valid if the label accepts all its inputs, and general if it
// accepts all the label's. Every failure on the way is a miss.
package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Options are the settings of one run.
type Options struct {
	Method Method
	Base   recipe.Recipe // what all draws share; Method chooses their modes
	Jobs   int
}

// Score is how many of one side's inputs the other accepts.
type Score struct {
	Accepted int    `json:"accepted"`
	Inputs   int    `json:"inputs"`
	Miss     string `json:"miss,omitempty"` // the first reason
}

// Passed reports whether every input was made and accepted.
func (s Score) Passed() bool { return s.Inputs > 0 && s.Accepted == s.Inputs }

func (s *Score) add(err error) {
	s.Inputs++
	if err == nil {
		s.Accepted++
	} else if s.Miss == "" {
		s.Miss, _, _ = strings.Cut(err.Error(), "\n")
	}
}

// Outcome is the result for one problem.
type Outcome struct {
	Name       string `json:"name"`
	Grammar    string `json:"grammar,omitempty"`
	ExactMatch bool   `json:"exact_match"`
	Validity   Score  `json:"validity"`
	Generality Score  `json:"generality"`
	// Stricter says that generality fails only through the candidate's
	// guarantees, such as distinct or total.
	Stricter bool `json:"stricter"`
	// The two halves of ExactMatch.
	ExactRules       bool `json:"exact_rules"`
	ExactConstraints bool `json:"exact_constraints"`
}

// Run measures the candidate of each problem, and reports each in order.
func Run(ctx context.Context, problems []Row, source CandidateSource, o Options, report func(Outcome) error) error {
	return parallel.Ordered(ctx, o.Jobs, slices.Values(problems), func(ctx context.Context, p Row) (Outcome, error) {
		outcome, err := o.measure(ctx, p, source)
		return outcome, errors.Join(err, ctx.Err())
	}, func(_ Row, outcome Outcome) error { return report(outcome) })
}

func (o Options) measure(ctx context.Context, problem Row, source CandidateSource) (Outcome, error) {
	out := Outcome{Name: problem.Name}
	missBoth := func(why string, err error) (Outcome, error) {
		for range inputsPerGrammar {
			out.Validity.add(fmt.Errorf("%s%w", why, err))
		}
		out.Generality = out.Validity
		return out, nil
	}
	label, err := core.FromText(problem.Grammar)
	if err != nil {
		return missBoth("the label does not compile: ", err)
	}
	if len(problem.Samples) == 0 {
		problem.Samples = o.standInSamples(ctx, label)
	}
	candidate, err := source(ctx, problem)
	if out.Grammar = candidate.Grammar; errors.Is(err, ErrNoCandidate) {
		return missBoth("", err)
	} else if err != nil {
		return out, err
	}
	if candidate.Grammar == "" {
		if len(candidate.Tests) == 0 {
			return missBoth("", ErrNoCandidate)
		}
		for _, test := range candidate.Tests {
			out.Validity.add(accepts(ctx, label, []byte(strings.TrimSuffix(test, "\n")+"\n")))
		}
		return out, nil
	}
	g, err := core.FromText(candidate.Grammar)
	if err != nil {
		return missBoth("the candidate does not compile: ", err)
	}
	out.ExactRules, out.ExactConstraints = exactMatch(label, g)
	out.ExactMatch = out.ExactRules && out.ExactConstraints
	out.Validity = score(ctx, o.inputs(ctx, g), label)
	labelled := o.inputs(ctx, label)
	if out.Generality = score(ctx, labelled, g); !out.Generality.Passed() {
		looser := withoutGuarantees(g)
		out.Stricter = looser != nil && score(ctx, labelled, looser).Passed()
	}
	return out, nil
}

func score(ctx context.Context, inputs []drawn, judge *core.Grammar) Score {
	var s Score
	for _, in := range inputs {
		if in.err != nil {
			s.add(fmt.Errorf("cannot generate: %w", in.err))
		} else {
			s.add(accepts(ctx, judge, in.input))
		}
	}
	return s
}

func accepts(ctx context.Context, g *core.Grammar, input []byte) error {
	return match.Run(ctx, g.Program(), bytes.NewReader(input), match.Options{})
}
