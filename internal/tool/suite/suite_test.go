package suite

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func compile(t *testing.T, text string) *core.Grammar {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func plan(t *testing.T, text string, o Options) *Suite {
	t.Helper()
	s, err := Plan(t.Context(), compile(t, text), o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func withStatus(targets *coverage.Map, statuses []Status, want Status) (texts []string) {
	for i, status := range statuses {
		if status == want {
			texts = append(texts, targets.Targets[i].Text)
		}
	}
	return texts
}

// inputs makes the tests of a folder, and requires that they are valid and as recorded.
func inputs(t *testing.T, f *Folder) (texts []string) {
	t.Helper()
	for _, test := range f.Tests {
		input, err := test.Input(t.Context(), f.Grammar)
		if err == nil {
			err = match.Run(t.Context(), f.Grammar.Program(), bytes.NewReader(input), match.Options{})
		}
		if err != nil || folder.Digest(input) != test.SHA256 {
			t.Fatalf("%s is %.100q: %v", test.Name, input, err)
		}
		texts = append(texts, string(input))
	}
	return texts
}

const queries = `input:
    t
    repeat t:
        n k
        a_1 ... a_n
        c l r | "end"
        if k = 1:
            s
1 <= t <= 20
1 <= k < n <= 50
-5 <= a_i <= 10^9
1 <= l <= r <= n
c in {"add", "ask"}
s in [ab]{2,30}
total(n) <= 100
subtask small:
    n <= 3
`

func TestPlanReachesEveryBound(t *testing.T) {
	s := plan(t, queries, Options{})
	f := s.Folders[0]
	hit := withStatus(f.Targets, f.Statuses, Hit)
	for _, want := range []string{
		"t = 1", "t = 20", "n = 2", "n = 50", "k = 1", "k = 49", "k = n - 1", "a_i = -5", "a_i = 1000000000", "l = 50", "r = 1",
		"l = r", "r = n", `c = "add"`, `c = "ask"`, "|s| = 2", "|s| = 30", "total(n) = 100",
		`alternative "end"`, "alternative c l r", "branch if k = 1", "branch else of the if on line 7",
	} {
		if !slices.Contains(hit, want) {
			t.Errorf("%s is not among %q", want, hit)
		}
	}
	if len(hit) != len(f.Statuses) || s.Warnings != nil {
		t.Errorf("statuses %v, warnings %q", f.Statuses, s.Warnings)
	}
	all := inputs(t, f)
	for _, want := range []string{"\n50 49\n", "1000000000", "\nend\n"} {
		if !strings.Contains(strings.Join(all, ""), want) {
			t.Errorf("no test holds %q", want)
		}
	}
	small := s.Folders[1]
	all = append(all, inputs(t, small)...)
	if slices.Sort(all); len(slices.Compact(all)) != len(s.Tests()) {
		t.Error("two tests are the same")
	}
	if !slices.Contains(withStatus(small.Targets, small.Statuses, Hit), "n = 3") || !strings.HasPrefix(small.Tests[0].Name, "small/01-") {
		t.Errorf("the subtask has %v", small.Tests)
	}
}

func TestPlanDependsOnTheSeedAlone(t *testing.T) {
	one := plan(t, queries, Options{Seed: 5, Jobs: 1}).Tests()
	if !reflect.DeepEqual(one, plan(t, queries, Options{Seed: 5, Jobs: 8}).Tests()) {
		t.Error("the plan depends on the jobs")
	}
	if reflect.DeepEqual(one, plan(t, queries, Options{Seed: 6}).Tests()) {
		t.Error("the plan does not depend on the seed")
	}
}

func TestCount(t *testing.T) {
	for _, count := range []int{1, 3, 120} {
		f := plan(t, queries, Options{Count: count}).Folders[0]
		missed := withStatus(f.Targets, f.Statuses, Missed)
		if len(f.Tests) != count || (count < 100) != (len(missed) > 0) {
			t.Errorf("asked for %d tests, got %d that miss %q", count, len(f.Tests), missed)
		}
		if !slices.IsSortedFunc(f.Tests, func(a, b Test) int { return strings.Compare(a.Name, b.Name) }) {
			t.Errorf("the names of %d tests are out of order", count)
		}
	}
	s := plan(t, "input:\n    n\n1 <= n <= 3\n", Options{Count: 10})
	if len(s.Tests()) != 3 || len(s.Warnings) != 1 {
		t.Errorf("of three inputs, got %v and warnings %q", s.Tests(), s.Warnings)
	}
}

func TestMaximumPastTheLimitIsNotSilent(t *testing.T) {
	s := plan(t, "input:\n    n\n    a_1 ... a_n\n1 <= n <= 10^6\n0 <= a_i <= 9\n", Options{MaxBytes: 1000})
	f := s.Folders[0]
	if missed := withStatus(f.Targets, f.Statuses, Missed); !slices.Equal(missed, []string{"n = 1000000"}) || len(s.Warnings) == 0 {
		t.Errorf("missed %q, with warnings %q", missed, s.Warnings)
	}
	for _, test := range f.Tests {
		if test.Bytes > 1000 {
			t.Errorf("%s has %d bytes", test.Name, test.Bytes)
		}
	}
}

func TestBoundPastTheLimitIsMissed(t *testing.T) {
	text, _ := grammars.Source("tree")
	f := plan(t, text, Options{MaxBytes: 2000}).Folders[0]
	if missed := withStatus(f.Targets, f.Statuses, Missed); !slices.Contains(missed, "u_i = 200000") {
		t.Errorf("missed only %q", missed)
	}
}

func TestShapesAreLong(t *testing.T) {
	for text, start := range map[string]string{
		"input:\n    t\n    repeat t:\n        n\n        a_1 ... a_n\n1 <= t <= 50\n1 <= n\n0 <= a_i <= 9\ntotal(n) <= 50\n": "1\n50\n",
		// These rows are not test cases: one of them alone would be one character.
		"input:\n    n\n    repeat n:\n        [01]{n}\n1 <= n <= 30\n": "30\n",
	} {
		f := plan(t, text, Options{}).Folders[0]
		sorted := slices.IndexFunc(f.Tests, func(test Test) bool { return test.Recipe != nil && test.Shape == draw.Sorted })
		if sorted < 0 || !strings.HasPrefix(inputs(t, f)[sorted], start) {
			t.Errorf("%sno sorted test starts with %q", text, start)
		}
	}
}

// A bound that no valid input can reach is not missed, whether or not look-ahead can tell.
func TestUnreachableBoundsAreNotMissed(t *testing.T) {
	for _, c := range []struct {
		grammar             string
		missed, unreachable []string
	}{
		{"input:\n    a b\n1 <= a, b <= 9\na < b\n", []string{"a = 1", "a = 8", "b = 2", "b = 9", "a = b - 1"}, []string{"b = 1", "a = 9"}},
		{"input:\n    p\n8 <= p <= 10^9\nprime(p)\n", []string{"p = 11", "p = 999999937"}, []string{"p = 8", "p = 1000000000"}},
		{"input:\n    x\n0 <= x <= 9\ncheck x != 9\n", []string{"x = 0"}, []string{"x = 9"}},
		{"input:\n    n\n    1 x | 2\n1 <= n <= 1\nn < x <= n\n", []string{"alternative 2"}, nil},
		{"input:\n    a b\n0 <= a, b <= 2\na + b <= 5\n", []string{"a = 0", "a = 2", "b = 0", "b = 2"}, []string{"a + b = 5"}},
	} {
		g := compile(t, c.grammar)
		targets := coverage.New(g)
		statuses, err := Judge(t.Context(), g, targets, targets.NewHits())
		if err != nil {
			t.Fatal(err)
		}
		missed, unreachable := withStatus(targets, statuses, Missed), withStatus(targets, statuses, Unreachable)
		if !slices.Equal(missed, c.missed) || c.unreachable != nil && !slices.Equal(unreachable, c.unreachable) {
			t.Errorf("%smissed %q, unreachable %q", c.grammar, missed, unreachable)
		}
	}
}

// The measured figures of these are in docs/suite.md; here they only have to stay usable.
func TestLibraryCheckerGrammars(t *testing.T) {
	paths, _ := filepath.Glob("../../../bench/testdata/library-checker/*.ccfg")
	if len(paths) < 20 {
		t.Fatalf("found only %q", paths)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		g := compile(t, string(text))
		input, err := recipe.Recipe{Size: draw.Small}.Draw(t.Context(), g)
		if err == nil {
			err = match.Run(t.Context(), g.Program(), bytes.NewReader(input), match.Options{})
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestShippedGrammars(t *testing.T) {
	for _, name := range grammars.Names() {
		t.Run(name, func(t *testing.T) {
			text, _ := grammars.Source(name)
			s := plan(t, text, Options{MaxBytes: 2000})
			page := NewPage(s, name)
			for _, f := range s.Folders {
				for i, input := range inputs(t, f) {
					if err := page.Add(t.Context(), f.Tests[i], []byte(input), nil); err != nil {
						t.Fatal(err)
					}
				}
				if len(f.Tests) < 6 {
					t.Errorf("only %d tests", len(f.Tests))
				}
			}
			graphs, grids := 0, 0
			for _, test := range page.Tests {
				graphs, grids = graphs+len(test.Graphs), grids+len(test.Grids)
			}
			if strings.Contains(text, "tree(") && graphs == 0 || (name == "maze" || name == "matrix") && grids == 0 {
				t.Errorf("the page has %d graphs and %d grids", graphs, grids)
			}
		})
	}
}
