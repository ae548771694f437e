// Package problem reads ccfg.yaml, which says what a problem's folder holds, and writes a first one.
package problem

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// FileName is the name of the problem file.
const FileName = "ccfg.yaml"

// A File is a problem file. Its paths start from its folder.
type File struct {
	Grammar, Statement Text
	// Settings stand for the flags of the same names.
	Settings   []Setting
	Solutions  []Solution
	Points     []Group
	Samples    []Text // files, folders or patterns
	Tests      []Text // likewise
	Generators []Generator

	path, source string
	keys         map[string]diag.Pos
}

// A Text is a value, and where it stands.
type Text struct {
	Value string
	At    diag.Pos
}

// A Setting is the value of a flag, which is named without its dashes.
type Setting struct {
	Flag string
	Text
}

// A Group is a subtask, or the whole problem, with its points.
type Group struct {
	Name   Text
	Points int
}

// A Solution is a program, and what it should get.
type Solution struct {
	Program  Text
	Expected Expectation
}

// An Expectation is a verdict, any verdict but OK, or a number of points. The zero value is "accepted".
type Expectation struct {
	Verdict  runner.Verdict
	Rejected bool
	Points   *int

	at diag.Pos
}

// IsAccepted reports whether the solution must pass every test.
func (e Expectation) IsAccepted() bool {
	return e.Verdict == runner.OK && !e.Rejected && e.Points == nil
}

// String spells it as the file does.
func (e Expectation) String() string {
	switch {
	case e.Points != nil:
		return strconv.Itoa(*e.Points)
	case e.Rejected:
		return "rejected"
	}
	return VerdictName(e.Verdict)
}

// VerdictName is that of a whole solution, which is accepted where a run is OK.
func VerdictName(v runner.Verdict) string {
	if v == runner.OK {
		return "accepted"
	}
	return v.String()
}

// A Generator is a command that prints a test, and is run Count times.
type Generator struct {
	Run       Text
	Count     int
	TimeLimit time.Duration
}

// Command returns the generator's command for one run. Runs are numbered from 1.
func (g Generator) Command(number int, seed uint32) string {
	return strings.NewReplacer("{seed}", fmt.Sprint(seed), "{number}", fmt.Sprint(number)).Replace(g.Run.Value)
}

// Accepted returns the solutions that must pass. The first gives the answers.
func (f *File) Accepted() []string { return f.programs(true) }

// Failing returns the other solutions.
func (f *File) Failing() []string { return f.programs(false) }

func (f *File) programs(accepted bool) (names []string) {
	for _, s := range f.Solutions {
		if s.Expected.IsAccepted() == accepted {
			names = append(names, s.Program.Value)
		}
	}
	return names
}

// PointsByGroup is empty for a problem that is pass or fail.
func (f *File) PointsByGroup() map[string]int {
	points := map[string]int{}
	for _, g := range f.Points {
		points[g.Name.Value] = g.Points
	}
	return points
}

// asError gives diagnostics their excerpts.
func (f *File) asError(list diag.List) error {
	if len(list) == 0 {
		return nil
	}
	return list.Finish(map[string]string{f.path: f.source})
}

// Setting returns the value that the file gives a flag, or "".
func (f *File) Setting(flag string) string {
	for _, s := range f.Settings {
		if s.Flag == flag {
			return s.Value
		}
	}
	return ""
}

// Named lists the file itself, the grammar, the statement and the programs that judge or solve.
func (f *File) Named() []string {
	named := []string{FileName, f.Grammar.Value, f.Statement.Value, f.Setting("checker"), f.Setting("interactor")}
	return slices.Concat(named, f.Accepted(), f.Failing())
}

// With returns a copy of f that has these solutions, samples and points, as flags give them.
// A failing solution that the file does not list, or lists with points that are no more, is expected to be rejected.
func (f *File) With(accepted, failing, samples []string, points map[string]int) *File {
	next := *f
	next.Solutions, next.Samples = nil, nil
	if !maps.Equal(points, f.PointsByGroup()) {
		next.Points = nil
	}
	for _, name := range accepted {
		next.Solutions = append(next.Solutions, Solution{Program: Text{Value: name}})
	}
	for _, name := range failing {
		s := Solution{Text{Value: name}, Expectation{Rejected: true}}
		for _, listed := range f.Solutions {
			e := listed.Expected
			if listed.Program.Value == name && !e.IsAccepted() && (e.Points == nil || next.Points != nil) {
				s = listed
			}
		}
		next.Solutions = append(next.Solutions, s)
	}
	for _, path := range samples {
		next.Samples = append(next.Samples, Text{Value: path})
	}
	return &next
}
