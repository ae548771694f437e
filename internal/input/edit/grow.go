package edit

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Growth makes large inputs that resemble a small one, in several ways. Most of them
// repeat its parts, so the result is likely to have the same kind of answer, and
// compresses well. It is deterministic, and serves one goroutine.
type Growth struct {
	in       *Input
	maxBytes int64
	ways     []way
	draft    Draft
}

// A way is one way to grow.
type way struct {
	// targets are the sequences that it lengthens, or the numbers that it changes.
	targets []*item
	resize  resizeWay
	oneCase bool // only the first pass that has a target grows
	copies  bool // the whole input is repeated, with new labels of its one target, or with its targets changed
	change  valueChange
	// room is how much each target can gain; nil until it is known.
	room []int64
}

type valueChange uint8

const (
	ofSizes valueChange = iota // the way changes no values, but lengths
	scaleUp
	shiftUp
	shiftDown
	rename // only in copies
)

// Growth returns the ways to grow in, up to the grammar's bounds and maxBytes.
func (in *Input) Growth(maxBytes int64) *Growth {
	in.findFacts()
	g := &Growth{in: in, maxBytes: min(maxBytes, mostBytes/8)}
	var sizes, cases, numbers []*item
	repeated := false // some size occurs in more than one test case
	seen := make([]bool, len(in.parts))
	for p := range in.Parts() {
		switch {
		case seen[p.id]:
			repeated = repeated || p.v != nil && p.v.Dims == 0 && in.of(p.v).IsCount
		case in.isGrowable(p.item) && in.holdsCases(p.item):
			cases = append(cases, p.item)
		case in.isGrowable(p.item):
			sizes = append(sizes, p.item)
		case in.isQuantity(p.item):
			numbers = append(numbers, p.item)
		}
		seen[p.id] = true
	}
	g.addMovedCopies(numbers)
	g.addSizes(sizes, false)
	g.addCopies()
	g.addRenamedCopies()
	if repeated {
		g.addSizes(sizes, true)
	}
	for _, it := range cases {
		g.addSizes([]*item{it}, false)
	}
	g.addValues(numbers)
	for _, group := range byName(sizes) {
		g.addSizes(group, false)
	}
	for _, group := range byName(numbers) {
		g.addValues(group)
	}
	return g
}

func (m *model) isGrowable(it *item) bool { return m.isSequence(it) && it.length == nil }

// holdsCases reports whether a sequence is one of test cases: of passes that have a count of their own.
func (m *model) holdsCases(it *item) bool {
	return slices.ContainsFunc(m.parts, func(loop *item) bool {
		return loop.kind == loopItem && (loop == it || it.v != nil && loop.length.counts(it.v)) &&
			slices.ContainsFunc(m.program.Vars, func(v *program.Var) bool {
				return v.Scope == loop.loop.Scope && m.of(v).IsCount
			})
	})
}

// isQuantity reports whether a value is a number that could well be much larger.
func (m *model) isQuantity(it *item) bool {
	if it.v == nil || it.v.Type == program.String {
		return false
	}
	const fewValues = 10
	f := m.of(it.v)
	return !f.IsCount && !f.isLabel && f.Members == nil && num.Int(fewValues).Less(f.Hi.Sub(f.Lo).Quo(unitOf(it.v)))
}

func nameOf(it *item) string {
	switch {
	case it.v == nil:
		return "loop " + strconv.Itoa(it.loop.ID+1)
	case it.v.Name == "":
		return it.v.Pattern.Text
	}
	return it.v.Name
}

// byName splits items into groups of one name, unless there is only one.
func byName(items []*item) (groups [][]*item) {
	for _, it := range items {
		k := slices.IndexFunc(groups, func(group []*item) bool { return nameOf(group[0]) == nameOf(it) })
		if k < 0 {
			k, groups = len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], it)
	}
	if len(groups) == 1 {
		return nil
	}
	return groups
}

func (g *Growth) add(w way) {
	if len(w.targets) > 0 {
		g.ways = append(g.ways, w)
	}
}

