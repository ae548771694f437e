package compile_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/compile"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
)

var update = flag.Bool("update", false, "rewrite the listings in testdata")

func compileText(t *testing.T, text string) (*program.Program, diag.List) {
	t.Helper()
	file, list := syntax.Parse("g.ccfg", text)
	if list.HasErrors() {
		t.Fatal(list)
	}
	p, list := compile.File(file, compile.Options{})
	return p, list.Finish(nil)
}

func mustCompile(t *testing.T, text string) *core.Grammar {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestDiagnostics(t *testing.T) {
	names, bodies := chunks(t, "testdata/errors.txt")
	for k, text := range bodies {
		t.Run(names[k], func(t *testing.T) {
			_, got := compileText(t, text)
			for n, line := range strings.Split(text, "\n") {
				for _, note := range strings.Split(line, " // ")[1:] {
					kind, want, _ := strings.Cut(note, ": ")
					at := slices.IndexFunc(got, func(d diag.Diagnostic) bool {
						return d.Line == n+1 && d.Warning == (kind == "warning") && d.Hint != "" && strings.Contains(d.Message+"\n"+d.Hint, want)
					})
					if at < 0 {
						t.Errorf("line %d lacks the %s", n+1, note)
					} else {
						got = slices.Delete(got, at, at+1)
					}
				}
			}
			if len(got) > 0 {
				t.Errorf("unexpected:\n%v", got)
			}
		})
	}
}

func TestListings(t *testing.T) {
	const path = "testdata/listings.txt"
	all := "Each chunk is a grammar and, after \"---\", its program. go test -update rewrites the programs.\n"
	names, bodies := chunks(t, path)
	for k, body := range bodies {
		text, want, _ := strings.Cut(body, "\n---")
		got := mustCompile(t, text).Program().Listing()
		if !*update && strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("%s:\n%s", names[k], got)
		}
		all += fmt.Sprintf("\n=== %s\n%s\n---\n%s", names[k], text, got)
	}
	if *update {
		if err := os.WriteFile(path, []byte(all), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCountedRecursionIsAsFlatAsARun(t *testing.T) {
	const bounds = "\n1 <= n <= 9\n1 <= a_i < a_{i+1} <= 99"
	run := mustCompile(t, "input:\n  n\n  a_1 ... a_n"+bounds).Program().Listing()
	want := strings.TrimSuffix(strings.Replace(run, "gap", `text " "`, 1), "    text \"\\n\"\n")
	if got := mustCompile(t, "<S> -> [n] <n> <T_n>\n<T_i> -> <T_i-1> <s> a_i\n<T_1> -> a_1"+bounds).Program().Listing(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// These are beyond the reference interpreter.
func TestLetsOverRows(t *testing.T) {
	const matrix = "input:\n  for i in 1..2:\n    a_{i,1} ... a_{i,2}\n"
	for _, c := range []struct{ lets, valid, invalid string }{
		{"let r_i = sum(a_{i,j} for j)\nr_i < r_{i+1}", "1 2\n2 2\n", "1 2\n2 1\n"},
		{"let p_{i,0} = 0\nlet p_{i,j} = p_{i,j-1} + a_{i,j}\np_{i,j} <= 3", "1 2\n3 0\n", "1 2\n3 1\n"},
		{"let p_{0,j} = 0\nlet p_{i,j} = p_{i-1,j} + a_{i,j}\np_{i,j} <= 3", "1 2\n2 1\n", "1 2\n2 2\n"},
	} {
		p := mustCompile(t, matrix+c.lets).Program()
		if err := match.Run(t.Context(), p, strings.NewReader(c.valid), match.Options{}); err != nil {
			t.Errorf("%s: %v", c.lets, err)
		}
		if match.Run(t.Context(), p, strings.NewReader(c.invalid), match.Options{}) == nil {
			t.Errorf("%s accepts %q", c.lets, c.invalid)
		}
	}
}

func TestOriginsDoNotDependOnOptions(t *testing.T) {
	g := mustCompile(t, "input:\n  c_1...c_2\nsubtask a:\n  c_i <= 3\n0 <= c_i <= 9")
	origins := func(g *core.Grammar, err error) (list []string) {
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range g.Program().Atoms {
			list = append(list, fmt.Sprint(a.Origin, ": ", a.Text))
		}
		if g.Program().Vars[0].Width != 1 {
			t.Errorf("with %v, c has lost its width", list)
		}
		return list
	}
	for _, c := range []struct{ got, want []string }{
		{origins(g.Subtask("a")), []string{"0: c_i <= 3", "1: 0 <= c_i", "2: c_i <= 9"}},
		{origins(g.Where("c_1 = 1")), []string{"1: 0 <= c_i", "2: c_i <= 9", "3: c_1 = 1"}},
		{origins(g.Without(2)), []string{"1: 0 <= c_i"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func repeated(n int, line func(k int) string) string {
	var b strings.Builder
	for k := range n {
		b.WriteString(line(k))
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"20000 items":     repeated(60, func(k int) string { return fmt.Sprintf("<A%d> -> <A%d> <A%[2]d>\n", k, k+1) }) + `<A60> -> "x"`,
		"1000 parts":      "<S> -> n <A0_n>\n" + repeated(60, func(k int) string { return fmt.Sprintf("<A%d_i> -> <A%d_i*i>\n", k, k+1) }) + `<A60_i> -> "x"`,
		"1000 rules":      "<S> -> <A_1>\n" + repeated(1001, func(k int) string { return fmt.Sprintf("<A_%d> -> 1\n", k) }),
		"500 places":      "input:\n" + repeated(501, func(k int) string { return fmt.Sprintf("  a_%d\n", k) }),
		"million digits":  "input:\n  n\nlet A0 = 10^9\n" + repeated(60, func(k int) string { return fmt.Sprintf("let A%d = A%d*A%[2]d\n", k+1, k) }),
		"digits together": "input:\n  n\n" + repeated(100, func(int) string { return "n <= 2^4000000\n" }),
	} {
		if _, list := compileText(t, text); !strings.Contains(list.Error(), want) {
			t.Errorf("want an error about %s, got %.300v", want, list.Error())
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, c := range conformance.Cases(f) {
		f.Add(c.Grammar, "2\n1 2\n")
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		file, list := syntax.Parse("g.ccfg", text)
		if list.HasErrors() || len(text) > 2000 {
			return
		}
		p, list := compile.File(file, compile.Options{})
		if (p == nil) != list.HasErrors() || strings.Contains(list.Error(), "fault of ccfg") {
			t.Fatalf("program %v, with %v", p != nil, list)
		}
		if p != nil {
			p.Listing()
			_ = match.Run(t.Context(), p, strings.NewReader(input), match.Options{}) // any verdict will do
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for _, name := range []string{"array", "graph", "stack-queries", "digit-grid"} {
		text, _ := grammars.Source(name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := core.Compile(name, []byte(text)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
