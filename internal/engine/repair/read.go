package repair

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A reader fills a sheet. It walks the layout as the matcher did, and runs the actions on terms.
type reader struct {
	*Plan
	*sheet
	draft string
	steps []step

	frames    []*frame // the live ones, by Scope.ID
	indices   []int64
	constants map[*program.Expr]*term
	formats   map[formatKey]*format
}

// A step is what the layout does not tell of a derivation.
type step struct {
	kind       match.EventKind
	start, end int32
	index      int64
	subs       []int64
}

// A frame is one pass of a scope.
type frame struct {
	variables  map[*program.Var]*variable
	aggregates map[*program.Aggregate]*aggregate
	indices    []int64
	finished   map[*program.Scope][]*frame
}

type formatKey struct {
	v      *program.Var
	places int
}

// read reports whether the draft has a reading, and one that fits in a sheet.
func (s *sheet) read(ctx context.Context, pl *Plan, draft []byte) bool {
	p := pl.program
	r := &reader{
		Plan: pl, sheet: s, draft: string(draft), frames: make([]*frame, len(p.Scopes)), indices: make([]int64, len(p.Indices)),
		constants: map[*program.Expr]*term{}, formats: map[formatKey]*format{},
	}
	err := match.Run(ctx, p, bytes.NewReader(draft), match.Options{Hasty: true, Overlook: pl.Mends, Observe: func(e *match.Event) {
		_, ofLoop := e.Node.(*program.Loop)
		if e.Kind == match.Bound || e.Kind == match.PassOpened || e.Kind == match.Opened && !ofLoop || e.Kind == match.Closed && ofLoop {
			r.steps = append(r.steps, step{e.Kind, int32(e.Start), int32(e.End), e.Index, e.Subs})
		}
	}})
	s.lists, r.frames[0] = make([][]list, len(p.Loops)), new(frame)
	return err == nil && r.block(p.Body)
}

func (r *reader) next() step {
	s := r.steps[0]
	r.steps = r.steps[1:]
	return s
}

func (r *reader) block(b program.Block) bool {
	for _, n := range b {
		if !r.node(n) {
			return false
		}
	}
	return true
}

func (r *reader) node(n program.Node) bool {
	switch n := n.(type) {
	case *program.Read:
		s := r.next()
		r.variable(n.Var).bind(s.subs, r.valueOf(n, s))
	case *program.Loop:
		return r.loop(n)
	case *program.If:
		return r.block([...]program.Block{n.Then, n.Else}[r.next().index])
	case *program.Choice:
		return r.block(n.Alts[r.next().index].Body)
	case *program.Call:
		return r.pass(n.Rule.Scope, &frame{indices: r.next().subs}, n.Rule.Body)
	case program.Action:
		return r.action(n)
	}
	return r.terms < MostTerms
}

func (r *reader) loop(n *program.Loop) bool {
	first, width := len(r.numbers), 0
	for s, k := r.next(), 1; s.kind == match.PassOpened; s, k = r.next(), k+1 {
		if !r.pass(n.Scope, &frame{indices: []int64{s.index}}, n.Body) {
			return false
		}
		if k == 1 {
			width = len(r.numbers) - first
		} else if len(r.numbers)-first != k*width {
			width = 0
		}
	}
	if width > 0 && width <= widestList {
		r.lists[n.ID] = append(r.lists[n.ID], list{first, len(r.numbers), width})
	}
	return true
}

func (r *reader) pass(scope *program.Scope, f *frame, body program.Block) bool {
	if scope.Retained {
		parent := r.frames[scope.Parent.ID]
		if parent.finished == nil {
			parent.finished = map[*program.Scope][]*frame{}
		}
		parent.finished[scope] = append(parent.finished[scope], f)
	}
	outer := r.enter(scope, f)
	defer r.enter(scope, outer)
	return r.block(body)
}

// enter makes f the live frame of its scope, and returns the one that was.
func (r *reader) enter(scope *program.Scope, f *frame) (outer *frame) {
	outer, r.frames[scope.ID] = r.frames[scope.ID], f
	switch {
	case f == nil:
	case scope.Loop != nil:
		r.indices[scope.Loop.Index.ID] = f.indices[0]
	default:
		for k, param := range scope.Rule.Params {
			r.indices[param.ID] = f.indices[k]
		}
	}
	return outer
}

func (r *reader) variable(v *program.Var) *variable {
	f := r.frames[v.Scope.ID]
	if f == nil {
		return new(variable)
	}
	if f.variables[v] == nil {
		if f.variables == nil {
			f.variables = map[*program.Var]*variable{}
		}
		f.variables[v] = new(variable)
	}
	return f.variables[v]
}

// farthestCell keeps the differences of values inside int64.
const farthestCell = 1 << 61

