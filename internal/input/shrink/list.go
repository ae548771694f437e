package shrink

import (
	"iter"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A list is some parts of an input, in its order. It holds only a window of them,
// since a large input has tens of millions and most moves reach only the first few.
type list[T any] struct {
	all    iter.Seq[T]
	first  int
	window []T
	loaded bool
}

const windowLength = 1 << 14

// at returns element n, if there is one.
func (l *list[T]) at(n int) (element T, exists bool) {
	if first := n - n%windowLength; !l.loaded || first != l.first {
		l.first, l.window, l.loaded = first, l.window[:0], true
		for x := range slice(l.all, first, first+windowLength) {
			l.window = append(l.window, x)
		}
	}
	if n-l.first >= len(l.window) {
		return element, false
	}
	return l.window[n-l.first], true
}

func (l *list[T]) has(n int) bool {
	_, exists := l.at(n)
	return exists
}

// get returns an element that exists.
func (l *list[T]) get(n int) T {
	element, _ := l.at(n)
	return element
}

// slice lists the elements of all from one position up to another.
func slice[T any](all iter.Seq[T], from, to int) iter.Seq[T] {
	return func(yield func(T) bool) {
		n := 0
		for x := range all {
			if n++; n > to || n > from && !yield(x) {
				return
			}
		}
	}
}

func partsOf(in *edit.Input, keep func(*edit.Input, edit.Part) bool) list[edit.Part] {
	return list[edit.Part]{all: func(yield func(edit.Part) bool) {
		for p := range in.Parts() {
			if keep(in, p) && !yield(p) {
				return
			}
		}
	}}
}

// isNumber leaves out the counts.
func isNumber(in *edit.Input, p edit.Part) bool {
	return p.Var() != nil && p.Var().Type != program.String && !in.Facts(p.Var()).IsCount
}

func isText(_ *edit.Input, p edit.Part) bool { return p.Var() != nil && p.Var().Type == program.String }

func isLoop(_ *edit.Input, p edit.Part) bool {
	_, ok := p.Node().(*program.Loop)
	return ok
}

func isBranching(_ *edit.Input, p edit.Part) bool {
	_, isChoice := p.Node().(*program.Choice)
	return isChoice || recurs(p)
}

// recurs reports whether a part is a call, or a loop that may stand for recursion.
func recurs(p edit.Part) bool {
	loop, isLoop := p.Node().(*program.Loop)
	_, isCall := p.Node().(*program.Call)
	return isCall || isLoop && loop.Open
}
