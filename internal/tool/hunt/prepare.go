package hunt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

// GrammarFile is the name under which a hunt keeps its grammar.
const GrammarFile = "problem.ccfg"

// Options say what to hunt in, and with which model.
type Options struct {
	Statement textfile.File
	Samples   []textfile.File
	Program   runner.SourceFile // its Name is the path of the file

	// Grammar is nil if the statement is to be translated. Where and Subtask apply either way.
	Grammar *core.Grammar
	Where   []string
	Subtask string
	// Translation's Model also writes the variants.
	Translation translator.Options
	Variants    int
	// Confine applies to the variants. With nil they run as the user.
	Confine    runner.Confine
	Judging    judging.Settings
	ShrinkTime time.Duration // as in stress.Session

	// Dir keeps the grammar, the variants and the finding. By default it is a new hunt-PROGRAM.
	Dir   string
	Force bool // write into Dir even if it holds files
	Log   func(message string)
}

// KnownTests returns all the tests that a variant must pass: the samples, the
// statement's examples, and those in dir unless that is "".
func KnownTests(text textfile.File, samples []textfile.File, dir string) ([]stress.Known, error) {
	var known []stress.Known
	for _, file := range samples {
		test := testset.At(file.Path)
		sample := stress.Known{Name: file.Path, Input: []byte(file.Text), HasAnswer: test.HasAnswer()}
		if sample.HasAnswer {
			var err error
			if sample.Answer, err = test.Answer(); err != nil {
				return nil, err
			}
		}
		known = append(known, sample)
	}
	for i, example := range statement.Parse(text.Text).Examples {
		if example.Output != "" {
			known = append(known, stress.Known{
				Name:  fmt.Sprintf("example %d of %s", i+1, text.Path),
				Input: []byte(example.Input), Answer: []byte(example.Output), HasAnswer: true,
			})
		}
	}
	tests, err := stress.LoadKnown(dir)
	return append(known, tests...), err
}

// Prepare gets a grammar and variants, keeps them in a folder, and returns the session
// that tests the program against them. The folder is the session's Destination.Dir.
// Without a grammar, the error matches translator.ErrNoTranslation.
func Prepare(ctx context.Context, o Options) (*stress.Session, error) {
	// Whatever can be refused is refused before the model is paid.
	tester, err := stress.NewTester(ctx, stress.Lineup{Program: o.Program.Name, Oracle: stress.Diversity}, o.Judging)
	if err != nil {
		return nil, err
	}
	if err := o.chooseFolder(); err != nil {
		return nil, err
	}
	g, err := o.keepGrammar(ctx)
	if err != nil {
		return nil, err
	}
	s := &stress.Session{Tester: tester, Statement: o.Statement.Text, ShrinkTime: o.ShrinkTime, Log: o.Log}
	s.Destination.Dir = o.Dir
	if s.Grammar, err = g.Constrain(o.Subtask, o.Where); err != nil {
		return nil, err
	}
	return s, o.keepVariants(ctx, s)
}

// chooseFolder sets o.Dir to a folder that holds nothing, unless forced.
func (o *Options) chooseFolder() error {
	if o.Dir == "" {
		name := "hunt-" + strings.TrimSuffix(filepath.Base(o.Program.Name), filepath.Ext(o.Program.Name))
		o.Dir = name
		for n := 2; errors.Is(atomicfile.Vacant(o.Dir), fs.ErrExist); n++ {
			o.Dir = fmt.Sprintf("%s-%d", name, n)
		}
	}
	entries, err := os.ReadDir(o.Dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0 && !o.Force:
		return fmt.Errorf("%s is not empty; pass --force to write into it", o.Dir)
	}
	return err
}

// keep writes a file into the folder. One that it replaces may have been edited, and is set aside.
func (o *Options) keep(ctx context.Context, name, text string) error {
	update, err := folder.Begin(o.Dir, o.Force)
	if err != nil {
		return err
	}
	defer update.Close()
	update.Shared = true
	if err := update.Write(name, []byte(text)); err != nil {
		return err
	}
	warnings, err := update.Commit(ctx)
	for _, warning := range warnings {
		o.Log("warning: " + warning)
	}
	return err
}

func (o *Options) keepGrammar(ctx context.Context) (*core.Grammar, error) {
	if o.Grammar != nil {
		return o.Grammar, o.keep(ctx, GrammarFile, o.Grammar.String())
	}
	result, err := o.translate(ctx)
	if errors.Is(err, translator.ErrNoTranslation) {
		return nil, fmt.Errorf("%s: %w\nwrite the grammar yourself, and pass it with --grammar", o.Statement.Path, err)
	} else if err != nil {
		return nil, err
	}
	for _, sentence := range result.Unparsed {
		o.Log(fmt.Sprintf("warning: the grammar leaves out %q, so check that a finding obeys it", sentence))
	}
	for _, warning := range result.Warnings {
		o.Log("warning: " + warning)
	}
	return result.Grammar, o.keep(ctx, GrammarFile, result.Source)
}

// translate spares the model a statement that the rules understand in full.
func (o *Options) translate(ctx context.Context) (*translator.Result, error) {
	options := o.Translation
	for _, sample := range o.Samples {
		options.Samples = append(slices.Clip(options.Samples), sample.Text)
	}
	if options.Engine == translator.Auto {
		byRules := translator.Options{Engine: translator.Rules, Samples: options.Samples}
		if result, err := translator.Translate(ctx, o.Statement.Text, byRules); err == nil && len(result.Unparsed) == 0 {
			return result, nil
		}
	}
	return translator.Translate(ctx, o.Statement.Text, options)
}

// keepVariants gives the session's tester its peers.
func (o *Options) keepVariants(ctx context.Context, s *stress.Session) error {
	// One question at a time, since a local server would only queue the others.
	variants, err := Ask(ctx, o.Translation.Model, statement.Parse(o.Statement.Text).Text, o.Program, o.Variants, 1)
	for _, v := range variants {
		if v.Text != "" {
			err = errors.Join(err, o.keep(ctx, v.File, v.Text))
		}
	}
	if err != nil {
		return err
	}
	builder := o.Judging.Builder()
	builder.Confine = o.Confine
	s.Tester.Peers, err = Build(ctx, builder, variants, o.Dir, o.Judging.Jobs)
	for _, v := range variants {
		if v.Dropped != "" {
			s.Drop(stress.Dropped{Name: filepath.Join(o.Dir, v.File), Reason: v.Dropped})
		}
	}
	return err
}