func (g *Growth) addSizes(targets []*item, oneCase bool) {
	for how := inTurn; how <= atBack; how++ {
		g.add(way{targets: targets, resize: how, oneCase: oneCase})
	}
}

func (g *Growth) addValues(targets []*item) {
	g.add(way{targets: targets, change: scaleUp})
	g.add(way{targets: targets, change: shiftUp})
	if !slices.ContainsFunc(targets, func(it *item) bool { return g.in.of(it.v).Lo.Sign() >= 0 }) {
		g.add(way{targets: targets, change: shiftDown})
	}
}

// Ways returns the number of ways. Those that grow most things at once come first. Some may turn out to give nothing.
func (g *Growth) Ways() int { return len(g.ways) }

// Grow returns a valid input that has grown in way k by a fraction of the room that
// the way has: at 1 it meets a bound or the limit on bytes. Where a constraint that
// cannot be foreseen stands in the way, it returns a smaller one. It returns nil if
// it finds none that differs from the input, or if ctx ends.
func (g *Growth) Grow(ctx context.Context, k int, fraction float64) []byte {
	w := &g.ways[k]
	if w.room == nil {
		w.room = g.roomOf(w)
	}
	amounts := make([]int64, len(w.room))
	for i, room := range w.room {
		if amounts[i] = room; fraction < 1 {
			amounts[i] = min(int64(float64(room)*max(fraction, 0)), room)
		}
	}
	// One less mends a parity. The attempts after that fall fast, so failing costs only a few times as much.
	for attempt := 0; slices.Max(amounts) > 0 && ctx.Err() == nil; attempt++ {
		text, valid := g.build(ctx, w, amounts)
		if valid && !bytes.Equal(text, g.in.text) {
			return text
		}
		for i, amount := range amounts {
			switch size := int64(len(text)); {
			case size > g.maxBytes:
				amounts[i] = num.Int(amount).Mul(num.Frac(g.maxBytes-g.maxBytes/64, size)).Clamp64()
			case attempt == 0 && text != nil:
				amounts[i] = max(amount-1, 0)
			default:
				amounts[i] = amount / int64(min(2*attempt+2, 8))
			}
		}
	}
	return nil
}

// build returns no text if that would be far too large.
func (g *Growth) build(ctx context.Context, w *way, amounts []int64) (text []byte, valid bool) {
	g.apply(w, amounts, nil)
	// One round of repair is mostly enough, and the validator tells that much sooner than another round would.
	for _, rounds := range []int{1, repairRounds} {
		settled := g.draft.repair(ctx, rounds, nil)
		if g.draft.full {
			return nil, false
		}
		if text = g.draft.Append(text[:0]); int64(len(text)) > g.maxBytes {
			return text, false
		}
		valid = match.Run(ctx, g.in.program, bytes.NewReader(text), match.Options{Hasty: true}) == nil
		if valid || settled {
			break
		}
	}
	return text, valid
}

func (g *Growth) apply(w *way, amounts []int64, t *trial) {
	d := &g.draft
	d.Reset(g.in)
	d.limit, d.resize = len(d.cells)+8*int(g.maxBytes), resize{way: w.resize}
	if w.copies {
		d.multiply(w, g.in, amounts[0])
		return
	}
	if w.change != ofSizes {
		w.changeValues(d, amounts[0])
	}
	// A loop that grows moves what it holds, so that goes first.
	for _, seq := range slices.Backward(g.sequencesOf(w)) {
		if extra := amounts[slices.Index(w.targets, seq.item)]; extra > 0 {
			d.extend(seq, extra, t)
		}
	}
}

func (g *Growth) sequencesOf(w *way) (sequences []Sequence) {
	var firstCase Row
	for seq := range g.in.Sequences() {
		if !slices.Contains(w.targets, seq.item) {
			continue
		}
		if !firstCase.InLoop() {
			firstCase = seq.frame
		}
		if !w.oneCase || seq.frame == firstCase || !seq.frame.InLoop() {
			sequences = append(sequences, seq)
		}
	}
	return sequences
}

