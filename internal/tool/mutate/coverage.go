package mutate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// Coverage is how much of the original some tests run.
type Coverage struct {
	Lines       int   `json:"lines"`
	LinesRun    int   `json:"lines_run"`
	Branches    int   `json:"branches,omitempty"` // only gcov counts them
	BranchesRun int   `json:"branches_run,omitempty"`
	Missed      []int `json:"lines_missed"`
}

func (c *Coverage) String() string {
	text := fmt.Sprintf("%d of %d lines", c.LinesRun, c.Lines)
	if c.Branches > 0 {
		text += fmt.Sprintf(", %d of %d branches", c.BranchesRun, c.Branches)
	}
	return text
}

func coverageOf(wasRun map[int]bool) *Coverage {
	c := &Coverage{Lines: len(wasRun), Missed: []int{}}
	for _, line := range slices.Sorted(maps.Keys(wasRun)) {
		if wasRun[line] {
			c.LinesRun++
		} else {
			c.Missed = append(c.Missed, line)
		}
	}
	return c
}

// Coverage runs the original on tests under its toolchain's own instruments,
// unless they are those of the last call.
func (s *Subject) Coverage(ctx context.Context, tests []*Test) (*Coverage, error) {
	if s.coverage != nil && slices.Equal(s.covered, tests) {
		return s.coverage, nil
	}
	var err error
	s.covered = slices.Clone(tests)
	s.coverage, err = s.measureCoverage(ctx, tests)
	return s.coverage, err
}

func (s *Subject) measureCoverage(ctx context.Context, tests []*Test) (*Coverage, error) {
	dir, err := os.MkdirTemp(s.dir, "coverage-")
	if err != nil {
		return nil, err
	}
	switch s.language {
	case runner.Python:
		return s.coverPython(ctx, tests, dir)
	case runner.Go:
		return s.coverGo(ctx, tests, dir)
	case runner.Java:
		return nil, errors.New("the JDK has no tool for it")
	default:
		return s.coverC(ctx, tests, dir)
	}
}

func (s *Subject) runInstrumented(ctx context.Context, p *runner.Program, tests []*Test) error {
	const instrumentedSlowdown = 30
	limits := s.options.Limits
	limits.Time *= instrumentedSlowdown
	bar := progress.Start("measuring coverage", len(tests))
	defer bar.Done()
	_, err := parallel.Map(ctx, s.options.Jobs, tests, func(ctx context.Context, t *Test) (struct{}, error) {
		defer bar.Add(1)
		result, err := s.judge(ctx, p, t, limits)
		if err == nil && result.Verdict != runner.OK {
			err = fmt.Errorf("the instrumented program fails %s: %s", t.Name, result.Summary())
		}
		return struct{}{}, err
	})
	return err
}

func (s *Subject) coverC(ctx context.Context, tests []*Test, dir string) (*Coverage, error) {
	p, err := s.compile(ctx, s.Text, "--coverage", "-O0", "-w")
	if err != nil {
		return nil, err
	}
	// The counts go to dir, without the folders of the build; gcov wants the
	// compiler's notes beside them.
	if err := s.runInstrumented(ctx, p.WithEnv("GCOV_PREFIX="+dir, "GCOV_PREFIX_STRIP=999"), tests); err != nil {
		return nil, err
	}
	counts, err := os.ReadDir(dir)
	if err != nil || len(counts) != 1 {
		return nil, errors.New("the program wrote no counts")
	}
	notesName := strings.TrimSuffix(counts[0].Name(), ".gcda") + ".gcno"
	notes, err := os.ReadFile(filepath.Join(filepath.Dir(p.Args[0]), notesName))
	if err == nil {
		_, err = s.write(string(notes), filepath.Base(dir), notesName)
	}
	if err != nil {
		return nil, err
	}
	output, err := s.tool(ctx, s.gcov(), "--json-format", "--stdout", "--branch-probabilities", filepath.Join(dir, counts[0].Name()))
	if err != nil {
		return nil, err
	}
	return readGcov(output)
}

// gcov names the tool that goes with the compiler, as gcov-13 does with g++-13.
func (s *Subject) gcov() string {
	dir, compiler := filepath.Split(s.options.Builder.Compiler(s.language)[0])
	if name := strings.NewReplacer("g++", "gcov", "gcc", "gcov").Replace(compiler); strings.HasPrefix(name, "gcov") {
		return dir + name
	}
	return "gcov"
}

