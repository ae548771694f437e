package reference

import (
	"math/big"
	"regexp"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// fact is one thing that a derivation established. Facts form a list that
// derivations share, so that backtracking undoes nothing.
type fact struct {
	before *fact
	frame  *frame
	name   string // "" if the fact is that the frame began
	subs   []int64
	// value is that of an element. Without one, the fact makes a place exist at
	// subs: an array or row that is present, or else something absent.
	value   *value
	present bool
}

// cell is a variable, a row or an element.
type cell struct {
	present  bool
	value    *value
	children map[int64]*cell
	order    []int64
}

type cellKey struct {
	frame *frame
	name  string
}

// store is a list of facts, arranged for look-up.
type store struct {
	frames []*frame
	cells  map[cellKey]*cell
	// low and high enclose every subscript and every position in a string.
	low, high int64
}

func newStore(latest *fact) *store {
	s := &store{cells: map[cellKey]*cell{}, high: 1}
	s.add(latest)
	return s
}

// storeOf is newStore, and counts the work: a long input would otherwise take minutes within its Steps.
func (g *Grammar) storeOf(latest *fact) *store {
	const factsPerStep = 32
	count := 0
	for f := latest; f != nil; f = f.before {
		if count++; count%factsPerStep == 0 {
			g.step()
		}
	}
	return newStore(latest)
}

func (s *store) add(f *fact) {
	if f == nil {
		return
	}
	if s.add(f.before); f.name == "" {
		s.frames = append(s.frames, f.frame)
		return
	}
	c := remember(s.cells, cellKey{f.frame, f.name}, newCell)
	for _, sub := range f.subs {
		s.low, s.high = min(s.low, sub), max(s.high, sub)
		if c.present = true; c.children[sub] == nil {
			c.children[sub], c.order = newCell(), append(c.order, sub)
		}
		c = c.children[sub]
	}
	c.present = c.present || f.present
	if f.value != nil {
		if c.value != nil {
			fail("%s%v is bound twice", f.name, f.subs)
		}
		c.value, s.high = f.value, max(s.high, int64(len(f.value.text)))
	}
}

func newCell() *cell { return &cell{children: map[int64]*cell{}} }

// memo holds what depends on the grammar alone.
type memo struct {
	recursive map[string]bool
	pieces    map[*syntax.Alt][]piece
	numbers   map[string]*big.Rat
	regexes   map[string]*regexp.Regexp
	shapes    map[syntax.Expr]*shape
	terms     map[*syntax.Call][]term
}

func newMemo() memo {
	return memo{
		recursive: map[string]bool{},
		pieces:    map[*syntax.Alt][]piece{},
		numbers:   map[string]*big.Rat{},
		regexes:   map[string]*regexp.Regexp{},
		shapes:    map[syntax.Expr]*shape{},
		terms:     map[*syntax.Call][]term{},
	}
}

func remember[K comparable, V any](known map[K]V, key K, find func() V) V {
	v, ok := known[key]
	if !ok {
		v = find()
		known[key] = v
	}
	return v
}
