package build

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// grammarKey leaves out blank lines and those that hold only a comment.
func grammarKey(canonical string) string {
	return keyOf(slices.DeleteFunc(strings.Split(canonical, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || strings.HasPrefix(line, "//")
	}))
}

// whyPlan says why the manifest's plan no longer stands, or "".
func (b *builder) whyPlan() string {
	switch m := b.earlier; {
	case m == nil || b.Replan:
		return "planning the tests"
	case grammarKey(m.Source) != b.grammarKey:
		return "planning the tests again, since the grammar has changed"
	case m.Seed != b.Seed || m.Count != b.Count || m.MaxBytes != b.MaxBytes:
		return "planning the tests again, since seed, count or max_bytes has changed"
	}
	return ""
}

func (b *builder) planKey() string {
	return keyOf(b.grammarKey, b.Seed, b.Count, b.MaxBytes, b.main.key)
}

func (b *builder) addPlannedTests(ctx context.Context) error {
	why, key := b.whyPlan(), keyOf("warnings", b.planKey())
	if why == "" {
		warnings, _ := recall[[]string](b.cache, key)
		b.warn(warnings...)
		b.version = min(b.earlier.SamplerVersion, draw.Version)
		isOwn := func(t suite.Test) bool { return t.From != "" }
		return b.addPlanned(ctx, slices.DeleteFunc(slices.Clone(b.earlier.Tests), isOwn))
	}
	b.Log(why)
	b.version = draw.Version
	plan, err := b.plan(ctx, nil)
	if err != nil {
		return err
	}
	note(b.cache, key, plan.Warnings)
	b.warn(plan.Warnings...)
	return b.addPlanned(ctx, plan.Tests())
}

// plan plans a whole suite, or else only the tests that catch some solutions.
func (b *builder) plan(ctx context.Context, wrong []suite.Wrong) (*suite.Suite, error) {
	o := suite.Options{
		Version: b.version, Seed: b.Seed, Count: b.Count, MaxBytes: b.MaxBytes, Jobs: b.Judging.Jobs, Time: b.Time,
		Statement: b.Statement, Apart: true, NeedsAnswers: true, Progress: b.bar.Status,
		Jury: &suite.Jury{Solution: b.main.program, Comparer: b.comparer, Judging: b.Judging},
	}
	if wrong != nil {
		o.Wrong, o.OnlyCatching, o.NeedsAnswers, o.Count = wrong, true, false, 0
	}
	for _, t := range b.tests {
		if t.Kind == Sample {
			input, err := os.ReadFile(t.inputPath)
			if err != nil {
				return nil, err
			}
			o.Samples = append(o.Samples, textfile.File{Path: t.From, Text: string(input)})
		}
	}
	return suite.Plan(ctx, b.Grammar, o)
}

// addPlanned makes the tests that the folder lacks.
func (b *builder) addPlanned(ctx context.Context, planned []suite.Test) error {
	b.bar.Status("writing the tests")
	tests, err := parallel.Map(ctx, b.Judging.Jobs, planned, func(ctx context.Context, p suite.Test) (*Test, error) {
		t := &Test{Test: p, Kind: Planned, inputPath: b.inPlace(p.Name, p.SHA256)}
		// A manifest's test knows its subtasks, and one from a new plan has no answer on record yet.
		if t.inputPath != "" && p.AnswerSHA256 != "" {
			return t, nil
		}
		return t, b.make(ctx, t)
	})
	for _, t := range tests {
		b.tests, b.names[strings.ToLower(t.Name)] = append(b.tests, t), true
	}
	return err
}

func (b *builder) make(ctx context.Context, t *Test) error {
	g := b.Grammar
	if i := slices.Index(b.result.Groups[:len(b.subtasks)], t.Subtask); i >= 0 {
		g = b.subtasks[i]
	}
	input, err := t.Input(ctx, g)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil || folder.Digest(input) != t.SHA256 {
		return fmt.Errorf("%s cannot be made again as the manifest records it; pass --replan to plan new tests",
			b.update.Path(t.Name))
	}
	if t.Subtasks, err = b.subtasks.Meeting(ctx, input, t.Subtask); err == nil {
		t.inputPath, _, err = b.store(t.Name, input)
	}
	return err
}

// judgeAndCatch judges the solutions, and adds tests for those that escape until no search is left to try.
func (b *builder) judgeAndCatch(ctx context.Context) error {
	tried := map[string]bool{}
	for {
		if err := b.judgeAll(ctx); err != nil {
			return err
		}
		var wrong []suite.Wrong
		for _, s := range b.result.Solutions {
			for _, group := range b.escapes(s) {
				key := keyOf("searched", b.planKey(), b.judgeKey, b.Judging.Limits, b.Time, s.key, group)
				if _, inVain := recall[bool](b.cache, key); inVain || tried[key] {
					note(b.cache, key, true)
					continue
				}
				subtask := b.subtaskOf(group)
				b.Log(fmt.Sprintf("searching for a test that %s fails%s", s.File, inSubtask(subtask)))
				tried[key], wrong = true, append(wrong, suite.Wrong{Program: s.program, Subtasks: []string{subtask}})
				break // the test may catch it in other groups too
			}
		}
		if wrong == nil {
			return nil
		}
		if err := b.catch(ctx, wrong); err != nil {
			return err
		}
	}
}

// subtaskOf returns "" for the last group, which has every test.
func (b *builder) subtaskOf(group int) string {
	if group == len(b.subtasks) {
		return ""
	}
	return b.result.Groups[group]
}

func inSubtask(name string) string {
	if name == "" {
		return ""
	}
	return " in subtask " + name
}

// escapes returns the groups that a solution passes though it perhaps should not, the widest first.
func (b *builder) escapes(s *Solution) (groups []int) {
	switch {
	case s.AsExpected || s.Expected.IsAccepted():
		return nil
	case s.Expected.Points == nil && s.Failure == nil:
		return []int{len(b.subtasks)}
	case s.Expected.Points == nil || *s.Points < *s.Expected.Points:
		return nil
	}
	// Only the sum is expected, so these are the groups without which it can still be reached.
	points := b.File.PointsByGroup()
	for i, failure := range slices.Backward(s.Groups) {
		var others []int
		for k, name := range b.result.Groups {
			if k != i && s.Groups[k] == nil {
				others = append(others, points[name])
			}
		}
		if failure == nil && points[b.result.Groups[i]] > 0 && problem.AddUpTo(others, *s.Expected.Points) {
			groups = append(groups, i)
		}
	}
	return groups
}

func (b *builder) catch(ctx context.Context, wrong []suite.Wrong) error {
	plan, err := b.plan(ctx, wrong)
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(plan.Tests(), func(t suite.Test) bool {
		return slices.ContainsFunc(b.tests, func(other *Test) bool { return other.SHA256 == t.SHA256 })
	})
	for i, t := range added {
		_, label, _ := strings.Cut(stemOf(t.Name), "-")
		added[i].Name = b.newName(path.Join(t.Subtask, "added-"+label))
		b.Log("found " + b.update.Path(added[i].Name))
	}
	if err := b.addPlanned(ctx, added); err != nil {
		return err
	}
	if err := b.solve(ctx); err != nil {
		return err
	}
	return b.commit(ctx)
}
