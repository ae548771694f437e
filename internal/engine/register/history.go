package register

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// History is the contents of a set or a changing array of the exact machine, as one instruction sees them.
type History struct {
	Slot machine.Slot
	Var  *program.Var
	// Key has the form of each register in More, and Value that of an element.
	Key   []Form
	Value Form
}

func (m *Machine) onHistory(in *Instruction) bool {
	r, source := m.Registers, &m.code.Histories[in.Data]
	switch line, applies := r[in.B], r[in.C] != 0; {
	case in.Op == Contains:
		r[in.A] = truth(applies && m.state.History(source.Var).Has(m.keyOf(source, in.More), line))
	case in.Op == Recall:
		return m.recall(in, source)
	case in.Op == Expect:
		m.expect(source, in.More)
	case in.Op == Members:
		r[in.A] = int64(m.state.History(source.Var).Count())
	case in.Op == Revert:
		m.state.EditHistory(source.Var).Revert(line, m.floors[in.Shared])
	case in.Op == Forget:
		m.state.Clear(source.Slot)
		m.floors[in.Shared] = 0
	case !applies:
	case in.Op == Insert:
		m.state.EditHistory(source.Var).Insert(m.keyOf(source, in.More), line)
	case in.Op == Erase:
		m.state.EditHistory(source.Var).Erase(m.keyOf(source, in.More), line)
	case in.Op == EraseAll:
		m.state.EditHistory(source.Var).EraseAll(line)
	default:
		length := len(m.keyOf(source, in.More))
		m.key = m.appendValue(m.key, source.Value, in.A)
		m.state.EditHistory(source.Var).Store(m.key[:length], m.key[length:], line)
	}
	return true
}

func (m *Machine) expect(source *History, key []Register) {
	// The history that stands for none is shared, and must not be written to.
	if h := m.state.History(source.Var); h.Size() > 0 {
		h.Expect(m.keyOf(source, key))
	}
}

func (m *Machine) recall(in *Instruction, source *History) bool {
	r := m.Registers
	if r[in.A] = r[in.D]; source.Value.Kind == String {
		m.strings[in.A] = m.strings[in.D]
	}
	if r[in.C] == 0 {
		return true
	}
	room := m.element[:]
	if source.Value.Kind == String {
		room = nil // the register goes on pointing there
	}
	switch value, changed := m.state.History(source.Var).Value(room, m.keyOf(source, in.More), r[in.B]); {
	case !changed:
	case len(value) == 0:
		return false
	case source.Value.Kind == String:
		text, _ := predicate.CutText(value)
		return m.encode(source.Value, in.A, num.Num{}, text)
	default:
		n, _ := predicate.CutNumber(value)
		if small, fits := n.Int64(); fits && source.Value == (Form{Scale: 1}) {
			r[in.A] = small
			return true
		}
		return m.encode(source.Value, in.A, n, nil)
	}
	return true
}

// keyOf writes registers as the exact machine would write their values. The result is valid until the next call.
func (m *Machine) keyOf(source *History, row []Register) []byte {
	m.key = m.key[:0]
	for k, form := range source.Key {
		m.key = m.appendValue(m.key, form, row[k])
	}
	return m.key
}

func (m *Machine) appendValue(key []byte, form Form, r Register) []byte {
	if form == (Form{Scale: 1}) {
		return predicate.AppendNumber(key, num.Int(m.Registers[r]))
	}
	n, text := m.decode(form, r)
	if form.Kind == Number {
		return predicate.AppendNumber(key, n)
	}
	return predicate.AppendText(key, text)
}
