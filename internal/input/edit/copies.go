package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Separate copies of an input, each with labels, names or a place of its own, have nothing to do with each other. So together
// they mostly keep what the input keeps: a constraint that the sampler cannot build, and even a promise that the grammar
// does not state.

// addCopies adds that way for each outermost number that bounds others, unless those must be connected.
func (g *Growth) addCopies() {
	for p := range g.in.Children(Row{}) {
		if p.v == nil || g.in.of(p.v).bounded == nil {
			continue
		}
		graph := g.in.of(p.v).graph
		if loops, _ := g.in.copied(p.item); loops != nil && (graph == nil || graph.traits&builtin.Spanning == 0) {
			g.add(way{targets: []*item{p.item}, copies: true})
		}
	}
}

// addMovedCopies adds it for numbers that a constraint compares in all pairs of rows, as it does those of circles that
// must not meet. The numbers with the widest range are taken for the coordinates.
func (g *Growth) addMovedCopies(numbers []*item) {
	in := g.in
	numbers = slices.DeleteFunc(slices.Clone(numbers), func(it *item) bool { return it.v.Dims != 1 || !in.of(it.v).paired })
	if loops, _ := in.copied(nil); loops == nil || len(numbers) == 0 {
		return
	}
	width := func(it *item) num.Num { return in.of(it.v).Hi.Sub(in.of(it.v).Lo) }
	widest := width(slices.MaxFunc(numbers, func(a, b *item) int { return width(a).Cmp(width(b)) }))
	g.add(way{targets: slices.DeleteFunc(numbers, func(it *item) bool { return width(it).Less(widest) }), copies: true, change: shiftUp})
}

// addRenamedCopies adds it for the strings in loops that no size measures, which mostly name things.
func (g *Growth) addRenamedCopies() {
	var names []*item
	for p, row := range g.in.Parts() {
		isName := p.v != nil && p.v.Type == program.String && p.v.Pattern != nil && len(p.v.Pattern.Classes) == 1 && row.InLoop()
		if isName && !slices.Contains(names, p.item) && p.length == nil && one.Less(g.in.of(p.v).Hi) && len(g.in.Alphabet(p)) > 2 {
			names = append(names, p.item)
		}
	}
	if loops, _ := g.in.copied(nil); loops != nil {
		g.add(way{targets: names, copies: true, change: rename})
	}
}

// A renaming gives the names of each copy spellings that no other has.
type renaming struct {
	originals map[string]bool
	given     map[renamed]string
	next      int
}

type renamed struct {
	name string
	copy int
}

func renamingOf(w *way, in *Input) *renaming {
	r := &renaming{originals: map[string]bool{}, given: map[renamed]string{}}
	if w.change != rename {
		return r
	}
	for p := range in.Parts() {
		if slices.Contains(w.targets, p.item) {
			r.originals[in.Text(p)] = true
		}
	}
	return r
}

// of gives a new name the next number, spelled in its letters and filled up to the old length.
func (r *renaming) of(name renamed, letters string) string {
	for r.given[name] == "" {
		var spelling []byte
		for number := r.next; number > 0 || len(spelling) < max(len(name.name), 1); number /= len(letters) {
			spelling = append(spelling, letters[number%len(letters)])
		}
		if r.next++; !r.originals[string(spelling)] {
			r.given[name] = string(spelling)
		}
	}
	return r.given[name]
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

// multiply adds so many copies. Each has the next labels of the way's target, or its targets an equal step further up, or renamed.
// A value outside the loops stays with the first.
func (d *Draft) multiply(w *way, in *Input, extra int64) {
	loops, counts := d.copied(w.targets[0])
	moves := func(p Part) bool { return slices.Contains(d.of(w.targets[0].v).bounded, p.v) }
	var step num.Num
	if w.change != ofSizes {
		moves = func(p Part) bool { return slices.Contains(w.targets, p.item) }
	}
	if w.change == shiftUp {
		step = num.Int(w.valueRoom(in) / max(extra, 1))
	}
	names := renamingOf(w, in)
	for _, count := range counts {
		if count.item == w.targets[0] {
			step = d.Num(count)
		}
		d.SetNumber(count, d.Num(count).Mul(num.Int(extra+1)))
		d.Pin(count)
	}
	for _, loop := range loops {
		have := d.Passes(loop)
		d.rearrange(loop, have*int(extra+1), func(i int) int { return i % have })
		for pass := have; pass < d.Passes(loop) && !d.full; pass++ {
			shift := step.Mul(num.Int(int64(pass / have)))
			for p := range d.In(Row{loop, pass}) {
				if moves(p) && w.change == rename {
					d.SetText(p, names.of(renamed{d.Text(p), pass / have}, d.Alphabet(p)))
				} else if moves(p) {
					d.SetNumber(p, d.Num(p).Add(shift))
				}
			}
		}
	}
}
