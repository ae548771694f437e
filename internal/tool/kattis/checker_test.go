//go:build unix

package kattis

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestTheAdapterDecidesAsCcfgDoes(t *testing.T) {
	sh := testenv.Program(t, "sh")
	// The first number is for the output, and the second for the answer.
	quitp := func(output, answer string) string {
		return `grep -q out $2 && p=` + output + ` || p=` + answer +
			`; [ $p = ok ] && exit; echo "points $p" >&2; exit 7`
	}
	const accepted, rejected, failed = "accepted", "rejected", "failed"
	for script, want := range map[string]string{
		`grep -q in $1 && grep -q out $2 && grep -q ans $3`: accepted,
		`echo "points are in order" >&2`:                    accepted,
		`exit 1`:                                            rejected,
		`exit 2`:                                            rejected,
		`exit 3`:                                            failed,
		`exit 7`:                                            failed,
		`kill -SEGV $$`:                                     failed,
		`echo "partially correct (0) none" >&2`:             rejected,
		`echo "partially correct (42)" >&2; exit 42`: rejected,
		quitp("0.4", "ok"):                           rejected,
		quitp("40", "100"):                           rejected,
		quitp("0", "0"):                              rejected,
		quitp("points_info=good", "ok"):              rejected,
		quitp("100", "100.0"):                        accepted,

		`echo "Traceback (most recent call last):" >&2; exit 1`: failed,
	} {
		dir := t.TempDir()
		checker, run := filepath.Join(dir, "checker"), filepath.Join(dir, "run")
		err := errors.Join(os.WriteFile(checker, []byte(script), 0o666),
			os.WriteFile(run, []byte(adapter("", `sh "$here/checker"`)), 0o666))
		if err != nil {
			t.Fatal(err)
		}
		for protocol, file := range map[compare.Protocol]string{compare.Testlib: checker, compare.Kattis: run} {
			c := compare.Comparer{Checker: &runner.Program{Args: []string{sh, file}}, Protocol: protocol}
			got := accepted
			if difference, err := c.Compare(t.Context(), []byte("in"), []byte("out"), []byte("ans")); err != nil {
				got = failed
			} else if difference != "" {
				got = rejected
			}
			if got != want {
				t.Errorf("%s, as %s: %s, want %s", script, protocol, got, want)
			}
		}
	}
}

func TestTheInteractorsAdapterDecidesAsCcfgDoes(t *testing.T) {
	sh := testenv.Program(t, "sh")
	const accepted, rejected, failed = "ok", "wrong answer", "failed"
	for _, c := range []struct{ interactor, checker, want string }{
		{`cat $1; read x; [ $x = in ] && grep -q ans $3`, "", accepted},
		{`cat $1; read x; exit 1`, "", rejected},
		{`exit 2`, "", rejected},
		{`exit 3`, "", failed},
		{`cat $1; echo "points 0.5" >&2; exit 7`, "", rejected},
		{`cat $1; echo "points 1" >&2; exit 7`, "", accepted},
		{`cat $1; echo "partially correct (0) none" >&2`, "", rejected},
		{`echo "Traceback (most recent call last):" >&2; exit 1`, "", failed},
		{`cat $1; read x; echo said $x > $2`, `grep -q 'said in' $2`, accepted},
		{`cat $1; read x; echo said $x > $2`, `grep -q 'said out' $2`, rejected},
	} {
		dir := t.TempDir()
		program := func(name, script string) *runner.Program {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o666); err != nil {
				t.Fatal(err)
			}
			return &runner.Program{Args: []string{sh, filepath.Join(dir, name)}}
		}
		plain, command := compare.Comparer{Interactive: true, Protocol: compare.Testlib}, ""
		if c.checker != "" {
			plain.Checker, command = program("checker", c.checker), `sh "$here/checker"`
		}
		for interactor, comparer := range map[*runner.Program]compare.Comparer{
			program("interactor", c.interactor):                       plain,
			program("run", adapter(`sh "$here/interactor"`, command)): {Interactive: true, Protocol: compare.Kattis},
		} {
			packaged := copies{comparer: comparer, solutions: []*runner.Program{program("echo", "read x; echo $x")}}
			packaged.converse(interactor)
			result, err := comparer.Judge(t.Context(), packaged.solutions[0], []byte("in\n"), []byte("ans"), runner.Limits{})
			got := result.Verdict.String()
			if err != nil {
				got = failed
			}
			if got != c.want {
				t.Errorf("%s, as %s: %s, want %s (%v)", c.interactor, comparer.Protocol, got, c.want, err)
			}
		}
	}
}
