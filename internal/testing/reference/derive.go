package reference

import (
	"math/big"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// deriver tries every derivation: those of input, or if universe is set, all within it.
type deriver struct {
	*Grammar
	input    string
	universe *Universe
	maxBytes int
}

// state is a derivation so far.
type state struct {
	text  string
	gap   bool // a space is due before the next character of the line
	facts *fact
}

// next is the rest of a derivation. It returns true to end the search.
type next func(state) bool

// call is an active call of a rule.
type call struct {
	outer *call
	rule  string
	args  []int64
	at    int
	// owed counts the calls that re-entered their rule without reading
	// anything. Each must read a byte later, which bounds left recursion.
	owed int
}

func (s state) know(f fact) state {
	f.before = s.facts
	s.facts = &f
	return s
}

func (s state) withGap() state {
	s.gap = s.text != "" && !strings.HasSuffix(s.text, "\n")
	return s
}

func (d *deriver) derive(done next) bool {
	p := place{scope: d.root}.begin()
	return d.item(p, state{}.know(fact{frame: p.frame}), d.startItem(), func(s state) bool {
		if s.text == "" || strings.HasSuffix(s.text, "\n") {
			return done(s)
		}
		return d.print(s, "\n", done)
	})
}

func (d *deriver) print(s state, text string, then next) bool {
	if text == "" {
		return then(s)
	}
	if s.gap && text[0] != '\n' {
		text = " " + text
	}
	if len(s.text)+len(text) > d.maxBytes || d.universe == nil && !strings.HasPrefix(d.input[len(s.text):], text) {
		return false
	}
	s.text, s.gap = s.text+text, false
	return then(s)
}

func (d *deriver) body(p place, s state, body []syntax.Stmt, then next) bool {
	if len(body) == 0 {
		return then(s)
	}
	rest := func(s state) bool { return d.body(p, s, body[1:], then) }
	switch stmt := body[0].(type) {
	case *syntax.Line:
		return d.choose(p, s, stmt.Alts, true, rest)
	case *syntax.For:
		ends, ok := d.integers(p, s, stmt.From, stmt.To)
		count := ends[1] - ends[0] + 1
		return ok && d.loop(p, s, loop{stmt, stmt.Body, ends[0], count, count}, rest)
	case *syntax.Repeat:
		most := stmt.Max
		if most == nil {
			most = stmt.Count
		}
		ends, ok := d.integers(p, s, stmt.Count, most)
		return ok && ends[0] <= ends[1] && d.loop(p, s, loop{stmt, stmt.Body, 1, ends[0], ends[1]}, rest)
	default:
		return d.branch(p, s, stmt.(*syntax.If).Branches, rest)
	}
}

// loop is a `for` or `repeat` with its bounds evaluated.
type loop struct {
	stmt               syntax.Stmt
	body               []syntax.Stmt
	first, least, most int64
}

func (d *deriver) loop(p place, s state, l loop, then next) bool {
	var pass func(s state, done int64) bool
	pass = func(s state, done int64) bool {
		d.step()
		if done >= l.least && then(s) {
			return true
		}
		inner := p.inside(l.stmt, big.NewRat(l.first+done, 1)).begin()
		return done < l.most && d.body(inner, s.know(fact{frame: inner.frame}), l.body, func(s state) bool { return pass(s, done+1) })
	}
	return pass(d.reserve(s, true, func(v surveyor) { v.body(p.inside(l.stmt, nil), l.body) }), 0)
}

func (d *deriver) branch(p place, s state, branches []*syntax.Branch, then next) bool {
	var taken []syntax.Stmt
	for _, b := range branches {
		verdict := truth(true)
		if b.Cond != nil {
			verdict = d.steering(p, s).eval(b.Cond)
		}
		if verdict.kind == undefined {
			return false
		}
		if verdict.isTrue() {
			taken = b.Body
			break
		}
	}
	return d.body(p, s, taken, func(s state) bool {
		return then(d.reserve(s, false, func(v surveyor) { v.body(p, []syntax.Stmt{&syntax.If{Branches: branches}}) }))
	})
}

// reserve makes places exist for the variables in a part of the layout, as far
// as their subscripts are known: absent ones in what was not taken, or the
// present, empty arrays of a loop that is about to start.
func (d *deriver) reserve(s state, present bool, survey func(surveyor)) state {
	var values *store
	known := func(p place, x syntax.Expr) *big.Rat {
		if values == nil {
			values = d.storeOf(s.facts)
		}
		_, literal := x.(*syntax.Number)
		if _, base := p.indices[baseHead]; base && literal {
			return nil
		}
		return d.at(values, p).eval(x).integer()
	}
	survey(surveyor{d.Grammar, known, func(p place, item *syntax.Item) {
		f := fact{frame: p.frame.of(d.owner(p, item.Ref)), name: item.Ref.Name, present: present}
		if f.frame == nil {
			return
		}
		for _, sub := range item.Ref.Subs {
			v := known(p, sub)
			if v == nil {
				break
			}
			f.subs = append(f.subs, v.Num().Int64())
		}
		s = s.know(f)
	}})
	return s
}

// choose derives each of alts: those of a block rule's line, or of an arrow rule.
func (d *deriver) choose(p place, s state, alts []*syntax.Alt, isLine bool, then next) bool {
	return slices.ContainsFunc(alts, func(alt *syntax.Alt) bool {
		return d.sequence(p, s, d.pieces(alt), isLine, false, func(s state) bool {
			if len(alts) > 1 {
				s = d.reserve(s, false, func(v surveyor) { v.alts(p, alts) })
			}
			if first := alt.Items[0]; !isLine || first.Kind == syntax.CallItem && d.rules[first.Rule][0].alts == nil {
				return then(s)
			}
			return d.print(s, "\n", then)
		})
	})
}

func (d *deriver) sequence(p place, s state, pieces []piece, isLine, started bool, then next) bool {
	if len(pieces) == 0 {
		return then(s)
	}
	if isLine && started && !pieces[0].glued {
		s = s.withGap()
	}
	rest := func(s state) bool { return d.sequence(p, s, pieces[1:], isLine, true, then) }
	if pieces[0].item != nil && pieces[0].item.Kind == syntax.GroupItem {
		return d.group(p, s, pieces[0], rest)
	}
	if pieces[0].item != nil {
		return d.item(p, s, pieces[0].item, rest)
	}
	return d.run(p, s, pieces[0], rest)
}

func (d *deriver) group(p place, s state, group piece, then next) bool {
	item, least := group.item, len(group.opening)
	switch item.Repeat {
	case 0:
		return d.choose(p, s, item.Alts, false, then)
	case '?':
		return then(d.reserve(s, false, func(v surveyor) { v.alts(p, item.Alts) })) || d.choose(p, s, item.Alts, false, then)
	case '+':
		least++
	}
	var pass func(s state, done int) bool
	pass = func(s state, done int) bool {
		d.step()
		if done >= least && then(s) {
			return true
		}
		alts, inner := item.Alts, p.inside(item, nil).begin()
		if done < len(group.opening) {
			alts = group.opening
		}
		return d.choose(inner, s.know(fact{frame: inner.frame}), alts, false, func(after state) bool {
			after = d.reserve(after, false, func(v surveyor) { v.alts(inner, item.Alts) })
			return (done < least || len(after.text) > len(s.text)) && pass(after, done+1)
		})
	}
	return pass(s, 0)
}

func (d *deriver) run(p place, s state, run piece, then next) bool {
	size := int64(len(run.first))
	items, starts, groups := make([]*syntax.Item, size), make([]int64, size), int64(0)
	for j := range items {
		item, from, to := run.member(j)
		if items[j] = item; from != nil {
			ends, ok := d.integers(p, s, from, to)
			if !ok {
				return false
			}
			starts[j], groups = ends[0], ends[1]-ends[0]+1
		}
	}
	var member func(s state, done int64) bool
	member = func(s state, done int64) bool {
		group, j := done/size, done%size
		if group >= groups {
			return then(s)
		}
		if j > 0 && !items[j].Glued || j == 0 && group > 0 && !run.tight {
			s = s.withGap()
		}
		inner := p.with(runIndex, index{value: big.NewRat(starts[j]+group, 1)})
		return d.item(inner, s, items[j], func(s state) bool { return member(s, done+1) })
	}
	return member(d.reserve(s, true, func(v surveyor) { v.piece(p, run) }), 0)
}

func (d *deriver) item(p place, s state, item *syntax.Item, then next) bool {
	d.step()
	switch item.Kind {
	case syntax.SpaceItem:
		return d.print(s, " ", then)
	case syntax.NewlineItem:
		return d.print(s, "\n", then)
	case syntax.LiteralItem:
		return d.print(s, literal(item.Literal).text, then)
	case syntax.PatternItem:
		return slices.ContainsFunc(d.members(d.steering(p, s), s, item.Pattern, true), func(text string) bool { return d.print(s, text, then) })
	case syntax.RegexItem:
		return slices.ContainsFunc(d.members(d.steering(p, s), s, item.Regex, true), func(text string) bool { return d.print(s, text, then) })
	case syntax.VarItem:
		subs, ok := d.integers(p, s, item.Ref.Subs...)
		owner := p.frame.of(d.owner(p, item.Ref))
		return ok && slices.ContainsFunc(d.tokens(p, s, item), func(t token) bool {
			return d.print(s.know(fact{frame: owner, name: item.Ref.Name, subs: subs, value: &t.value, present: true}), t.text, then)
		})
	case syntax.CallItem:
		return d.call(p, s, item, then)
	}
	return then(s)
}

func (d *deriver) call(p place, s state, item *syntax.Item, then next) bool {
	args, ok := d.integers(p, s, item.Args...)
	if !ok {
		return false
	}
	recursive := d.isRecursive(item.Rule)
	if recursive && len(args) > 0 {
		s = d.reserve(s, true, func(v surveyor) { v.item(p, item) })
	}
	if d.derivesNothing(item.Rule, args) {
		return then(s)
	}
	if p.calls = p.calls.push(item.Rule, args, len(s.text)); len(s.text)+p.calls.owed > d.maxBytes {
		return false
	}
	values := make([]*big.Rat, len(args))
	for k, arg := range args {
		values[k] = big.NewRat(arg, 1)
	}
	heads := d.headsFor(item.Rule, args)
	return slices.ContainsFunc(heads, func(h *head) bool {
		inner, s := d.called(p, item, h, values), s
		if recursive {
			inner = inner.begin()
			s = s.know(fact{frame: inner.frame})
		}
		done := func(s state) bool {
			for _, other := range heads {
				if other != h {
					q := d.called(p, item, other, values)
					q.frame = inner.frame
					s = d.reserve(s, false, func(v surveyor) { v.body(q, other.body); v.alts(q, other.alts) })
				}
			}
			return then(s)
		}
		if h.alts != nil {
			return d.choose(inner, s, h.alts, false, done)
		}
		return d.body(inner, s, h.body, done)
	})
}

func (outer *call) push(rule string, args []int64, at int) *call {
	c := &call{outer: outer, rule: rule, args: args, at: at}
	if outer != nil {
		c.owed = outer.owed
	}
	for ; outer != nil && outer.at == at; outer = outer.outer {
		if outer.rule == rule && slices.Equal(outer.args, args) {
			c.owed++
			break
		}
	}
	return c
}

// steering returns the evaluator for what steers the layout at p.
func (d *deriver) steering(p place, s state) evaluator { return d.at(d.storeOf(s.facts), p) }

func (d *deriver) at(values *store, p place) evaluator {
	return evaluator{Grammar: d.Grammar, store: values, frame: p.frame, steered: p.indices}
}

// integers evaluates counts or subscripts. If one is not an integer, there is no derivation.
func (d *deriver) integers(p place, s state, exprs ...syntax.Expr) ([]int64, bool) {
	values := make([]int64, len(exprs))
	if len(exprs) == 0 {
		return values, true
	}
	e := d.steering(p, s)
	for k, x := range exprs {
		v := e.eval(x).integer()
		if v == nil {
			return values, false
		}
		values[k] = clamp(v)
	}
	return values, true
}

// clamp brings an integer into a range that no test can exhaust, and where sums do not overflow.
func clamp(v *big.Rat) int64 {
	if v.Num().BitLen() > 60 {
		return int64(v.Sign()) << 60
	}
	return v.Num().Int64()
}
