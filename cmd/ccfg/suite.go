package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	page "github.com/ccfg-lang/ccfg-go/internal/tool/report"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

type suiteCmd struct {
	Grammar string `arg:"" optional:"" help:"A .ccfg file or the paper's JSON; - is standard input. With --from, the manifest's by default."`
	Out     string `placeholder:"DIR" help:"Where the tests go. With --from, the manifest's folder by default."`
	constraintFlags
	Count    *int     `placeholder:"N" help:"Make this many tests, and as many for each subtask. By default, as many as the plan needs."`
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input (default 256MB)."`
	Solution string   `placeholder:"PROGRAM" help:"Write this program's output beside each test, as NAME.ans."`
	From     string   `placeholder:"MANIFEST" help:"Make the tests of a manifest again, and exit with 1 if any differs."`
	HTML     string   `placeholder:"FILE" help:"Also write a page that shows the tests and what they reach."`
	Force    bool     `help:"Replace files that exist, and the suite that was in DIR."`
	JSON     bool     `help:"Print the result as JSON: tests, bounds_hit, bounds_missed."`
	seedFlag
	jobsFlag
	programFlags
}

func (*suiteCmd) Help() string {
	return `Plans tests from the grammar alone: the smallest and the largest, each bound and alternative, the shapes that apply, and random ones of several sizes. Each subtask gets a folder. DIR/manifest.json records how to make them again.

Examples:

    ccfg suite problem.ccfg --out tests --solution solution.cpp
    ccfg suite --from tests/manifest.json`
}

// suiteResult is what --json prints.
type suiteResult struct {
	Tests int `json:"tests"`
	reached
	Problems []suite.Problem `json:"problems,omitempty"`
}

func (c *suiteCmd) Run(ctx context.Context) error {
	if c.From != "" {
		return c.regenerate(ctx)
	}
	if err := c.check(); err != nil {
		return err
	}
	g, err := c.compileSource()
	if err != nil {
		return err
	}
	m := &suite.Manifest{SamplerVersion: draw.Version, Grammar: c.grammarFromOut(), Source: g.String(), Where: c.Where, Subtask: c.Subtask}
	w, err := c.writer(ctx, g)
	if err != nil {
		return err
	}
	m.Seed = c.seed()
	plan, err := c.plan(ctx, w.Grammar, m.Seed)
	if err != nil {
		return err
	}
	m.Tests = plan.Tests()
	if err := c.makeRoom(m); err != nil {
		return err
	}
	var html *suite.Page
	if c.HTML != "" {
		html = suite.NewPage(plan, c.Grammar)
		w.Seen = func(t suite.Test, input, answer []byte) error { return html.Add(ctx, t, input, answer) }
	}
	result := suiteResult{Tests: len(m.Tests), reached: newReached()}
	if result.Problems, err = c.write(ctx, w, m); err != nil {
		return err
	}
	if err := c.saveManifest(m); err != nil {
		return err
	}
	if html != nil {
		if err := atomicfile.Write(c.HTML, c.Force, func(w io.Writer) error { return page.WriteSuite(w, &html.Suite) }); err != nil {
			return err
		}
	}
	for _, f := range plan.Folders {
		for i, status := range f.Statuses {
			result.add(f.Describe(i), f.Targets.Targets[i], status)
		}
	}
	return c.print(result, fmt.Sprintf("%s in %s\n%v", plural.Of(result.Tests, "test"), c.Out, result.reached))
}

// check refuses, before the work, what would fail after it.
func (c *suiteCmd) check() error {
	switch {
	case c.Grammar == "":
		return errors.New("name a grammar, or a manifest with --from")
	case c.Out == "":
		return errors.New("missing flag: --out DIR")
	case c.Count != nil && (*c.Count < 1 || *c.Count > 100_000):
		return errors.New("--count must be from 1 to 100000")
	}
	if info, err := os.Stat(c.Out); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is not a folder", c.Out)
	}
	if _, err := os.Stat(filepath.Dir(c.HTML)); err != nil && filepath.Dir(c.HTML) != filepath.Clean(c.Out) {
		return fmt.Errorf("cannot write %s: %w", c.HTML, errors.Unwrap(err))
	}
	if c.Force {
		return nil
	}
	return atomicfile.Vacant(filepath.Join(c.Out, suite.ManifestName), c.HTML)
}

// compileSource compiles the grammar as it is written, and prints its warnings.
func (c *suiteCmd) compileSource() (*core.Grammar, error) {
	return new(constraintFlags).loadGrammar(c.Grammar)
}

// grammarFromOut is the path of the grammar as the manifest records it, or "" if there is none.
func (c *suiteCmd) grammarFromOut() string {
	grammar, _ := filepath.Abs(c.Grammar) // Rel fails if either did
	out, _ := filepath.Abs(c.Out)
	path, err := filepath.Rel(out, grammar)
	if err != nil || c.Grammar == "-" {
		return ""
	}
	return filepath.ToSlash(path)
}

