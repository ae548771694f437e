//go:build unix

package stress

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// script is a program that has read its input, a number, into n.
func script(name, body string) *runner.Program {
	return &runner.Program{Name: name, Args: []string{"sh", "-c", "read n; " + body, "sh"}}
}

// from is the identity below a threshold, and does something else from there on.
func from(threshold int, body string) *runner.Program {
	return script(body, fmt.Sprintf("if [ $n -lt %d ]; then echo $n; else %s; fi", threshold, body))
}

func counting(_ context.Context, k int) (Case, error) { return Case{Input: fmt.Appendln(nil, k)}, nil }

func countDown(_ context.Context, input []byte, fails func([]byte) bool) error {
	for n, _ := strconv.Atoi(strings.TrimSpace(string(input))); n >= 0; n-- {
		fails(fmt.Appendln(nil, n))
	}
	return nil
}

func describe(f *Finding, err error) string {
	if f == nil || err != nil {
		return fmt.Sprint(err)
	}
	return fmt.Sprintf("%s on %q, expected %q", f.Got.Verdict, f.Input, f.Expected)
}

func TestOracles(t *testing.T) {
	right, bug := script("right", "echo $n"), from(7, "echo bug")
	for _, c := range []struct {
		name    string
		program *runner.Program
		oracle  Oracle
		peers   []*runner.Program
		want    string
	}{
		{"reference", bug, Reference, []*runner.Program{right}, `wrong answer on "7\n", expected "7\n"`},
		{"no bug", right, Reference, []*runner.Program{right}, "<nil>"},
		{"broken reference", bug, Reference, []*runner.Program{from(3, "exit 1")}, "the reference exit 1 failed: crash: exit status 1"},
		{"crash alone", from(5, "exit 1"), NoOracle, nil, `crash on "5\n", expected ""`},
		{"majority", bug, Majority, []*runner.Program{bug, right, right}, `wrong answer on "7\n", expected "7\n"`},
		{"majority inherits", bug, Majority, []*runner.Program{bug, bug, right}, "<nil>"},
		{"tie", bug, Majority, []*runner.Program{right, bug}, "<nil>"},
		{"crashes abstain", bug, Majority, []*runner.Program{from(0, "exit 1"), right}, `wrong answer on "7\n", expected "7\n"`},
		{"diversity", bug, Diversity, []*runner.Program{bug, bug, bug, from(7, "echo odd"), right, right}, `wrong answer on "7\n", expected "7\n"`},
	} {
		for _, jobs := range []int{1, 4} {
			tester := Tester{Program: c.program, Oracle: c.oracle, Peers: c.peers, Jobs: jobs}
			report, err := tester.Search(t.Context(), counting, Budget{Runs: 10})
			if got := describe(report.Finding, err); got != c.want {
				t.Errorf("%s, %d jobs: got %s, want %s", c.name, jobs, got, c.want)
			}
			if f := report.Finding; f != nil && (report.Runs != f.Number+1 || f.Suspected != (len(c.peers) > 1)) {
				t.Errorf("%s, %d jobs: %d runs, %+v", c.name, jobs, report.Runs, f)
			}
		}
	}
}

func TestSearchStaysBelowASlowReference(t *testing.T) {
	// Long and short inputs alternate; the bug is in a short one that comes late.
	source := func(_ context.Context, k int) (Case, error) { return Case{Input: fmt.Appendln(nil, k+k%2*1000)}, nil }
	for _, jobs := range []int{1, 4} {
		tester := Tester{
			Program: from(8, "echo bug"), Oracle: Reference, Peers: []*runner.Program{from(1000, "sleep 30")},
			Limits: runner.Limits{Time: 100 * time.Millisecond}, Jobs: jobs,
		}
		report, err := tester.Search(t.Context(), source, Budget{Runs: 20})
		if got := describe(report.Finding, err); got != `wrong answer on "8\n", expected "8\n"` || report.Runs != 5 || report.Skipped != 4 {
			t.Errorf("%d jobs: got %s, %+v", jobs, got, report)
		}
		if _, err := tester.Search(t.Context(), source, Budget{Start: 1, Runs: 1}); !errors.Is(err, ErrUndecided) {
			t.Errorf("with nothing judged: got %v", err)
		}
	}
}

