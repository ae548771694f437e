package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

type translateCmd struct {
	Statement string   `arg:"" help:"Plain text, Markdown, LaTeX or a saved page; - is standard input."`
	Sample    []string `sep:"none" placeholder:"FILE" help:"A valid input, besides the statement's examples. May be repeated."`
	Out       string   `short:"o" placeholder:"FILE" help:"Write the grammar to a file."`
	Force     bool     `help:"Overwrite that file."`
	JSON      bool     `help:"Print the result as JSON."`
	engineFlags
}

// engineFlags belong to every command that translates.
type engineFlags struct {
	Engine     translator.Engine `placeholder:"auto|rules|llm" help:"What reads a statement: built-in rules, or a language model. auto (the default) uses the rules, and a model too if one is configured."`
	Candidates uint8             `group:"Language model" placeholder:"N" help:"How many grammars to ask for and compare (default 3)."`
	Rounds     uint8             `group:"Language model" placeholder:"N" help:"How many replies each may take to pass verification (default 3)."`
	llmFlags
}

func (f *engineFlags) translation(model llm.Model) translator.Options {
	return translator.Options{Engine: f.Engine, Model: model, Candidates: int(f.Candidates), Rounds: int(f.Rounds)}
}

// withTranslation runs work with the options, which have a model only if the engine will ask one.
func (f *engineFlags) withTranslation(work func(translator.Options) error) error {
	if f.Engine == translator.Rules || f.Engine == translator.Auto && !f.hasModel() {
		return work(f.translation(nil))
	}
	return f.withModel(func(model llm.Model) error { return work(f.translation(model)) })
}

func (*translateCmd) Help() string {
	return `The grammar compiles, generates and accepts the samples. If none does, the status is 3, and a draft is left for you to finish.

Example:

    ccfg translate statement.md --out problem.ccfg`
}

func (c *translateCmd) Run(ctx context.Context) error {
	text, err := readStatement(c.Statement)
	if err != nil {
		return err
	}
	return c.withTranslation(func(o translator.Options) error { return c.translate(ctx, text, o) })
}

func (c *translateCmd) translate(ctx context.Context, text string, o translator.Options) error {
	for _, path := range c.Sample {
		sample, err := readText(path)
		if err != nil {
			return err
		}
		o.Samples = append(o.Samples, sample)
	}
	if err := checkOutput("--out", c.Out, c.Force, append([]string{c.Statement}, c.Sample...)...); err != nil {
		return err
	}
	result, err := translateStatement(ctx, text, o)
	if result == nil {
		return err
	}
	return cmp.Or(c.print(result, err == nil), err)
}

// translateStatement gives a failure to translate its exit status.
func translateStatement(ctx context.Context, text string, o translator.Options) (*translator.Result, error) {
	o.DraftHeading = "// An unfinished draft, unverified. Its last lines say what stopped it.\n"
	if o.Model != nil {
		defer progress.Start("asking the model", 0).Done()
	}
	result, err := translator.Translate(ctx, text, o)
	return result, undecidedIf(err, translator.ErrNoTranslation)
}

func warnOfDoubts(r *translator.Result) {
	for _, sentence := range r.Unparsed {
		fmt.Fprintln(os.Stderr, "warning: not understood, so not enforced:", sentence)
	}
	warn(r.Warnings)
}

func (c *translateCmd) print(r *translator.Result, verified bool) error {
	warnOfDoubts(r)
	toFile := c.Out != "" && c.Out != "-"
	if toFile {
		if err := atomicfile.WriteBytes(c.Out, []byte(r.Source), c.Force); err != nil {
			return err
		}
	}
	if c.JSON {
		return printJSON(struct {
			Grammar  string   `json:"grammar"`
			Engine   string   `json:"engine"`
			Unparsed []string `json:"unparsed"`
			Warnings []string `json:"warnings"`
			Verified bool     `json:"verified"`
		}{r.Source, r.Engine.String(), append([]string{}, r.Unparsed...), append([]string{}, r.Warnings...), verified})
	}
	if toFile {
		return nil
	}
	_, err := fmt.Print(r.Source)
	return err
}