// roomOf raises all the sizes of a way together as far as a trial allows, and then each alone.
// So a limit on a product gives equal sides, and sizes with bounds of their own all reach them.
func (g *Growth) roomOf(w *way) []int64 {
	if w.copies {
		return []int64{g.roomForCopies(w.targets[0])}
	}
	if w.change != ofSizes {
		return []int64{w.valueRoom(g.in)}
	}
	most, room := make([]int64, len(w.targets)), make([]int64, len(w.targets))
	for i := range most {
		most[i] = g.maxBytes
	}
	for _, seq := range g.sequencesOf(w) {
		hi, i := num.Inf, slices.Index(w.targets, seq.item)
		if seq.v != nil {
			hi = g.in.of(seq.v).Hi
		} else if to := seq.loop.To; to != nil && to.Op == program.OpNumber {
			hi = to.Num
		}
		most[i] = max(min(most[i], hi.Sub(num.Int(g.in.Length(seq.Part))).Clamp64()), 0)
	}
	t := &trial{lengths: map[int32]int64{}, maxBytes: g.maxBytes}
	raise := func(targets ...int) {
		base, limit := slices.Clone(room), int64(0)
		for _, i := range targets {
			limit = max(limit, most[i]-base[i])
		}
		fits := func(extra int64) bool {
			for _, i := range targets {
				room[i] = min(base[i]+extra, most[i])
			}
			clear(t.lengths)
			t.widest = 0
			g.apply(w, room, t)
			g.draft.repair(context.Background(), repairRounds, t) // it is short, and its result is kept
			return !t.broken && !g.draft.full
		}
		fits(largest(limit, fits))
	}
	// New vertices bring their edges, so further edges get only the room that those leave.
	var others, edges []int
	for i, it := range w.targets {
		if g.in.countsEdges(it) {
			edges = append(edges, i)
		} else {
			others = append(others, i)
		}
	}
	if raise(others...); len(room) > 1 || edges != nil {
		for _, i := range append(others, edges...) {
			raise(i)
		}
	}
	return room
}

// countsEdges reports whether a value is the number of a graph's edges, and not of its vertices.
func (m *model) countsEdges(it *item) bool {
	return it.v != nil && m.of(it.v).graph == nil && slices.ContainsFunc(m.parts, func(loop *item) bool {
		isEnd := func(end *item) bool { return end.v != nil && m.of(end.v).isEnd }
		return loop.kind == loopItem && loop.length.counts(it.v) && slices.ContainsFunc(loop.blocks[0].parts, isEnd)
	})
}

// largest bisects for the largest number up to most that fits. It takes 0 to fit.
func largest(most int64, fits func(int64) bool) int64 {
	if fits(most) {
		return most
	}
	low, high := int64(0), most
	for low+1 < high {
		if middle := (low + high) / 2; fits(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// valueRoom returns how far all the numbers can go together: a shift, or a factor less one.
func (w *way) valueRoom(in *Input) int64 {
	room := num.Int(1e18)
	for p := range in.Parts() {
		if !slices.Contains(w.targets, p.item) {
			continue
		}
		switch value, f := in.Num(p), in.of(p.v); {
		case w.change == shiftUp:
			room = num.Min(room, f.Hi.Sub(value))
		case w.change == shiftDown:
			room = num.Min(room, value.Sub(f.Lo))
		case value.Sign() > 0:
			room = num.Min(room, f.Hi.Quo(value).Sub(one))
		case value.Sign() < 0:
			room = num.Min(room, f.Lo.Quo(value).Sub(one))
		}
	}
	return max(room.Clamp64(), 0)
}

func (w *way) changeValues(d *Draft, amount int64) {
	for p := range d.Parts() {
		switch {
		case !slices.Contains(w.targets, p.item):
		case w.change == scaleUp:
			d.SetNumber(p, d.Num(p).Mul(num.Int(amount+1)))
		case w.change == shiftUp:
			d.SetNumber(p, d.Num(p).Add(num.Int(amount)))
		default:
			d.SetNumber(p, d.Num(p).Sub(num.Int(amount)))
		}
	}
}
