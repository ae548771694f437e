package section

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected sections in testdata")

func parse(t *testing.T, text string) *syntax.File {
	t.Helper()
	file, errs := syntax.Parse("g.ccfg", text)
	if errs != nil {
		t.Fatal(errs)
	}
	return file
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSections(t *testing.T) {
	for golden, write := range map[string]func(*syntax.File) string{
		"cases.md": Markdown, "arrows.md": Markdown, "hostile.md": Markdown, "hostile.tex": LaTeX,
	} {
		path := filepath.Join("testdata", golden)
		got := write(parse(t, read(t, strings.TrimSuffix(path, filepath.Ext(path))+".ccfg")))
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got != read(t, path) {
			t.Errorf("%s differs; got\n%s", path, got)
		}
	}
}

func everyGrammar(t *testing.T) (sources []string) {
	for _, name := range grammars.Names() {
		text, _ := grammars.Source(name)
		sources = append(sources, text)
	}
	for _, c := range conformance.Cases(t) {
		if !c.Error && !strings.HasPrefix(c.Grammar, "{") {
			sources = append(sources, c.Grammar)
		}
	}
	return append(sources, read(t, "testdata/cases.ccfg"), read(t, "testdata/arrows.ccfg"), read(t, "testdata/hostile.ccfg"))
}

func TestNoConstraintIsLeftOut(t *testing.T) {
	for _, text := range everyGrammar(t) {
		file := parse(t, text)
		want := 0
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *syntax.Constraint, *syntax.Check, *syntax.Let:
				want++
			case *syntax.Subtask:
				want += 1 + len(decl.Body)
			}
		}
		section := LaTeX(file)
		_, constraints, _ := strings.Cut(section, `\subsection*`)
		if got := strings.Count(constraints, `\item `); got != want || strings.Contains(section, "$$") {
			t.Errorf("%s\nhas %d items, want %d:\n%s", text, got, want, section)
		}
	}
}

func TestLaTeXCompiles(t *testing.T) {
	pdflatex := testenv.Program(t, "pdflatex")
	var document strings.Builder
	document.WriteString("\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n")
	for _, text := range everyGrammar(t) {
		document.WriteString("\\section*{" + EscapeLaTeX(`[Input] \end{x} #$%&_^~<>|`) + "}\n" + LaTeX(parse(t, text)))
	}
	document.WriteString("\\end{document}\n")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "all.tex"), []byte(document.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode", "all.tex")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out[max(0, len(out)-2000):])
	}
}

func TestALaterDefinitionIsAnOtherwise(t *testing.T) {
	got := Markdown(parse(t, "input:\n a_1 ... a_3\nlet d_0 = 0\nlet d_i = 1 if a_i > 0\nlet d_i = d_{i-1}\n"))
	if !strings.Contains(got, "- Let $d_i = 1$ if") || !strings.Contains(got, "- Otherwise, let $d_i = d_{i - 1}$.") {
		t.Errorf("got\n%s", got)
	}
}
