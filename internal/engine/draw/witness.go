package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Under count(... for i) >= 1, each row needs a witness among the rows of an earlier loop: a circle that holds the point,
// or an edge that the query names. Chance rarely finds one. So the plan picks the witness first, and pulls each value
// towards what the condition compares it with, until that holds.

// A witnessing is such a constraint on the passes of a loop.
type witnessing struct {
	index    *program.Index // of the witness
	from, to number
	holds    func(*machine.State) (bool, machine.Status)
	// sites are those of the pass that the condition reads. anchors has what each is compared with, or nil.
	sites   []*bounds.Site
	anchors []number
}

// witnessingOf returns the first that l has, or nil.
func (pl *plan) witnessingOf(l *bounds.Loop) *witnessing {
	for _, n := range l.Source.Body {
		sweep, isSweep := n.(*program.Sweep)
		if !isSweep || len(sweep.Body) != 1 {
			continue
		}
		feed, isFeed := sweep.Body[0].(*program.Feed)
		if !isFeed || feed.Cond != nil || !needsRow(l.Source.Body, feed.Aggregate) {
			continue
		}
		w := &witnessing{index: sweep.Index, from: pl.code.Number(sweep.From), to: pl.code.Number(sweep.To), holds: pl.code.Bool(feed.Args[0])}
		isAnchored := false
		for _, s := range l.Body.Sites {
			if s.Read == nil || !reads(feed.Args[0], s.Var) {
				continue
			}
			w.sites, w.anchors = append(w.sites, s), append(w.anchors, nil)
			if anchor := anchorOf(feed.Args[0], s.Var, sweep.Index); anchor != nil && s.Kind == bounds.Number {
				w.anchors[len(w.anchors)-1], isAnchored = pl.code.Number(anchor), true
			}
		}
		if isAnchored {
			return w
		}
	}
	return nil
}

// needsRow reports whether a check among nodes always fails if a count is 0.
func needsRow(nodes program.Block, count *program.Aggregate) bool {
	return slices.ContainsFunc(nodes, func(n program.Node) bool {
		check, isCheck := n.(*program.Check)
		if !isCheck || check.Cond != nil {
			return false
		}
		counted, least := leastCount(check.Test)
		return counted == count && least > 0
	})
}

// anchorOf returns the first part of cond that v is compared with or taken from, and that depends on the witness alone.
func anchorOf(cond *program.Expr, v *program.Var, witness *program.Index) (anchor *program.Expr) {
	cond.Walk(func(e *program.Expr) {
		for k := 0; k < 2 && anchor == nil && (e.Op == program.OpSub || e.Op.IsComparison()); k++ {
			own, other := e.Args[k], e.Args[1-k]
			isOfWitness := other.Has(func(part *program.Expr) bool { return part.Index == witness })
			if own.Op == program.OpRef && own.Var == v && own.Current && isOfWitness &&
				!other.Has(func(part *program.Expr) bool { return part.Current }) {
				anchor = other
			}
		}
	})
	return anchor
}

// planWitnesses fills a table with rows that each have one. It makes none if chance would do, or if the rows are hard to find even so.
func (r *run) planWitnesses(p *passes) {
	w := p.witnessing
	from, fromStatus := w.from(r.state)
	to, toStatus := w.to(r.state)
	if fromStatus|toStatus != machine.OK || to.Less(from) || slices.ContainsFunc(w.sites, func(s *bounds.Site) bool {
		return s.Kind != bounds.Number || !canTable(s) || r.isSupplied(s) || !r.box.Range(s.Q).IsFinite()
	}) {
		return
	}
	domains, columns, row := make([]domain, len(w.sites)), make([][]int64, len(w.sites)), make([]num.Num, len(w.sites))
	differ := false
	for k, s := range w.sites {
		if domains[k] = r.domainOf(s); domains[k].isEmpty() || !domains[k].fitsWords() {
			return
		}
		differ = differ || r.sites[s.ID].crowded
	}
	first, last := from.Ceil().Clamp64(), to.Clamp64()
	if r.meetsWitnesses(p, first, last, domains) {
		return
	}
	const triesForARow, spareTries = 8, 64
	var seen intern.Table
	var key []byte
	// By chance, some rows would be the witness of none, even of many. So half of the plans take them in turn.
	var order []int32
	if r.OneIn(2) {
		order = r.Permutation(int(last - first + 1))
	}
	for done, failed := 0, 0; done < p.count; {
		if failed > spareTries+triesForARow*done || hasEnded(r.ctx, done+failed) {
			return
		}
		for k, s := range w.sites {
			proposer := r.proposerOf(s)
			if failed > done { // the mode leaves too few rows
				proposer = Random.proposer(false)
			}
			row[k] = proposer.rank(&r.random, &domains[k])
		}
		witness := r.Between(first, last)
		if done+failed < len(order) {
			witness = first + int64(order[done+failed])
		}
		isNew := r.pull(p, done, witness, domains, row)
		if key = key[:0]; isNew && differ {
			for _, rank := range row {
				key = append(append(key, rank.String()...), ' ')
			}
			_, isNew = seen.Intern(key)
		}
		if !isNew {
			failed++
			continue
		}
		for k, rank := range row {
			columns[k] = append(columns[k], rank.Clamp64())
		}
		done++
	}
	var table []*column
	for k, s := range w.sites {
		table = append(table, r.supply(&domains[k], columns[k], s))
	}
	join(table...)
}

