package register

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

// tail is the latest elements of a list of integers, which the State has yet to
// be given. To store the next one, or to load d_{i-1}, then costs what a register
// does; and an array that lives for one pass need never reach the State.
type tail struct {
	first  int64 // the subscript of values[0]
	values []int64
	places []machine.Place // beside them, if the State wants those
	// hasReserved means that some of the values may be reserved.
	hasReserved bool
	// isWhole means that the State has the list, and no element of it.
	isWhole bool
	// isFixed means that the code never changes the list. Then seen is its cells in the State, from the subscript first on.
	isFixed bool
	seen    []int64
}

// tailsOf returns one for each of the Arrays.
func tailsOf(code *Code) []tail {
	tails := slices.Repeat([]tail{{isFixed: true}}, len(code.Arrays))
	for _, in := range code.Instructions {
		if in.Op == Store || in.Op == Reserve || in.Op == Clear {
			tails[in.Shared].isFixed = false
		}
	}
	return tails
}

// empty drops the elements.
func (t *tail) empty() { *t = tail{values: t.values[:0], places: t.places[:0], isFixed: t.isFixed} }

// reserved stands in a tail for an element that is only reserved. To store that integer bails.
const reserved = math.MinInt64

// longestTail keeps a tail in the cache.
const longestTail = 1 << 10

// load is Load from the tail, and reports whether the element was there.
func (t *tail) load(sub int64, result *[4]int64) bool {
	at := uint64(sub - t.first)
	if at >= uint64(len(t.values)) || t.values[at] == reserved {
		return false
	}
	result[3], result[2], result[1], result[0] = 0, 0, 0, t.values[at]
	return true
}

// extend is Store for the next element, if the tail has room for it and wants no place.
func (t *tail) extend(sub, v int64) bool {
	n := len(t.values)
	if sub-t.first != int64(n) || n >= cap(t.values) || n >= longestTail || cap(t.places) > 0 {
		return false
	}
	t.values = t.values[:n+1]
	t.values[n] = v
	return true
}

// advance is load, a sum and extend, if all three succeed.
func (t *tail) advance(sub, by int64, result *int64) bool {
	n := len(t.values)
	if n == 0 || sub-t.first != int64(n) || n >= min(cap(t.values), longestTail) || cap(t.places) > 0 {
		return false
	}
	before := t.values[n-1]
	if *result = before + by; (*result < before) != (by < 0) || min(before, *result) == reserved {
		return false
	}
	t.values = t.values[:n+1]
	t.values[n] = *result
	return true
}

// reserveInTail makes room for the element that an instruction names, and returns its position.
func (m *Machine) reserveInTail(in *Instruction) int {
	t, sub := &m.tails[in.Shared], m.Registers[in.More[0]]
	at := uint64(sub - t.first)
	if at > uint64(len(t.values)) || at >= longestTail {
		if len(t.values) > 0 {
			m.flush(in.Shared)
		}
		t.first, at = sub, 0
	}
	if at == uint64(len(t.values)) {
		t.values = append(t.values, reserved)
	}
	return int(at)
}

func (m *Machine) storeInTail(in *Instruction) {
	t, at := &m.tails[in.Shared], m.reserveInTail(in)
	if t.values[at] = m.Registers[in.A]; m.Host == nil && m.code.Arrays[in.Shared].Var.Keep < 0 {
		t.places = append(t.places[:min(at, len(t.places))], m.At)
	}
}

// flush gives the State the tail of Arrays[id].
func (m *Machine) flush(id int32) {
	t, a := &m.tails[id], &m.code.Arrays[id]
	if t.isWhole = false; len(t.values) == 0 {
		return
	}
	var places []machine.Place
	if len(t.places) == len(t.values) {
		places = t.places
	}
	array, run := m.state.Array(a.Slot, a.Var), t.values
	if t.hasReserved {
		// Nothing reads further back than Keep, so any integer will do there. The latest may only be reserved.
		run = run[:max(len(run)-a.Var.Keep-2, 0)]
		clear(run)
	}
	m.subs = append(m.subs[:0], t.first)
	array.SetRun(m.subs, 1, run, places)
	for k := len(run); k < len(t.values); k++ {
		if m.subs[0] = t.first + int64(k); t.values[k] == reserved {
			array.Reserve(m.subs)
		} else {
			array.SetInt(m.subs, t.values[k], 0)
		}
	}
	t.empty()
}

