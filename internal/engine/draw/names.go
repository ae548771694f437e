package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Random strings never meet. So a name that must occur, as under count(s_i = "main") = 1, is put into a table
// of its list, and one that must be in a list is taken from that table.

// naming is what a string has to do with such a list.
type naming struct {
	// required are the names that its list must have, each as often as it must.
	required []string
	// list is the site whose strings it must be among.
	list *bounds.Site
	// isOptional means that it must be so only under a condition.
	isOptional bool
	// isListed means that it needs a table for either.
	isListed bool
}

func (pl *plan) findNames() {
	for _, atom := range pl.program.Atoms {
		if member, inside := atom.Test.Membership(); inside && len(member.Args) == 2 {
			pl.noteMember(member.Args[1].Var, member.Args[0].Var)
		}
		if count, least := leastCount(atom.Test); least > 0 && least <= shortLoop {
			pl.noteCount(count.Terms[0], int(least), atom.Cond == nil)
		}
	}
	// A list of references is not dealt from its table, so it has no names to give.
	for k := range pl.sites {
		if own := &pl.sites[k].naming; own.list != nil && pl.sites[own.list.ID].list != nil {
			own.list = nil
		}
	}
}

// listOf returns the first site of v that each pass of a loop reads, and gives that a table. It returns nil if v is no such string.
func (pl *plan) listOf(v *program.Var, suits func(*bounds.Site) bool) *bounds.Site {
	for _, s := range pl.system.Sites {
		if l := pl.loopOf[s.Region.Loop]; s.Var == v && s.Kind == bounds.Length && s.Read.Literal == nil && l != nil && l.Body == s.Region && suits(s) {
			pl.sites[s.ID].isListed, l.listsNames = true, true
			return s
		}
	}
	return nil
}

// noteCount is for a count of at least so many equal strings. isSure means that it has no condition.
func (pl *plan) noteCount(term *program.Term, times int, isSure bool) {
	isCounted := func(e *program.Expr) bool { return slices.Contains(term.Free, e.Index) }
	for k, counted := 0, term.Args[0]; k < 2 && counted.Op == program.OpEq; k++ {
		name, other := counted.Args[k], counted.Args[1-k]
		switch {
		case name.Op != program.OpRef || !name.Has(isCounted) || other.Has(isCounted):
		case other.Op == program.OpRef:
			pl.noteReferences(other.Var, name.Var, false, isSure)
		case other.Op == program.OpString && isSure:
			if s := pl.listOf(name.Var, func(s *bounds.Site) bool { return s.Sorted == 0 }); s != nil {
				pl.sites[s.ID].required = append(pl.sites[s.ID].required, slices.Repeat([]string{other.Text}, times)...)
			}
		}
	}
}

// noteMember is for a set of all the elements of a list. Once that is complete, its members are drawn like any set's.
func (pl *plan) noteMember(v, set *program.Var) {
	set.Let.Cases[0].Value.Walk(func(step *program.Expr) {
		if step.Op == program.OpInsert && step.Args[0].Op == program.OpRef && set.Dims == 0 {
			pl.noteReferences(v, step.Args[0].Var, true, false)
		}
	})
}

func (pl *plan) noteReferences(v, listed *program.Var, onlyInside, isSure bool) {
	for _, s := range pl.system.Sites {
		if s.Var != v || v == listed || s.Kind != bounds.Length || s.Read.Literal != nil {
			continue
		}
		comesFirst := func(list *bounds.Site) bool { return s.Region.Within(list.Region) || !onlyInside && list.At < s.At }
		if list := pl.listOf(listed, comesFirst); list != nil {
			// A reference into its own list is checked only once that is complete, too late to draw it again.
			pl.sites[s.ID].list, pl.sites[s.ID].isOptional, pl.hasReferences = list, !isSure && !s.Region.Within(list.Region), true
		}
	}
}

