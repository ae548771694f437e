package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Separate copies of an input, each with labels of its own, have nothing to do with each other. So together they
// mostly keep what the input keeps, even a promise that the grammar does not state. The vertices of a graph
// predicate need no such way, since their edges grow with them.

// addCopies adds that way for each outermost number that bounds others.
func (g *Growth) addCopies() {
	for p := range g.in.Children(Row{}) {
		if p.v == nil || g.in.of(p.v).bounded == nil || g.in.of(p.v).graph != nil {
			continue
		}
		if loops, _ := g.in.copied(p.item); loops != nil {
			g.add(way{targets: []*item{p.item}, copies: true})
		}
	}
}

// copied returns the outermost loops that have a plain count, and the counts that are multiplied with them.
func (t *tree) copied(labelled *item) (loops, counts []Part) {
	parts := slices.Collect(t.Children(Row{}))
	for _, count := range parts {
		before := len(loops)
		for _, loop := range parts {
			isIts := count.v != nil && loop.kind == loopItem && loop.length.counts(count.v)
			if isIts && t.Length(loop) == t.Length(count) {
				loops = append(loops, loop)
			}
		}
		if len(loops) > before || count.item == labelled {
			counts = append(counts, count)
		}
	}
	return loops, counts
}

// roomForCopies returns how many more the counts and the bytes allow.
func (g *Growth) roomForCopies(labelled *item) int64 {
	_, counts := g.in.copied(labelled)
	most := g.maxBytes / int64(len(g.in.text))
	for _, count := range counts {
		if value := g.in.Num(count); value.Sign() > 0 {
			most = min(most, g.in.of(count.v).Hi.Quo(value).Clamp64())
		}
	}
	return max(most-1, 0)
}

// multiply adds so many copies. A label outside the loops stays in the first.
func (d *Draft) multiply(labelled *item, extra int64) {
	loops, counts := d.copied(labelled)
	var things num.Num
	for _, count := range counts {
		if count.item == labelled {
			things = d.Num(count)
		}
		d.SetNumber(count, d.Num(count).Mul(num.Int(extra+1)))
		d.Pin(count)
	}
	for _, loop := range loops {
		have := d.Passes(loop)
		d.rearrange(loop, have*int(extra+1), func(i int) int { return i % have })
		for pass := have; pass < d.Passes(loop) && !d.full; pass++ {
			shift := things.Mul(num.Int(int64(pass / have)))
			for p := range d.In(Row{loop, pass}) {
				if slices.Contains(d.of(labelled.v).bounded, p.v) {
					d.SetNumber(p, d.Num(p).Add(shift))
				}
			}
		}
	}
}
