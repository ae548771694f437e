package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// tree returns a syntax tree of g that may be changed.
func tree(g *core.Grammar) *syntax.File {
	file, _ := syntax.Parse("", g.String())
	return file
}

// exactMatch reports whether two grammars have the same rules, and whether they have the
// same constraints, in any order, once their nonterminals are named alike.
func exactMatch(a, b *core.Grammar) (rules, constraints bool) {
	rulesOfA, constraintsOfA := canonicalLines(a)
	rulesOfB, constraintsOfB := canonicalLines(b)
	return slices.Equal(rulesOfA, rulesOfB), slices.Equal(constraintsOfA, constraintsOfB)
}

func canonicalLines(g *core.Grammar) (ruleLines, constraintLines []string) {
	file := tree(g)
	type rule struct {
		name *string
		head string
		decl syntax.Decl
	}
	var rules []rule
	for _, decl := range file.Decls {
		switch r := decl.(type) {
		case *syntax.ArrowRule:
			rules = append(rules, rule{&r.Name, headOf(r.Params), r})
		case *syntax.BlockRule:
			rules = append(rules, rule{&r.Name, headOf(r.Params), r})
		}
	}
	// Number the rules in the order that they are reached from the first.
	order := []string{*rules[0].name}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.head, b.head) })
	var uses []*string
	for n := 0; n < len(order); n++ {
		for _, r := range rules {
			if *r.name != order[n] {
				continue
			}
			uses = append(uses, r.name)
			syntax.Inspect(r.decl, func(node syntax.Node) bool {
				if call, ok := node.(*syntax.Item); ok && call.Kind == syntax.CallItem {
					if uses = append(uses, &call.Rule); !slices.Contains(order, call.Rule) {
						order = append(order, call.Rule)
					}
				}
				return true
			})
		}
	}
	for _, name := range uses {
		*name = fmt.Sprintf("R%d", slices.Index(order, *name))
	}
	for _, decl := range file.Decls {
		var code []string
		for line := range strings.Lines(syntax.Format(&syntax.File{Decls: []syntax.Decl{decl}})) {
			if line = strings.TrimRight(comment().ReplaceAllString(line, ""), " \n"); line != "" {
				code = append(code, line)
			}
		}
		if slices.ContainsFunc(rules, func(r rule) bool { return r.decl == decl }) {
			ruleLines = append(ruleLines, strings.Join(code, "\n"))
		} else {
			constraintLines = append(constraintLines, strings.Join(code, "\n"))
		}
	}
	slices.Sort(ruleLines)
	slices.Sort(constraintLines)
	return slices.Compact(ruleLines), slices.Compact(constraintLines)
}

// comment matches one, unless a quote or a class may hold its slashes.
var comment = lazy.Regexp(`^ *//.*|//[^"\]]*$`)

func headOf(params []syntax.Expr) string {
	var head string
	for _, p := range params {
		head += syntax.FormatExpr(p) + ","
	}
	return head
}

// withoutGuarantees returns g with its ranges and types alone, or nil if that
// is all it has. Labels often leave out the rest.
func withoutGuarantees(g *core.Grammar) *core.Grammar {
	file := tree(g)
	before := len(file.Decls)
	file.Decls = slices.DeleteFunc(file.Decls, isGuarantee)
	if len(file.Decls) == before {
		return nil
	}
	looser, err := core.FromSyntax(file)
	if err != nil {
		return nil
	}
	return looser
}

// isGuarantee reports whether a constraint has an aggregate, a predicate, a
// remainder or "!=", or compares neighbours.
func isGuarantee(decl syntax.Decl) (found bool) {
	if _, ok := decl.(*syntax.Constraint); !ok {
		return false
	}
	syntax.Inspect(decl, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Call:
			found = found || !slices.Contains([]string{"min", "max", "abs", "floor", "ceil", "decimal", "padded", "regex"}, n.Name)
		case *syntax.Chain:
			found = found || slices.Contains(n.Ops, syntax.Ne)
		case *syntax.Binary:
			found = found || n.Op == syntax.Mod
		case *syntax.Ref:
			found = found || slices.ContainsFunc(n.Subs, func(sub syntax.Expr) bool { _, shifted := sub.(*syntax.Binary); return shifted })
		}
		return !found
	})
	return found
}