func TestSearchEndsWhenNothingIsNew(t *testing.T) {
	tester := Tester{Program: script("p", "echo $n"), Jobs: 2}
	report, err := tester.Search(t.Context(), func(ctx context.Context, k int) (Case, error) { return counting(ctx, k%3) }, Budget{})
	if err != nil || report.Runs != 3 || !report.Exhausted {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestShardsCoverTheRun(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	tester := Tester{Program: script("p", "echo $n >> $LOG").WithEnv("LOG=" + log)}
	for index := range 3 {
		if _, err := tester.Search(t.Context(), counting, Budget{Start: 2, Runs: 7, Shard: parallel.Shard{Index: index, Count: 3}}); err != nil {
			t.Fatal(err)
		}
	}
	logged, _ := os.ReadFile(log)
	if got := slices.Sorted(strings.FieldsSeq(string(logged))); strings.Join(got, "") != "2345678" {
		t.Errorf("the shards ran %v", got)
	}
}

func TestShrink(t *testing.T) {
	right := script("right", "echo $n")
	for _, c := range []struct {
		name   string
		tester Tester
		want   string
	}{
		{
			"keeps the verdict",
			Tester{Program: from(2, "[ $n -lt 5 ] && exit 1; echo bug"), Oracle: Reference, Peers: []*runner.Program{right}},
			`wrong answer on "5\n", expected "5\n"`,
		},
		{
			"a crash gets its answer",
			Tester{Program: from(2, "[ $n -ge 5 ] && exit 1; echo bug"), Oracle: Reference, Peers: []*runner.Program{right}},
			`crash on "5\n", expected "5\n"`,
		},
		{
			"keeps the votes",
			Tester{Program: from(5, "echo bug"), Oracle: Diversity, Peers: []*runner.Program{right, script("wrong at 1", "[ $n = 1 ] || echo $n")}},
			`wrong answer on "5\n", expected "5\n"`,
		},
		{
			"flaky reference",
			Tester{Program: right, Oracle: Reference, Peers: []*runner.Program{script("pid", "echo $$")}},
			"the reference pid failed: it is flaky",
		},
	} {
		f, err := c.tester.Try(t.Context(), []byte("9\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(c.tester.Shrink(t.Context(), f, countDown, time.Minute)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAnUntrustedAnswerDoesNotBreakTheChecker(t *testing.T) {
	// More is better; like testlib's checkers, this fails if the jury has less.
	checker := &runner.Program{Name: "checker", Args: []string{"sh", "-c", "read a < $2; read b < $3; exit $((a < b ? 1 : a > b ? 3 : 0))", "sh"}}
	tester := Tester{
		Program: script("p", "echo 5"), Oracle: Diversity, Comparer: compare.Comparer{Checker: checker},
		Peers: []*runner.Program{script("worse", "echo 1"), script("growing", "echo $n")},
	}
	report, err := tester.Search(t.Context(), counting, Budget{Runs: 10})
	if got := describe(report.Finding, err); got != `wrong answer on "6\n", expected "6\n"` {
		t.Errorf("got %s", got)
	}
}

func TestASearchGoesOnPastADrawThatDoesNotEnd(t *testing.T) {
	t.Parallel()
	source := func(ctx context.Context, k int) (Case, error) {
		if k == 3 {
			<-ctx.Done()
			return Case{}, ctx.Err()
		}
		return counting(ctx, k)
	}
	tester := Tester{Program: from(7, "exit 1"), Oracle: NoOracle, Jobs: 1}
	report, err := tester.Search(t.Context(), source, Budget{Time: 16 * time.Second})
	if got := describe(report.Finding, err); got != `crash on "7\n", expected ""` || report.Undrawn != 1 {
		t.Errorf("got %s, with %d draws skipped", got, report.Undrawn)
	}
}

func TestWorkThatDrawsShareOutlastsALateOne(t *testing.T) {
	t.Parallel()
	begun, release := 0, make(chan struct{})
	wait := shared(func(ctx context.Context) (Case, error) {
		begun++
		<-release
		return Case{Family: "listed"}, ctx.Err()
	})
	source := func(ctx context.Context, _ int) (Case, error) { return wait(ctx) }
	p := pace{share: 1, slowest: 1}
	if _, err := p.draw(t.Context(), source, 0); !errors.Is(err, ErrNoCase) {
		t.Errorf("the first draw ended with %v", err)
	}
	close(release)
	if c, err := p.draw(t.Context(), source, 1); err != nil || c.Family != "listed" || begun != 1 {
		t.Errorf("got %v and %v, after %d beginnings", c, err, begun)
	}
}
