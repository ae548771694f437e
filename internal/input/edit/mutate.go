package edit

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Mutator makes valid neighbours of inputs. They reach what no draw would: the
// words that a program looks for, two equal values in a wide range, or a sample's
// structure with one thing changed. It is safe for concurrent use.
type Mutator struct {
	*model
	maxBytes int
	words    []string
	numbers  []num.Num
	// sampler is nil if the grammar cannot be drawn from.
	sampler func() *draw.Sampler
	// draws are its first inputs, each made when it is first wanted. A draw can cost ten moves, and one
	// that fails far more, so that is kept too, as nil.
	draws [512]atomic.Pointer[*Input]
	idle  sync.Pool // of *mutation
}

// NewMutator returns one whose inputs have at most maxBytes. Each entry of the
// dictionary, which may be nil, is offered to every string, and to every number if
// it is one. The constants of the constraints are added to it.
func NewMutator(p *program.Program, maxBytes int, dictionary []string) *Mutator {
	m := &Mutator{model: modelOf(p), maxBytes: min(maxBytes, mostBytes/16)}
	m.findFacts()
	m.words = slices.Clone(dictionary)
	const mostBits = 160
	for _, word := range dictionary {
		if value, err := num.Parse(word); err == nil && value.BitLen() <= mostBits {
			m.numbers = append(m.numbers, value)
		}
	}
	for _, atom := range p.Atoms {
		for _, e := range []*program.Expr{atom.Test, atom.Cond} {
			e.Walk(m.noteConstant)
		}
	}
	m.sampler = sync.OnceValue(func() *draw.Sampler {
		o := draw.Options{Size: draw.Small, Values: draw.Mixed, MaxBytes: int64(m.maxBytes), Patience: 1}
		s, err := draw.New(p, o)
		if err != nil {
			return nil
		}
		// Giving up is slow, so a sampler that does is not asked again.
		if _, err := s.Sample(context.Background(), 0); err != nil {
			return nil
		}
		return s
	})
	m.idle.New = func() any { return &mutation{Mutator: m} }
	return m
}

func (m *Mutator) noteConstant(e *program.Expr) {
	if e.Op == program.OpNumber && !slices.ContainsFunc(m.numbers, e.Num.Equal) {
		m.numbers = append(m.numbers, e.Num)
	} else if e.Op == program.OpString && !slices.Contains(m.words, e.Text) {
		m.words = append(m.words, e.Text)
	}
}

// Mutate returns a valid input that is one move or a few from in and differs from
// it, or nil if it finds none. Some moves take a part of one of the donors, which
// may be nil. All must be inputs of the mutator's program. The result depends only
// on the arguments.
func (m *Mutator) Mutate(ctx context.Context, random *chance.Rand, in *Input, donors []*Input) *Input {
	const attempts, mostMoves = 40, 6
	u := m.idle.Get().(*mutation)
	defer m.idle.Put(u)
	u.ctx, u.rand, u.donors = ctx, random, donors
	wanted := 1
	for wanted < mostMoves && random.Intn(5) < 2 {
		wanted++
	}
	var result *Input
	u.survey(in)
	for left := attempts; left > 0 && wanted > 0 && ctx.Err() == nil; left-- {
		if next := u.step(); next != nil && !bytes.Equal(next.text, in.text) {
			if result, wanted = next, wanted-1; wanted > 0 {
				u.survey(next)
			}
		}
	}
	return result
}

// A mutation is the state of one call of Mutate.
type mutation struct {
	*Mutator
	ctx    context.Context
	rand   *chance.Rand
	donors []*Input

	in  *Input
	d   Draft
	out []byte
	// The parts of in that moves choose from.
	numeric, strings []site
	loops, branches  []site
	sequences        []Sequence
	moves            []move // those that have something to choose from
	totalWeight      int
}

// A site is a part, and the innermost pass around it.
type site struct {
	Part
	row Row
}

// A move changes the draft, which is repaired afterwards.
type move struct {
	weight int
	run    func(*mutation)
}

