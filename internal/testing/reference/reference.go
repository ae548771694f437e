// Package reference is a slow, plain interpreter of the language, for tests.
//
// The sampler and the validator share a compiler, so their agreement proves
// little. This package works straight from the syntax tree: it tries every
// derivation, and only at the end of one evaluates every constraint, at every
// value of its indices, in big rationals. Beside the parser it shares only
// package script, for `check`. It assumes that the grammar compiles.
package reference

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// ErrNoAnswer means that a question took more than Steps, or hangs on the order in which values are read.
var ErrNoAnswer = errors.New("the reference interpreter has no answer")

// Grammar answers questions about one grammar. It is not safe for concurrent use.
type Grammar struct {
	// Steps bounds the work on each question.
	Steps int

	start     string
	rules     map[string][]*head
	root      *scope
	variables map[string]*variable
	lets      map[string][]*syntax.Let
	atoms     []*atom
	checks    []*check
	left      int
	memo      memo
}

// New reads a grammar, with the constraints of a subtask unless that is "".
func New(text, subtask string) (*Grammar, error) {
	file, errs := syntax.Parse("grammar", text)
	if errs.HasErrors() {
		return nil, errs
	}
	g := &Grammar{
		Steps:     2_000_000,
		rules:     map[string][]*head{},
		variables: map[string]*variable{},
		lets:      map[string][]*syntax.Let{},
		memo:      newMemo(),
	}
	var stated, added []syntax.Decl
	for _, decl := range file.WithoutAims().Decls {
		switch d := decl.(type) {
		case *syntax.BlockRule:
			g.addHead(d.Name, &head{params: d.Params, body: d.Body})
		case *syntax.ArrowRule:
			g.addHead(d.Name, &head{params: d.Params, alts: d.Alts})
		case *syntax.Let:
			g.lets[d.Target.Name] = append(g.lets[d.Target.Name], d)
		case *syntax.Subtask:
			if d.Name == subtask {
				added = d.Body
			}
		default:
			stated = append(stated, d)
		}
	}
	return g, g.guard(func() {
		g.findVariables()
		g.addConstraints(stated)
		g.findTypes()
		g.addConstraints(added)
		g.requireLets()
	})
}

// Accepts reports whether some derivation of input satisfies every constraint.
func (g *Grammar) Accepts(input string) (valid bool, err error) {
	err = g.guard(func() {
		d := deriver{Grammar: g, input: input, maxBytes: len(input)}
		valid = d.derive(func(s state) bool { return s.text == input && g.satisfied(s.facts) })
	})
	return valid, err
}

// Universe is where Enumerate looks.
type Universe struct {
	Low, High int64 // of numbers
	MaxLength int   // of one string
	MaxBytes  int   // of an input
}

// Enumerate returns, sorted, all the valid inputs within u, and the invalid
// ones that it tried on the way, which have the right layout.
func (g *Grammar) Enumerate(u Universe) (valid, invalid []string, err error) {
	verdicts := map[string]bool{}
	err = g.guard(func() {
		d := deriver{Grammar: g, universe: &u, maxBytes: u.MaxBytes}
		d.derive(func(s state) bool {
			verdicts[s.text] = verdicts[s.text] || g.satisfied(s.facts)
			return false
		})
	})
	for text, ok := range verdicts {
		if ok {
			valid = append(valid, text)
		} else if err == nil {
			invalid = append(invalid, text)
		}
	}
	slices.Sort(valid)
	slices.Sort(invalid)
	return valid, invalid, err
}

// abort unwinds a question to guard, which keeps errors out of every signature.
type abort struct{ err error }

func fail(format string, args ...any) { panic(abort{fmt.Errorf(format, args...)}) }

func (g *Grammar) guard(question func()) (err error) {
	g.left = g.Steps
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	question()
	return nil
}

func (g *Grammar) step() {
	if g.left--; g.left < 0 {
		fail("%w", ErrNoAnswer)
	}
}
