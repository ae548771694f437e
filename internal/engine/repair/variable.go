package repair

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A variable is one value, or the elements of an array.
type variable struct{ latest, all *element }

// An element is a value, a row of elements, or absent.
type element struct {
	term      *term
	word      *word
	inner     map[int64]*element
	low, high int64
}

// A word is a string that gets a cell for a letter only when a constraint reads it.
type word struct {
	*format
	text    string
	start   int32
	letters []*term
}

// reach returns the element at subs, which it makes exist.
func (v *variable) reach(subs []int64) *element {
	if v.all == nil {
		v.all = new(element)
	}
	e := v.all
	for _, sub := range subs {
		if e.inner == nil {
			e.inner, e.low, e.high = map[int64]*element{}, sub, sub
		}
		if e.inner[sub] == nil {
			e.inner[sub], e.low, e.high = new(element), min(e.low, sub), max(e.high, sub)
		}
		e = e.inner[sub]
	}
	return e
}

func (v *variable) bind(subs []int64, value *element) {
	v.latest = v.reach(subs)
	*v.latest = *value
}

// A reference is what a term needs to find an element.
type reference struct {
	all    *element
	strict uint32
	// target is the element that was found last.
	target *term
}

// outside is the value of an element whose k-th subscript is out of range.
func (ref *reference) outside(k int) value {
	if ref.strict>>k&1 != 0 {
		return value{status: machine.Undefined}
	}
	return missing.value
}

// find returns the element at subs, or else nil and the reason.
func (ref *reference) find(subs []*term) (*element, value) {
	e := ref.all
	if e == nil {
		return nil, absent.value
	}
	for k, sub := range subs {
		if sub.status != machine.OK {
			return nil, sub.value
		}
		at, ok := sub.n.Int64()
		if e = e.inner[at]; e == nil || !ok {
			return nil, ref.outside(k)
		}
	}
	return e, value{}
}

func (r *reader) reference(e *program.Expr) *term {
	v := r.variable(e.Var)
	if e.IsLatest() {
		return r.termOf(v.latest)
	}
	ref, subs := &reference{all: v.all, strict: e.Strict}, r.termsOf(e.Args)
	if slices.ContainsFunc(subs, (*term).canChange) {
		return r.newTerm(term{kind: lookup, args: subs, array: ref})
	}
	found, reason := ref.find(subs)
	if found == nil {
		return &term{value: reason}
	}
	return r.termOf(found)
}

func (s *sheet) lookUp(t *term) value {
	found, reason := t.array.find(t.args)
	if found == nil {
		return reason
	}
	target := s.termOf(found)
	if target.isLet && target.order > t.order {
		return t.array.outside(0) // the validator has not computed it yet
	}
	// An earlier target goes on waking t, which costs less than to take t off its list.
	if t.isLive && target != t.array.target {
		t.array.target = target
		s.watch(t, target)
	}
	return target.value
}

func (s *sheet) termOf(e *element) *term {
	switch {
	case e == nil || e.term == nil && e.word == nil:
		return absent
	case e.term == nil && e.word.text == "":
		e.term = new(term)
	case e.term == nil:
		for k := range len(e.word.text) {
			s.letter(e.word, k)
		}
		e.term = s.newTerm(term{kind: joined, args: e.word.letters})
	}
	return e.term
}

// wordOf returns the word that e always is, or nil.
func (r *reader) wordOf(e *program.Expr) *word {
	if e.Op != program.OpRef {
		return nil
	}
	v := r.variable(e.Var)
	found := v.latest
	if !e.IsLatest() {
		subs := r.termsOf(e.Args)
		if found, _ = (&reference{all: v.all}).find(subs); slices.ContainsFunc(subs, (*term).canChange) {
			return nil
		}
	}
	if found == nil {
		return nil
	}
	return found.word
}

func (s *sheet) letter(w *word, k int) *term {
	if w.letters == nil {
		w.letters = make([]*term, len(w.text))
	}
	if w.letters[k] == nil {
		rank, _ := slices.BinarySearch(w.options, w.text[k:k+1])
		w.letters[k] = s.newCell(&s.letters, w.format, int64(rank), step{start: w.start + int32(k)})
	}
	return w.letters[k]
}

// extent evaluates OpFirst, OpLast or OpPresent.
func (r *reader) extent(e *program.Expr) *term {
	found, _ := (&reference{all: r.variable(e.Var).all}).find(r.termsOf(e.Args))
	switch {
	case e.Op == program.OpPresent && found != nil:
		return yes
	case e.Op == program.OpPresent:
		return no
	case found == nil || found.inner == nil:
		return missing
	case e.Op == program.OpFirst:
		return integer(found.low)
	}
	return integer(found.high)
}
