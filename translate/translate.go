// Package translate turns a problem's statement into a grammar, by rules or with
// a language model.
//
// A translation is verified: it compiles, generates inputs and accepts every
// sample. That does not prove that it says all that the statement says, so read
// [Result.Unparsed] and [Result.Warnings].
package translate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/translate/rules"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// ErrNoTranslation reports that no grammar passed verification.
var ErrNoTranslation = errors.New("no translation")

// An Engine is a way to translate.
type Engine int

const (
	// Auto uses the rules, and the model too if there is one, and keeps the best result.
	Auto Engine = iota
	// Rules parses the statement's wording, with no model and no network.
	Rules
	// LLM asks the model, and shows it the draft that the rules made.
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
	Engine Engine
	// Samples are valid inputs besides the statement's own examples. Their
	// spacing and line ends are forgiven.
	Samples []string
	Model   Model
	// Candidates is how many grammars the model is asked for. Zero means 3.
	Candidates int
	// Rounds is how many replies each candidate may take to pass. Zero means 3.
	Rounds int
}

// A Result is a grammar and what is doubtful about it.
type Result struct {
	// Source is the text of a .ccfg file.
	Source string
	// Grammar is Source compiled. It is nil in a draft that does not compile.
	Grammar *ccfg.Grammar
	// Engine is Rules or LLM.
	Engine Engine
	// Unparsed holds the sentences about the input that the grammar does not express.
	Unparsed []string
	// Warnings holds every other reason for doubt.
	Warnings []string
}

// Translate returns a verified grammar for a statement in plain text, Markdown,
// LaTeX or HTML. With an error that matches [ErrNoTranslation] it may also return
// a draft, which failed verification and is only a start for a person to finish.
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
	p := &problem{statement: statement.Parse(text), samples: slices.Clone(o.Samples)}
	for _, example := range p.statement.Examples {
		p.samples = append(p.samples, example.Input)
	}
	// A model may read a statement that we cannot, but only samples can show it.
	if err := p.statement.Check(); err != nil && (o.Model == nil || len(p.samples) == 0) {
		return nil, fmt.Errorf("%w: %w", ErrNoTranslation, err)
	}

	draft := p.byRules(ctx, o.Samples)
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
	result, err := p.conclude(ctx, candidates, modelErr)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

// A problem is what a grammar is checked against.
type problem struct {
	statement *statement.Statement
	samples   []string
}

// A candidate is one engine's attempt.
type candidate struct {
	Result
	// fault is why it failed verification, or nil.
	fault error
}

func (p *problem) byRules(ctx context.Context, extraSamples []string) *candidate {
	parsed, err := rules.Translate(ctx, p.statement, extraSamples)
	if err != nil {
		return &candidate{Result{Engine: Rules}, err}
	}
	c := p.verify(ctx, parsed.Grammar)
	c.Engine, c.Unparsed = Rules, parsed.Unparsed
	c.Warnings = slices.Concat(parsed.Missing, parsed.Notes, c.Warnings)
	return c
}

// conclude picks the result, or explains why there is none. The rules' candidate,
// if it competes, is the first.
func (p *problem) conclude(ctx context.Context, candidates []*candidate, modelErr error) (*Result, error) {
	verified := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.fault != nil })
	if len(verified) == 0 {
		if modelErr != nil {
			return nil, modelErr
		}
		i := max(0, slices.IndexFunc(candidates, func(c *candidate) bool { return c.Grammar != nil }))
		err := fmt.Errorf("%w: %w", ErrNoTranslation, candidates[i].fault)
		if candidates[i].Source == "" {
			return nil, err
		}
		return &candidates[i].Result, err
	}

	best := choose(ctx, verified)
	if modelErr != nil {
		best.Warnings = append(best.Warnings, "the model was given up on: "+modelErr.Error())
	} else if verified[len(verified)-1].Engine == Rules && len(candidates) > 1 {
		best.Warnings = append(best.Warnings, "none of the model's grammars passed verification")
	}
	if len(p.samples) == 0 {
		best.Warnings = append(best.Warnings, "there is no sample to check the grammar against")
	}
	return &best.Result, nil
}
