package problem

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
)

// What a file must agree with. The current folder is the problem's.

// CheckGrammar requires the grammar to exist, which is all that most commands need.
func (f *File) CheckGrammar() error {
	var list diag.List
	checkExists(&list, f.Grammar)
	return f.asError(list)
}

// CheckFiles requires every file that is named to exist, and some solution to be accepted.
func (f *File) CheckFiles() error {
	var list diag.List
	for _, t := range slices.Concat([]Text{f.Grammar, f.Statement}, f.Samples, f.Tests) {
		if t.Value != "" && !isPattern(t.Value) {
			checkExists(&list, t)
		}
	}
	for _, s := range f.Settings {
		if s.Flag == "checker" || s.Flag == "interactor" {
			checkProgram(&list, s.Text)
		}
	}
	for _, s := range f.Solutions {
		checkProgram(&list, s.Program)
	}
	for _, g := range f.Generators {
		checkProgram(&list, g.Run)
	}
	if f.Accepted() == nil {
		list.Errorf(cmp.Or(f.keys["solutions"], f.line(1)), "under solutions:, add a line such as right.cpp: accepted",
			"no solution is accepted, so none gives the answers")
	}
	return f.asError(list)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func checkExists(list *diag.List, t Text) {
	if exists(t.Value) {
		return
	}
	var neighbours []string
	entries, _ := os.ReadDir(filepath.Dir(t.Value))
	for _, entry := range entries {
		neighbours = append(neighbours, entry.Name())
	}
	hint := "paths start from the folder of " + FileName
	if near := diag.Nearest(filepath.Base(t.Value), neighbours); near != "" {
		hint = "did you mean " + filepath.Join(filepath.Dir(t.Value), near) + "?"
	}
	list.Errorf(t.At, hint, "%s does not exist", t.Value)
}

// checkProgram leaves it to the shell to find a command that may be its own.
func checkProgram(list *diag.List, t Text) {
	first := strings.Fields(t.Value)[0]
	_, isSource := runner.LanguageOf(first)
	if _, err := exec.LookPath(first); err == nil || exists(t.Value) || strings.ContainsAny(first, `"'=$(`) {
		return
	}
	if isSource || first == t.Value {
		checkExists(list, Text{localPath(first), t.At})
	}
}

// CheckPoints requires points for each of the groups or for none, and that a solution can get those it expects.
func (f *File) CheckPoints(groups []string) error {
	var list diag.List
	for _, g := range f.Points {
		if !slices.Contains(groups, g.Name.Value) {
			unknown(&list, "group", g.Name, groups)
		}
	}
	points, allKnown := f.PointsByGroup(), list == nil
	var worth []int
	var shown []string
	for _, name := range groups {
		if _, given := points[name]; !given && f.Points != nil && allKnown {
			list.Errorf(f.keys["points"], "add "+name+": 0 if it is worth none", "the group %s has no points", name)
		}
		worth, shown = append(worth, points[name]), append(shown, fmt.Sprintf("%s: %d", name, points[name]))
	}
	pointsAreRight := list == nil
	for _, s := range f.Solutions {
		switch e := s.Expected; {
		case e.Points == nil || !pointsAreRight:
		case f.Points == nil:
			list.Errorf(e.at, "add points: for "+strings.Join(groups, " and ")+", or expect a verdict",
				"%s expects points, but the problem has none", s.Program.Value)
		case !AddUpTo(worth, *e.Points):
			list.Errorf(e.at, "the groups are "+strings.Join(shown, ", "), "no groups add up to %d points", *e.Points)
		}
	}
	return f.asError(list)
}

// AddUpTo reports whether some of the points have that sum.
func AddUpTo(points []int, sum int) bool {
	sums := []int{0}
	for _, p := range points {
		for _, s := range sums {
			sums = append(sums, s+p)
		}
		slices.Sort(sums)
		sums = slices.Compact(sums)
	}
	return slices.Contains(sums, sum)
}

func isPattern(path string) bool { return strings.ContainsAny(path, "*?[") && !exists(path) }

// Inputs lists the files that some of Samples or Tests stand for, each once. Warnings name those that stand for none.
func Inputs(patterns []Text) (files, warnings []string) {
	seen := map[string]bool{}
	for _, t := range patterns {
		found := inputsOf(t.Value)
		if found == nil {
			warnings = append(warnings, fmt.Sprintf("%s:%d: %s matches no input", t.At.File, t.At.Line, t.Value))
		}
		for _, file := range found {
			if file = filepath.Clean(file); !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
	}
	return files, warnings
}

func inputsOf(pattern string) (files []string) {
	matches := []string{pattern}
	if isPattern(pattern) {
		matches, _ = filepath.Glob(pattern) // the parser has refused a malformed one
		matches = slices.DeleteFunc(matches, func(path string) bool {
			isBeside := slices.Contains([]string{".ans", ".out", ".interaction", ".desc", ".yaml"}, filepath.Ext(path))
			return isBeside || strings.HasPrefix(filepath.Base(path), ".")
		})
	}
	for _, match := range matches {
		if info, err := os.Stat(match); err != nil || !info.IsDir() {
			files = append(files, match)
			continue
		}
		tests, _ := testset.List(match) // one that cannot be read is reported when it is
		for _, test := range tests {
			files = append(files, test.InputPath)
		}
	}
	return files
}

// HandFolder returns where a new hand-made test belongs: the folder of the first of Tests, or else "hand".
func (f *File) HandFolder() string {
	for _, t := range f.Tests {
		if info, err := os.Stat(t.Value); err == nil && info.IsDir() {
			return t.Value
		} else if dir := filepath.Dir(t.Value); isPattern(t.Value) && !isPattern(dir) {
			return dir
		}
	}
	return "hand"
}
