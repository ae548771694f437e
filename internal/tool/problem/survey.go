package problem

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
	"go.yaml.in/yaml/v3"
)

// A Survey is what a folder with no problem file seems to hold. It goes by the names of
// files and folders, and runs nothing. Its paths have slashes.
type Survey struct {
	Grammar       string
	Statement     textfile.File
	Solutions     []Solution
	checker       string
	interactor    string
	isKattis      bool
	generators    []string
	samples, hand []string

	dir string
}

// SurveyOf looks at a folder, which need not exist.
func SurveyOf(dir string) *Survey {
	s := &Survey{dir: dir}
	const deepest = 4 // as in data/secret/group/test.in
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case !entry.IsDir():
			s.note(name)
		case strings.Count(name, "/") >= deepest-1 || !s.enters(name):
			return fs.SkipDir
		}
		return nil
	})
	// The accepted come first, and of those the one that seems meant to give the answers.
	rank := func(x Solution) int {
		if !x.Expected.IsAccepted() {
			return 2
		} else if says(x.Program.Value, `right|main|model|correct|ref|reference|fast|sol|solution|ac`) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(s.Solutions, func(a, b Solution) int { return rank(a) - rank(b) })
	return s
}

// says reports whether a path has one of some words.
func says(name, words string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return regexp.MustCompile(`(?i)(^|[^a-z])(` + words + `)([^a-z]|$)`).MatchString(stem)
}

// enters keeps to the folders that problems have, and out of those that ccfg fills.
func (s *Survey) enters(dir string) bool {
	for _, own := range []string{"manifest.json", "ccfg-files.txt", FileName} {
		if exists(filepath.Join(s.dir, dir, own)) {
			return false
		}
	}
	const usual = `sols?|solutions?|submissions?|src|accepted|wrong|slow|gens?|generators?|files|` +
		`statements?|samples?|examples?|tests?|hand|manual|data|output_validators?`
	top, _, _ := strings.Cut(dir, "/")
	return says(top, usual) && !strings.HasPrefix(path.Base(dir), ".")
}

func (s *Survey) text(name string) string {
	file := filepath.Join(s.dir, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	data, _ := os.ReadFile(file)
	text, _ := textfile.Decode(data)
	return text
}

func (s *Survey) note(name string) {
	_, isSource := runner.LanguageOf(name)
	switch extension := strings.ToLower(path.Ext(name)); {
	case strings.HasPrefix(path.Base(name), "."):
	case isSource:
		s.noteProgram(name)
	case extension == ".ccfg" && (s.Grammar == "" || name == "problem.ccfg"):
		s.Grammar = name
	case extension == ".in":
		s.noteInput(name)
	case slices.Contains([]string{".md", ".tex", ".txt", ".html", ".htm"}, extension):
		const named = `statement|problem|task`
		isBetter := s.Statement.Path == "" || says(name, named) && !says(s.Statement.Path, named)
		if text := s.text(name); isBetter && text != "" && (says(name, named) || statement.Parse(text).Check() == nil) {
			s.Statement = textfile.File{Path: name, Text: text}
		}
	}
}

func (s *Survey) noteInput(name string) {
	list, pattern := &s.hand, path.Join(path.Dir(name), "*.in")
	if says(name, `samples?|examples?`) {
		list = &s.samples
	}
	if path.Dir(name) == "." {
		pattern = name // or it would take in what stress saves there
	}
	if !strings.HasPrefix(name, "failure-") && !says(name, "invalid") && !slices.Contains(*list, pattern) {
		*list = append(*list, pattern)
	}
}

func (s *Survey) noteProgram(name string) {
	verdict := "accepted"
	switch {
	case says(name, `interactor|interactive|interact`):
		s.noteJuror(&s.interactor, name)
		return
	case says(name, `check|checker|chk|output_validators?`):
		s.noteJuror(&s.checker, name)
		return
	case says(name, `gens?|generate|generators?|data`):
		s.generators = append(s.generators, name)
		return
	case says(name, `val|validate|validator`):
		return
	case says(path.Dir(name), `partial|partially|rejected`):
		verdict = "rejected"
	case says(path.Dir(name), `accepted`):
	case says(name, `wa|wrong_answer`):
		verdict = "wrong answer"
	case says(name, `tle|tl|time_limit_exceeded`):
		verdict = "time limit"
	case says(name, `rte|crash|run_time_error`):
		verdict = "crash"
	case says(name, `wrong|bad|bug|buggy|greedy|overflow|mle|partial|slow|brute|bruteforce|naive|quadratic|cubic`):
		verdict = "rejected"
	}
	expected, _ := expectationNamed(verdict)
	s.Solutions = append(s.Solutions, Solution{Text{Value: name}, expected})
}

func (s *Survey) noteJuror(role *string, name string) {
	if *role == "" {
		text := s.text(name)
		*role, s.isKattis = name, says(name, `output_validators?`) ||
			regexp.MustCompile(`\b42\b`).MatchString(text) && regexp.MustCompile(`\b43\b`).MatchString(text)
	}
}

// String returns a problem file. What the folder lacks is there as a comment.
func (s *Survey) String() string {
	var text strings.Builder
	entry := func(key, value, example string) {
		if value != "" {
			fmt.Fprintf(&text, "%s: %s\n", key, value)
		} else if example != "" {
			fmt.Fprintf(&text, "# %s: %s\n", key, example)
		}
	}
	st := statement.Parse(s.Statement.Text)
	checker, interactor := s.checker, s.interactor
	if s.isKattis && interactor == "" && st.Interactive() {
		checker, interactor = "", checker
	}
	entry("format", "1", "")
	entry("grammar", inYAML(s.Grammar), "")
	entry("statement", inYAML(s.Statement.Path), "statement.md")
	entry("time_limit", "", "2s")
	if tolerance := st.Tolerance(); tolerance > 0 && (checker == "" || s.isKattis) {
		entry("tolerance", fmt.Sprint(tolerance), "")
	}
	entry("checker", inYAML(checker), "")
	entry("interactor", inYAML(interactor), "")
	if s.isKattis {
		entry("checker_protocol", "kattis", "")
	}
	entry("points", "", "{small: 30, full: 70}")
	text.WriteString(
		"# Each is accepted, wrong answer, time limit, memory limit, crash, rejected, or a number of points.\n" +
			"# The first that is accepted gives the answers.\nsolutions:\n")
	if len(s.Solutions) == 0 {
		text.WriteString("  # right.cpp: accepted\n")
	}
	for _, solution := range s.Solutions {
		fmt.Fprintf(&text, "  %s: %v\n", inYAML(solution.Program.Value), solution.Expected)
	}
	entry("samples", inYAML(s.samples), "[samples/*.in]")
	entry("tests", inYAML(s.hand), "[hand/*.in]")
	text.WriteString("# generators:\n")
	for _, name := range append(s.generators, "gen.py")[:cmp.Or(len(s.generators), 1)] {
		fmt.Fprintf(&text, "#   - run: %s\n#     count: 10\n", inYAML(name+" {seed}"))
	}
	return text.String()
}

// inYAML spells a value on one line, or as "" if it is empty.
func inYAML[T string | []string](value T) string {
	var node yaml.Node
	if len(value) == 0 || node.Encode(value) != nil {
		return ""
	}
	if node.Kind == yaml.SequenceNode {
		node.Style = yaml.FlowStyle
	} else if strings.Contains(node.Value, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	data, _ := yaml.Marshal(&node) // it was encoded once already
	return strings.TrimSpace(string(data))
}
