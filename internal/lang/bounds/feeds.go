package bounds

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Feed is a row that each visit to Region yields, if Cond holds.
type Feed struct {
	Region *Region
	Cond   *Term
	Args   []Arg
	// Values are the columns in full.
	Values []*Term

	sites  [][]*Site
	cond   *node
	args   []*node
	addend *node
	// The indices that the aggregate leaves free, and those it ranges over, in terms of the loops.
	outer map[*program.Index]*program.Expr
	inner []*program.Expr
}

// Arg is one column of a Feed. It is Site or the loop's index, plus Offset, or neither.
type Arg struct {
	Site   *Site
	Index  bool
	Offset int64
}

// feeds finds where the rows of a are drawn, and the region in which it starts.
// It returns nil if some term's rows do not match the visits of a site one to one.
func (b *builder) feeds(a *program.Aggregate) ([]*Feed, *Region) {
	var all []*Feed
	for _, term := range a.Terms {
		feeds := b.termFeeds(a, term)
		if feeds == nil {
			return nil, nil
		}
		all = append(all, feeds...)
	}
	home := b.bases[a.Scope]
	if len(all) == 0 || home == nil {
		return nil, nil
	}
	for _, value := range all[0].outer {
		value.Walk(func(e *program.Expr) {
			if q, ok := b.indices[e.Index]; ok && b.quantities[q].region.Within(home) {
				home = b.quantities[q].region
			}
		})
	}
	for _, f := range all {
		same := len(f.outer) == len(all[0].outer)
		for index, value := range f.outer {
			same = same && program.Same(value, all[0].outer[index])
		}
		if !same || !f.Region.Within(home) || b.rangesAbove(home, f) {
			return nil, nil
		}
		for r := f.Region; r != home; r = r.Parent {
			if r.Loop == nil && r.Fork == nil {
				return nil, nil
			}
		}
	}
	return all, home
}

// rangesAbove reports whether the feed ranges over a loop that lies around
// home, as when an aggregate takes a matrix column by column.
func (b *builder) rangesAbove(home *Region, f *Feed) bool {
	return operands(f.inner...).Has(func(e *program.Expr) bool {
		q, ok := b.indices[e.Index]
		return ok && len(f.outer) > 0 && home.Within(b.quantities[q].region)
	}) || slices.ContainsFunc(slices.Collect(maps.Values(f.outer)), func(e *program.Expr) bool {
		return e.Has(func(part *program.Expr) bool { return part.Index == b.Position })
	})
}

func (b *builder) termFeeds(a *program.Aggregate, term *program.Term) []*Feed {
	whole := operands(append([]*program.Expr{term.Cond}, term.Args...)...)
	if whole.Has(program.IsLookup) || whole.Has(program.IsElement) {
		return nil
	}
	free := append(slices.Clone(term.Free), a.Outer...)
	var best []*Feed
	var bestAt int
	var bestOffset num.Num
	for _, anchor := range b.anchors(whole) {
		if anchor.v.Scope != term.Scope || !b.complete(anchor) {
			continue
		}
		var feeds []*Feed
		for _, s := range anchor.sites {
			solution, pins := unify(anchor.subs, s.subs, free)
			if len(solution) < len(free) {
				feeds = nil
				break
			}
			if !slices.ContainsFunc(pins, isFalse) {
				t := b.in(s.Region)
				t.pin, t.pinned = s, anchor.expr.Substitute(solution)
				feeds = append(feeds, t.feed(a, term, solution, pins))
			}
		}
		// The row is known when its last operand is.
		at, offset := anchor.sites[len(anchor.sites)-1].At, num.Num{}
		for _, sub := range anchor.subs {
			offset = offset.Add(program.LinearOf(sub).Constant)
		}
		if feeds != nil && (best == nil || bestOffset.Less(offset) || offset.Equal(bestOffset) && at > bestAt) {
			best, bestAt, bestOffset = feeds, at, offset
		}
	}
	return best
}

func (t *translator) feed(a *program.Aggregate, term *program.Term, solution map[*program.Index]*program.Expr, pins []*program.Expr) *Feed {
	f := &Feed{Region: t.region, outer: map[*program.Index]*program.Expr{}}
	for _, index := range a.Outer {
		f.outer[index] = solution[index]
	}
	for _, index := range term.Free {
		f.inner = append(f.inner, solution[index])
	}
	f.cond = instance{translator: t, cond: term.Cond.Substitute(solution), pins: pins}.guard()
	f.Cond = t.term(f.cond)
	for _, e := range term.Args {
		e = e.Substitute(solution)
		f.args, f.Args = append(f.args, t.node(e)), append(f.Args, t.arg(e))
		f.Values = append(f.Values, t.term(f.args[len(f.args)-1]))
		f.sites = append(f.sites, t.sitesOfRow(e))
	}
	return f
}

// Sites lists the values of its own row that the k-th column reads.
func (f *Feed) Sites(k int) []*Site { return f.sites[k] }

// HasKeysOf reports whether two feeds of tables group the same rows alike.
func (f *Feed) HasKeysOf(other *Feed) bool {
	same := func(a, b *Term) bool { return a == b || a != nil && b != nil && a.key() == b.key() }
	for k := 1; k < len(f.Args) && len(f.Args) == len(other.Args); k++ {
		if f.Args[k] != other.Args[k] || f.Args[k].Site == nil && !same(f.Values[k], other.Values[k]) {
			return false
		}
	}
	return len(f.Args) == len(other.Args) && same(f.Cond, other.Cond)
}

func (t *translator) sitesOfRow(e *program.Expr) (sites []*Site) {
	for _, a := range t.anchors(e) {
		if s := t.arg(a.expr).Site; s != nil && s.Region.Pass().level >= t.region.Pass().level && !slices.Contains(sites, s) {
			sites = append(sites, s)
		}
	}
	return sites
}

func (t *translator) arg(e *program.Expr) Arg {
	d := program.LinearOf(e)
	offset, whole := d.Constant.Int64()
	if len(d.Parts) != 1 || d.Parts[0].Factor != one || !whole {
		return Arg{}
	}
	x := d.Parts[0].X
	if l := t.region.Loop; l != nil && x.Index == l.index {
		return Arg{Index: true, Offset: offset}
	}
	s := t.local(x)
	if a, _ := t.anchorOf(x); s == nil && len(a.sites) == 1 {
		// An array on an earlier line, with the same indices.
		twin, own := a.sites[0].Region.Loop, t.region.Loop
		if twin != nil && own != nil && twin.to != nil && own.to != nil && twin.Body.Parent == own.Body.Parent && twin.Source.Down == own.Source.Down &&
			program.Same(twin.from, own.from) && program.Same(twin.to, own.to) &&
			sameSubs(substituteAll(a.sites[0].subs, map[*program.Index]*program.Expr{twin.index: program.IndexRef(own.index)}), a.subs) {
			s = a.sites[0]
		}
	}
	if s == nil || s.Kind == Computed || s.Scale != one && offset != 0 {
		return Arg{}
	}
	return Arg{Site: s, Offset: offset}
}
