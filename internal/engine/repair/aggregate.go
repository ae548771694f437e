package repair

import (
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An aggregate is one instance of an aggregate or a predicate.
type aggregate struct {
	*builtin.Builtin
	from, to *term
	rows     []*term
	total    *term // of those rows, once it has been asked for
	// holders has the latest row of each key, if rows may not repeat.
	holders map[uint64]*row
	graph   *graph
	// vacant are the values of its range that no row held at listedAt.
	vacant   []int64
	listedAt int64
}

func (r *reader) start(a *program.Start) {
	f := r.frames[a.Aggregate.Scope.ID]
	if delete(f.aggregates, a.Aggregate); !r.condition(a.Cond).isTrue() {
		return
	}
	g := &aggregate{Builtin: a.Aggregate.Builtin}
	if a.From != nil {
		g.from, g.to = r.term(a.From), r.term(a.To)
	}
	if g.Has(builtin.NoRepeats | builtin.SimpleEdges | builtin.SimpleArcs) {
		g.holders = map[uint64]*row{}
	}
	if g.Has(builtin.Spanning | builtin.NoCycles | builtin.NoOddCycles | builtin.NoDirectedCycles) {
		g.graph = &graph{aggregate: g}
		r.graphs = append(r.graphs, g.graph)
	}
	if f.aggregates == nil {
		f.aggregates = map[*program.Aggregate]*aggregate{}
	}
	f.aggregates[a.Aggregate] = g
}

func (r *reader) aggregate(a *program.Aggregate) *aggregate {
	if f := r.frames[a.Scope.ID]; f != nil {
		return f.aggregates[a]
	}
	return nil
}

func (r *reader) feed(a *program.Feed) {
	g, applies := r.aggregate(a.Aggregate), r.condition(a.Cond)
	if g == nil || !applies.canChange() && !applies.isTrue() {
		return
	}
	args := r.termsOf(a.Args)
	for k := 0; k < len(args) && applies.canChange(); k++ {
		args[k] = r.newTerm(term{kind: cases, args: []*term{applies, args[k]}})
	}
	if !a.Aggregate.IsPredicate() {
		g.rows, g.total = append(g.rows, args[0]), nil
		return
	}
	for k := 0; k < len(args) && g.from != nil; k++ {
		r.require(r.compare(program.OpLe, g.from, args[k]))
		r.require(r.compare(program.OpLe, args[k], g.to))
	}
	if g.Has(builtin.SimpleEdges | builtin.SimpleArcs) {
		r.require(r.compare(program.OpNe, args[0], args[1]))
	}
	r.terms++
	w := &row{of: g}
	w.term = term{kind: fed, args: args, row: w}
	w.repeat.term, g.rows = &w.term, append(g.rows, &w.term)
	r.enliven(&w.term)
}

// foldWidth makes a change to one of n rows cost about 2 log n steps.
const foldWidth = 4

func (r *reader) total(a *program.Aggregate) *term {
	g := r.aggregate(a)
	if g == nil {
		return absent
	}
	if g.total != nil {
		return g.total
	}
	// The rows that cannot change become one, so that a search does not wander among them.
	fixed := slices.DeleteFunc(slices.Clone(g.rows), (*term).canChange)
	level := slices.DeleteFunc(slices.Clone(g.rows), func(t *term) bool { return !t.canChange() })
	level = append(level, r.newTerm(term{kind: fold, function: g.Builtin, args: fixed}))
	for len(level) > 1 {
		var next []*term
		for args := range slices.Chunk(level, foldWidth) {
			next = append(next, r.newTerm(term{kind: fold, function: g.Builtin, args: args}))
		}
		level = next
	}
	g.total = level[0]
	return g.total
}

// A row is one of a predicate.
type row struct {
	term term
	of   *aggregate
	// The rows of one key are a list, in which all but the latest are broken: the newcomer pushes the others out.
	key            uint64
	isHeld         bool
	earlier, later *row
	repeat         demand
	// ends are the vertices that the graph knows it by, if isEdge.
	ends            [2]int32
	isEdge, isStale bool
}

func (w *row) exists() bool {
	return !slices.ContainsFunc(w.term.args, func(t *term) bool { return t.status != machine.OK })
}

func (w *row) update(s *sheet) {
	if g := w.of.graph; g != nil && !w.isStale {
		w.isStale, g.stale = true, append(g.stale, w)
	}
	holders := w.of.holders
	if holders == nil {
		return
	}
	const costOfAMap = 4
	if s.work += costOfAMap; w.isHeld {
		w.release(s)
	}
	if w.isHeld = w.exists(); w.isHeld {
		w.key, w.later = w.hash(), nil
		if w.earlier, holders[w.key] = holders[w.key], w; w.earlier != nil {
			w.earlier.later = w
			s.charge(&w.earlier.repeat, nearest)
		}
	}
}

func (w *row) release(s *sheet) {
	holders := w.of.holders
	if w.earlier != nil {
		w.earlier.later = w.later
	}
	switch {
	case w.later != nil:
		w.later.earlier = w.earlier
		s.charge(&w.repeat, 0)
	case w.earlier != nil:
		holders[w.key] = w.earlier
		s.charge(&w.earlier.repeat, 0)
	default:
		delete(holders, w.key)
	}
}

// hash is the same on every machine. Two rows that collide are only kept apart needlessly.
func (w *row) hash() (key uint64) {
	mix := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
		return high ^ low
	}
	for _, arg := range w.term.args {
		n, d, fits := arg.n.LowestTerms()
		own, text := mix(uint64(n), uint64(d-1)), arg.text
		if !fits {
			text = arg.n.String()
		}
		for k := range len(text) {
			own = mix(own, uint64(text[k]))
		}
		if w.of.Has(builtin.SimpleEdges) {
			key += own
		} else {
			key = mix(key, own)
		}
	}
	return key
}

// isOfOneRange reports whether the rows are single values that share out a range, as those of a permutation do.
func (g *aggregate) isOfOneRange() bool { return g.from != nil && len(g.rows[0].args) == 1 }

// vacancy returns a value that is likely free. In a long permutation, chance would not find one.
func (g *aggregate) vacancy(s *search) int64 {
	from, size := g.from.n.Clamp64(), int64(len(g.rows))
	if g.vacant == nil || s.work > g.listedAt+4*size {
		g.vacant, g.listedAt, s.work = g.vacant[:0], s.work, s.work+size
		trial := row{of: g, term: term{args: []*term{new(term)}}}
		for v := from; v < from+size; v++ {
			if trial.term.args[0].n = num.Int(v); g.holders[trial.hash()] == nil {
				g.vacant = append(g.vacant, v)
			}
		}
	}
	if len(g.vacant) == 0 {
		return from + s.Between(0, size-1)
	}
	return g.vacant[s.Intn(len(g.vacant))]
}
