package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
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

	Solution string   // the program that gives the answers, or ""
	Wrong    []string // programs that the tests must catch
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
	Reach Reach
	// Answers counts the tests whose answer has each kind of line.
	Answers  map[string]int
	Uncaught []string
	Problems []Problem
	Warnings []string
	// Withheld means that Dir still holds the earlier suite, since the new one has Problems.
	Withheld bool
}

// A Job is a Request whose grammar is compiled and whose programs are built.
type Job struct {
	request  Request
	written  *core.Grammar // without Where and Subtask
	grammar  *core.Grammar
	subtasks Subtasks // those that a new manifest tells for each test
	jury     *Jury    // or nil
	wrong    []Wrong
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
	if err := folder.Recover(r.Dir); err != nil || r.Force {
		return err
	}
	return atomicfile.Vacant(r.manifestPath(), r.HTML)
}

func (r Request) open(ctx context.Context, written *core.Grammar) (*Job, error) {
	g, err := written.Constrain(r.Subtask, r.Where)
	if err != nil {
		return nil, err
	}
	j := &Job{request: r, written: written, grammar: g}
	if r.Solution == "" {
		return j, nil
	}
	programs, err := r.Judging.Open(ctx, append([]string{r.Solution}, r.Wrong...), nil)
	if err != nil {
		return nil, err
	}
	for _, program := range programs[1:] {
		j.wrong = append(j.wrong, Wrong{program, []string{""}})
	}
	j.jury = &Jury{Solution: programs[0].AsReference(), Judging: r.Judging}
	j.jury.Comparer, err = r.Judging.Comparer(ctx)
	return j, err
}

// Make plans the tests, and writes them with their manifest. It shows its own progress.
func (j *Job) Make(ctx context.Context, o Options) (*Result, error) {
	r := j.request
	plan, err := j.plan(ctx, o)
	if err != nil {
		return nil, err
	}
	m := &Manifest{
		SamplerVersion: cmp.Or(o.Version, draw.Version), Source: j.written.String(), Where: r.Where, Subtask: r.Subtask,
		Seed: o.Seed, Tests: plan.Tests(),
	}
	var page *Page
	if r.HTML != "" {
		page = NewPage(plan, r.Grammar)
	}
	result := &Result{Dir: r.Dir, Manifest: m, Reach: reachOf(plan.Folders...), Uncaught: plan.Uncaught}
	result.Warnings = append(suspect.Settings(r.Judging), plan.Warnings...)
	if err := j.replace(ctx, result, page); err != nil || page == nil || result.Withheld {
		return result, err
	}
	render := func(w io.Writer) error { return report.WriteSuite(w, &page.Suite) }
	if err := atomicfile.Write(r.HTML, r.Force, render); err != nil {
		return result, fmt.Errorf("the new tests are in %s, but their page is not written: %w", r.Dir, err)
	}
	return result, nil
}

func (j *Job) plan(ctx context.Context, o Options) (*Suite, error) {
	bar := progress.StartLogged("planning")
	defer bar.Done()
	o.Jury, o.Wrong = j.jury, j.wrong
	o.Progress = func(step string) {
		bar.Add(1)
		bar.Status(step)
	}
	return Plan(ctx, j.grammar, o)
}

// replace puts the result's tests in the place of the suite that the folder holds, if any.
func (j *Job) replace(ctx context.Context, result *Result, page *Page) error {
	r := j.request
	update, err := folder.Begin(r.Dir, r.Force)
	if err != nil {
		return err
	}
	defer update.Close()
	old, unreadable := ReadManifest(r.manifestPath())
	if unreadable == nil {
		update.Earlier = old.Files()
	}
	if err := j.stage(ctx, update, result, page); err != nil {
		return err
	}
	if result.Withheld = unreadable == nil && len(result.Problems) > 0; result.Withheld {
		return nil
	}
	if unreadable == nil && old.hasAnswers() && j.jury == nil {
		result.Warnings = append(result.Warnings,
			"the earlier suite's answers are gone with it; --solution writes new ones")
	}
	warnings, err := update.Commit(ctx)
	result.Warnings = append(result.Warnings, warnings...)
	return err
}

// stage also adds the tests to the page, unless that is nil.
func (j *Job) stage(ctx context.Context, update *folder.Update, result *Result, page *Page) (err error) {
	if j.subtasks, err = SubtasksOf(j.grammar); err != nil {
		return err
	}
	var review Review
	var comparer compare.Comparer
	if j.jury != nil {
		review.Classifier, comparer = classes.New(j.jury.Solution.Code()), j.jury.Comparer
	}
	seen := map[string]bool{}
	result.Problems, err = j.makeEach(ctx, result.Manifest, func(t *Test, made made) error {
		t.Subtasks = made.subtasks
		if j.request.Force {
			t.Name = update.FreeName(t.Name, t.SHA256)
		}
		if err := update.Write(t.Name, made.input); err != nil {
			return err
		}
		if made.answer != nil {
			if err := update.Write(t.AnswerName(), made.answer); err != nil {
				return err
			}
			if !seen[t.SHA256] {
				review.Add(suspect.Example{Name: t.Name, Input: made.input, Answer: made.answer}, made.subtasks)
			}
		}
		if seen[t.SHA256] = true; page == nil {
			return nil
		}
		return page.Add(ctx, *t, made.input, made.answer)
	})
	if err != nil {
		return err
	}
	warnings, err := review.Warnings(ctx, j.request.Solution, "test", comparer)
	if result.Answers = review.Kinds; page != nil {
		page.setAnswers(review.Kinds)
	}
	if result.Warnings = append(result.Warnings, warnings...); err != nil {
		return err
	}
	return j.request.stageManifest(update, result.Manifest)
}

// stageManifest gives m the path of the grammar from its folder.
func (r Request) stageManifest(update *folder.Update, m *Manifest) error {
	m.Grammar = r.grammarFromDir()
	text, err := m.Encode()
	if err != nil {
		return err
	}
	return update.Write(ManifestName, text)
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
