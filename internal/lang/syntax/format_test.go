package syntax

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCanonicalTextIsKept(t *testing.T) {
	text := readTestdata(t, "canonical.ccfg")
	if got := Format(mustParse(t, text)); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestFormat(t *testing.T) {
	for source, want := range map[string]string{
		"1≤n≤2×10^5\n−1⩽x·y\nx≠0\nx==1":                 "1 <= n <= 2*10^5\n-1 <= x*y\nx != 0\nx = 1\n",
		"input:\n\ta_1\u00a0…\u00a0a_{ n }\u200b\n":     "input:\n    a_1 ... a_n\n",
		"input:\n\u00a0\u00a0c = “a\u00a0b” –1 [a–z]\n": "input:\n    c=\"a b\" -1 [a-z]\n",
		"check s ≠ “a” && t != ‘b’ && x > –1":           "check s != \"a\" && t != 'b' && x > -1\n",
		"\n\t\tinput:\n\t\t\tn\n\n\n\t\tn>1\n\t":        "input:\n    n\n\nn > 1\n",
		"x in {1, // one\n  2} //two – é  ":             "// one\nx in {1, 2}  //two – é\n",
		"<S>–>[n]<n><T_{n}>\r\n":                        "<S> -> [n] <n> <T_n>\n",
		"input:\n  x_1y_1 a\"\"b":                       "input:\n    x_1y_1 a\"\"b\n",
		"// only a comment":                             "// only a comment\n",
		"":                                              "",
	} {
		if got := Format(mustParse(t, source)); got != want {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestFormatKeepsBuiltTextInItsPlace(t *testing.T) {
	variable := func(name string) *Item { return &Item{Ref: &Ref{Name: name}, Glued: true} }
	class := &Item{Kind: PatternItem, Pattern: &Pattern{Parts: []*Class{{Chars: "-]abcx"}}}}
	file := &File{Decls: []Decl{
		&BlockRule{Notes: Notes{After: "one\nn = 1"}, Body: []Stmt{&Line{Alts: []*Alt{{Items: []*Item{variable("a"), variable("b")}}, {}}}}},
		&ArrowRule{Name: "S", Alts: []*Alt{{Items: []*Item{class}}}},
	}}
	want := "input:  // one n = 1\n    a\"\"b | \"\"\n<S> -> [\\-\\]a-cx]{1}\n"
	if got := Format(file); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func drawExpr(t *rapid.T, depth int) Expr {
	sub := func() Expr { return drawExpr(t, depth-1) }
	switch rapid.IntRange(0, min(depth, 1)*7+1).Draw(t, "kind") {
	case 0:
		return &Number{Text: "2"}
	case 1:
		return &String{Value: rapid.String().Draw(t, "text")}
	case 2:
		return &Ref{Name: "a", Subs: []Expr{sub()}}
	case 3:
		return &Unary{Op: rapid.SampledFrom([]Op{Sub, Not}).Draw(t, "op"), X: sub()}
	case 4:
		return &Bars{X: sub()}
	case 5:
		return &Chain{Operands: []Expr{sub(), &List{Elems: []Expr{sub(), sub()}}}, Ops: []Op{Lt}}
	case 6:
		return &Call{Name: "f", Args: []Expr{sub(), sub()}, If: sub()}
	}
	return &Binary{Op: rapid.SampledFrom([]Op{Add, Sub, Mul, Div, Mod, Pow, And, Or}).Draw(t, "op"), X: sub(), Y: sub()}
}

func TestFormatAddsTheParenthesesThatATreeNeeds(t *testing.T) {
	generator := rapid.Custom(func(t *rapid.T) Expr { return drawExpr(t, 4) })
	for seed := range 500 {
		x := generator.Example(seed)
		got := mustParse(t, FormatExpr(x)).Decls[0].(*Constraint).X
		if shape(got) != shape(x) {
			t.Fatalf("%s\n got %s\nwant %s", FormatExpr(x), shape(got), shape(x))
		}
	}
}

// FuzzParse requires a hint with each error, and that Format keeps the tree and is idempotent.
func FuzzParse(f *testing.F) {
	for _, text := range strings.Split(readTestdata(f, "errors.txt"), "---\n") {
		source, _ := errorCase(text)
		f.Add(source)
	}
	canonical := readTestdata(f, "canonical.ccfg")
	f.Add(canonical)
	for line := range strings.Lines(canonical) {
		if line[0] == ' ' {
			line = "input:\n" + line
		}
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, errs := Parse("g", text)
		for _, d := range errs {
			if d.Hint == "" || d.Line < 1 || d.Column < 1 {
				t.Fatalf("no hint or position: %#v", d)
			}
		}
		// Parse is promised decoded text; on any other it need only survive.
		if errs != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			return
		}
		once := Format(file)
		again := mustParse(t, once)
		if twice := Format(again); twice != once {
			t.Fatalf("formatted once %q, twice %q", once, twice)
		}
		// Format may part an arrow rule's classes, or put "" between items that would merge.
		if respelt := strings.Contains(once, "->") || strings.Contains(once, `""`); !respelt && shape(again) != shape(file) {
			t.Fatalf("%q\n got %s\nwant %s", once, shape(again), shape(file))
		}
	})
}
