package mutant

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

var update = flag.Bool("update", false, "rewrite the expected mutants in testdata")

var languages = map[string]lexer.Language{"cpp": lexer.CPP, "go": lexer.Go, "java": lexer.Java, "python": lexer.Python}

// A testCase is "-- TITLE", a program, "==", and every mutant of the program.
type testCase struct{ title, program, want string }

func readCases(t testing.TB, name string) []testCase {
	data, err := os.ReadFile(filepath.Join("testdata", name+".cases"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []testCase
	for text := range strings.SplitSeq(strings.TrimPrefix(string(data), "-- "), "\n-- ") {
		title, rest, _ := strings.Cut(text, "\n")
		program, want, _ := strings.Cut(rest, "\n==")
		cases = append(cases, testCase{title, program + "\n", strings.TrimSpace(want)})
	}
	return cases
}

func list(p *Program) string {
	var lines []string
	for _, m := range p.Mutants {
		c := p.Change(m)
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d:%d %s: %s → %s", m.Line, m.Column, m.Operator, c.Old, c.New)))
	}
	return strings.Join(lines, "\n")
}

func TestFind(t *testing.T) {
	for name, language := range languages {
		var updated strings.Builder
		for _, c := range readCases(t, name) {
			got := list(Find(language, c.program))
			fmt.Fprintf(&updated, "-- %s\n%s%s\n", c.title, c.program, strings.TrimSpace("==\n"+got))
			if got != c.want && !*update {
				t.Errorf("%s: %s: got\n%s\nwant\n%s", name, c.title, got, c.want)
			}
		}
		if *update {
			if err := os.WriteFile(filepath.Join("testdata", name+".cases"), []byte(updated.String()), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestApplyAfterWideCharacters(t *testing.T) {
	p := Find(lexer.CPP, "/* 😀\xe9 */ int main() { return a<b; }")
	if got, want := p.Apply(p.Mutants[0]), "/* 😀\xe9 */ int main() { return a<=b; }"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzFind requires of any text that its mutants differ from it, cut no token,
// start in no comment, and fit into a schema.
func FuzzFind(f *testing.F) {
	for name, language := range languages {
		for _, c := range readCases(f, name) {
			f.Add(uint8(language), c.program)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) {
		language := lexer.Language(choice) % (lexer.Python + 1)
		edges := map[int]bool{}
		for _, token := range lexer.Scan(language, text) {
			edges[token.Start], edges[token.End()] = true, true
		}
		p := Find(language, text)
		var shared []Mutant
		for _, m := range p.Mutants {
			if !edges[m.Start] || !edges[m.End] || p.Apply(m) == text {
				t.Fatalf("bad mutant %+v", m)
			}
			if c := p.Change(m); strings.Contains(c.Before()+c.After(), "\n") {
				t.Fatalf("the change %q has several lines", c)
			}
			if m.Weight() > 0 {
				shared = append(shared, m)
			} else if language == lexer.Java {
				p.InPackage(m, "m")
			}
		}
		if len(shared) > 0 && strings.Count(p.Schema(shared), Marker) < len(shared) {
			t.Fatal("the schema lacks a mutant")
		}
	})
}
