// Package kattis writes a problem package in the format of Kattis, DOMjudge and
// BAPCtools. Nothing in a package needs ccfg to be installed.
//
// A package must judge as ccfg did. So its own copies of the validator, the checker and
// the solutions are built away from the user's files, and every test goes through them.
package kattis

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// A Format is a version of the problem package format.
type Format string

// Kattis and DOMjudge take the first, and BAPCtools the second.
const (
	Legacy Format = "legacy"
	V2025  Format = "2025-09"
)

// A layout holds the names that differ between the formats.
type layout struct{ statementDir, checkerDir, groupFile string }

func (f Format) layout() layout {
	if f == V2025 {
		return layout{"statement", "output_validator", "test_group.yaml"}
	}
	return layout{"problem_statement", "output_validators/checker", "testdata.yaml"}
}

func (l layout) statement() string { return l.statementDir + "/problem.en.tex" }

// A Problem is what goes into a package.
type Problem struct {
	// Grammar is as it was written. Subtask and Where narrow the whole problem.
	Grammar *core.Grammar
	Subtask string
	Where   []string
	// Name defaults to the statement's title, and then to the folder's name.
	Name string
	// Statement may be zero. Its examples become samples, as Samples do.
	Statement textfile.File
	Samples   []textfile.File
	// OwnInput keeps the statement's input section as it is, and adds none from the grammar.
	// That goes without saying for an interactive problem, whose grammar describes a secret.
	OwnInput bool
	// Secret, if there are any, are the tests in place of planned ones.
	Secret []Secret
	// Solutions are accepted programs, at least one. The first gives the answers.
	Solutions []string
	// Wrong are programs that should not be accepted. Each goes into the folder of its verdict.
	Wrong []string
	// Judging has limits, which are written into the package where they are not zero.
	Judging judging.Settings
	// Points, by the name of a group as in suite.Subtasks, make it a scoring problem.
	Points map[string]int

	inherited inherited
}

// A Secret is a valid test in a file.
type Secret struct {
	// Input and Answer are paths. Only an interactor is given that answer.
	Input, Answer string
	Subtask       string // whose group stores it, or ""
}

// Options say how a package is made.
type Options struct {
	Format Format
	Seed   uint64
	// Count is the number of tests that are planned for each group. Zero leaves it to the plan.
	Count    int
	MaxBytes int64
	// Replace allows an earlier export to be replaced.
	Replace bool
	// Progress is told what is being done.
	Progress func(step string)
}

// A Summary says what was written. A test that counts in several groups is one test.
type Summary struct {
	SampleTests int      `json:"samples"`
	Tests       int      `json:"tests"`
	Invalid     int      `json:"invalid"`
	Warnings    []string `json:"warnings"`
	Results     []Result `json:"wrong,omitempty"`
}

// An exporter holds one export while it is staged.
type exporter struct {
	Problem
	Options
	Summary
	dir      string
	update   *folder.Update
	subtasks suite.Subtasks
	groups   []*group
	record   record

	// The programs as the user gave them, and the package's copies.
	solutions []*runner.Program
	comparer  compare.Comparer
	copies    copies

	tests                         map[string]*storedTest // by the digest of the input
	sampleTests                   []member
	inputs                        suspect.Inputs
	review                        suite.Review
	longestAnswer, largestProgram int
	slowest                       time.Duration
}

// Export writes a package into dir. It changes nothing there until the package is whole.
func Export(ctx context.Context, dir string, p Problem, o Options) (Summary, error) {
	e := &exporter{Problem: p, Options: o, dir: dir, tests: map[string]*storedTest{}}
	e.Warnings = append([]string{}, suspect.Settings(p.Judging)...)
	var err error
	if e.Grammar, err = p.Grammar.Constrain(p.Subtask, p.Where); err != nil {
		return Summary{}, err
	}
	if e.update, err = folder.Begin(dir, o.Replace); err != nil {
		return Summary{}, err
	}
	defer e.update.Close()
	var removeCopies func()
	if e.copies.dir, removeCopies, err = tidy.TempDir("", "ccfg-package-"); err != nil {
		return Summary{}, err
	}
	defer removeCopies()

	// What can fail quickly comes before the tests.
	for _, step := range []func(context.Context) error{
		e.openFolder, e.findGroups, e.writeStatement, e.writePrograms,
		e.writeTests, e.reviewTests, e.writeWrong, e.writeInvalid, e.writeMetadata, e.commit,
	} {
		if err := step(ctx); err != nil {
			return Summary{}, err
		}
	}
	return e.Summary, nil
}

func (e *exporter) openFolder(context.Context) (err error) {
	if err := atomicfile.Vacant(e.update.Path(problemYAML)); err != nil && !e.Replace {
		return err
	}
	if strings.Trim(e.folderName(), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		e.warn("judges need the folder's name to be lower-case letters and digits; rename %s", e.folderName())
	}
	e.update.IsLink = e.leadsToTest
	if e.update.Earlier, err = readList(e.dir); err != nil {
		return err
	}
	return e.refuseLinkedFolders()
}

func (e *exporter) folderName() string {
	dir, _ := filepath.Abs(e.dir)
	return filepath.Base(dir)
}

func (e *exporter) warn(format string, args ...any) {
	e.Warnings = append(e.Warnings, fmt.Sprintf(format, args...))
}
