package register

import (
	"math"
	"math/bits"
	"slices"
)

// Host is the sampler, which makes every choice that is not uniform. A method that returns false bails.
type Host interface {
	// Propose returns a value for Sources[source].
	Propose(source int, r Request) (int64, bool)
	// Window returns the part of r in which all of Propose's values lie and are as likely, if there is one.
	Window(source int, r Request) (Request, bool)
	// Spell fills a string. counts are for Machine.Counts.
	Spell(source int, text []byte, counts []Register) bool
	// AppendNumeral appends a number that need not be an int64.
	AppendNumeral(source int, text []byte) []byte
	// Plan sets the Sources and the Budgets of an inner loop, from the registers known and into those from results on.
	Plan(loop int, known []Register, results Register) bool
	// SpellAtOnce fills the string whose characters that loop would draw, if it need not go one by one.
	SpellAtOnce(loop int, text []byte) bool
	// Unplan drops the plans that were made in a pass of that loop.
	Unplan(loop int)
	// Rewind drops the plans of all loops that have not ended.
	Rewind()
}

// Request asks for a value from Low to High, that is a multiple of Step above Low.
type Request struct {
	Low, High, Step int64
	// Pace is how many passes follow, if the values rise from pass to pass, and the opposite if they fall.
	Pace int64
	// Tries counts the values that were rejected. Dealt means that the first came from the Table.
	Tries int
	Dealt bool
}

// Source says where one Draw gets its values.
type Source struct {
	// Uniform means that each value within the limits is as likely. Otherwise the host proposes.
	Uniform bool
	// Bounded means that a limit at an end of int64 is meant, and does not stand for none.
	Bounded bool
	// Members, if set, are all the values that may be drawn, ascending.
	Members []int64
	// Lower and Higher make the value that many places from each end, among Lower+Higher+1 that are drawn.
	Lower, Higher int
	// Table, if set, deals the values while it has any.
	Table *Table
	// Letters, if set, are those from which each character of a string is drawn alike.
	Letters string

	// plain and leastOfTwo mark the commonest sources, such as those of r and l in `l r`.
	plain, leastOfTwo bool
}

// SetSource sets Sources[i].
func (m *Machine) SetSource(i int, s Source) {
	simple := s.Uniform && s.Members == nil && s.Lower == 0 && s.Table == nil && m.Rand.Source == nil
	s.plain, s.leastOfTwo = simple && s.Higher == 0, simple && s.Higher == 1
	m.Sources[i] = s
}

// Table is values that were planned together.
type Table struct {
	Values []int64
	// Unpack, if set, stands in for Values, and gives the rows from one on.
	Unpack     func(dst []int64, from int)
	Rows, Next int
	// Shared means that several Sources deal from it.
	Shared bool
}

func (t *Table) deal(dst []int64) {
	if t.Unpack != nil {
		t.Unpack(dst, t.Next)
	} else {
		copy(dst, t.Values[t.Next:])
	}
}

// narrow is the width below which a range needs no rejection: its bias is under 2^-24.
const narrow = 1 << 40

// A value is drawn again this often before its pass bails. The search is the better judge of any other mode.
const (
	uniformTries = 24
	otherTries   = 4
)

// takeHopeless reports whether the host has just refused a value for good.
func (m *Machine) takeHopeless() (hopeless bool) {
	hopeless, m.Hopeless = m.Hopeless, false
	return hopeless
}

// draw is Draw or Redraw for whatever is not plain.
func (m *Machine) draw(in *Instruction) bool {
	r, s := m.Registers, &m.Sources[in.Data]
	request := Request{Low: r[in.B], High: r[in.C], Step: r[in.D]}
	if m.takeCarried(in, &request) {
		return true
	}
	if width := uint64(request.High - request.Low); s.leastOfTwo && request.Low <= request.High && width < narrow && request.Step == 1 && m.tries == 0 {
		r[in.A] = request.Low + int64(min(m.Rand.Narrow(width+1), m.Rand.Narrow(width+1)))
		return true
	}
	if t := s.Table; t != nil && m.tries == 0 && t.Next < t.Rows {
		t.deal(r[in.A : in.A+1])
		t.Next++
		if m.dealt = true; s.allows(&request, r[in.A]) {
			return true
		}
		m.tries++
	}
	if len(in.More) > 0 {
		request.Pace = r[in.More[0]]
	}
	most := otherTries
	if s.Uniform && !m.dealt {
		most = uniformTries
	}
	for request.Dealt = m.dealt; m.tries <= most; m.tries++ {
		if request.Tries = m.tries; !m.propose(int(in.Data), &request, &r[in.A]) {
			return false
		}
		if s.allows(&request, r[in.A]) {
			return true
		}
	}
	return false
}