// locate returns the array of an instruction, as the State has it, and the subscripts.
func (m *Machine) locate(in *Instruction, subs []Register) (*Array, []int64) {
	m.flush(in.Shared)
	m.subs = m.subs[:0]
	for _, r := range subs {
		m.subs = append(m.subs, m.Registers[r])
	}
	return &m.code.Arrays[in.Data], m.subs
}

func (m *Machine) loadElement(in *Instruction) bool {
	result := m.Registers[in.A : in.A+4]
	if t := &m.tails[in.Shared]; t.isWhole && !t.hasReserved && m.code.Arrays[in.Data].Strict == 0 {
		// This is a_{i-1} in the first pass, for which a short list need not go to the State.
		result[0], result[1], result[2], result[3] = 0, 1, 0, 0
		return !in.Insists
	}
	if t := &m.tails[in.Shared]; t.isFixed && in.Listed {
		if t.seen == nil {
			t.first, t.seen = m.state.Ints(m.code.Arrays[in.Data].Slot, nil)
		}
		if at := uint64(m.Registers[in.More[0]] + m.Registers[in.C] - t.first); at < uint64(len(t.seen)) && t.seen[at] >= machine.LeastInt {
			result[0], result[1], result[2], result[3] = t.seen[at], 0, 0, 0
			return true
		}
	}
	a, subs := m.locate(in, in.More)
	if in.Listed {
		subs[0] += m.Registers[in.C]
	}
	found, status := m.state.Find(a.Slot, subs, a.Strict)
	result[1], result[2], result[3] = truth(status == machine.Missing), truth(status == machine.Absent), truth(status == machine.Undefined)
	switch {
	case status != machine.OK:
		if result[0] = 0; a.Kind == String {
			m.strings[in.A] = nil
		}
		return !in.Insists
	case a.Kind == Number && a.Scale == 1:
		v, fits := found.Number().Int64()
		result[0] = v
		return fits
	case a.Kind == Number:
		return m.encode(a.Form, in.A, found.Number(), nil)
	}
	return m.encode(a.Form, in.A, num.Num{}, found.Text())
}

func (m *Machine) storeElement(in *Instruction) {
	a, subs := m.locate(in, in.More)
	array := m.state.Array(a.Slot, a.Var)
	if a.Kind == Number && a.Scale == 1 {
		array.SetInt(subs, m.Registers[in.A], m.At)
	} else if n, text := m.decode(a.Form, in.A); a.Kind == Number {
		array.SetNumber(subs, n, m.At)
	} else {
		array.SetText(subs, text, m.At)
	}
}

func (m *Machine) onArray(in *Instruction) {
	if in.Op == Reserve && in.Listed && len(in.More) == 1 && m.code.Arrays[in.Data].Var.Keep >= 0 {
		m.reserveInTail(in)
		m.tails[in.Shared].hasReserved = true
		return
	}
	t := &m.tails[in.Shared]
	if in.Op == Clear {
		t.empty()
	}
	r := m.Registers
	switch a, subs := m.locate(in, in.More); in.Op {
	case Reserve:
		array := m.state.Array(a.Slot, a.Var)
		t.isWhole = in.Listed && len(subs) == 0 && array.Size() == 0
		array.Reserve(subs)
	case Clear:
		m.state.Clear(a.Slot)
	case Present:
		found, _ := m.state.Find(a.Slot, subs, 0)
		r[in.A] = truth(found.Exists())
	case Extent:
		var ok bool
		if found, status := m.state.Find(a.Slot, subs, 0); status == machine.OK {
			r[in.A], r[in.A+1], ok = found.Extent()
		}
		r[in.A+2] = truth(!ok)
	}
}
