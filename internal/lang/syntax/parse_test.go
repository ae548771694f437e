package syntax

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustParse(t testing.TB, text string) *File {
	t.Helper()
	file, errs := Parse("g.ccfg", text)
	if errs != nil {
		t.Fatal(errs)
	}
	return file
}

type wantedError struct {
	column        int
	message, hint string
}

// errorCase splits a case of errors.txt into its source and its errors by line.
func errorCase(text string) (string, map[int]wantedError) {
	var source []string
	wanted := map[int]wantedError{}
	for line := range strings.Lines(text) {
		rest, isError := strings.CutPrefix(line, "!! ")
		if !isError {
			source = append(source, line)
			continue
		}
		column, rest, _ := strings.Cut(strings.TrimSpace(rest), " ")
		var want wantedError
		want.column, _ = strconv.Atoi(column)
		want.message, want.hint, _ = strings.Cut(rest, " >> ")
		wanted[len(source)] = want
	}
	return strings.Join(source, ""), wanted
}

func TestErrors(t *testing.T) {
	for _, text := range strings.Split(readTestdata(t, "errors.txt"), "---\n")[1:] {
		source, wanted := errorCase(text)
		_, errs := Parse("g.ccfg", source)
		for _, got := range errs {
			want, ok := wanted[got.Line]
			delete(wanted, got.Line)
			if !ok || got.Column != want.column || !strings.Contains(got.Message, want.message) || !strings.Contains(got.Hint, want.hint) {
				t.Errorf("got %v\nwant %+v", got, want)
			}
		}
		for line, want := range wanted {
			t.Errorf("no error for %q, want %+v", strings.Split(source, "\n")[line-1], want)
		}
	}
}

// shape prints a tree with all its grouping.
func shape(n Node) string {
	var children []string
	Inspect(n, func(child Node) bool {
		if child != n {
			children = append(children, shape(child))
		}
		return child == n
	})
	label := strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax.")
	switch n := n.(type) {
	case *Paren:
		return children[0]
	case *Number:
		label = n.Text
	case *String:
		label = strconv.Quote(n.Value)
	case *Ref:
		label = n.Name
	case *Unary:
		label = string(n.Op)
	case *Binary:
		label = string(n.Op)
	case *Chain:
		label = fmt.Sprint(n.Ops)
	case *Call:
		label = n.Name
	case *Class:
		label = "[" + n.Chars + "]" + strings.Trim(string(n.Quantifier), "\x00")
	case *Item:
		label = [...]string{"var", "literal", "pattern", "call", "...", "space", "newline", "empty"}[n.Kind] + n.Rule
	}
	if children == nil {
		return label
	}
	return "(" + label + " " + strings.Join(children, " ") + ")"
}

