// Package translator gets grammars for a statement from the rules and from a
// model, verifies each, and chooses among those that pass. Package translate is
// its public front, and documents the options.
package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/rules"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// ErrNoTranslation reports that no grammar passed verification.
var ErrNoTranslation = errors.New("no translation")

// An Engine is a way to translate.
type Engine int

// The engines, in the order of the public constants.
const (
	Auto Engine = iota
	Rules
	LLM
)

var engineNames = [...]string{Auto: "auto", Rules: "rules", LLM: "llm"}

// String returns "auto", "rules" or "llm".
func (e Engine) String() string {
	if e < 0 || int(e) >= len(engineNames) {
		return fmt.Sprintf("Engine(%d)", int(e))
	}
	return engineNames[e]
}

// UnmarshalText reads what String returns.
func (e *Engine) UnmarshalText(text []byte) error {
	i := slices.Index(engineNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is not an engine: use auto, rules or llm", text)
	}
	*e = Engine(i)
	return nil
}

// Options adjust a translation. The zero value uses the rules alone.
type Options struct {
	Engine     Engine
	Samples    []string // valid inputs besides the statement's examples
	Model      llm.Model
	Candidates int // grammars to ask the model for; 0 is 3
	Rounds     int // replies that each may take to pass; 0 is 3
	// DraftHeading holds comments to put above a draft, which the line numbers of its fault then count.
	DraftHeading string
}

// A Result is a grammar and what is doubtful about it.
type Result struct {
	Source   string
	Grammar  *core.Grammar // nil in a draft that does not compile
	Engine   Engine        // Rules or LLM
	Unparsed []string      // sentences that the grammar does not express
	Warnings []string
}

// Translate returns a verified grammar, or else an error and, unless the text is empty, a draft.
func Translate(ctx context.Context, text string, o Options) (*Result, error) {
	switch {
	case o.Engine < Auto || o.Engine > LLM || o.Candidates < 0 || o.Rounds < 0:
		return nil, errors.New("translate: an option is out of range")
	case o.Engine == LLM && o.Model == nil:
		return nil, errors.New("translate: the llm engine needs a model")
	case o.Engine == Rules:
		o.Model = nil
	}
	text, err := textfile.Decode([]byte(text))
	if err != nil {
		return nil, err
	}
	p := &problem{statement: statement.Parse(text), samples: slices.Clone(o.Samples), draftHeading: o.DraftHeading}
	for _, example := range p.statement.Examples {
		p.samples = append(p.samples, example.Input)
	}
	p.respellZeros()
	if err := p.statement.Check(); err != nil && strings.TrimSpace(text) == "" {
		return nil, fmt.Errorf("%w: %w", ErrNoTranslation, err)
	} else if err != nil && len(p.samples) == 0 && !p.statement.Foreign {
		o.Engine, o.Model = Rules, nil // nothing shows that this is a statement at all
	}

	draft := p.byRules(ctx)
	var candidates []*candidate
	if o.Engine != LLM {
		candidates = append(candidates, draft)
	}
	var modelErr error
	if o.Model != nil {
		var written []*candidate
		written, modelErr = p.byModel(ctx, o.Model, draft, cmp.Or(o.Candidates, 3), cmp.Or(o.Rounds, 3))
		candidates = append(candidates, written...)
	}
	result := p.conclude(ctx, o.Model, candidates, modelErr)
	if result == nil {
		result, err = p.giveUp(ctx, candidates, draft, modelErr)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

// A problem is what a grammar is checked against.
type problem struct {
	statement    *statement.Statement
	samples      []string
	signedZero   string // that a sample had
	draftHeading string
}

var signedZero = lazy.Regexp(`^-0\.0+$`)

// respellZeros drops the sign of -0.00, which printf writes for a small negative number and no decimal may have.
func (p *problem) respellZeros() {
	for i, sample := range p.samples {
		if !strings.Contains(sample, "-0.0") {
			continue
		}
		p.samples[i] = word().ReplaceAllStringFunc(sample, func(w string) string {
			if !signedZero().MatchString(w) {
				return w
			}
			p.signedZero = w
			return w[1:]
		})
	}
}

var word = lazy.Regexp(`\S+`)

// A candidate is one engine's attempt.
type candidate struct {
	Result
	// fault is why it failed verification, or nil.
	fault error
}

func (p *problem) byRules(ctx context.Context) *candidate {
	st := *p.statement
	st.Examples = nil // they are among the samples
	parsed, err := rules.Translate(ctx, &st, p.samples)
	if err != nil {
		return &candidate{Result{Engine: Rules}, err}
	}
	c := p.verify(ctx, parsed.Grammar, Rules)
	c.Engine, c.Unparsed = Rules, parsed.Unparsed
	c.Warnings = slices.Concat(parsed.Missing, parsed.Notes, c.Warnings)
	return c
}

// conclude picks among the verified candidates, if there are any. The rules', if it competes, is the first.
func (p *problem) conclude(ctx context.Context, model llm.Model, candidates []*candidate, modelErr error) *Result {
	verified := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.fault != nil })
	if len(verified) == 0 {
		return nil
	}
	best := p.choose(ctx, model, verified)
	if modelErr != nil {
		best.Warnings = append(best.Warnings, "the model was given up on: "+modelErr.Error())
	} else if verified[len(verified)-1].Engine == Rules && len(candidates) > 1 {
		best.Warnings = append(best.Warnings, "none of the model's grammars passed verification")
	}
	if len(p.samples) == 0 {
		best.Warnings = append(best.Warnings, "there is no sample to check the grammar against")
	}
	if zero := p.signedZero; zero != "" {
		best.Warnings = append(best.Warnings, "read "+zero+" in a sample as "+zero[1:]+"; a decimal zero with a sign is not valid")
	}
	if p.statement.Foreign && best.Engine == Rules {
		best.Warnings = append(best.Warnings, foreignAdvice)
	}
	if p.statement.Interactive() {
		best.Warnings = append(best.Warnings, "the problem is interactive, so this is at most the start of a dialogue")
	}
	return &best.Result
}
