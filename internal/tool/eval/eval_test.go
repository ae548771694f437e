package eval

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

const label = `{"productions": ["<S>->[n] <n> <T_n>", "<T_i>-><T_i-1> <s> a_i", "<T_1>->a_1"], "constraints": ["1<=n<=1000", "1<=a_i<=10^9"]}`

func array(constraints string) string { return "input:\n n\n a_1 ... a_n\n" + constraints + "\n" }

func measureOne(t *testing.T, method Method, candidate Row) Outcome {
	t.Helper()
	var got Outcome
	o := Options{Method: method, Base: recipe.Recipe{Seed: 1, MaxBytes: 1 << 20}, Jobs: 1}
	field := GrammarField
	if candidate.Tests != nil {
		field = TestsField
	}
	err := Run(t.Context(), []Row{{Name: "p", Grammar: label}}, Recorded([]Row{candidate}, field), o, func(out Outcome) error {
		got = out
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestMetrics(t *testing.T) {
	type verdicts struct{ exact, valid, general, stricter bool }
	for name, c := range map[string]struct {
		candidate Row
		want      verdicts
	}{
		"renamed":            {Row{Grammar: strings.ReplaceAll(label, "<T_", "<List_")}, verdicts{true, true, true, false}},
		"block rules":        {Row{Grammar: array("1 <= n <= 1000\n1 <= a_i <= 10^9")}, verdicts{false, true, true, false}},
		"a size too many":    {Row{Grammar: array("1 <= n <= 1001\n1 <= a_i <= 10^9")}, verdicts{false, false, true, false}},
		"a size too few":     {Row{Grammar: array("2 <= n <= 1000\n1 <= a_i <= 10^9")}, verdicts{false, true, false, false}},
		"a value too many":   {Row{Grammar: array("1 <= n <= 1000\n0 <= a_i <= 10^9")}, verdicts{false, false, true, false}},
		"a value too few":    {Row{Grammar: array("1 <= n <= 1000\n1 <= a_i < 10^9")}, verdicts{false, true, false, false}},
		"a guarantee":        {Row{Grammar: array("1 <= n <= 1000\n1 <= a_i <= 10^9\ndistinct(a_i)")}, verdicts{false, true, false, true}},
		"cannot generate":    {Row{Grammar: array("1 <= n <= 1000")}, verdicts{false, false, true, false}},
		"does not compile":   {Row{Grammar: "input"}, verdicts{}},
		"no final newline":   {Row{Tests: []string{"1\n5", "2\n1 2\n"}}, verdicts{valid: true}},
		"a stray space":      {Row{Tests: []string{"1\n5", "1\n5 \n"}}, verdicts{}},
		"an empty candidate": {Row{}, verdicts{}},
	} {
		c.candidate.Name = "p"
		out := measureOne(t, AtBounds, c.candidate)
		if got := (verdicts{out.ExactMatch, out.Validity.Passed(), out.Generality.Passed(), out.Stricter}); got != c.want {
			t.Errorf("%s: got %+v, want %+v\n%+v", name, got, c.want, out)
		}
	}
}

func TestSummaryCountsEveryProblem(t *testing.T) {
	half := measureOne(t, LogScale, Row{Name: "p", Tests: []string{"1\n5", "0"}})
	absent := measureOne(t, LogScale, Row{Name: "other"})
	same := measureOne(t, LogScale, Row{Name: "p", Grammar: label})
	want := Summary{Problems: 3, ExactMatch: 33.3, Validity: 33.3, Generality: 33.3, ValidityByTest: 50, GeneralityByTest: 33.3,
		ExactRules: 33.3, ExactConstraints: 33.3}
	if got := Summarize([]Outcome{half, absent, same}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestExactMatchIgnoresOrderAndComments(t *testing.T) {
	compile := func(text string) *core.Grammar {
		g, err := core.FromText(text)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	a := compile("<S> -> <A> <s> <B>\n<A> -> x\n<B> -> y\n1 <= x <= 2\n1 <= y <= 3\n")
	for text, want := range map[string]bool{
		"<S> -> <B> <s> <A>\n<A> -> y\n<B> -> x // first\n\n1<=y<=3\n1<=x<=2\n": true,
		"<S> -> <B> <s> <A>\n<A> -> x\n<B> -> y\n1 <= x <= 2\n1 <= y <= 3\n":    false,
	} {
		rules, constraints := exactMatch(a, compile(text))
		if got := rules && constraints; got != want {
			t.Errorf("exactMatch with %q = %v", text, got)
		}
	}
}

func TestParseRows(t *testing.T) {
	rows, err := ParseRows("f", "\n"+`{"name": "a", "statement": "s", "grammar": "g", "samples": [{"input": "1"}, "2"]}`+"\n \n"+`{"name": "b", "grammar": {}, "testcase": ["3"]}`)
	want := []Row{{Name: "a", Statement: "s", Grammar: "g", Samples: []string{"1", "2"}}, {Name: "b", Grammar: "{}", Tests: []string{"3"}}}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %+v, %v", rows, err)
	}
	for text, want := range map[string]string{
		"\n":                                 "f: the file has no rows",
		`[{"name": "a"}]`:                    "f:1: each line must hold one whole JSON object",
		"{\n\"name\": \"a\"\n}":              "f:1: each line must hold one whole JSON object",
		`{“name”: “a”}`:                      "f:1: typographic quotes",
		`{"name": "a", "grammar"`:            "f:1: not JSON",
		`{"name": 7}`:                        `f:1: "name" cannot hold a JSON number`,
		`{"grammar": "g"}`:                   `f:1: the row has no "name"`,
		"{\"name\":\"a\"}\n{\"name\":\"a\"}": `f:2: "a" is also the name on line 1`,
	} {
		if _, err := ParseRows("f", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestRulesAndConstraintsMatchApart(t *testing.T) {
	otherBound := measureOne(t, AtBounds, Row{Name: "p", Grammar: strings.Replace(label, "1000", "999", 1)})
	otherRules := measureOne(t, AtBounds, Row{Name: "p", Grammar: array("1 <= n <= 1000\n1 <= a_i <= 10^9")})
	if !otherBound.ExactRules || otherBound.ExactConstraints || otherRules.ExactRules || !otherRules.ExactConstraints {
		t.Errorf("with another bound: %+v\nwith other rules: %+v", otherBound, otherRules)
	}
}

func TestThePromptsExampleIsAGrammar(t *testing.T) {
	example, err := llm.Code(oneExample, "json")
	if err == nil {
		_, err = core.FromText(example)
	}
	if err != nil {
		t.Error(err)
	}
}
