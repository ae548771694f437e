package register

import (
	"unsafe"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
)

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// file is the registers, without bounds checks, which took a third of the time.
// Code.Check has made sure that every instruction's are there.
type file struct{ first unsafe.Pointer }

func (f file) at(r Register) *int64 { return (*int64)(unsafe.Add(f.first, uintptr(uint32(r))*8)) }
func (f file) get(r Register) int64 { return *f.at(r) }

// next is safe, since the code ends with an instruction that never goes on.
func (in *Instruction) next() *Instruction {
	return (*Instruction)(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in)))
}

// execute runs the code from its start. It reports whether it came to a halt, and did not bail.
// The switch has the operations that run for every value, and the rest are in perform.
func (m *Machine) execute() bool {
	r := file{unsafe.Pointer(unsafe.SliceData(m.Registers))}
	for in := &m.code.Instructions[1]; ; {
		var ok bool
		switch in.Op {
		case Bail:
			return false
		case Halt:
			return true
		case Jump:

		case RequireLess:
			ok = r.get(in.A) < r.get(in.B)
		case RequireAtMost:
			ok = r.get(in.A) <= r.get(in.B)
		case RequireEqual:
			ok = r.get(in.A) == r.get(in.B)
		case RequireUnequal:
			ok = r.get(in.A) != r.get(in.B)
		case RequireWithin:
			ok = r.get(in.B) <= r.get(in.A) && r.get(in.A) <= r.get(in.C)

		case Next, NextBlock:
			if m.Work++; m.Pos > m.Hard || m.Work >= m.nextPoll && !m.poll() {
				return false
			}
			left := r.get(in.B) - 1
			*r.at(in.B) = left
			if ok = left <= r.get(in.D) || m.Pos > m.Soft && in.Op == NextBlock; ok {
				break
			}
			if *r.at(in.A) += r.get(in.C); in.After != 0 {
				m.putAfter(in.After)
			}
			if in = &m.code.Instructions[in.Else]; in.Op == Batch && left <= fewestRows {
				in = in.next()
			}
			continue
		case Batch:
			if rows := r.get(in.B) - r.get(in.C) - 1; rows >= fewestRows {
				m.runBatches(in, rows)
			}
			ok = true

		case Move:
			*r.at(in.A), ok = r.get(in.B), true
		case Add:
			*r.at(in.A), ok = num.Add64(r.get(in.B), r.get(in.C))
		case Sub:
			*r.at(in.A), ok = num.Sub64(r.get(in.B), r.get(in.C))
		case Mul:
			*r.at(in.A), ok = num.Mul64(r.get(in.B), r.get(in.C))
		case Div:
			*r.at(in.A), ok = formula.Quotient(r.get(in.B), r.get(in.C))
		case Mod:
			*r.at(in.A), ok = formula.Remainder(r.get(in.B), r.get(in.C))
		case Min:
			*r.at(in.A), ok = min(r.get(in.B), r.get(in.C)), true
		case Max:
			*r.at(in.A), ok = max(r.get(in.B), r.get(in.C)), true
		case Less:
			*r.at(in.A), ok = truth(r.get(in.B) < r.get(in.C)), true
		case AtMost:
			*r.at(in.A), ok = truth(r.get(in.B) <= r.get(in.C)), true
		case Equal:
			*r.at(in.A), ok = truth(r.get(in.B) == r.get(in.C)), true
		case Unequal:
			*r.at(in.A), ok = truth(r.get(in.B) != r.get(in.C)), true
		case Select:
			*r.at(in.A), ok = choose(r.get(in.B), r.get(in.C), r.get(in.D)), true
		case Lookup:
			*r.at(in.A), ok = lookUp(m.code.Tables[in.Data], r.get(in.B)), true
		case Character:
			*r.at(in.A), ok = characterOf(m.strings[in.B], r.get(in.C)), true

		case Contains, Recall, Expect, Members, Insert, Erase, EraseAll, Replace, Revert, Forget:
			ok = m.onHistory(in)

		case Bind:
			*r.at(in.A), *r.at(in.A + 1), *r.at(in.A + 2), ok = r.get(in.B), int64(m.At), 0, true
		case Sum:
			*r.at(in.A), ok = num.Add64(r.get(in.A), r.get(in.B)&-r.get(in.C))
			*r.at(in.A + 1) = choose(r.get(in.C), int64(m.At), r.get(in.A+1))
		case Watch:
			if ok = true; r.get(in.C) != 0 {
				*r.at(in.A), *r.at(in.A + 1) = min(r.get(in.A), r.get(in.B)), max(r.get(in.A+1), r.get(in.B))
			}
		case Load:
			result := (*[4]int64)(unsafe.Pointer(r.at(in.A)))
			ok = in.Listed && m.tails[in.Shared].load(r.get(in.More[0])+r.get(in.C), result) || m.loadElement(in)
		case Store:
			if ok = true; !in.Listed {
				m.storeElement(in)
			} else if ok = r.get(in.A) != reserved; ok && !m.tails[in.Shared].extend(r.get(in.More[0]), r.get(in.A)) {
				m.storeInTail(in)
			}
		case Advance:
			ok = !m.tails[in.Shared].advance(r.get(in.More[0]), r.get(in.B), r.at(in.A))
		case Feed:
			if ok = true; m.predicates[in.Data].Predicate != nil && r.get(in.C) != 0 {
				p := &m.predicates[in.Data]
				p.at, ok = m.At, p.Add(r.get(in.A), r.get(in.B)) == predicate.None
			}

		case ReadText:
			ok = m.skip(&in.Text) && m.skipAfter(in.After)
		case ReadLiteral:
			m.At = m.place(m.Pos)
			ok = m.skip(&in.Text) && m.skipAfter(in.After)
		case ReadInteger:
			v, length := integerAt(m.Text, m.Pos)
			*r.at(in.A), m.At = v, m.place(m.Pos)
			m.Pos += length
			ok = length > 0 && r.get(in.B) <= v && v <= r.get(in.C) && m.skipAfter(in.After)
		case ReadDecimal:
			v, length := decimalAt(m.Text[m.Pos:], &m.code.Spellings[in.Data])
			*r.at(in.A), m.At = v, m.place(m.Pos)
			m.Pos += length
			ok = length > 0 && m.skipAfter(in.After)
		case ReadString:
			m.At = m.place(m.Pos)
			ok = m.readString(in) && r.get(in.A) > 0 && m.skipAfter(in.After)
		case Switch:
			in = &m.code.Instructions[m.code.Switches[in.Data].target(m.Text[m.Pos:], m.Forgiven != "")]
			continue

		case PutText:
			m.putText(&in.Text)
			ok = m.putAfter(in.After)
		case PutInteger:
			ok = m.putIntegerBetween(&in.Text, r.get(in.A), in.After)
		case PutDecimal:
			m.putDecimal(r.get(in.A), &m.code.Spellings[in.Data], int(r.get(in.B)))
			ok = m.putAfter(in.After)
		case PutString:
			m.Pos += int(r.get(in.A))
			ok = m.putAfter(in.After)
		case Blank:
			ok = m.blank(in)
		case Spell:
			ok = m.spell(in)
		case Draw, DrawAndPut:
			m.tries, m.dealt = 0, false
			low, high := r.get(in.B), r.get(in.C)
			if ok = low <= high; ok && m.Sources[in.Data].plain && uint64(high-low) < narrow && r.get(in.D) == 1 && len(m.carried) == 0 {
				*r.at(in.A) = low + int64(m.Rand.Narrow(uint64(high-low)+1))
			} else if ok && !m.draw(in) {
				if ok = false; !m.takeHopeless() {
					return false
				}
			}
			if ok && in.Op == DrawAndPut {
				m.putIntegerBetween(&in.Text, r.get(in.A), in.After)
			}
		case Pick:
			*r.at(in.A) = 0
			if c := &m.choices[in.Data]; m.picked != 0 {
				in, m.picked = &m.code.Instructions[m.picked], 0
			} else if c.Even && m.Preferred[in.Data] < 0 && m.Rand.Source == nil {
				in = &m.code.Instructions[c.Targets[m.Rand.Narrow(uint64(len(c.Targets)))]]
			} else {
				in = &m.code.Instructions[m.pick(in.Data, 0)]
			}
			continue
		case Repick:
			*r.at(in.A) |= 1 << r.get(in.B)
			in = &m.code.Instructions[m.pick(in.Data, uint64(r.get(in.A)))]
			continue
		case Redraw:
			if m.tries++; !m.draw(in) {
				return false
			}

		default:
			ok = m.perform(in)
		}
		if ok {
			in = in.next()
		} else {
			in = &m.code.Instructions[in.Else]
		}
	}
}

