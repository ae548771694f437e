package edit

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A block is one of the layout, with the place of each node among the cells of one use of it.
type block struct {
	items []*item
	parts []*item // the items that have cells
	width int32
	// flat means that all its parts are values.
	flat bool
}

type itemKind uint8

const (
	textItem itemKind = iota
	gapItem
	actionItem
	valueItem
	loopItem
	ifItem
	choiceItem
	callItem
)

type (
	number    = func(*machine.State) (num.Num, machine.Status)
	condition = func(*machine.State) (bool, machine.Status)
	integer   = func(*machine.State) (int64, machine.Status)
)

// An item is a node of the layout, with its expressions compiled.
type item struct {
	node   program.Node
	kind   itemKind
	id     int32 // of a part
	offset int32
	// blocks are the body of a loop or a rule, the two sides of an If, or the alternatives.
	blocks []*block

	fixed   string           // of a Text
	action  *action          // nil if repair has no use for it
	read    *program.Read    // of a value
	v       *program.Var     // the same, unless it is a literal
	pattern *machine.Pattern // of a string of classes
	// length is that of a loop or a string that has no choice of it.
	length  *sum
	loop    *program.Loop
	between *block
	from    integer   // of a loop
	cond    condition // of an If
	args    []integer // of a Call
}

func (m *model) newBlock(nodes program.Block, into *block) *block {
	into.flat = true
	for _, n := range nodes {
		it := m.newItem(n)
		if it.kind == actionItem && it.action == nil {
			continue
		}
		into.items = append(into.items, it)
		if it.kind < valueItem {
			continue
		}
		it.id, it.offset = int32(len(m.parts)), into.width
		m.parts, into.parts = append(m.parts, it), append(into.parts, it)
		if into.width++; it.kind != valueItem {
			into.width++
			into.flat = false
		}
	}
	return into
}

func (m *model) newItem(n program.Node) *item {
	it := &item{node: n, kind: actionItem}
	inside := func(kind itemKind, bodies ...program.Block) {
		it.kind = kind
		for _, body := range bodies {
			it.blocks = append(it.blocks, m.newBlock(body, &block{}))
		}
	}
	switch n := n.(type) {
	case *program.Text:
		it.kind, it.fixed = textItem, n.Value
	case *program.Gap:
		it.kind = gapItem
	case *program.Read:
		if it.kind, it.read = valueItem, n; n.Literal != nil {
			break
		}
		if it.v = n.Var; it.v.Pattern != nil && it.v.Pattern.Classes != nil {
			it.pattern, it.length = m.code.Pattern(it.v.Pattern), m.newSum(it.v.FixedLength())
		}
	case *program.Loop:
		inside(loopItem, n.Body)
		it.loop, it.between, it.from = n, m.newBlock(n.Between, &block{}), m.code.Int(n.From)
		if !n.Open {
			it.length = m.newSum(program.Apply(program.OpAdd, program.Apply(program.OpSub, n.To, n.From), program.Int(1)))
		}
	case *program.If:
		inside(ifItem, n.Then, n.Else)
		it.cond = m.code.Bool(n.Cond)
	case *program.Choice:
		for _, alt := range n.Alts {
			inside(choiceItem, alt.Body)
		}
	case *program.Call:
		it.kind, it.blocks = callItem, []*block{&m.rules[n.Rule.ID]}
		for _, arg := range n.Args {
			it.args = append(it.args, m.code.Int(arg))
		}
	case program.Action:
		it.action = m.newAction(n)
	}
	return it
}

// A sum is an expression that repair can change through one of its parts.
type sum struct {
	value number
	terms []term
}

// A term is a multiple of something in a sum.
type term struct {
	program.Multiple
	// ref is set if that is a printed number, or the length of a printed string.
	ref  *program.Expr
	subs []integer // of ref
}

func (m *model) newSum(e *program.Expr) *sum {
	if e == nil {
		return nil
	}
	e = withoutLets(e)
	s := &sum{value: m.code.Number(e)}
	for _, part := range program.LinearOf(e).Parts {
		s.terms = append(s.terms, m.newTerm(part))
	}
	return s
}

func (m *model) newTerm(part program.Multiple) term {
	t, x := term{Multiple: part}, part.X
	if x.Op == program.OpLen {
		x = x.Args[0]
	}
	if variable(x) == nil {
		return t
	}
	t.ref = x
	for _, sub := range x.Args {
		t.subs = append(t.subs, m.code.Int(sub))
	}
	m.of(x.Var).lookedUp = m.of(x.Var).lookedUp || !x.IsLatest()
	return t
}

// withoutLets writes out the abbreviations that are short, so that their variables can be reached.
func withoutLets(e *program.Expr) *program.Expr {
	return e.Rewrite(func(part *program.Expr) *program.Expr {
		if part.Op != program.OpRef {
			return part
		}
		isComputed := func(x *program.Expr) bool { return x.Op == program.OpAggregate || x.Var != nil && x.Var.Dims > 0 }
		if meaning := part.Var.Definition(); meaning != nil && !meaning.Has(isComputed) {
			return meaning
		}
		return part
	})
}

// counts reports whether s is v plus a constant.
func (s *sum) counts(v *program.Var) bool {
	return s != nil && len(s.terms) == 1 && s.terms[0].Factor.Equal(one) && variable(s.terms[0].X) == v
}