func (u *mutation) survey(in *Input) {
	u.in, u.moves, u.totalWeight = in, u.moves[:0], 0
	u.numeric, u.strings, u.loops = u.numeric[:0], u.strings[:0], u.loops[:0]
	u.branches, u.sequences = u.branches[:0], u.sequences[:0]
	for p, r := range in.Parts() {
		if u.isSequence(p.item) {
			u.sequences = append(u.sequences, Sequence{p, r})
		}
		switch {
		case p.kind == loopItem && in.Passes(p) > 0:
			u.loops = append(u.loops, site{p, r})
		case p.kind == choiceItem || p.kind == callItem:
			u.branches = append(u.branches, site{p, r})
		case p.v == nil:
		case p.v.Type == program.String:
			u.strings = append(u.strings, site{p, r})
		default:
			u.numeric = append(u.numeric, site{p, r})
		}
	}
	offer := func(choices int, moves ...move) {
		for _, m := range moves {
			if choices > 0 {
				u.moves, u.totalWeight = append(u.moves, m), u.totalWeight+m.weight
			}
		}
	}
	// A count has moves of its own, so the moves of numbers are rare where all are counts.
	if slices.ContainsFunc(u.numeric, func(s site) bool { return !u.of(s.v).IsCount }) {
		offer(1, move{34, (*mutation).changeNumber}, move{8, (*mutation).changeColumn})
	} else {
		offer(len(u.numeric), move{3, (*mutation).changeNumber})
	}
	offer(len(u.strings), move{34, (*mutation).changeString}, move{4, (*mutation).changeCharacters})
	offer(len(u.numeric)+len(u.strings), move{6, (*mutation).copyOrSwap}, move{4, (*mutation).spliceColumn})
	offer(len(u.sequences), move{7, (*mutation).cut}, move{9, (*mutation).repeat}, move{5, (*mutation).reorderAll})
	offer(len(u.loops), move{8, (*mutation).reorderLoop}, move{6, (*mutation).spliceLoop})
	offer(len(u.branches), move{10, (*mutation).changeBranch})
}

// step tries one move, and returns nil unless the result is valid and new.
func (u *mutation) step() *Input {
	if u.totalWeight == 0 {
		return nil
	}
	d := &u.d
	d.Reset(u.in)
	d.limit, d.random = len(d.cells)+8*u.maxBytes+64, u.rand
	k, lot := 0, u.rand.Intn(u.totalWeight)
	for ; lot >= u.moves[k].weight; k++ {
		lot -= u.moves[k].weight
	}
	if u.moves[k].run(u); !d.changed {
		return nil
	}
	if d.Repair(); d.full {
		return nil
	}
	if u.out = d.Append(u.out[:0]); len(u.out) > u.maxBytes || bytes.Equal(u.out, u.in.text) {
		return nil
	}
	if !utf8.Valid(u.out) && utf8.Valid(u.in.text) {
		return nil // a character was cut in two, which a regex would let pass
	}
	next, _ := parse(u.ctx, u.model, bytes.Clone(u.out), match.Options{Hasty: true}) // nil if it is not valid
	return next
}

// pickValue gives a lone variable a fair chance beside a long array, and the ends of an array a better one.
func (u *mutation) pickValue(values []site) site {
	if u.rand.OneIn(2) {
		return chance.Pick(u.rand, values...)
	}
	var room [16]*program.Var
	vars := room[:0]
	for _, s := range values {
		if !slices.Contains(vars, s.v) {
			vars = append(vars, s.v)
		}
	}
	v, count := chance.Pick(u.rand, vars...), 0
	for _, s := range values {
		if s.v == v {
			count++
		}
	}
	k := u.position(count)
	return values[slices.IndexFunc(values, func(s site) bool {
		if s.v == v {
			k--
		}
		return k < 0
	})]
}

// position picks one of n places, and the first and the last more often than the others.
func (u *mutation) position(n int) int {
	if u.rand.OneIn(3) {
		return u.rand.Intn(2) * (n - 1)
	}
	return u.rand.Intn(n)
}

// few picks from 1 to most, and small numbers more often.
func (u *mutation) few(most int64) int64 {
	if u.rand.OneIn(4) {
		return u.rand.Between(1, most)
	}
	return min(most, 1+u.rand.Between(0, 1)*u.rand.Between(0, 2))
}

// donor returns another input to take a part from: a given one, a drawn one, or the input itself.
func (u *mutation) donor() *Input {
	if len(u.donors) > 0 && !u.rand.OneIn(3) {
		return chance.Pick(u.rand, u.donors...)
	}
	k := u.rand.Intn(len(u.draws))
	if s := u.sampler(); s != nil && u.draws[k].Load() == nil {
		var drawn *Input
		if text, err := s.Sample(u.ctx, k); err == nil {
			drawn, _ = parse(u.ctx, u.model, text, match.Options{Hasty: true}) // nil if it is too ambiguous
		}
		if u.ctx.Err() == nil {
			u.draws[k].Store(&drawn)
		}
	}
	if drawn := u.draws[k].Load(); drawn != nil {
		return cmp.Or(*drawn, u.in)
	}
	return u.in
}

// partOf picks one of the parts of an input that keep accepts.
func (u *mutation) partOf(in *Input, keep func(Part) bool) (chosen Part, found bool) {
	count := 0
	for p := range in.Parts() {
		if !keep(p) {
			continue
		}
		if count++; u.rand.OneIn(count) {
			chosen = p
		}
	}
	return chosen, count > 0
}