func (m *Machine) propose(source int, r *Request, into *int64) (ok bool) {
	s := &m.Sources[source]
	if !s.isFinite(r) {
		return false
	}
	if s.Uniform && !r.Dealt && m.Rand.Source == nil {
		return m.drawUniformly(s, r, into)
	}
	*into, ok = m.Host.Propose(source, *r)
	return ok
}

// allows also keeps a value of its type, which no action checks.
func (s *Source) allows(r *Request, v int64) bool {
	return r.Low <= v && v <= r.High && (s.Members == nil || s.isMember(v))
}

func (s *Source) isMember(v int64) bool {
	_, found := slices.BinarySearch(s.Members, v)
	return found
}

// within returns the Members from low to high.
func (s *Source) within(low, high int64) []int64 {
	members := s.Members
	if low > members[0] || high < members[len(members)-1] {
		from, _ := slices.BinarySearch(members, low)
		to, found := slices.BinarySearch(members, high)
		members = members[from : to+int(truth(found))]
	}
	return members
}

func (m *Machine) drawUniformly(s *Source, r *Request, into *int64) bool {
	if s.Members != nil {
		members := s.within(r.Low, r.High)
		if len(members) > 0 {
			*into = members[m.Rand.Ranked(uint64(len(members)), s.Lower, s.Higher)]
		}
		return len(members) > 0
	}
	last := uint64(r.High - r.Low)
	if r.Step != 1 {
		last /= uint64(r.Step)
	}
	*into = r.Low + r.Step*int64(m.Rand.Ranked(last+1, s.Lower, s.Higher))
	return true
}

// Weigh gives the alternatives of Choices[k] other weights, or with nil their own.
func (m *Machine) Weigh(k int, weights []uint64) {
	c := &m.choices[k]
	if *c = m.code.Choices[k]; weights != nil {
		c.Weights, c.Total, c.Even = weights, 0, false
		for _, weight := range weights {
			c.Total += weight
		}
	}
}

// pick returns the target of an alternative that is not excluded, or else 0, which bails.
func (m *Machine) pick(choice int32, excluded uint64) int32 {
	c := &m.choices[choice]
	if k := m.Preferred[choice]; k >= 0 && excluded>>k&1 == 0 {
		return c.Targets[k]
	}
	total := c.Total
	for rest := excluded; rest != 0; rest &= rest - 1 {
		total -= c.Weights[bits.TrailingZeros64(rest)]
	}
	if total == 0 {
		return 0
	}
	// Counting the alternatives that the draw lies beyond takes no branch that chance decides.
	point, k := int64(0), int64(0)
	if m.Rand.Source == nil {
		point = int64(m.Rand.Narrow(total))
	} else {
		point = int64(m.Rand.Below(total))
	}
	for i, weight := range c.Weights {
		point -= int64(weight & (excluded>>(i&63)&1 - 1))
		k += truth(point >= 0)
	}
	return c.Targets[k]
}

// decide takes the first option that is possible, from a random one on.
func (m *Machine) decide(in *Instruction) bool {
	r, options := m.Registers, len(in.More)/3
	start := m.Rand.Intn(options)
	for k := range options {
		if option := in.More[(start+k)%options*3:]; r[option[0]] != 0 {
			r[in.A], r[in.A+1] = r[option[1]], r[option[2]]
			return true
		}
	}
	r[in.A], r[in.A+1] = math.MinInt64, math.MaxInt64
	return true
}

func (m *Machine) spell(in *Instruction) bool {
	if s := &m.Sources[in.Data]; s.Letters != "" && m.tries == 0 && !m.dealt {
		m.Rand.Spell(m.strings[in.A], s.Letters)
		return true
	}
	return m.Host.Spell(int(in.Data), m.strings[in.A], in.More)
}

func (m *Machine) onChance(in *Instruction) bool {
	r, data := m.Registers, int(in.Data)
	switch in.Op {
	case Coin:
		r[in.A] = int64(m.Rand.Below(2))
	case Decide:
		return m.decide(in)
	case SpellNumeral:
		text := m.Host.AppendNumeral(data, m.Text[m.Pos:m.Pos])
		r[in.A], m.strings[in.A] = int64(len(text)), text
		return len(text) > 0 && len(text) <= m.Hard-m.Pos
	case SetLetter:
		m.strings[in.A][r[in.B]-1] = m.code.Symbols[r[in.C]][0]
	case Plan:
		return m.Host.Plan(data, in.More, in.A)
	case SpellAtOnce:
		return !m.Host.SpellAtOnce(data, m.strings[in.A])
	case Unplan:
		m.Host.Unplan(data)
	case Allot:
		m.Budgets[data].allot(r[in.A:in.A+4], r[in.B]-1)
	case Spend:
		return m.Budgets[data].spend(r[in.A])
	case Spent:
		r[in.A] = m.Budgets[data].Spent
	default:
		panic("register: no such operation as " + in.Op.String())
	}
	return true
}
