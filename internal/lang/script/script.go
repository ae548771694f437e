// Package script runs the predicate of a `check` on expr, made exact.
//
// Left alone, expr wraps integers, turns powers into floats, reads a[-1] as the
// last element and runs for as long as it likes. So the parsed tree is rewritten
// before it is compiled: arithmetic, indexing and the builtins that are inexact
// or quadratic become calls of this package, and every loop pays a meter.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// Source is a parsed check.
type Source struct {
	// Names are the variables that it reads, each once, in order of appearance.
	Names []Name

	at      diag.Pos
	text    []rune
	masked  string        // text with the numbers that expr would misread set to 0
	numbers map[int]int64 // their values, by offset
}

// Name is a variable and the place where a check first reads it.
type Name struct {
	Name string
	Pos  diag.Pos
}

// Type is what a Name holds: an integer or a string, inside Dims arrays.
type Type struct {
	Dims   int
	String bool
}

// Func decides a check. It takes a value for each of Names: an int64, a string,
// nil if absent, or a []any of those. It changes none of them, and is safe for
// concurrent use. An undefined result, such as a remainder by zero or an index
// out of range, is false. An error is a fault of the grammar, or ErrBudget.
// It also returns the steps that it took. A long run asks interrupt, unless that is nil, and ends with its error.
type Func = func(values []any, interrupt func() error) (holds bool, steps int64, err error)

// Parse reads the text of a check, which starts at the given place. The Source
// is nil if there are errors.
func Parse(text string, at diag.Pos) (*Source, diag.List) {
	s := &Source{at: at, text: []rune(text), numbers: map[int]int64{}}
	if errs := s.maskNumbers(); errs != nil {
		return nil, errs
	}
	tree, err := parser.Parse(s.masked)
	if err != nil {
		return nil, s.report(err, "check takes an expression of expr, such as all(a, # != 1) && a[0] == a[2]")
	}
	if errs := s.vet(tree); errs != nil {
		return nil, errs
	}
	return s, nil
}

// Compile checks the source against a Type for each of Names.
func (s *Source) Compile(types []Type) (Func, diag.List) {
	if err := s.checkTypes(types); err != nil {
		return nil, s.report(err, "check works on integers, strings and arrays of them, and must give true or false")
	}
	program, err := s.compileExact()
	if err != nil {
		return nil, s.report(err, "simplify the expression")
	}
	return func(values []any, interrupt func() error) (bool, int64, error) {
		m := &meter{left: baseSteps, inputs: values, interrupt: interrupt}
		holds, err := s.run(program, m, values)
		return holds, m.paid, cmp.Or(m.interrupted, err)
	}, nil
}

// checkTypes runs expr's type checker, on a tree that differs from the source
// where expr's types differ from ours.
func (s *Source) checkTypes(types []Type) error {
	env := map[string]any{}
	for i, name := range s.Names {
		t := reflect.TypeFor[int]()
		if types[i].String {
			t = reflect.TypeFor[string]()
		}
		for range types[i].Dims {
			t = reflect.SliceOf(t)
		}
		env[name.Name] = reflect.Zero(t).Interface()
	}
	config := conf.New(env)
	config.Expect, config.ExpectAny = reflect.Bool, true
	tree, err := parser.Parse(s.masked)
	if err != nil {
		return err
	}
	for changed := true; changed; {
		// Each round learns the types that the rewrites of the last one uncovered.
		_, err = checker.Check(tree, config)
		changed = false
		walk(&tree.Node, func(node *ast.Node) {
			switch n := (*node).(type) {
			case *ast.BinaryNode:
				if n.Operator == "^" || n.Operator == "**" {
					n.Operator, changed = "*", true
				}
			case *ast.MemberNode:
				if n.Node.Type().Kind() == reflect.String {
					ast.Patch(node, &ast.SliceNode{Node: n.Node, From: n.Property})
					changed = true
				}
			}
		})
	}
	return err
}

func (s *Source) compileExact() (*vm.Program, error) {
	tree, err := parser.Parse(s.masked)
	if err != nil {
		return nil, err
	}
	r := rewriter{numbers: s.numbers, config: conf.New(map[string]any{})}
	walk(&tree.Node, r.compareWithRange)
	walk(&tree.Node, r.rewrite)
	return compiler.Compile(tree, r.config)
}

func (s *Source) run(program *vm.Program, m *meter, values []any) (bool, error) {
	env := map[string]any{meterName: m}
	for i, name := range s.Names {
		env[name.Name] = values[i]
	}
	machine := vm.VM{MemoryBudget: math.MaxUint}
	result, err := machine.Run(program, env)
	if errors.Is(err, errUndefined) {
		return false, nil
	}
	if errors.Is(err, ErrBudget) {
		return false, ErrBudget
	}
	if failure, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(failure.Message)
	}
	if err != nil && strings.Contains(err.Error(), "nil") {
		return false, fmt.Errorf("%w; an absent value is nil, so test for nil first, or use ??", err)
	}
	if err != nil {
		return false, err
	}
	holds, ok := result.(bool)
	if !ok {
		return false, fmt.Errorf("the result is %s, not true or false", kindOf(result))
	}
	return holds, nil
}

// report turns an error of expr into a diagnostic.
func (s *Source) report(err error, hint string) (errs diag.List) {
	if failure, ok := errors.AsType[*file.Error](err); ok {
		errs.Errorf(s.position(failure.From), hint, "%s", failure.Message)
	} else {
		errs.Errorf(s.at, hint, "%v", err)
	}
	return errs
}

// position is the place of the character at an offset, which expr counts in runes.
func (s *Source) position(offset int) diag.Pos {
	pos := s.at
	for _, r := range s.text[:min(max(offset, 0), len(s.text))] {
		if pos.Column++; r == '\n' {
			pos.Line, pos.Column = pos.Line+1, 1
		}
	}
	return pos
}

func (s *Source) reads(name string) bool {
	return slices.ContainsFunc(s.Names, func(n Name) bool { return n.Name == name })
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

// walk visits inner nodes first.
func walk(node *ast.Node, visit visitor) { ast.Walk(node, visit) }