// choose is Select without a branch to mispredict.
func choose(cond, yes, no int64) int64 { return no ^ (yes^no)&-cond }

// lookUp gives -1 for what is outside the table, as the value of something absent may be.
func lookUp(table []int64, i int64) int64 {
	if uint64(i) >= uint64(len(table)) {
		return -1
	}
	return table[i]
}

// perform does the operations that cost more than a call does, and reports whether one succeeded.
func (m *Machine) perform(in *Instruction) (ok bool) {
	r := m.Registers
	switch in.Op {
	case Pow:
		r[in.A], ok = formula.Power(r[in.B], r[in.C])
		return ok
	case Call:
		return m.call(in)
	case Spelled, Letter, Compare, Magnitude, Order, Match, Count:
		m.onStrings(in)
	case BindText:
		r[in.A], r[in.A+1], r[in.A+2], m.strings[in.A] = r[in.B], int64(m.At), 0, m.strings[in.B]
	case Least, Greatest:
		m.reach(in, r[in.B], r[in.C], m.At)
	case Fold:
		return m.fold(in)
	case Reserve, Present, Extent, Clear:
		m.onArray(in)
	case Start, Shut, FeedList, Holds:
		return m.onPredicate(in)
	case Note:
		r[in.A] |= bitOf(m.code.Tables[in.Data], r[in.B])
	case ReadDigits, ReadNumeral, ReadLetter, ReadWord, ReadOptional, ReadSpace:
		return m.read(in) && m.skipAfter(in.After)
	case PutDigits, PutWord, PutOptional, PutSpace:
		m.put(in)
		m.putAfter(in.After)
	default:
		return m.onChance(in)
	}
	return true
}

func bitOf(members []int64, v int64) (bit int64) {
	for k, member := range members {
		bit |= truth(member == v) << k
	}
	return bit
}

// reach takes v into a min or a max, which keeps the place of the first row that reached it.
func (m *Machine) reach(in *Instruction, v, applies int64, at machine.Place) {
	home := m.Registers[in.A : in.A+3]
	if applies != 0 && (home[2] != 0 || in.Op == Least && v < home[0] || in.Op == Greatest && v > home[0]) {
		home[0], home[1], home[2] = v, int64(at), 0
	}
}
