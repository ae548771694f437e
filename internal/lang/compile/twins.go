package compile

import "github.com/ccfg-lang/ccfg-go/internal/lang/program"

// A constraint on all pairs of rows is placed at each of its elements. Where a row has several, as in x_i y_i r_i,
// they all come to the same sweeps at the end of that row, and one of each is enough.

// joinNew is join, without the sweeps that p has at the same spot.
func (p *plan) joinNew(q *plan) {
	p.needs = append(p.needs, q.needs...)
	for _, s := range q.steps {
		var twin, last *program.Sweep
		for _, earlier := range p.steps {
			if earlier.at != s.at {
				continue
			}
			if last = earlier.sweep(); twin == nil && areTwins(last, s.sweep()) {
				twin = last
			}
		}
		if twin != nil && last != nil {
			last.Again = append(last.Again, twin)
		} else {
			p.steps = append(p.steps, s)
		}
	}
}

// sweep returns the only action of s, if that is a sweep.
func (s step) sweep() *program.Sweep {
	if len(s.actions) != 1 {
		return nil
	}
	sweep, _ := s.actions[0].(*program.Sweep)
	return sweep
}

// areTwins reports whether two sweeps only make the same check.
func areTwins(a, b *program.Sweep) bool {
	if a == nil || b == nil || !a.From.Equal(b.From) || !a.To.Equal(b.To) {
		return false
	}
	own, other, renamed := a.OnlyCheck(), b.OnlyCheck(), map[*index]*expr{b.Index: program.IndexRef(a.Index)}
	return own != nil && other != nil && own.Atom == other.Atom &&
		own.Cond.Equal(substitute(other.Cond, renamed)) && own.Test.Equal(substitute(other.Test, renamed))
}
