package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/report"
)

// A Request says which grammar a folder of tests comes from, and where it goes.
type Request struct {
	// Grammar is a path, or "-" for a grammar that has none. Load compiles it.
	Grammar string
	Load    func(path string) (*core.Grammar, error)
	Where   []string
	Subtask string

	Dir   string
	HTML  string // a page to write too, or ""
	Force bool   // replace files that exist, and the suite that was in Dir

	Solution string // the program that gives the answers, or ""
	Judging  judging.Settings
	Log      func(message string)
}

// A Result is a folder of tests that was written.
type Result struct {
	Dir      string
	Manifest *Manifest
	// From is the path of the manifest that Regenerate read.
	From string
	// Reach is empty after Regenerate, which measures nothing.
	Reach    Reach
	Problems []Problem
}

// A Job is a Request whose grammar is compiled and whose solution is built.
type Job struct {
	request Request
	written *core.Grammar // without Where and Subtask
	writer  Writer
}

// Open prepares a new suite. It refuses, before the work, what would fail after it.
func Open(ctx context.Context, r Request) (*Job, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	g, err := r.Load(r.Grammar)
	if err != nil {
		return nil, err
	}
	return r.open(ctx, g)
}

func (r Request) manifestPath() string { return filepath.Join(r.Dir, ManifestName) }

func (r Request) check() error {
	if info, err := os.Stat(r.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is not a folder", r.Dir)
	}
	if _, err := os.Stat(filepath.Dir(r.HTML)); err != nil && filepath.Dir(r.HTML) != filepath.Clean(r.Dir) {
		return fmt.Errorf("cannot write %s: %w", r.HTML, errors.Unwrap(err))
	}
	if r.Force {
		return nil
	}
	return atomicfile.Vacant(r.manifestPath(), r.HTML)
}

func (r Request) open(ctx context.Context, written *core.Grammar) (*Job, error) {
	g, err := written.Constrain(r.Subtask, r.Where)
	if err != nil {
		return nil, err
	}
	w := Writer{Grammar: g, Dir: r.Dir, Force: r.Force, Jobs: r.Judging.Jobs, Limits: r.Judging.Limits}
	if r.Solution != "" {
		if w.Solution, err = r.Judging.Builder().Open(ctx, r.Solution); err != nil {
			return nil, err
		}
	}
	return &Job{r, written, w}, nil
}

// Make plans the tests, and writes them with their manifest. It shows its own progress.
func (j *Job) Make(ctx context.Context, o Options) (*Result, error) {
	r := j.request
	plan, err := j.plan(ctx, o)
	if err != nil {
		return nil, err
	}
	m := &Manifest{
		SamplerVersion: draw.Version, Source: j.written.String(), Where: r.Where, Subtask: r.Subtask,
		Seed: o.Seed, Tests: plan.Tests(),
	}
	if err := r.makeRoom(m); err != nil {
		return nil, err
	}
	var page *Page
	if r.HTML != "" {
		page = NewPage(plan, r.Grammar)
	}
	result := &Result{Dir: r.Dir, Manifest: m, Reach: reachOf(plan.Folders...)}
	if result.Problems, err = j.write(ctx, m, page); err != nil {
		return nil, err
	}
	if err := r.saveManifest(m); err != nil || page == nil {
		return result, err
	}
	render := func(w io.Writer) error { return report.WriteSuite(w, &page.Suite) }
	return result, atomicfile.Write(r.HTML, r.Force, render)
}

func (j *Job) plan(ctx context.Context, o Options) (*Suite, error) {
	bar := progress.Start("planning", 0)
	o.Progress = func(label string) {
		bar.Add(1)
		bar.Status(label)
	}
	plan, err := Plan(ctx, j.writer.Grammar, o)
	if bar.Done(); err != nil {
		return nil, err
	}
	for _, warning := range plan.Warnings {
		j.request.Log("warning: " + warning)
	}
	return plan, nil
}

// makeRoom removes the suite that Force replaces, and else refuses to overwrite anything.
func (r Request) makeRoom(m *Manifest) error {
	if old, err := ReadManifest(r.manifestPath()); err == nil && r.Force {
		return old.Remove(r.Dir)
	}
	for _, t := range m.Tests {
		if err := atomicfile.Vacant(t.Path(r.Dir), t.AnswerPath(r.Dir)); err != nil && !r.Force {
			return err
		}
	}
	return nil
}

// write also adds the tests to the page, unless that is nil.
func (j *Job) write(ctx context.Context, m *Manifest, page *Page) ([]Problem, error) {
	bar := progress.Start("writing", len(m.Tests))
	defer bar.Done()
	w := j.writer
	w.Seen = func(t Test, input, answer []byte) error {
		if bar.Add(1); page == nil {
			return nil
		}
		return page.Add(ctx, t, input, answer)
	}
	return w.Write(ctx, m)
}

// saveManifest writes m into the folder, with the path of the grammar from there.
func (r Request) saveManifest(m *Manifest) error {
	m.Grammar = r.grammarFromDir()
	text, err := m.Encode()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(r.manifestPath(), text, r.Force)
}

// grammarFromDir is "" if the grammar has no such path.
func (r Request) grammarFromDir() string {
	grammar, _ := filepath.Abs(r.Grammar) // Rel fails if either did
	dir, _ := filepath.Abs(r.Dir)
	path, err := filepath.Rel(dir, grammar)
	if err != nil || r.Grammar == "-" {
		return ""
	}
	return filepath.ToSlash(path)
}