// valueOf returns a cell for a value that can move, and else a constant.
func (r *reader) valueOf(read *program.Read, s step) *element {
	v, text := read.Var, r.draft[s.start:s.end]
	moves := r.moves[v.ID] && read.Literal == nil
	switch {
	case v.Type == program.String && moves && v.Words == nil:
		return &element{word: &word{text: text, start: s.start, format: r.formatOf(v, 0)}}
	case v.Type == program.String && moves:
		return &element{term: r.newCell(&r.numbers, r.formatOf(v, 0), int64(slices.Index(v.Words, text)), s)}
	case v.Type == program.String:
		return &element{term: &term{value: value{text: text}}}
	}
	n, _ := v.Parse([]byte(text))
	if read.Literal != nil {
		n = read.Literal.Num
	}
	_, decimals, _ := strings.Cut(text, ".")
	f := r.formatOf(v, len(decimals))
	at, fits := n.Mul(f.scale).Int64()
	if !moves || !fits || max(at, -at) > farthestCell {
		return &element{term: &term{value: value{n: n}}}
	}
	t, x := r.newCell(&r.numbers, f, at, s), r.ranges[v.ID]
	t.cell.lo = max(x.Lo.Mul(f.scale).Ceil().Clamp64(), -farthestCell)
	t.cell.hi = max(min(x.Hi.Mul(f.scale).Floor().Clamp64(), farthestCell), t.cell.lo)
	return &element{term: t}
}

func (r *reader) formatOf(v *program.Var, places int) *format {
	key := formatKey{v, places}
	if r.formats[key] == nil {
		f := &format{spelling: v.WithPlaces(places), scale: num.Pow10(places), options: v.Words}
		if v.Pattern != nil && v.Words == nil && r.moves[v.ID] {
			f.options = strings.Split(v.Pattern.Classes[0].Chars, "")
		}
		r.formats[key] = f
	}
	return r.formats[key]
}

func (s *sheet) newCell(among *[]*cell, f *format, at int64, where step) *term {
	s.terms++
	c := &cell{format: f, at: at, drawn: at, hi: int64(len(f.options) - 1), start: where.start, end: where.end}
	c.term = term{value: c.valueAt(at), kind: input, cell: c, order: s.terms}
	*among = append(*among, c)
	return &c.term
}

func (r *reader) actions(list []program.Action) bool {
	return !slices.ContainsFunc(list, func(a program.Action) bool { return !r.action(a) })
}

var yes, no = &term{value: truth(true, farthest)}, &term{value: truth(false, farthest)}

func (r *reader) action(a program.Action) bool {
	switch a := a.(type) {
	case *program.Check:
		if isPredicate := a.Test.Aggregate != nil && a.Test.Aggregate.IsPredicate(); r.Mends(a.Atom) && !isPredicate {
			r.check(a)
		}
	case *program.Start:
		if r.aggregates[a.Aggregate.ID] {
			r.start(a)
		}
	case *program.Feed:
		if r.aggregates[a.Aggregate.ID] {
			r.feed(a)
		}
	case *program.Assign:
		if r.lets[a.Var.ID] {
			r.define(a)
		}
	case *program.Reserve:
		r.variable(a.Var).reach(r.integers(a.Subs))
	case *program.Sweep:
		from, to := r.term(a.From), r.term(a.To)
		for i := from.n.Ceil().Clamp64(); from.status|to.status == machine.OK && i <= to.n.Clamp64(); i++ {
			r.indices[a.Index.ID] = i
			if r.terms++; !r.actions(a.Body) {
				return false
			}
		}
	case *program.Revisit:
		for _, f := range r.frames[a.Scope.Parent.ID].finished[a.Scope] {
			outer := r.enter(a.Scope, f)
			fits := r.actions(a.Body)
			if r.enter(a.Scope, outer); !fits {
				return false
			}
		}
	}
	return r.terms < MostTerms
}

func (r *reader) check(a *program.Check) {
	test := r.term(a.Test)
	if a.Cond != nil {
		exempt := r.newTerm(term{kind: negation, args: []*term{r.condition(a.Cond)}})
		test = r.junction(program.OpOr, []*term{exempt, r.orElse(test, yes)})
	}
	r.require(test)
}

// condition is false where e is absent, and true if there is no e.
func (r *reader) condition(e *program.Expr) *term {
	if e == nil {
		return yes
	}
	return r.orElse(r.term(e), no)
}

func (r *reader) define(a *program.Assign) {
	var conditions, args []*term
	for _, c := range a.Cases {
		applies := r.condition(c.Cond)
		if applies.canChange() || applies.isTrue() {
			conditions, args = append(conditions, applies), append(args, applies, r.term(c.Value))
		}
		if !applies.canChange() && applies.isTrue() {
			break
		}
	}
	r.require(r.junction(program.OpOr, conditions))
	r.variable(a.Var).bind(r.integers(a.Subs), &element{term: r.newTerm(term{kind: cases, args: args, isLet: true})})
}
