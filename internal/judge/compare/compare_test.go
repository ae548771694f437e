package compare

import (
	"errors"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestTokens(t *testing.T) {
	near := Comparer{Tolerance: 1e-6}
	for _, c := range []struct {
		comparer              Comparer
		got, want, difference string
	}{
		{Comparer{}, "9", "9\n", ""},
		{Comparer{}, "9 \r\n", "9\n", ""},
		{Comparer{}, "1\n2\n\n", "1 2", ""},
		{Comparer{}, "9\n", "\xef\xbb\xbf9\r\n", ""},
		{Comparer{}, "9\n", "\xff\xfe9\x00", ""},
		{Comparer{}, "yes", "YES", ""},
		{Comparer{CaseSensitive: true}, "yes", "YES", `line 1: expected "YES", got "yes"`},
		{Comparer{}, "[", "{", `line 1: expected "{", got "["`},
		{Comparer{}, "\x80", "\x81", `line 1: expected "\x81", got "\x80"`},
		{Comparer{}, "1\n2.0", "1 2", `line 2: expected "2", got "2.0"`},
		{Comparer{}, "1", "1 2", `expected "2", but the output ends`},
		{Comparer{}, "1\n\n2", "1", `line 3: expected no more output, got "2"`},
		{near, "0.0000009", "0", ""},
		{near, "1.000001", "1", ""},
		{near, "1000000.9", "1e6", ""},
		{near, "1.00001", "1", `line 1: expected "1", got "1.00001"`},
		{near, "nan", "1", `line 1: expected "1", got "nan"`},
		{near, "1e999", "inf", `line 1: expected "inf", got "1e999"`},
		{near, "0x1p0", "1", `line 1: expected "1", got "0x1p0"`},
	} {
		got, err := c.comparer.Compare(t.Context(), nil, []byte(c.got), []byte(c.want))
		if err != nil || got != c.difference {
			t.Errorf("%q against %q: got %q, %v; want %q", c.got, c.want, got, err, c.difference)
		}
	}
}

func TestCheckers(t *testing.T) {
	testenv.Program(t, "sh")
	for _, c := range []struct {
		protocol                    Protocol
		script, difference, failure string
	}{
		{Testlib, `test "$(cat $1 $2 $3)" = inoutans`, "", ""},
		{Testlib, `echo too long >&2; exit 1`, "too long", ""},
		{Testlib, `exit 2`, "the checker rejects the output", ""},
		{Testlib, `echo better than the jury >&2; exit 3`, "", "better than the jury"},
		{Testlib, `kill -SEGV $$`, "", "segmentation fault"},
		{Testlib, `echo "Traceback (most recent call last):" >&2; exit 1`, "", "Traceback"},
		{Testlib, `exit 42`, "", "--checker-protocol kattis"},
		{Kattis, `test "$(cat $1 - $2)" = inoutans && exit 42`, "", ""},
		{Kattis, `echo too long > ${3}judgemessage.txt; exit 43`, "too long", ""},
		{Kattis, `exit 0`, "", "42 or 43"},
		{Kattis, `exit 1`, "", "exit status 1"},
	} {
		expectOfChecker(t, c.protocol, c.script, c.difference, c.failure)
	}
}

func TestOnlyFullMarksAreAccepted(t *testing.T) {
	testenv.Program(t, "sh")
	// These give the first number to the output, and the second to the answer.
	quitp := func(output, answer string) string {
		return `grep -q out $2 && p=` + output + ` || p=` + answer + `; [ $p = ok ] && exit; echo "points $p" >&2; exit 7`
	}
	score := func(output, answer string) string {
		return `(grep -q out && echo ` + output + ` || echo ` + answer + `) > ${3}score.txt; exit 42`
	}
	for _, c := range []struct {
		protocol                    Protocol
		script, difference, failure string
	}{
		{Testlib, quitp("0.4", "ok"), "points 0.4", ""},
		{Testlib, quitp("40", "ok"), "points 40", ""},
		{Testlib, quitp("40", "100"), "points 40, where the answer gets 100", ""},
		{Testlib, quitp("100", "100"), "", ""},
		{Testlib, quitp("1", "1.0"), "", ""},
		{Testlib, quitp("0", "0"), "points 0", ""},
		{Testlib, quitp("points_info=good", "ok"), "points points_info=good", ""},
		{Testlib, `exit 7`, "", "exit status 7"},
		{Testlib, `echo "partially correct (0) none" >&2`, "partially correct (0) none", ""},
		{Testlib, `echo debug >&2; echo "partially correct (3)" >&2; exit 3`, "partially correct (3)", ""},
		{Testlib, `echo "partially correct (42)" >&2; exit 42`, "partially correct (42)", ""},
		{Testlib, `echo "partially correct (9)" >&2; kill -SEGV $$`, "", "segmentation fault"},
		{Testlib, `echo "points are in order" >&2`, "", ""},
		{Kattis, score("3", "5"), "points 3, where the answer gets 5", ""},
		{Kattis, score("5", "5"), "", ""},
		{Kattis, score("many", "5"), "", "not a number"},
		{Kattis, `echo 0.5 > ${3}score_multiplier.txt; exit 42`, "0.5 of the points", ""},
		{Kattis, `echo 1 > ${3}score_multiplier.txt; exit 42`, "", ""},
	} {
		expectOfChecker(t, c.protocol, c.script, c.difference, c.failure)
	}
}

func expectOfChecker(t *testing.T, protocol Protocol, script, difference, failure string) {
	t.Helper()
	c := Comparer{Checker: &runner.Program{Name: "check", Args: []string{"sh", "-c", script, "sh"}}, Protocol: protocol}
	got, err := c.Compare(t.Context(), []byte("in"), []byte("out"), []byte("ans"))
	_, failed := errors.AsType[*CheckerError](err)
	if got != difference || failed != (failure != "") || err != nil && !strings.Contains(err.Error(), failure) {
		t.Errorf("%s %s: got %q, %v", protocol, script, got, err)
	}
}
