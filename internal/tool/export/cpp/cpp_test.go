package cpp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
)

const array = `input:
    n
    a_1 ... a_n
1 <= n <= 9
1 <= a_i <= 9
subtask small:
    n <= 2
`

func TestCheckIsRefusedByItsLine(t *testing.T) {
	_, err := cpp.Export(compile(t, array+"    check n != 1\n"), cpp.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), "g.ccfg:8:5: a check cannot be exported") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheNeededRuntimeIsWritten(t *testing.T) {
	for text, want := range map[string]bool{array: false, array + "    distinct(a_i)\n": true} {
		if got := strings.Contains(export(t, compile(t, text), cpp.Options{}), "struct Table"); got != want {
			t.Errorf("has a hash table: %v, for\n%s", got, text)
		}
	}
}

func TestProtocols(t *testing.T) {
	binary := build(t, export(t, compile(t, array), cpp.Options{Kattis: true}))
	const three = "3\n1 2 9\n"
	for _, c := range []struct {
		input, args string
		status      int
		stderr      string
	}{
		{three, "", 42, ""},
		{three, "small", 43, `1:1: the input breaks n <= 2 (g.ccfg:7); found "3"`},
		{three, "--group=small --protocol testlib", 3, "n <= 2"},
		{three, "--protocol=testlib --testset small --other -x stray --group=", 0, ""},
		{three, "--protocol testlib --group 0", 0, ""},
		{three, "--protocol testlib --group full", 0, ""},
		{three, "--group large", 2, `no subtask "large"; there are: small`},
		{three, "--protocol polygon", 2, "testlib or kattis"},
		{"3\r\n1 2 9\r\n", "", 43, "1:2: expected the end of the line; found a carriage return"},
		{"3\n1 2 9", "", 43, "2:6: expected the end of the line; found the end of the file"},
		{"3\n1 02 9\n", "", 43, `2:3: expected the integer a_i; found "02"`},
		{three + "\n", "", 43, "3:1: expected the end of the file"},
	} {
		got := run(t, binary, c.input, strings.Fields(c.args)...)
		if got.status != c.status || !strings.Contains(got.stderr, c.stderr) || (got.stderr == "") != (c.stderr == "") {
			t.Errorf("%q with %q: %+v", c.input, c.args, got)
		}
	}
	log := filepath.Join(t.TempDir(), "log")
	run(t, binary, three, "--testOverviewLogFileName", log)
	const want = `"a": min-value-hit max-value-hit
"n":
constant-bounds "a": 1 9
constant-bounds "n": 1 9
variable "a"
variable "n"
`
	if got, err := os.ReadFile(log); err != nil || string(got) != want {
		t.Errorf("the log is %q, %v", got, err)
	}
}

func TestLongAndAmbiguousInputs(t *testing.T) {
	const depth = 200_000
	cases := []struct {
		grammar, input string
		status         int
	}{
		{`<S> -> "(" <S> ")" | "x"`, strings.Repeat("(", depth) + "x" + strings.Repeat(")", depth) + "\n", 0},
		{"<S> -> <T_200000>\n<T_i> -> <T_i-2> \"x\"", strings.Repeat("x", depth/2) + "\n", 0},
		{"input:\n  repeat 200:\n    a | b\n  0", strings.Repeat("1\n", 201), 3},
		{"input:\n  repeat 200:\n    a | b\n  0\ntotal(a) >= 0", strings.Repeat("1\n", 201), 2},
	}
	var sources []string
	var trials []trial
	for k, c := range cases {
		sources, trials = append(sources, export(t, compile(t, c.grammar), cpp.Options{})), append(trials, trial{validator: k, input: c.input})
	}
	for k, got := range runAll(t, sources, trials) {
		if got.status != cases[k].status {
			t.Errorf("%s\ngives %+v", cases[k].grammar, got)
		}
	}
}