func readGcov(output string) (*Coverage, error) {
	var report struct {
		Files []struct {
			File  string
			Lines []struct {
				Number   int `json:"line_number"`
				Count    int64
				Branches []struct {
					Count int64
					Throw bool
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		return nil, fmt.Errorf("reading the output of gcov: %w", err)
	}
	wasRun := map[int]bool{}
	var branches, taken int
	for _, file := range report.Files {
		if name := filepath.Base(file.File); name != "main.c" && name != "main.cpp" {
			continue
		}
		for _, line := range file.Lines {
			wasRun[line.Number] = wasRun[line.Number] || line.Count > 0
			// A call that may throw looks like a branch: one arc to go on, then one to throw.
			for i, branch := range line.Branches {
				if branch.Throw || i+1 < len(line.Branches) && line.Branches[i+1].Throw {
					continue
				}
				if branches++; branch.Count > 0 {
					taken++
				}
			}
		}
	}
	c := coverageOf(wasRun)
	c.Branches, c.BranchesRun = branches, taken
	return c, nil
}

func (s *Subject) coverGo(ctx context.Context, tests []*Test, dir string) (*Coverage, error) {
	p, err := s.compile(ctx, s.Text, "-cover")
	if err == nil {
		err = s.runInstrumented(ctx, p.WithEnv("GOCOVERDIR="+dir), tests)
	}
	profile := filepath.Join(dir, "profile")
	if err == nil {
		_, err = s.tool(ctx, s.options.Builder.Compiler(runner.Go)[0], "tool", "covdata", "textfmt", "-i", dir, "-o", profile)
	}
	if err != nil {
		return nil, err
	}
	blocks, err := os.ReadFile(profile)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(s.Text, "\n")
	wasRun := map[int]bool{}
	for block := range strings.Lines(string(blocks)) {
		var first, last, column, unused, count int
		_, err := fmt.Sscanf(block[strings.LastIndexByte(block, ':')+1:], "%d.%d,%d.%d %d %d", &first, &column, &last, &unused, &unused, &count)
		for line := first; err == nil && line <= min(last, len(lines)); line++ {
			if text := strings.TrimSpace(lines[line-1]); text != "" && text != "}" && !strings.HasPrefix(text, "//") {
				wasRun[line] = wasRun[line] || count > 0
			}
		}
	}
	return coverageOf(wasRun), nil
}

// tracePython runs a program and writes, for each of its lines, the number and
// whether it ran. It stops tracing a function once all its lines have.
const tracePython = `
import atexit, dis, os, sys, tempfile, threading
folder, path = sys.argv[1:]
sys.argv = [path]
code = compile(open(path, "rb").read(), path, "exec")
lines, seen = {}, set()
def collect(code):
    lines[code] = {n for _, n in dis.findlinestarts(code) if n}
    for constant in code.co_consts:
        if hasattr(constant, "co_code"):
            collect(constant)
collect(code)
def trace(frame, event, argument):
    if frame.f_code.co_filename != path:
        return None
    seen.add(frame.f_lineno)
    if not lines[frame.f_code] <= seen:
        return trace
    frame.f_trace = None
def save():
    with os.fdopen(tempfile.mkstemp(dir=folder)[0], "w") as out:
        for n in set().union(*lines.values()):
            out.write("%d %s\n" % (n, n in seen))
atexit.register(save)
threading.settrace(trace)
sys.settrace(trace)
exec(code, {"__name__": "__main__", "__file__": path})
`

func (s *Subject) coverPython(ctx context.Context, tests []*Test, dir string) (*Coverage, error) {
	source := s.original.Args[len(s.original.Args)-1]
	if err := s.runInstrumented(ctx, endingWith(s.original, 1, "-c", tracePython, dir, source), tests); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		return nil, errors.New("the program wrote no counts")
	}
	wasRun := map[int]bool{}
	for _, file := range files {
		rows, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return nil, err
		}
		for row := range strings.Lines(string(rows)) {
			var line int
			var ran bool
			if _, err := fmt.Sscan(row, &line, &ran); err == nil {
				wasRun[line] = wasRun[line] || ran
			}
		}
	}
	return coverageOf(wasRun), nil
}