// meetsWitnesses reports whether most of a few random rows have one.
func (r *run) meetsWitnesses(p *passes, first, last int64, domains []domain) bool {
	const mostRows = 8
	w, rows, met := p.witnessing, min(p.count, mostRows), 0
	row := make([]num.Num, len(w.sites))
	for pass := range rows {
		for k, s := range w.sites {
			row[k] = r.proposerOf(s).rank(&r.random, &domains[k])
		}
		mark := r.enterPass(p, pass)
		r.bindRow(w, domains, row)
		for witness := first; witness <= last; witness++ {
			if r.state.SetIndex(w.index, witness); w.isMet(r.state) {
				met++
				break
			}
		}
		r.leavePass(mark)
	}
	return 2*met > rows
}

// enterPass has the machine in a pass that is yet to be drawn, until leavePass.
func (r *run) enterPass(p *passes, pass int) machine.Mark {
	mark := r.state.Mark()
	r.state.Enter(p.Source.Scope)
	r.state.SetIndex(p.Source.Index, p.index(pass))
	return mark
}

func (r *run) leavePass(mark machine.Mark) {
	r.state.Undo(mark)
	r.state.Release(mark)
}

func (r *run) bindRow(w *witnessing, domains []domain, row []num.Num) {
	for k, s := range w.sites {
		r.state.BindNumber(s.Read, domains[k].value(row[k]).Quo(s.Scale))
	}
	r.steps++
}

func (w *witnessing) isMet(state *machine.State) bool {
	holds, status := w.holds(state)
	return holds && status == machine.OK
}

// pull moves the ranks of a row, for a pass, towards the anchors of a witness. It reports whether the condition came to hold.
func (r *run) pull(p *passes, pass int, witness int64, domains []domain, row []num.Num) bool {
	w := p.witnessing
	defer r.leavePass(r.enterPass(p, pass))
	r.state.SetIndex(w.index, witness)
	start, goals := slices.Clone(row), slices.Clone(row)
	for k, anchor := range w.anchors {
		if anchor == nil {
			continue
		}
		if at, status := anchor(r.state); status == machine.OK {
			goals[k] = domains[k].rank(at.Mul(w.sites[k].Scale))
		}
	}
	if !r.approach(w, domains, row, goals) {
		return false
	}
	// Some values have come far nearer than they had to. So each comes again by itself, which spreads it over its room.
	for k := range row {
		if copy(goals, row); !row[k].Equal(start[k]) {
			row[k] = r.UpTo(domains[k].last)
			r.approach(w, domains, row, goals)
		}
	}
	return true
}

// approach moves row by random steps until the condition holds, or it has come to goals.
func (r *run) approach(w *witnessing, domains []domain, row, goals []num.Num) bool {
	for moved := true; moved; {
		if r.bindRow(w, domains, row); w.isMet(r.state) {
			return true
		}
		moved = false
		for k, goal := range goals {
			if distance := row[k].Sub(goal); distance.Sign() != 0 {
				row[k], moved = goal.Add(r.UpTo(distance.Abs().Sub(one)).Mul(num.Int(int64(distance.Sign())))), true
			}
		}
	}
	return false
}
