package parser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/parser"
)

func TestNodesPrintWithoutComments(t *testing.T) {
	file, err := parser.Parse("g", []byte(`
input:
  repeat 2: // twice
    if n>1:
      <W_n-1>
    else:
      "x"
<W_i>->[ab]{i}
let Q=2
subtask s:
  // why
  check Q>1
`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	file.Inspect(func(n parser.Node) bool {
		if n.Kind() != parser.Name && n.Kind() != parser.Literal && n.Name() != "input" {
			got = append(got, string(n.Kind())+" "+n.Name()+": "+strings.Join(strings.Fields(n.String()), " "))
		}
		return true
	})
	want := []string{
		`loop : repeat 2: if n > 1: <W_n-1> else: "x"`,
		"branch : if n > 1: <W_n-1>", "line : <W_n-1>", "call W: <W_n-1>",
		`branch : else: "x"`, `line : "x"`,
		"rule W: <W_i> -> [ab]{i}", "pattern : [ab]{i}",
		"let Q: let Q = 2",
		"subtask s: subtask s: check Q>1", "constraint : check Q>1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestPaperJSON(t *testing.T) {
	file, err := parser.Parse("g.json", []byte("\ufeff"+`{"productions": ["<S>->n"], "constraints": ["1<=n<=9", "n is odd"]}`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := file.String(), "<S> -> n\n\n1 <= n <= 9\n// dropped: n is odd\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if w := file.Warnings(); len(w) != 1 || !strings.HasPrefix(ccfg.Diagnostic(w[0]).String(), `g.json:1:57: warning: dropped the constraint "n is odd"`) {
		t.Errorf("got the warnings %v", w)
	}
}

func TestBinaryFile(t *testing.T) {
	if _, err := parser.Parse("a.out", []byte("\x7fELF\x00\x00\x00")); err == nil || !strings.HasPrefix(err.Error(), "a.out:1:1: this is a binary file") {
		t.Errorf("got %v", err)
	}
}