func (c *suiteCmd) writer(ctx context.Context, source *core.Grammar) (*suite.Writer, error) {
	g, err := c.constrain(source)
	if err != nil {
		return nil, err
	}
	w := &suite.Writer{Grammar: g, Dir: c.Out, Force: c.Force, Jobs: c.jobs(), Limits: c.limits()}
	if c.Solution != "" {
		w.Solution, err = c.builder().Open(ctx, c.Solution)
	}
	return w, err
}

func (c *suiteCmd) plan(ctx context.Context, g *core.Grammar, seed uint64) (*suite.Suite, error) {
	bar := progress.Start("planning", 0)
	options := suite.Options{Seed: seed, MaxBytes: int64(c.MaxBytes), Jobs: c.jobs(), Progress: func(label string) {
		bar.Add(1)
		bar.Status(label)
	}}
	if c.Count != nil {
		options.Count = *c.Count
	}
	plan, err := suite.Plan(ctx, g, options)
	if bar.Done(); err != nil {
		return nil, err
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	return plan, nil
}

// makeRoom removes the suite that --force replaces, and else refuses to overwrite anything.
func (c *suiteCmd) makeRoom(m *suite.Manifest) error {
	if old, err := suite.ReadManifest(filepath.Join(c.Out, suite.ManifestName)); err == nil && c.Force {
		return old.Remove(c.Out)
	}
	for _, t := range m.Tests {
		if err := atomicfile.Vacant(t.Path(c.Out), t.AnswerPath(c.Out)); err != nil && !c.Force {
			return err
		}
	}
	return nil
}

func (c *suiteCmd) write(ctx context.Context, w *suite.Writer, m *suite.Manifest) ([]suite.Problem, error) {
	bar, seen := progress.Start("writing", len(m.Tests)), w.Seen
	defer bar.Done()
	w.Seen = func(t suite.Test, input, answer []byte) error {
		if bar.Add(1); seen == nil {
			return nil
		}
		return seen(t, input, answer)
	}
	return w.Write(ctx, m)
}

func (c *suiteCmd) saveManifest(m *suite.Manifest) error {
	text, err := m.Encode()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(c.Out, suite.ManifestName), text, c.Force)
}

func (c *suiteCmd) regenerate(ctx context.Context) error {
	if c.Seed != nil || c.Count != nil || c.MaxBytes != 0 || c.Where != nil || c.Subtask != "" || c.HTML != "" {
		return errors.New("--from takes the plan from the manifest, so it takes no --seed, --count, --max-bytes, --where, --subtask or --html")
	}
	if info, err := os.Stat(c.From); err == nil && info.IsDir() {
		c.From = filepath.Join(c.From, suite.ManifestName)
	}
	m, err := suite.ReadManifest(c.From)
	if err != nil {
		return err
	}
	if m.SamplerVersion != draw.Version {
		fmt.Fprintf(os.Stderr, "warning: the manifest is from version %d of the sampler, and this is version %d\n", m.SamplerVersion, draw.Version)
	}
	g, err := c.recordedGrammar(m)
	if err != nil {
		return err
	}
	c.Out, c.Where, c.Subtask = cmp.Or(c.Out, filepath.Dir(c.From)), m.Where, m.Subtask
	w, err := c.writer(ctx, g)
	if err != nil {
		return err
	}
	result := suiteResult{Tests: len(m.Tests), reached: newReached()}
	if result.Problems, err = c.write(ctx, w, m); err != nil {
		return err
	}
	if len(result.Problems) > 0 {
		return c.print(result, fmt.Sprintf("%s against %s\n", plural.Of(len(result.Problems), "difference"), c.From))
	}
	if atomicfile.Vacant(filepath.Join(c.Out, suite.ManifestName)) == nil {
		m.Grammar = c.grammarFromOut()
		if err := c.saveManifest(m); err != nil {
			return err
		}
	}
	return c.print(result, fmt.Sprintf("%s in %s, as %s records\n", plural.Of(result.Tests, "test"), c.Out, c.From))
}

// recordedGrammar is the argument, or else the file that the manifest names, or else its copy of that.
func (c *suiteCmd) recordedGrammar(m *suite.Manifest) (*core.Grammar, error) {
	if c.Grammar != "" {
		return c.compileSource()
	}
	c.Grammar = filepath.Join(filepath.Dir(c.From), filepath.FromSlash(m.Grammar))
	if info, err := os.Stat(c.Grammar); err == nil && info.Mode().IsRegular() {
		return c.compileSource()
	}
	fmt.Fprintln(os.Stderr, "using the manifest's copy of the grammar")
	c.Grammar = "-"
	return core.FromText(m.Source)
}

func (c *suiteCmd) print(result suiteResult, summary string) (err error) {
	for _, p := range result.Problems {
		fmt.Fprintln(os.Stderr, p.Test+":", p.Message)
	}
	if c.JSON {
		err = printJSON(result)
	} else {
		_, err = io.WriteString(os.Stdout, summary)
	}
	if err == nil && len(result.Problems) > 0 {
		return &exitError{status: exitNo}
	}
	return err
}
