// Package edit holds one valid input as a tree, and changes it by moves that keep it valid.
//
// [Parse] gives an [Input], which never changes. A [Mutator] makes random
// neighbours of one, and a [Growth] large inputs that resemble it. Both are lists of
// moves on a [Draft], as shrinking and near misses are. A move changes what it is
// about, and [Draft.Repair] then restores what follows from that. Moves and repair
// only guess: the validator decides.
package edit

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// mostBytes keeps every position within the bits that a cell has for it.
const mostBytes = 1 << 30

// ErrTooLarge reports an input that is too large to hold as a tree.
var ErrTooLarge = errors.New("an input of more than 1 GB cannot be taken apart")

// Input is a valid input with its derivation. It is immutable, and safe for concurrent use.
type Input struct{ tree }

// Parse returns the tree of a strictly valid input, or the error of [match.Run].
// It keeps text, which must not change afterwards.
func Parse(ctx context.Context, p *program.Program, text []byte) (*Input, error) {
	return parse(ctx, modelOf(p), text, match.Options{})
}

// A Lender reads the inputs of one program.
type Lender struct{ model *model }

// LenderOf returns that of p.
func LenderOf(p *program.Program) Lender { return Lender{modelOf(p)} }

// Lend is Parse for a text that is known to be valid, and a caller that only reads the tree and is done with it when
// use returns, so that its memory can serve again.
func (l Lender) Lend(ctx context.Context, text []byte, use func(*Input) error) error {
	b := builders.Get().(*builder)
	defer b.release()
	if m := l.model; m.skimming != nil && len(text) <= mostSkimmed {
		b.model, b.text = m, text
		b.skimmer.skim(&b.tree, m.skimming)
	} else if err := b.build(ctx, m, text, match.Options{}); err != nil {
		return err
	}
	return use(&b.Input)
}

func parse(ctx context.Context, m *model, text []byte, o match.Options) (*Input, error) {
	b := builders.Get().(*builder)
	defer b.release()
	b.cells, b.spans = make([]cell, 0, min(len(text)/2+4, builderRoom)), nil
	if err := b.build(ctx, m, text, o); err != nil {
		return nil, err
	}
	in := b.Input
	b.tree = tree{}
	return &in, nil
}

func (b *builder) build(ctx context.Context, m *model, text []byte, o match.Options) error {
	if len(text) > mostBytes {
		return ErrTooLarge
	}
	b.model, b.text = m, text
	b.source.Reset(text)
	o.Observe, o.Outline = b.observer, true
	if err := match.Run(ctx, m.program, &b.source, o); err != nil {
		return err
	}
	if b.root = b.settle(0); len(b.cells) > mostBytes {
		return ErrTooLarge
	}
	return nil
}

// A builder makes a tree of the matcher's events. The cells of a part are pending
// until it closes, so that they can lie side by side whatever is nested in them.
type builder struct {
	Input
	pending  []cell
	open     []int // where each open part stands in pending
	source   bytes.Reader
	observer func(*match.Event)
	skimmer  skimmer
}

// builderRoom is the cells that a builder starts with.
const builderRoom = 1 << 10

// builders are reused, since a small input takes less time to read than one takes to make.
var builders = sync.Pool{New: func() any {
	b := &builder{pending: make([]cell, 0, builderRoom)}
	b.observer = b.observe
	return b
}}

func (b *builder) release() {
	if max(cap(b.pending), cap(b.cells)) <= builderRoom {
		b.tree, b.pending, b.open = tree{cells: b.cells[:0], spans: b.spans[:0]}, b.pending[:0], b.open[:0]
		b.source.Reset(nil)
		builders.Put(b)
	}
}

func (b *builder) observe(e *match.Event) {
	switch e.Kind {
	case match.Bound:
		b.pending = append(b.roomIn(b.pending, 1, e.End), b.valueCell(e))
	case match.Opened:
		b.open = append(b.open, len(b.pending))
		b.pending = append(b.roomIn(b.pending, 2, e.End), 0, cell(e.Index))
	case match.Closed:
		head := b.open[len(b.open)-1]
		b.open = b.open[:len(b.open)-1]
		if _, isLoop := e.Node.(*program.Loop); isLoop {
			b.pending[head+1] = cell(e.Index)
		}
		b.cells = b.roomIn(b.cells, len(b.pending)-head-2, e.End)
		b.pending[head] = addressCell(b.settle(head + 2))
	}
}

// roomIn makes room for n more cells. It expects the rest of the text to be like
// what has been read, since a large slice that grows in steps leaves much garbage.
func (b *builder) roomIn(cells []cell, n int, read int64) []cell {
	need := int64(len(cells) + n)
	if need <= int64(cap(cells)) {
		return cells
	}
	expected := min(need*int64(len(b.text))/max(read, 1), 16*need)
	return append(make([]cell, 0, max(expected+expected/16+16, need+int64(len(cells)/4))), cells...)
}

// settle moves the pending cells from start on into the tree, and returns where they are.
func (b *builder) settle(start int) int32 {
	at := int32(len(b.cells))
	b.cells, b.pending = append(b.cells, b.pending[start:]...), b.pending[:start]
	return at
}

func (b *builder) valueCell(e *match.Event) cell {
	if c, ok := integerCell(e.Node.(*program.Read).Var, e.Num); ok {
		return c
	}
	if c, ok := shortCell(b.text[e.Start:e.End]); ok {
		return c
	}
	b.spans = append(b.spans, span{uint32(e.Start), uint32(e.End)})
	return textCell(inText, len(b.spans)-1)
}

// Bytes returns the input, which must not be changed.
func (in *Input) Bytes() []byte { return in.text }

// A Value is a number or a string of an input.
type Value struct {
	Var  *program.Var
	Text string
	Num  num.Num // a string's is its length
}

// Values lists the values in the order of the input, with literals that have a name, such as `t_i=1`.
func (in *Input) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for p := range in.Parts() {
			if p.kind == valueItem && !yield(Value{p.read.Var, in.Text(p), in.Num(p)}) {
				return
			}
		}
	}
}
