// Package builtins tests that every back end knows every entry of the table of builtins.
package builtins

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/shrink"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
)

// A probe is a small grammar whose last line calls one builtin.
type probe struct {
	*builtin.Builtin
	text    string
	grammar *core.Grammar
}

const layout = `input:
    x y z s
    for i in 1..3:
        u_i v_i
1 <= x, y <= 3
-3 <= z <= 9
1 <= u_i, v_i <= 4
s in [()]{1,2}
`

// constraints use b in each of its roles, with arguments of the types that it takes.
func constraints(b *builtin.Builtin) []string {
	var lines []string
	add := func(role builtin.Role, many int, args ...string) {
		if b.Arity != builtin.Many {
			many = b.Arity
		}
		if args = args[:min(many, len(args))]; b.Has(builtin.TakesRange) {
			args = slices.Insert(args, 0, fmt.Sprintf("1..%d", 2+len(args)))
		}
		line := b.Name + "(" + strings.Join(args, ", ") + ")"
		if b.Gives != builtin.Condition {
			line += " < z"
		}
		if b.Is(role) {
			lines = append(lines, line)
		}
		if role&builtin.Aggregate != 0 && b.By() != nil {
			lines = append(lines, strings.Replace(line, ")", " by v_i)", 1))
		}
		if role&builtin.Predicate != 0 && b.Not() != nil {
			lines = append(lines, "not "+line)
		}
	}
	switch b.Takes {
	case builtin.String:
		add(builtin.Function, 1, "s")
		add(builtin.Aggregate|builtin.Predicate, 1, "s_i")
	case builtin.Condition:
		add(builtin.Aggregate, 1, "u_i = 1")
	default:
		add(builtin.Function, 2, "x", "y")
		add(builtin.Aggregate|builtin.Predicate|builtin.Table, 1, "u_i", "v_i")
	}
	return lines
}

// Each back end returns what it lacks. One that panics lacks it too.
var backEnds = []struct {
	name  string
	check func(*testing.T, probe) error
}{
	{"the formatter, lang/syntax", func(_ *testing.T, p probe) error {
		return require(p.grammar.String() == p.text, "it prints "+p.grammar.String())
	}},
	{"the sampler, the validator or testing/reference", enginesAgree},
	{"input/shrink", func(t *testing.T, p probe) error {
		input, err := recipe.Recipe{Values: draw.Max}.Draw(t.Context(), p.grammar)
		if err == nil {
			input, err = shrink.Run(t.Context(), p.grammar.Program(), input, func([]byte) bool { return true }, 100)
		}
		return errors.Join(err, validate(t, p, input))
	}},
	{"input/nearmiss", func(t *testing.T, p probe) error {
		misses, err := nearmiss.New(p.grammar, recipe.Recipe{})
		for k := 0; err == nil && k < misses.Kinds(); k++ {
			var miss *nearmiss.Miss
			if miss, err = misses.Miss(t.Context(), k); err == nil && strings.Contains(miss.Breaks, p.Name+"(") {
				return nil
			}
		}
		return errors.Join(err, errors.New("no near miss breaks it"))
	}},
	{"tool/export/cpp", func(_ *testing.T, p probe) error {
		_, err := cpp.Export(p.grammar, cpp.Options{})
		return err
	}},
	{"tool/export/section", func(_ *testing.T, p probe) error {
		inWords := !strings.Contains(section.LaTeX(p.grammar.Syntax()), `\operatorname`)
		return require(inWords || p.Gives != builtin.Condition, "claims has no entry")
	}},
}

func require(ok bool, otherwise string) error {
	if ok {
		return nil
	}
	return errors.New(otherwise)
}

func validate(t *testing.T, p probe, input []byte) error {
	return match.Run(t.Context(), p.grammar.Program(), bytes.NewReader(input), match.Options{})
}

// enginesAgree judges inputs that were drawn with the constraint, and without it.
func enginesAgree(t *testing.T, p probe) error {
	judge, err := reference.New(p.text, "")
	if err != nil {
		return err
	}
	free, _ := core.FromText(layout)
	for seed := range uint64(40) {
		from := []*core.Grammar{p.grammar, free}[seed%2]
		input, err := recipe.Recipe{Seed: seed}.Draw(t.Context(), from)
		if err != nil {
			return err
		}
		valid, err := judge.Accepts(string(input))
		if err != nil {
			return fmt.Errorf("the reference: %w", err)
		}
		if accepted := validate(t, p, input) == nil; valid != accepted || !valid && from != free {
			return fmt.Errorf("on %q the reference says %v, and the validator %v", input, valid, accepted)
		}
	}
	return nil
}

func TestEveryBackEndTakesEveryBuiltin(t *testing.T) {
	for _, b := range builtin.All() {
		lines := constraints(b)
		if lines == nil && !b.Is(builtin.Notation) {
			t.Errorf("this test cannot make a call of %v", b)
		}
		for _, line := range lines {
			if b.Is(builtin.Predicate|builtin.Table) && predicate.New(b, 1) == nil {
				t.Errorf("engine/predicate lacks %v, so nothing else can be tried", b)
				continue
			}
			p := probe{Builtin: b, text: layout + line + "\n"}
			var err error
			if p.grammar, err = core.FromText(p.text); err != nil {
				t.Errorf("lang/compile lacks %s: %v", line, err)
				continue
			}
			for _, backEnd := range backEnds {
				if err := catch(func() error { return backEnd.check(t, p) }); err != nil {
					t.Errorf("%s lacks %s: %v", backEnd.name, line, err)
				}
			}
		}
	}
}

func catch(check func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return check()
}

func TestEveryBuiltinIsDocumented(t *testing.T) {
	for _, path := range []string{"docs/language.md", "internal/translate/translator/prompt.md"} {
		page, err := os.ReadFile(filepath.Join(testenv.Root(t), path))
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range builtin.All() {
			// The model is taught classes of characters only.
			untaught := b == builtin.Regex && filepath.Base(path) == "prompt.md"
			if !untaught && !regexp.MustCompile("(`| in )"+b.Name+"[`(]").Match(page) {
				t.Errorf("%s lacks %v", path, b)
			}
		}
	}
}

// The cases also go through the C++ validators, once they are compiled.
func TestEveryBuiltinHasAConformanceCase(t *testing.T) {
	called := map[string]bool{}
	for _, c := range conformance.Cases(t) {
		if c.Error || c.Count == 0 && c.Invalid == nil {
			continue
		}
		file, _ := syntax.Parse(c.Name, c.Grammar)
		syntax.Inspect(file, func(n syntax.Node) bool {
			if call, ok := n.(*syntax.Call); ok {
				called[call.Name] = true
			}
			return true
		})
	}
	for _, b := range builtin.All() {
		if !called[b.Name] {
			t.Errorf("testing/conformance lacks a case with %v, and with a count or invalid inputs", b)
		}
	}
}
