//go:build unix

package stress

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func arrays(t *testing.T) *core.Grammar {
	t.Helper()
	g, err := core.FromText("input:\n    n\n    a_1 ... a_n\n1 <= n <= 100\n1 <= a_i <= 9\n")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func array(n int) []byte { return fmt.Appendf(nil, "%d\n%s7\n", n, strings.Repeat("7 ", n-1)) }

func TestReferenceThatCrashesOnlyOnLargeInputsIsSpared(t *testing.T) {
	const deep = "echo RecursionError >&2; exit 1"
	sizes := []int{2, 60, 90, 1, 4}
	source := func(_ context.Context, k int) (Case, error) { return Case{Input: array(sizes[k])}, nil }
	for _, c := range []struct {
		reference *runner.Program
		start     int
		crash     string // "" if the reference is at fault
	}{
		{from(5, deep), 0, "RecursionError"},
		{from(5, deep), 1, "RecursionError"},
		{from(21, "kill -SEGV $$"), 0, "segmentation fault"},
		{from(3, "exit 1"), 0, ""},
		{from(0, deep), 0, ""},
		{script("even", "[ $n = 2 ] || [ $((n % 2)) = 1 ] || exit 1; echo $n"), 0, ""},
	} {
		for _, jobs := range []int{1, 3} {
			tester := Tester{
				Program: script("bug at 4", "[ $n = 4 ] || echo $n"), Oracle: Reference, Peers: []*runner.Program{c.reference},
				Jobs: jobs, Shrinker: ShrinkWith(arrays(t)),
			}
			report, err := tester.Search(t.Context(), source, Budget{Start: c.start, Runs: len(sizes) - c.start})
			if c.crash == "" {
				if !strings.Contains(fmt.Sprint(err), "the reference") {
					t.Errorf("%s: got %v, %+v", c.reference.Name, err, report)
				}
			} else if err != nil || report.Finding == nil || len(report.Slow) != 1 || !strings.Contains(report.Slow[0].Crash, c.crash) {
				t.Errorf("%s: got %v, %+v", c.reference.Name, err, report)
			}
		}
	}
}

func TestFindingIsSavedBeforeItIsShrunk(t *testing.T) {
	for _, name := range []string{"", "out.in"} {
		dir, seen := t.TempDir(), filepath.Join(t.TempDir(), "seen")
		// On the first smaller input, the program copies what has been saved by then.
		program := script("wrong", `[ $n = 50 ] || [ -e "$SEEN" ] || cat "$DIR"/*.in "$DIR"/*.ans > "$SEEN"; echo wrong`)
		s := Session{
			Grammar: arrays(t), Destination: Destination{Dir: dir}, ShrinkTime: time.Minute, Log: func(string) {},
			Tester: &Tester{
				Program: program.WithEnv("DIR="+dir, "SEEN="+seen), Oracle: Reference,
				Peers: []*runner.Program{script("right", "echo $n")},
			},
		}
		if name != "" {
			s.Destination.Path = filepath.Join(dir, name)
		}
		outcome, err := s.Try(t.Context(), "large", array(50))
		if err != nil {
			t.Fatal(err)
		}
		if early, _ := os.ReadFile(seen); string(early) != string(array(50))+"50\n" {
			t.Errorf("while it was shrunk, the folder held %q", early)
		}
		input, _ := os.ReadFile(outcome.File)
		answer, _ := os.ReadFile(strings.TrimSuffix(outcome.File, "in") + "ans")
		if files, _ := os.ReadDir(dir); string(input) != "1\n1\n" || string(answer) != "1\n" || len(files) != 2 {
			t.Errorf("in the end it held %q and %q, in %v", input, answer, files)
		}
	}
}
