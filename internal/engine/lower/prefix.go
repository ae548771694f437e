package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// rest is what is still to be read at some point of the layout. Nothing is known of a nil one.
type rest struct {
	nodes program.Block
	// loop, if set, may make another pass first.
	loop *program.Loop
	// ends marks the end of the file.
	ends bool
	next *rest
}

// restsOf returns what follows each loop and each choice.
func restsOf(p *program.Program) map[program.Node]*rest {
	rests := map[program.Node]*rest{}
	var visit func(program.Block, *rest)
	visit = func(nodes program.Block, next *rest) {
		for k, n := range nodes {
			after := &rest{nodes: nodes[k+1:], next: next}
			switch n := n.(type) {
			case *program.Loop:
				rests[n] = after
				visit(n.Body, &rest{loop: n, next: after})
			case *program.If:
				visit(n.Then, after)
				visit(n.Else, after)
			case *program.Choice:
				rests[n] = after
				for _, alt := range n.Alts {
					visit(alt.Body, after)
				}
			}
		}
	}
	visit(p.Body, &rest{ends: true})
	for _, rule := range p.Rules {
		visit(rule.Body, nil)
	}
	return rests
}

// prefix has the bytes that can stand at each of the next few positions, up to
// the end of the line. Further on, any can. The end of the file is a zero byte.
type prefix []byteset.Set

func (p prefix) overlaps(q prefix) bool {
	for at := range min(len(p), len(q)) {
		if !p[at].Meets(q[at]) {
			return false
		}
	}
	return true
}

// isRigid reports whether a lenient reading must find p as it is, but for the end of its line.
func (p prefix) isRigid(startsLine bool) bool {
	for at := 1; at < len(p); at++ {
		if p[at-1].Has(' ') && p[at].Meets(byteset.Of(" \n")) {
			return false
		}
	}
	return len(p) > 0 && (!startsLine || !p[0].Meets(byteset.Of("\n\t ")))
}

func either(prefixes ...prefix) prefix {
	all := slices.Clone(prefixes[0])
	for _, p := range prefixes[1:] {
		all = all[:min(len(all), len(p))]
		for at := range all {
			all[at] = all[at].Or(p[at])
		}
	}
	return all
}

func prefixOf(r *rest, line spacing) prefix {
	w := prefixWalk{steps: 400}
	if line.dynamic {
		return either(w.from(r, register.Fresh, nil), w.from(r, register.Used, nil), w.from(r, register.Due, nil))
	}
	return w.from(r, line.Spacing, nil)
}

// prefixWalk follows every way through the layout, until it has run out of steps.
type prefixWalk struct{ steps int }

// from returns how the text can go on with r, after the bytes before.
func (w *prefixWalk) from(r *rest, line register.Spacing, before prefix) prefix {
	before = slices.Clip(before)
	if w.steps--; r == nil || w.steps < 0 || len(before) >= register.Lookahead {
		return before[:min(len(before), register.Lookahead)]
	}
	goOn := func(nodes program.Block, next *rest) prefix {
		return w.from(&rest{nodes: nodes, next: next}, line, before)
	}
	switch {
	case r.ends && line == register.Fresh:
		return append(before, byteset.Of("\x00"))
	case r.ends:
		return append(before, byteset.Of("\n"))
	case r.loop != nil:
		return either(goOn(r.loop.Between, &rest{nodes: r.loop.Body, next: r}), w.from(r.next, line, before))
	case len(r.nodes) == 0:
		return w.from(r.next, line, before)
	}
	after := &rest{nodes: r.nodes[1:], next: r.next}
	item := func(bytes prefix, next *rest) prefix {
		if line == register.Due {
			before = append(before, byteset.Of(" "))
		}
		return w.from(next, register.Used, append(before, bytes...))
	}
	switch n := r.nodes[0].(type) {
	case *program.Text:
		if n.Value == "\n" {
			return append(before, byteset.Of("\n"))
		}
		return item(spell(n.Value), after)
	case *program.Gap:
		if line != register.Fresh {
			line = register.Due
		}
	case *program.Read:
		bytes, whole := startOf(n, after.nodes)
		if bytes == nil {
			return before
		} else if !whole {
			after = nil
		}
		return item(bytes, after)
	case *program.Loop:
		return either(goOn(n.Body, &rest{loop: n, next: after}), w.from(after, line, before))
	case *program.If:
		return either(goOn(n.Then, after), goOn(n.Else, after))
	case *program.Choice:
		var ways []prefix
		for _, alt := range n.Alts {
			ways = append(ways, goOn(alt.Body, after))
		}
		return either(ways...)
	case *program.Call, *program.Dead:
		return before
	}
	return w.from(after, line, before)
}

func spell(text string) (p prefix) {
	for k := range len(text) {
		p = append(p, byteset.Of(text[k:k+1]))
	}
	return p
}

// startOf returns the first bytes of a value, and whether those are all of it. They are nil if it may be empty.
// A number's go by the constant bounds that are checked right after it, so that `-1 | a_i` is told apart.
func startOf(n *program.Read, after program.Block) (bytes prefix, whole bool) {
	v, first := n.Var, follow.OfRead(n)
	switch {
	case first.Empty:
		return nil, false
	case n.Literal != nil:
		return spell(n.Literal.Text), true
	case bounds.IsSymbol(v):
		words := bounds.WordsOf(v)
		var spellings []prefix
		for _, word := range words {
			spellings = append(spellings, spell(word))
		}
		return either(spellings...), !slices.ContainsFunc(words, func(word string) bool { return len(word) != len(words[0]) })
	}
	for _, check := range checksAfter(after) {
		limit, x := check.Test.Args[0], check.Test.Args[1]
		if limit.Op != program.OpNumber || !x.IsLatest() || x.Var != v || limit.Num.Sign() < 0 {
			continue
		}
		first.Bytes.Remove('-')
		if v.Type == program.Integer && v.Width == 0 && (limit.Num.Sign() > 0 || check.Test.Op == program.OpLt) {
			first.Bytes.Remove('0')
		}
	}
	return prefix{first.Bytes}, false
}
