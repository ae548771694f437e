package strengthen

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm/llmtest"
)

const array = "input:\n  n\n  a_1 ... a_n\n1 <= n <= 5000\n1 <= a_i <= 10^9\n"

// needles has two comparisons that only one value each can tell from their
// mutants, and one that only an invalid input can.
const needles = `#include <stdio.h>
int rare(int x) { return x * 2 > 1555555554; }
int main(void) {
    int n, x, found = 0;
    scanf("%d", &n);
    for (; n; n--) {
        scanf("%d", &x);
        found += rare(x) + (x * 2 > 246913578) + (x < 0);
    }
    printf("%d\n", found);
}
`

type fixture struct {
	*Job
	inputs, answers, log []string
}

func start(t *testing.T, grammar, source, input string, operators ...mutant.Operator) *fixture {
	t.Helper()
	testenv.Program(t, "gcc")
	dir := t.TempDir()
	program, test := filepath.Join(dir, "a.c"), filepath.Join(dir, "1.in")
	if err := errors.Join(os.WriteFile(program, []byte(source), 0o666), os.WriteFile(test, []byte(input), 0o666)); err != nil {
		t.Fatal(err)
	}
	subject, err := mutate.Open(t.Context(), program, mutate.Options{Builder: &runner.Builder{CacheDir: dir}, Jobs: 2, Operators: operators})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(subject.Close)
	result, err := subject.Score(t.Context(), []testset.Test{testset.At(test)})
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{}
	g, err := core.FromText(grammar)
	if err != nil {
		t.Fatal(err)
	}
	f.Job = &Job{
		Grammar: g, Subject: subject, Result: result, Base: recipe.Recipe{Seed: 1}, Time: time.Hour,
		Log: func(message string) { f.log = append(f.log, message) },
		Save: func(input, answer []byte) (string, error) {
			f.inputs, f.answers = append(f.inputs, string(input)), append(f.answers, string(answer))
			return fmt.Sprint(len(f.inputs)), nil
		},
	}
	return f
}

func (f *fixture) search(t *testing.T, runs int) {
	t.Helper()
	if err := f.Search(t.Context(), runs); err != nil {
		t.Fatal(err)
	}
}

func TestSearchShrinksAnOverflow(t *testing.T) {
	f := start(t, array, `#include <stdio.h>
int main(void) {
    int n, x;
    long long sum = 0;
    for (scanf("%d", &n); n--; sum += x) scanf("%d", &x);
    fprintf(stdout, "%.0f\n", (double)sum);
}`, "1\n5\n", mutant.Narrowing)
	f.search(t, 0)
	if len(f.Result.Survivors) > 0 || len(f.inputs) != 1 || len(f.inputs[0]) > 60 {
		t.Fatalf("%d survive the tests %q", len(f.Result.Survivors), f.inputs)
	}
	var sum, value int64
	for _, word := range strings.Fields(f.inputs[0])[1:] {
		_, _ = fmt.Sscan(word, &value)
		sum += value
	}
	if sum < 1<<31 || f.answers[0] != fmt.Sprintln(sum) {
		t.Errorf("input %q has the answer %q", f.inputs[0], f.answers[0])
	}
}

func TestSearchFindsTheProgramsOwnWords(t *testing.T) {
	f := start(t, "input:\n  s\ns in [a-z]{1,20}\n", `#include <stdio.h>
#include <string.h>
int main(void) {
    char s[30];
    scanf("%s", s);
    if (strcmp(s, "swordfish") == 0) puts("open");
}`, "a\n", mutant.Deletion)
	f.search(t, 0)
	if !slices.Equal(f.inputs, []string{"swordfish\n"}) || f.Added[0].Origin != Edited {
		t.Errorf("added %q: %+v", f.inputs, f.Added)
	}
}

func TestInputsThatCrashTheProgramAreReported(t *testing.T) {
	f := start(t, "input:\n  n\n0 <= n <= 3\n", "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); return n == 0 || n > 7; }", "1\n", mutant.Boundary)
	f.search(t, 0)
	if f.Failures != 1 || string(f.FirstFailure.Input) != "0\n" || len(f.inputs) > 0 || len(f.Result.Survivors) != 1 {
		t.Errorf("%d failures, the first %+v; added %q", f.Failures, f.FirstFailure, f.inputs)
	}
}

func TestUnsatisfiableGrammar(t *testing.T) {
	f := start(t, "input:\n  n\n24 <= n <= 28\nprime(n)\n", needles, "1\n5\n", mutant.Boundary)
	f.Time = time.Second
	if err := f.Search(t.Context(), 0); !errors.Is(err, stress.ErrNoCase) && !errors.Is(err, draw.ErrUnsatisfiable) {
		t.Errorf("got %v", err)
	}
}

func TestModelThatAnswersWell(t *testing.T) {
	f := start(t, array, needles, "1\n5\n", mutant.Boundary)
	model := llmtest.Func(func(r llm.Request) (string, error) {
		switch prompt := r.String(); {
		case strings.Contains(prompt, "only about this function") && strings.Contains(prompt, "+ int rare"):
			return "```where\nn <= 3\na_i = 777777777\n```", nil
		case strings.Contains(prompt, ">= 246913578"):
			return "This has loose spacing:\n```input\n3\n1  123456789 7 \n```", nil
		}
		return "```input\n1\n9\n```", nil
	})
	if err := f.Consult(t.Context(), model); err != nil {
		t.Fatal(err)
	}
	if want := []string{"1\n123456789\n", "1\n777777777\n"}; !slices.Equal(f.inputs, want) {
		t.Errorf("added %q, want %q; log: %q", f.inputs, want, f.log)
	}
	if len(f.Result.Survivors) != 1 || f.Subject.Change(f.Result.Survivors[0]).New != "<=" {
		t.Errorf("survivors: %+v", f.Result.Survivors)
	}
}

func TestModelThatAnswersBadly(t *testing.T) {
	f := start(t, array, needles, "1\n5\n", mutant.Boundary)
	for reply, feedback := range map[string]string{
		"```input\n1\n0\n```":             "was rejected", // would kill, but is invalid
		"```where\nm = 3\n```":            "was rejected",
		"```where\nn > 5000\n```":         "was rejected",
		"```python\nprint(1)\n```":        "was rejected",
		"All of the mutants are killed.":  "no code block",
		"```input\n1\n123456789 and then": "no code block",
	} {
		model := llmtest.Func(func(llm.Request) (string, error) { return reply, nil })
		if err := f.Consult(t.Context(), model); err != nil {
			t.Fatal(err)
		}
		// Twice each about the program and its two functions.
		requests := model.Requests()
		if f.Runs > 0 || len(f.Result.Killed) > 0 || len(requests) != 6 || !strings.Contains(requests[1].String(), feedback) {
			t.Errorf("%q: %d inputs ran and %d mutants died, after %d requests", reply, f.Runs, len(f.Result.Killed), len(requests))
		}
	}
}

func TestModelThatDoesNotAnswer(t *testing.T) {
	f := start(t, array, needles, "1\n5\n", mutant.Boundary)
	if err := f.Consult(t.Context(), llmtest.Failing(llm.ErrEmpty)); err != nil || len(f.log) != 3 {
		t.Errorf("with empty replies: got %v and the log %q", err, f.log)
	}
	down := errors.New("connection refused")
	if err := f.Consult(t.Context(), llmtest.Failing(down)); !errors.Is(err, down) || len(f.inputs) > 0 {
		t.Errorf("with no server: got %v and the tests %q", err, f.inputs)
	}
}