func TestTrees(t *testing.T) {
	for source, want := range map[string]string{
		"-2^2":                          "(- (^ 2 2))",
		"2^3^-4":                        "(^ 2 (^ 3 (- 4)))",
		"-3 % 2":                        "(% (- 3) 2)",
		"a - b - c*d/e":                 "(- (- a b) (/ (* c d) e))",
		"a_i+1 < a_{i+1}":               "([<] (+ (a i) 1) (a (+ i 1)))",
		"010 <= n, |m| <= 1e-9":         "([<= <=] 010 (List n (Bars m)) 1e-9)",
		"not a = 1 or b and c if d":     "(Guarded (or (not ([=] a 1)) (and b c)) d)",
		"(a, b) = (1 < c, d)":           "([=] (Tuple a b) ([<] 1 (List c d)))",
		"f(a = 1, b for i, j if c)":     "(f ([=] a 1) b i j c)",
		"a, b in 1..n-1":                "(In (List a b) (Range 1 (- n 1)))",
		"not(a)":                        "(not a)",
		"sum + sum(x)":                  "(+ sum (sum x))",
		`c = "if\t\d"`:                  `([=] c "if\t\\d")`,
		`s in [-a-c][+-]*[\]\\\^]{1,n}`: `(In s (Pattern [-abc] [+-]* ([\]^]{ 1 n)))`,
		`s in [^#-~]`:                   `(In s (Pattern [!"]))`,
		"<S>-><T_n-1><L_m_i>":           "(Alt (callT (- n 1)) (callL (m i)))",
		"<S> -> <T_i-1,0> <L_{2*m,1}>":  "(Alt (callT (- i 1) 0) (callL (* 2 m) 1))",
		"<S> -> [n] [n]{1} -1 <s> ε @2": "(Alt (var n) (pattern (Pattern ([n]{ 1))) (literal -1) space empty 2)",
	} {
		var root Node
		switch d := mustParse(t, source).Decls[0].(type) {
		case *Constraint:
			root = d.X
		case *ArrowRule:
			root = d.Alts[0]
		}
		if got := shape(root); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	var got []string
	Inspect(mustParse(t, "\n1 ≤ min(a,\n  b_i)"), func(n Node) bool {
		if ref, ok := n.(*Ref); ok {
			got = append(got, ref.Name+"@"+ref.Pos.String())
		}
		return true
	})
	if got, want := strings.Join(got, " "), "a@g.ccfg:2:9 b@g.ccfg:3:3 i@g.ccfg:3:5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLimits(t *testing.T) {
	var stairs strings.Builder
	for i := range 200 {
		fmt.Fprintf(&stairs, "%*srepeat 1:\n", i+1, "")
	}
	const many = 200_000
	for name, source := range map[string]string{
		"parentheses": strings.Repeat("(", many) + "1" + strings.Repeat(")", many),
		"bars":        strings.Repeat("|", many) + "1",
		"subscripts":  strings.Repeat("a_{", many),
		"check":       "check " + strings.Repeat("(", many),
		"signs":       strings.Repeat("-", 5000) + "1",
		"sum":         strings.Repeat("1+", 5000) + "1",
		"powers":      strings.Repeat("2^", 5000) + "1",
		"chain":       strings.Repeat("a<", 5000) + "1",
		"digits":      "n < " + strings.Repeat("9", many),
		"name":        strings.Repeat("n", many),
		"blocks":      "input:\n" + stairs.String(),
		"tokens":      strings.Repeat("a+", many),
		"size":        strings.Repeat("n > 1\n", many),
	} {
		if _, errs := Parse("g", source); len(errs) == 0 || !strings.Contains(errs[0].Message, "limit of") {
			t.Errorf("%s: got %.200v, want a limit named", name, errs)
		}
	}
	if _, errs := Parse("g", strings.Repeat("1 2\n", many)); len(errs) != maxErrors {
		t.Errorf("a test input read as a grammar gave %d errors, want %d", len(errs), maxErrors)
	}
	mustParse(t, "x in {"+strings.Repeat("-1, ", 5000)+"1}")
}

func TestColourCodesAreNamed(t *testing.T) {
	if _, errs := Parse("g", "\x1b[32mn\x1b[0m <= 5"); !strings.Contains(errs.Error(), "colour codes") {
		t.Errorf("got %v", errs)
	}
}

func TestParseConstraint(t *testing.T) {
	for source, want := range map[string]string{
		" n <= 5 ":     "",
		"check n > 1":  "",
		"":             "empty",
		"a > 1\nb > 1": "more than one",
		"let a = 1":    "not a constraint",
		"n <":          "ends too soon",
	} {
		d, errs := ParseConstraint("--where", source)
		if (d == nil) != (want != "") || !strings.Contains(errs.Error(), want) {
			t.Errorf("%q: got %v, %v; want the error %q", source, d, errs, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		mustParse(b, "input:\n    n\n    a_1 ... a_n\n1 <= n <= 10^5\n1 <= a_i <= 10^9\n")
	}
}
