package statement

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// Each file in testdata is the same problem, saved another way.
func TestFormats(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*")
	if len(paths) == 0 {
		t.Fatal("no statements")
	}
	squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{
			"LF":   string(data),
			"CRLF": "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(data), "\n", "\r\n")),
		} {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				st := Parse(text)
				facts := squeeze(st.Input + st.Constraints)
				for _, want := range []string{"1<=n<=2*10^5", "0<=a_i<=100000"} {
					if !strings.Contains(facts, want) {
						t.Errorf("%q lacks %s", facts, want)
					}
				}
				if strings.Contains(facts, "Print") || !strings.Contains(st.Legend, "crates") {
					t.Errorf("wrong sections: %+v", st)
				}
				if want := []Example{{"3\n1 2 300\n", "303\n"}}; !reflect.DeepEqual(st.Examples, want) {
					t.Errorf("examples = %q, want %q", st.Examples, want)
				}
			})
		}
	}
}

func TestNormalize(t *testing.T) {
	for text, want := range map[string]string{
		`$$$1 \le a_{i} \leqslant 2 \cdot 10^{5}$$$`: "1 <= a_i <= 2 * 10^5",
		"1\u00a0≤\u2009𝑛 ≤ 10⁵, aᵢ ≠ −1":             "1 <= n <= 10^5, a_i != -1",
		`100 000, 1,000,000, 3{,}000 and 1\,000`:     "100000, 1000000, 3000 and 1000",
		"{100,200,500}, 10^5 100 and x1 100":         "{100,200,500}, 10^5 100 and x1 100",
		`\frac{n(n-1)}{2}`:                           "(n(n-1))/(2)",
		`a_1a_2\ldotsa_N`:                            "a_1a_2...a_N",
		"**n** --- the *size*":                       "n — the size",
		`“R” or \texttt{B}`:                          `"R" or "B"`,
		"`$` or `#`":                                 "`$` or `#`",
		"n<=100,100<=m<=1.000.000":                   "n<=100,100<=m<=1000000",
		"a\x1b[2J\fb":                                "a[2J\nb",
		"- n &lt; 5":                                 "* n < 5",
		"n–1 lines – all (–5 ≤ x)":                   "n-1 lines — all ( -5 <= x)",
	} {
		if got := normalize(text, nil); got != want {
			t.Errorf("normalize(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for text, reason := range map[string]string{
		" \n":                                    "empty",
		"It was a dark and stormy night.":        "heading",
		"Add.\n\nInput\n\nOutput\nThe sum.":      "heading",
		"input\nstandard input\nAdd two things.": "heading",
	} {
		if err := Parse(text).Check(); !errors.Is(err, ErrNoInput) || !strings.Contains(err.Error(), reason) {
			t.Errorf("Check of %q = %v, want a reason with %q", text, err, reason)
		}
	}
	if st := Parse("Add.\nThe only line contains two integers."); st.Check() != nil || st.Legend != "Add." {
		t.Errorf("an input section without a title gave %+v", st)
	}
}

func TestMathML(t *testing.T) {
	const page = `<h2>Input</h2><p><mjx-container class="MathJax"><mjx-math>drawn</mjx-math><mjx-assistive-mml><math>` +
		`<msub> <mi>a</mi> <mi>i</mi> </msub><mo>≤</mo><mfrac><mi>n</mi><mn>2</mn></mfrac></math></mjx-assistive-mml></mjx-container></p>`
	if got, want := Parse(page).Input, "a_i<=(n)/(2)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyProseIsClipped(t *testing.T) {
	const input, example = "\n\nInput\nOne integer.\n\nOutput\n", "\n\nSample Input\n7\n"
	st := Parse(input + strings.Repeat("Print. ", maxProse/6) + example)
	if !st.Clipped || len(st.Output) > maxProse || len(st.Examples) != 1 || !strings.HasSuffix(st.Text, example) {
		t.Errorf("clipped: %v, to %d bytes, with the examples %q", st.Clipped, len(st.Output), st.Examples)
	}
	st = Parse("Look. ![](data:image/png;base64," + strings.Repeat("A", maxProse) + ")" + input)
	if st.Clipped || st.Legend != "Look. <image>" {
		t.Errorf("clipped: %v, to %.40q", st.Clipped, st.Legend)
	}
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		st := Parse(text)
		if !utf8.ValidString(st.Text) {
			t.Errorf("invalid UTF-8 in %q", st.Text)
		}
		for _, e := range st.Examples {
			if !strings.HasSuffix(e.Input, "\n") {
				t.Errorf("the example %q lacks its newline", e.Input)
			}
		}
	})
}