// leastCount returns the count that a test bounds from below by a constant, and that bound. It is 0 for any other test.
func leastCount(test *program.Expr) (count *program.Aggregate, least int64) {
	if !test.Op.IsComparison() {
		return nil, 0
	}
	limit, counted := test.Args[0], test.Args[1]
	if isSymmetric := test.Op == program.OpEq || test.Op == program.OpNe; isSymmetric && counted.Op == program.OpNumber {
		limit, counted = counted, limit
	}
	if counted.Op != program.OpAggregate || counted.Aggregate.Builtin != builtin.Count || limit.Op != program.OpNumber {
		return nil, 0
	}
	switch {
	case test.Op == program.OpLt, test.Op == program.OpNe && limit.Num.Sign() == 0:
		least = limit.Num.Floor().Add(one).Clamp64()
	case test.Op != program.OpNe:
		least = limit.Num.Ceil().Clamp64()
	}
	return counted.Aggregate, max(least, 0)
}

// drawsNamesAhead reports whether s is to have a table that it needs only as a list of names. Such a table heeds neither
// the strings that were asked for nor a test case's share of a total, so under those, chance has the first try.
func (r *run) drawsNamesAhead(p *passes, s *bounds.Site) bool {
	if !r.sites[s.ID].isListed || r.isSupplied(s) {
		return false
	}
	return p.try+r.strategy.attempt > 0 || r.ways.of(s).texts == nil && !slices.ContainsFunc(p.Parts, func(part bounds.Part) bool {
		_, adds := part.Beside(s)
		return adds && part.Tally.Aggregate != nil && part.Tally.Aggregate.Scope != p.Source.Scope.Parent
	})
}

// completeNames puts the required names into the table of s, and says which way the references to it are to point.
func (r *run) completeNames(s *bounds.Site) {
	c := r.columnOf(s)
	if c == nil || c.texts == nil {
		return
	}
	c.pointing = r.Intn(3) - 1
	required := r.sites[s.ID].required
	var free []int
	for row, text := range c.texts {
		if !slices.Contains(required, string(text)) {
			free = append(free, row)
		}
	}
	for k, name := range required {
		have := 0
		for _, text := range c.texts {
			if string(text) == name {
				have++
			}
		}
		if have <= k-slices.Index(required, name) && len(free) > 0 {
			at := r.notablePlace(len(free))
			c.texts[free[at]], c.Values[free[at]] = []byte(name), int64(len(name))
			free = slices.Delete(free, at, at+1)
		}
	}
}

// drawReference offers a name of the list that s must be in. Unless it is decided, s is drawn as any other string.
// References that all point one way make no cycle, which a story often promises.
func (r *run) drawReference(s *bounds.Site, takes func([]byte) bool) (ok, decided bool) {
	list := r.sites[s.ID].list
	at := slices.IndexFunc(r.columns[r.columnFloor:], func(c *column) bool { return c.texts != nil && slices.Contains(c.sites, list) })
	if at < 0 || r.sites[s.ID].isOptional && r.OneIn(2) {
		return false, false
	}
	c := r.columns[r.columnFloor+at]
	names, own := c.texts, c.Next
	if list.At < s.At {
		own--
	}
	own = min(max(own, 0), len(names)-1) // a table may serve only some of the rows
	switch {
	case r.try >= listedTries || !s.Region.Within(list.Region):
	case c.pointing > 0:
		names = names[own+1:]
	case c.pointing < 0:
		names = names[:own]
	}
	ok = len(names) > 0 && takes(names[r.Intn(len(names))])
	return ok, ok || !r.sites[s.ID].isOptional
}

// drawPooled offers strings of the pool. The more of that is still missing, the likelier it is to leave s to be a new one.
func (r *run) drawPooled(s *bounds.Site, takes func([]byte) bool) bool {
	const tries = 16
	size := r.ways.of(s).pool
	if size == 0 || !r.followsWays || s.IsMember() || s.Sorted != 0 || r.sites[s.ID].isListed || r.Intn(size) >= r.pool.Len() {
		return false
	}
	for range tries {
		if takes(r.pool.At(r.Intn(min(size, r.pool.Len())))) {
			return true
		}
	}
	return false
}

// admits reports whether a string is of the variable's type, before it is bound.
func (t *text) admits(state *machine.State, spelling []byte) bool {
	counts, status := t.typed.Counts(state, nil)
	return status == machine.OK && t.typed.Matches(spelling, counts)
}
