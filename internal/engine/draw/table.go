package draw

import (
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// column holds values that were planned together, to be dealt in order. They
// are proposals: each still has to pass the look-ahead and the machine.
type column struct {
	sites []*bounds.Site
	// A large table stays packed until something but the register machine needs it.
	register.Table
	// through, if set, makes the values ranks in a domain too wide for int64.
	through *domain
	// cond, if set, says which visits take a value.
	cond *bounds.Term

	// movable means that the order of the rows is of no account.
	movable bool
	// strict columns make up rows that mean nothing in part, such as edges.
	strict   bool
	siblings []*column // of a strict column, itself included
	vouched  bool      // the machine does not check these rows, so no others may take their place
	flips    bool      // the two columns may trade values
	places   map[int64]int
	// texts, if set, are whole strings, dealt in place of the values.
	texts [][]byte
	// pointing is the sign of the way, in rows, from a reference to the one of texts that it names; 0 for any.
	pointing int
	// letters, if set, are the characters that Unpack gives as symbols.
	letters []byte
	// redraw, if set, fills the column again as its plan did, and reports whether it could.
	redraw func() bool
}

func (c *column) at(row int) num.Num {
	if c.through != nil {
		return c.through.value(num.Int(c.Values[row]))
	}
	return num.Int(c.Values[row])
}

// supply makes ranks of d the next values of the sites.
func (r *run) supply(d *domain, ranks []int64, sites ...*bounds.Site) *column {
	c := r.newColumn()
	c.sites, c.Values, c.Rows = append(c.sites, sites...), ranks, len(ranks)
	if d != nil && d.fitsWords() {
		d.toValues(ranks)
	} else if d != nil {
		c.through = new(*d)
	}
	r.columns = append(r.columns, c)
	return c
}

// newColumn takes the first few of an attempt from the run's own, so that a small input allocates none.
func (r *run) newColumn() *column {
	if r.ownColumnsUsed == len(r.ownColumns) {
		return new(column)
	}
	r.ownColumnsUsed++
	return &r.ownColumns[r.ownColumnsUsed-1]
}

// supplyDrawn is supply for the ranks that draw gives, as often as it is called. It returns nil if those are.
func (r *run) supplyDrawn(d *domain, draw func() []int64, sites ...*bounds.Site) *column {
	ranks := draw()
	if ranks == nil {
		return nil
	}
	c, own := r.supply(d, ranks, sites...), *d
	c.redraw = func() bool {
		if c.Values = draw(); c.through == nil {
			own.toValues(c.Values)
		}
		c.Rows = len(c.Values)
		return c.Values != nil
	}
	return c
}

// supplyPacked is supply for values that unpack gives.
func (r *run) supplyPacked(rows int, unpack func(dst []int64, from int), sites ...*bounds.Site) *column {
	c := r.supply(nil, nil, sites...)
	c.Rows, c.Unpack = rows, unpack
	return c
}

func (c *column) widen() {
	if c.Unpack != nil {
		c.Values = hugepage.Make[int64](c.Rows)
		c.Unpack(c.Values, 0)
		c.Unpack, c.letters = nil, nil
		for _, sibling := range c.siblings {
			sibling.widen()
		}
	}
}

// hasRoomForDifferent reports whether so many different integers can still be
// printed, before memory is taken for them. Few integers are short.
func (r *run) hasRoomForDifferent(count int) bool {
	return r.hasRoom(int64(count) * int64(len(strconv.Itoa(count))-1))
}

// built lists the predicates that the tables are made to satisfy. Any other gets
// only what its traits ask for. They are planned in this order, on which a seed's
// bytes depend: a graph first, since distinct ends are then only a hint to it.
var built = []*builtin.Builtin{
	builtin.DAG, builtin.SimpleDirected, builtin.Simple, builtin.Bipartite, builtin.Connected, builtin.Forest, builtin.Tree,
	builtin.Permutation, builtin.Distinct,
}

// turnOf orders the tallies of a loop. Groups come last, since they can take keys that another plan has drawn.
func turnOf(t *bounds.Tally) int {
	if t.Has(builtin.Grouped) {
		return len(built)
	}
	return slices.Index(built, t.Aggregate.Builtin)
}

// vouchedRows is the size from which the machine does not check an undirected graph or a permutation that was built.
const vouchedRows = 1 << 15

// vouch spares the machine the predicates of t, which the columns satisfy by
// construction, one row to a pass. The check would cost as much as all the rest.
func (r *run) vouch(p *passes, t *bounds.Tally, columns ...*column) {
	if p.count < vouchedRows || p.try > 0 || t.Feeds[0].Cond != nil || slices.ContainsFunc(fedSites(t), func(s *bounds.Site) bool { return s.Region != p.Body }) {
		return
	}
	for _, c := range columns {
		c.vouched = true
	}
	for _, a := range t.Predicates {
		if slices.Contains(built, a.Builtin) {
			r.code.Waive(r.state, a)
		}
	}
}

// join makes columns the parts of one table.
func join(columns ...*column) {
	for _, c := range columns {
		c.siblings, c.strict, c.movable = columns, true, true
	}
}

// columnOf returns the column that has the next value of s, or nil.
func (r *run) columnOf(s *bounds.Site) *column {
	c := r.packedColumnOf(s)
	if c != nil {
		c.widen()
	}
	return c
}

// packedColumnOf is columnOf for a caller that can unpack.
func (r *run) packedColumnOf(s *bounds.Site) *column {
	for i := len(r.columns) - 1; i >= r.columnFloor; i-- {
		if c := r.columns[i]; slices.Contains(c.sites, s) {
			if c.Next >= c.Rows || c.cond != nil && r.box.Fails(c.cond) {
				return nil
			}
			return c
		}
	}
	return nil
}

func (r *run) isSupplied(s *bounds.Site) bool {
	return serves(r.columns[r.columnFloor:], s)
}

func serves(columns []*column, s *bounds.Site) bool {
	return slices.ContainsFunc(columns, func(c *column) bool { return slices.Contains(c.sites, s) })
}

func (c *column) isWithin(region *bounds.Region) bool {
	return slices.ContainsFunc(c.sites, func(s *bounds.Site) bool { return s.Region.Within(region) })
}

// hasPlans reports whether l has tables, whatever its budgets and the shape.
func (l *loop) hasPlans() bool {
	return l.structures != nil || l.Chain != nil || l.witnessing != nil || l.packing != nil || l.listsNames ||
		slices.ContainsFunc(l.Body.Sites, isWordList)
}

// A plan may leave out some valid inputs, or not suit the other constraints.
// The search has neither fault, so at times it draws a short loop by itself.
const (
	shortLoop       = 32
	improvisedOneIn = 8
	// smallInput is the bytes up to which an attempt improvises.
	smallInput = 1 << 10
)

func (r *run) goesUnplanned(p *passes) bool {
	switch {
	case p.count > shortLoop:
		return false
	case !r.strategy.plansShortLoop(p.try):
		return true
	case r.version.improvisesOnce:
		return r.improvises(p) && !r.inBlock
	}
	return r.mayImprovise() && r.OneIn(improvisedOneIn)
}

func (r *run) mayImprovise() bool {
	return r.options.Shape == NoShape && r.ways.byVar == nil && r.values == Random && r.Source == nil
}

func (r *run) improvises(p *passes) bool {
	return r.improvising && p.count <= shortLoop && r.out.len() < smallInput
}

// isOfType reports whether s can print v. The machine takes that for granted and
// only the box sees to it, but columns that share a table or a sort trade values.
func (r *run) isOfType(s *bounds.Site, v num.Num) bool {
	if s.Kind == bounds.Number && s.Var.Width == 0 && s.Read.Literal == nil {
		return true
	}
	return r.system.Static(s.Q).Has(v) && !r.system.Lattice(s.Q).Snap(bounds.Point(v)).IsEmpty()
}

// planTables fills the tables of a loop.
func (r *run) planTables(p *passes) {
	p.pinned = r.pinnedPasses(p)
	r.limitEntries(p)
	if !p.hasPlans() && len(p.budgets) == 0 && !r.ways.shaped || r.goesUnplanned(p) {
		return
	}
	if p.witnessing != nil && r.strategy.plansPairs(p.try) && !r.inBlock { // it reads the state
		r.planWitnesses(p)
	}
	for _, t := range p.structures {
		switch {
		case isGrouped(t):
			r.planGroups(p, t)
		case r.box.Fails(t.Guard) || slices.ContainsFunc(fedSites(t), r.isSupplied):
		case t.Aggregate.IsGraph():
			r.planGraph(p, t)
		case t.Has(builtin.NoRepeats):
			r.planDistinct(p, t)
		case t.Denies(builtin.NoRepeats):
			r.planRepeat(p, t)
		case t.Has(builtin.OverCorners):
			r.planFigure(p, t)
		case t.Aggregate.Builtin == builtin.Disjoint:
			r.planIntervals(p, t)
		case t.Sorted != nil:
			r.planSorted(p, t)
		}
	}
	if p.Chain != nil {
		r.planChain(p)
	}
	if p.packing != nil && r.strategy.plansPairs(p.try) {
		r.planPacking(p)
	}
	for _, s := range p.Body.Sites {
		if isWordList(s) || r.drawsNamesAhead(p, s) {
			r.planWords(p, s)
		}
		if r.sites[s.ID].isListed {
			r.completeNames(s)
		}
		if canTable(s) && !r.isSupplied(s) && r.box.Range(s.Q).IsFinite() {
			r.planColumn(p, s)
		}
	}
	r.planNamedShapes(p)
	r.applyPins(p)
}

// planNamedShapes gives a column to each variable that has a shape of its own and none so far.
// Its sites in different alternatives share it, and whichever is taken gets the next row.
func (r *run) planNamedShapes(p *passes) {
	first := len(r.columns)
	for _, s := range r.system.Sites {
		if !r.ways.of(s).shape.ofArray() || s.Region.Pass() != p.Body || s.Region == p.Body && canTable(s) ||
			!isDealable(s) || r.isSupplied(s) || !r.box.Range(s.Q).IsFinite() {
			continue
		}
		own := r.columns[first:]
		if k := slices.IndexFunc(own, func(c *column) bool {
			return c.sites[0].Var == s.Var && r.box.Range(c.sites[0].Q) == r.box.Range(s.Q) && p.sumOn(c.sites[0]) == nil
		}); k >= 0 {
			own[k].sites = append(own[k].sites, s)
		} else {
			r.planColumn(p, s)
		}
	}
}

func canTable(s *bounds.Site) bool { return isDealable(s) && !s.IsMember() }

func isDealable(s *bounds.Site) bool {
	return s.Kind == bounds.Character || s.Kind.IsNumberOrSymbol() && s.Read.Literal == nil
}

func (r *run) pinnedPasses(p *passes) []int {
	var pinned []int
	for _, pin := range p.Pins {
		if index, known := r.box.Known(pin); known && index.IsInt() {
			if k := index.Sub(num.Int(p.first)).Mul(num.Int(p.step)).Clamp64(); k >= 0 && k < int64(p.count) {
				pinned = append(pinned, int(k))
			}
		}
	}
	slices.Sort(pinned)
	return slices.Compact(pinned)
}

// applyPins gives the rows that a constraint singles out, as in p_n = 1, a
// value that suits them, before the rows above use it up or climb past it.
func (r *run) applyPins(p *passes) {
	for _, k := range p.pinned {
		r.previewPass(p, k, func() {
			for _, s := range p.Body.Sites {
				if c := r.columnOf(s); c != nil && c.through == nil && !c.strict && c.cond == nil && c.Next+p.count <= len(c.Values) {
					r.pin(p, c, k, r.box.Range(s.Q))
				}
			}
		})
	}
}

// previewPass calls look with the box as it would be in the k-th pass, unless there can be none.
func (r *run) previewPass(p *passes, k int, look func()) {
	mark, at := r.box.Mark(), r.box.At
	r.box.Set(p.Index, bounds.Point(num.Int(p.index(k))))
	if r.box.Preview(p.Body) {
		look()
	}
	r.box.Undo(mark)
	r.box.Move(p.Body.Parent, at)
}

func (r *run) pin(p *passes, c *column, k int, x bounds.Interval) {
	values := c.Values[c.Next:]
	if x.Has(num.Int(values[k])) {
		return
	}
	for j, v := range values {
		if c.movable && x.Has(num.Int(v)) && !slices.Contains(p.pinned, j) {
			values[k], values[j] = v, values[k]
			return
		}
	}
	values[k] = min(max(values[k], x.Lo.Clamp64()), x.Hi.Clamp64())
	chain := p.Chain
	if chain == nil || !slices.Equal(chain.Sites, c.sites) {
		return
	}
	known, _ := r.box.Known(chain.Gaps[0])
	gap, lower, higher := known.Clamp64(), -1, 1
	if chain.Down {
		lower, higher = 1, -1
	}
	for j := k + lower; j >= 0 && j < p.count; j += lower {
		values[j] = min(values[j], values[j-lower]-gap)
	}
	for j := k + higher; j >= 0 && j < p.count; j += higher {
		values[j] = max(values[j], values[j-higher]+gap)
	}
}

// How often a rejected row is replaced from its table before search takes over.
const (
	rowRepairs   = 12
	valueRepairs = 6
)

// deal offers s the next value of its column.
func (r *run) deal(s *bounds.Site, c *column, accept func(num.Num) bool) bool {
	row := c.Next
	c.Next++
	if r.draft > 0 && !s.IsSize && r.isOfType(s, c.at(row)) {
		return accept(c.at(row)) // what a table is built for is the hardest to repair
	}
	if c.strict {
		if r.try >= rowRepairs {
			return !c.vouched && r.search(s, accept)
		}
		if r.try > 0 {
			r.repairRow(c, row)
		}
		return r.offer(s, c.at(row), accept)
	}
	u := r.begin()
	for u.tries <= valueRepairs {
		v := c.at(row)
		if !c.movable {
			v = r.near(s, v, u.tries+r.try*r.Intn(valueRepairs))
		} else if u.tries > 0 || r.try > 0 {
			c.swap(row, row+r.Intn(len(c.Values)-row))
			v = c.at(row)
		}
		if r.offer(s, v, accept) {
			return r.end(&u, true)
		}
		r.undo(&u)
	}
	r.end(&u, false)
	if c.vouched || !r.sound() || !r.search(s, accept) {
		return false
	}
	if c.movable && c.through == nil {
		c.withdraw(row, r.box.Range(s.Q).Lo.Clamp64())
	}
	return true
}

// near returns the value of s that is the k-th nearest to v.
func (r *run) near(s *bounds.Site, v num.Num, k int) num.Num {
	x := r.box.Range(s.Q)
	if k == 0 && x.Has(v) || !x.IsFinite() {
		return v
	}
	d := r.domainOf(s)
	if d.isEmpty() {
		return v
	}
	return d.near(v, k)
}

func (c *column) swap(i, j int) {
	c.Values[i], c.Values[j] = c.Values[j], c.Values[i]
	if c.places != nil {
		c.places[c.Values[i]], c.places[c.Values[j]] = i, j
	}
}

// withdraw moves v, which search has found, into row, so that it is not dealt again.
func (c *column) withdraw(row int, v int64) {
	if c.places == nil {
		c.places = make(map[int64]int, len(c.Values)-row)
		for i := row; i < len(c.Values); i++ {
			c.places[c.Values[i]] = i
		}
	}
	if j, ok := c.places[v]; ok && j > row {
		c.swap(row, j)
	}
}

// repairRow turns a rejected row round, or trades it for a later one, unless part of it is printed already.
func (r *run) repairRow(c *column, row int) {
	if slices.ContainsFunc(c.siblings, func(other *column) bool { return other != c && other.Next > row }) {
		return
	}
	if c.flips && r.try%2 == 1 {
		u, v := c.siblings[0].Values, c.siblings[1].Values
		u[row], v[row] = v[row], u[row]
	} else if c.movable {
		other := row + r.Intn(len(c.Values)-row)
		for _, sibling := range c.siblings {
			sibling.swap(row, other)
		}
	}
}
