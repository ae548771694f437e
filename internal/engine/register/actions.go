package register

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
)

func (m *Machine) call(in *Instruction) (ok bool) {
	r, f := m.Registers, m.code.Functions[in.Data]
	var result num.Num
	var err error
	if f.OfString != nil {
		result, err = f.OfString(m.strings[in.B])
	} else {
		m.numbers = m.numbers[:0]
		for _, arg := range in.More {
			m.numbers = append(m.numbers, num.Int(r[arg]))
		}
		result, err = f.Apply(m.numbers)
	}
	r[in.A], ok = result.Int64()
	r[in.A+1] = truth(err != nil)
	return err == nil && ok || errors.Is(err, num.ErrUndefined)
}

func (m *Machine) fold(in *Instruction) (ok bool) {
	r, f := m.Registers, m.code.Functions[in.Data]
	if r[in.C] == 0 {
		return true
	}
	before := num.Int(r[in.A])
	if r[in.A+2] != 0 {
		before = f.Identity
	}
	after, err := f.OfNumbers(before, num.Int(r[in.B]))
	r[in.A], ok = after.Int64()
	r[in.A+1], r[in.A+2] = int64(m.At), 0
	return ok && err == nil
}

func characterOf(text []byte, position int64) int64 {
	if uint64(position-1) >= uint64(len(text)) {
		return -1
	}
	return int64(text[position-1])
}

func (m *Machine) onStrings(in *Instruction) {
	r, text := m.Registers, m.strings[in.B]
	switch in.Op {
	case Spelled:
		if m.strings[in.A] = m.strings[in.A][:0]; uint64(r[in.B]) < uint64(len(m.code.Symbols)) {
			m.strings[in.A] = append(m.strings[in.A], m.code.Symbols[r[in.B]]...)
		}
		r[in.A] = int64(len(m.strings[in.A]))
	case Letter:
		r[in.A], m.strings[in.A] = 1, append(m.strings[in.A][:0], byte(r[in.B]))
	case Compare:
		r[in.A] = int64(bytes.Compare(text, m.strings[in.C]))
	case Magnitude:
		m.strings[in.A] = bytes.TrimPrefix(text, minus)
		r[in.A] = int64(len(m.strings[in.A]))
	case Order:
		r[in.A] = int64(compareNumerals(text, m.strings[in.C]))
	case Match:
		r[in.A] = truth(m.code.Patterns[in.Data].Matches(text, m.Counts(in.More)))
	case Count:
		r[in.A] = m.code.Sets[in.Data].count(text)
	}
}

var minus = []byte("-")

func compareNumerals(a, b []byte) int {
	aNegative, bNegative := truth(bytes.HasPrefix(a, minus)), truth(bytes.HasPrefix(b, minus))
	if aNegative != bNegative {
		return int(bNegative - aNegative)
	}
	return int(1-2*aNegative) * cmp.Or(cmp.Compare(len(a), len(b)), bytes.Compare(a, b))
}

// Counts returns the counts of a pattern's classes, from a pair of registers for each. They are valid until the next call.
func (m *Machine) Counts(pairs []Register) []machine.Span {
	m.counts = m.counts[:0]
	for k := 0; k < len(pairs); k += 2 {
		m.counts = append(m.counts, machine.CountOf(m.Registers[pairs[k]], m.Registers[pairs[k+1]]))
	}
	return m.counts
}

func (s *Set) count(text []byte) (count int64) {
	if s.Few != nil && len(text) > 16 {
		for k := range s.Few {
			count += int64(bytes.Count(text, s.Few[k:k+1]))
		}
		return count
	}
	for _, b := range text {
		count += truth(s.Has(b))
	}
	return count
}

func (m *Machine) onPredicate(in *Instruction) bool {
	r, source := m.Registers, &m.code.Predicates[in.Data]
	p := &m.predicates[in.Shared]
	switch {
	case in.Op == Start:
		*p = openPredicate{m.state.StartPredicate(source.Slot, source.Aggregate, predicate.Between(r[in.A], r[in.B])), m.At}
	case in.Op == Shut:
		m.state.Clear(source.Slot)
		p.Predicate = nil
	case in.Op == Holds:
		r[in.A], r[in.A+1] = truth(p.Predicate != nil && p.Holds()), truth(p.Predicate == nil)
	case p.Predicate != nil && r[in.C] != 0:
		p.at = m.At
		return m.feedList(p, source.Row, in.More) == predicate.None
	}
	return true
}

// feedList gives a row the form that the exact machine would, since both may add to one set.
func (m *Machine) feedList(p predicate.Predicate, forms []Form, row []Register) predicate.Breach {
	if last := len(row) - 1; last < 2 && forms[0].Kind == Number && forms[last].Kind == Number {
		x, _ := m.decode(forms[0], row[0])
		y, _ := m.decode(forms[last], row[last])
		if x.IsInt() && y.IsInt() {
			return p.Add(x.Clamp64(), y.Clamp64())
		}
		return p.AddExact(x, y)
	}
	m.key = m.key[:0]
	for k, form := range forms {
		m.key = m.appendValue(m.key, form, row[k])
	}
	return p.AddKey(m.key)
}
