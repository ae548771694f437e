// Package translate turns a problem's statement into a grammar, by rules or with
// a language model.
//
// A translation is verified: it compiles, generates inputs and accepts every
// sample. That does not prove that it says all that the statement says, so read
// [Result.Unparsed] and [Result.Warnings].
package translate

import (
	"context"
	"errors"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

// ErrNoTranslation reports that no grammar passed verification.
var ErrNoTranslation = translator.ErrNoTranslation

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

// String returns "auto", "rules" or "llm".
func (e Engine) String() string { return translator.Engine(e).String() }

// UnmarshalText reads what String returns.
func (e *Engine) UnmarshalText(text []byte) error { return (*translator.Engine)(e).UnmarshalText(text) }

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
// LaTeX or HTML. With an error that matches [ErrNoTranslation], or one from the model, it
// also returns a draft for a person to finish, unless the text is empty. The draft's
// comments say that it is unverified, and what stopped it.
func Translate(ctx context.Context, text string, o Options) (*Result, error) {
	r, err := translator.Translate(ctx, text, translator.Options{
		Engine: translator.Engine(o.Engine), Samples: o.Samples,
		Model: o.Model, Candidates: o.Candidates, Rounds: o.Rounds,
	})
	if errors.Is(err, ErrNoTranslation) {
		err = failure{err}
	}
	if r == nil {
		return nil, err
	}
	return &Result{r.Source, (*ccfg.Grammar)(r.Grammar), Engine(r.Engine), r.Unparsed, r.Warnings}, err
}
