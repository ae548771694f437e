package mutate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func storedTests(t *testing.T, inputs ...string) []testset.Test {
	dir := t.TempDir()
	var tests []testset.Test
	for i, input := range inputs {
		tests = append(tests, testset.At(writeFile(t, dir, fmt.Sprint(i, ".in"), input)))
	}
	return tests
}

func open(t *testing.T, path string, o Options) *Subject {
	t.Helper()
	if o.Builder == nil {
		o.Builder = &runner.Builder{CacheDir: t.TempDir()}
	}
	o.Jobs = 2
	language, _ := runner.LanguageOf(path)
	testenv.Program(t, o.Builder.Compiler(language)[0])
	s, err := Open(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func score(t *testing.T, s *Subject, inputs ...string) *Result {
	t.Helper()
	result, err := s.Score(t.Context(), storedTests(t, inputs...))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func describe(s *Subject, mutants []mutant.Mutant) string {
	var lines []string
	for _, m := range mutants {
		c := s.Change(m)
		lines = append(lines, fmt.Sprintf("%d: %s to %s", m.Line, c.Old, c.New))
	}
	return strings.Join(lines, ", ")
}

func builds(s *Subject) int {
	paths := map[string]bool{}
	for _, e := range s.built {
		paths[e.program.Args[0]] = true
	}
	return len(paths)
}

var inputs = []string{"3\n5 2 6\n", "4\n-1 8 4 3\n"}

func TestEveryLanguage(t *testing.T) {
	for _, test := range []struct {
		file, survivors, unbuilt string
		builds                   int
		missed                   []int
	}{
		{"sum.cpp", "5: long long to int, 14: 9 to 10, 14: 9 to 8, 14: 0 to 1, 18: < to <=, 18: 0 to 1, 25: + to -", "7: * to +, 25: - to +", 10, []int{}},
		{"sum.c", "2: long long to signed, 3: 32 to 16, 10: >= to >, 10: 0 to 1, 10: 16 to 15, 10: 16 to 17, 10: ++ to --, 11: > to >=", "", 3, []int{}},
		{"sum.go", "8: > to >=, 12: > to >=, 12: 0 to 1", "13: 1 to 2", 1, []int{}},
		{"Sum.java", "", "7: break; to ;", 1, nil},
		{"sum.py", "5: > to >=, 5: 1000000 to 1000001, 5: 1000000 to 999999, 6: total = -total to pass", "", 1, []int{6}},
	} {
		t.Run(test.file, func(t *testing.T) {
			s := open(t, filepath.Join("testdata", test.file), Options{})
			result := score(t, s, inputs...)
			if got := describe(s, result.Survivors); got != test.survivors {
				t.Errorf("survivors: got %q, want %q", got, test.survivors)
			}
			if got := describe(s, result.Unbuilt); got != test.unbuilt {
				t.Errorf("unbuilt: got %q, want %q", got, test.unbuilt)
			}
			if got := builds(s); got != test.builds {
				t.Errorf("%d mutants took %d executables, want %d", len(s.built), got, test.builds)
			}
			coverage, err := s.Coverage(t.Context(), result.Tests)
			if test.missed == nil != (err != nil) || err == nil && (coverage.LinesRun == 0 || !slices.Equal(coverage.Missed, test.missed)) {
				t.Errorf("coverage: got %+v and %v, want %v missed", coverage, err, test.missed)
			}
		})
	}
}

func TestSchemasAgreeWithPlainBuilds(t *testing.T) {
	path := filepath.Join("testdata", "sum.c")
	shared := open(t, path, Options{})
	// This compiler refuses every schema, also the one without mutants.
	const refuse = `for f; do case $f in *.c) ! grep -q ccfg_select "$f" || exit 1;; esac; done; exec gcc "$@"`
	testenv.Program(t, "sh")
	plain := open(t, path, Options{Builder: &runner.Builder{
		CacheDir: t.TempDir(), Compilers: map[runner.Language][]string{runner.C: {"sh", "-c", refuse, "cc"}},
	}})
	got, want := score(t, shared, inputs...), score(t, plain, inputs...)
	if builds(plain) != len(plain.Mutants) || !slices.Equal(got.Killed, want.Killed) {
		t.Errorf("schemas kill %s;\n%d plain builds kill %s", describe(shared, got.Killed), builds(plain), describe(plain, want.Killed))
	}
}

func TestSchemaThatChangesTheProgramIsNotTrusted(t *testing.T) {
	s := open(t, writeFile(t, t.TempDir(), "a.c", "#include <stdio.h>\nint main() { if (getchar() > 50) puts(\"a\"); printf(\"%d\", __LINE__); }"),
		Options{Operators: []mutant.Operator{mutant.Boundary, mutant.Negation}})
	if got := describe(s, score(t, s, "9").Survivors); got != "2: > to >=" {
		t.Errorf("survivors: %s", got)
	}
}

func TestShardsAddUp(t *testing.T) {
	builder := &runner.Builder{CacheDir: t.TempDir()}
	run := func(shard parallel.Shard) *Result {
		return score(t, open(t, filepath.Join("testdata", "sum.c"), Options{Builder: builder, Shard: shard}), inputs...)
	}
	whole, first, second := run(parallel.Shard{}), run(parallel.Shard{Count: 2}), run(parallel.Shard{Index: 1, Count: 2})
	join := func(a, b []mutant.Mutant) []mutant.Mutant {
		return slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(a, b mutant.Mutant) int { return a.ID - b.ID })
	}
	if len(second.Killed) == 0 || !slices.Equal(join(first.Killed, second.Killed), whole.Killed) ||
		!slices.Equal(join(first.Survivors, second.Survivors), whole.Survivors) {
		t.Errorf("%+v and %+v do not make %+v", first.Total(), second.Total(), whole.Total())
	}
}

func TestOutputThatVariesIsRefused(t *testing.T) {
	s := open(t, writeFile(t, t.TempDir(), "a.py", "import os\nprint(os.getpid() + 1)\n"), Options{})
	_, err := s.Score(t.Context(), storedTests(t, ""))
	if failure, ok := errors.AsType[*FailsError](err); !ok || !strings.Contains(failure.Reason, "run again") {
		t.Errorf("got %v", err)
	}
}

func TestCheckerFailureIsNoKill(t *testing.T) {
	sh := testenv.Program(t, "sh")
	checker := &runner.Program{Name: "checker", Args: []string{sh, "-c", `case $(cat "$2") in 7) exit 0;; 8) exit 1;; *) exit 3;; esac`, "checker"}}
	s := open(t, writeFile(t, t.TempDir(), "a.py", "print(7)\n"), Options{
		Comparer: compare.Comparer{Checker: checker}, Operators: []mutant.Operator{mutant.Constant},
	})
	if got := describe(s, score(t, s, "").Survivors); got != "1: 7 to 6" || s.CheckerFailures() != 1 {
		t.Errorf("survivors: %s, after %d failures", got, s.CheckerFailures())
	}
}

func TestHeaderIsPrecompiled(t *testing.T) {
	s := open(t, writeFile(t, t.TempDir(), "a.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 1; }\n"), Options{})
	// With -H, GCC marks a precompiled header that it uses with "!".
	_, err := s.compile(t.Context(), s.Schema(s.Mutants)+"#error stop\n", append(s.quietFlags(), "-H")...)
	if err == nil || !strings.Contains(err.Error(), "! "+s.flags[1]) {
		t.Errorf("got %.300v", err)
	}
}
