package draw

import (
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// A value that must be in a set is drawn from the members, each as likely. For a tuple, the first site picks the
// member and the others take their parts of it. A value that must not be in the set is drawn as any other until
// it is not, or else is one that was erased. These are proposals, which the machine checks.

// picked is the member that the latest sites of a tuple are taken from.
type picked struct {
	test  bounds.MemberTest
	key   []byte
	taken uint64 // a bit for each of its values
}

// A suggestion says what the sets have to offer a site.
type suggestion uint8

const (
	noSuggestion suggestion = iota
	suggested
	hopeless
)

const (
	// mostScanned is how many members are looked at for one that suits a site.
	mostScanned = 64
	// followerTries is how often a later value of a tuple is rejected before the line is drawn again.
	followerTries = 3
	// memberTries is how many suggestions the search tries.
	memberTries = 8
)

// membership returns the one of those of s that decides how it is drawn now, or nil.
func (r *run) membership(s *bounds.Site, applies func(k int) bool) (chosen *bounds.Membership) {
	inside := 0
	for k := range s.Memberships {
		switch m := &s.Memberships[k]; {
		case !applies(k):
		case m.Inside && !m.Leads && m.Test == r.picked.test:
			return m
		case m.Inside:
			if inside++; inside == 1 || r.OneIn(inside) {
				chosen = m
			}
		case chosen == nil:
			chosen = m
		}
	}
	return chosen
}

// membershipNow is membership for the search.
func (r *run) membershipNow(s *bounds.Site) *bounds.Membership {
	return r.membership(s, func(k int) bool { return r.box.Holds(s.Memberships[k].Guard) })
}

func (r *run) isMemberNow(s *bounds.Site) bool {
	return slices.ContainsFunc(s.Memberships, func(m bounds.Membership) bool { return m.Inside && r.box.Holds(m.Guard) })
}

// pickFromSet returns the value that a member has for a site, as it is written in a key. tries counts those rejected.
func (r *run) pickFromSet(m *bounds.Membership, tries int, suits func(value []byte) bool) ([]byte, suggestion) {
	follows := !m.Leads && m.Test == r.picked.test
	if follows && tries == 0 {
		for _, place := range m.Places {
			if value := valueAt(m, r.picked.key, place); r.picked.taken>>place&1 == 0 && suits(value) {
				r.picked.taken |= 1 << place
				return value, suggested
			}
		}
	}
	if m.Leads {
		r.picked.test = bounds.MemberTest{}
	}
	set := r.state.History(m.Set)
	switch {
	case m.Binding && (set.Count() == 0 || follows && tries >= followerTries):
		return nil, hopeless
	case !m.Binding && (set.Count() == 0 || r.OneIn(4)):
		return nil, noSuggestion
	}
	first, place := r.Intn(set.Count()), m.Places[0]
	if len(m.Places) > 1 {
		place = m.Places[r.Intn(len(m.Places))]
	}
	for k := range min(set.Count(), mostScanned) {
		key := set.Key((first + k) % set.Count())
		if value := valueAt(m, key, place); suits(value) {
			if m.Leads && len(m.Textual) > 1 {
				r.picked = picked{m.Test, append(r.picked.key[:0], key...), 1 << place}
			}
			return value, suggested
		}
	}
	if m.Binding && set.Count() <= mostScanned && len(m.Places) == 1 {
		return nil, hopeless
	}
	return nil, noSuggestion
}

// valueAt returns the part of key that starts with the value at place.
func valueAt(m *bounds.Membership, key []byte, place int) []byte {
	for _, textual := range m.Textual[:place] {
		if textual {
			_, key = predicate.CutText(key)
		} else {
			_, key = predicate.CutNumber(key)
		}
	}
	return key
}

// suggest returns a value of d for a number or a symbol.
func (r *run) suggest(s *bounds.Site, m *bounds.Membership, d *domain, p proposer, tries int) (v num.Num, outcome suggestion) {
	suits := func(value []byte) bool {
		if s.Kind == bounds.Symbol {
			text, _ := predicate.CutText(value)
			rank, known := r.system.Symbol(string(text))
			v = num.Int(int64(rank))
			return known && d.at(d.rank(v)).Equal(v)
		}
		v, _ = predicate.CutNumber(value)
		v = v.Sub(num.Int(m.Offset)).Mul(s.Scale)
		return d.at(d.rank(v)).Equal(v)
	}
	switch {
	case m == nil || s.Kind == bounds.Length:
		return v, noSuggestion
	case m.Inside:
		_, outcome = r.pickFromSet(m, tries, suits)
		return v, outcome
	case !m.Binding || len(m.Textual) > 1:
		return v, noSuggestion
	}

	const byMode, plenty = 2, 4
	set, size := r.state.History(m.Set), d.last.Add(one).Clamp64()
	// With one value free among so many, it has all but surely come up after this many draws.
	most := int64(plenty)
	if free := size - int64(set.Count()); free > 0 && size < 1<<40 {
		most += size * int64(bits.Len64(uint64(size))) / free
	}
	for k := range most {
		if erased := set.Keys() - set.Count(); k == plenty && erased > 0 && suits(set.Key(set.Count()+r.Intn(erased))) {
			return v, suggested
		}
		if k == byMode {
			p = Random.proposer(false)
		}
		if v = d.value(r.propose(s, p, d)); !set.Has(r.keyOfValue(s, m, v), maxIndex) {
			return v, suggested
		}
	}
	if size > int64(set.Count()) {
		return v, noSuggestion
	}
	// The members may lie outside d, but seldom do.
	for k := int64(0); k < size && size <= mostScanned && lastOfFour(r.try+r.strategy.attempt); k++ {
		if v = d.at(num.Int(k)); !set.Has(r.keyOfValue(s, m, v), maxIndex) {
			return v, suggested
		}
	}
	return v, hopeless
}

// keyOfValue writes a value of s as the member of a set. The result is valid until the next call.
func (r *run) keyOfValue(s *bounds.Site, m *bounds.Membership, v num.Num) []byte {
	if s.Kind == bounds.Symbol {
		r.symbol = predicate.AppendText(r.symbol[:0], []byte(r.system.Symbols[v.Clamp64()]))
	} else {
		r.symbol = predicate.AppendNumber(r.symbol[:0], v.Quo(s.Scale).Add(num.Int(m.Offset)))
	}
	return r.symbol
}

// suggestText appends to room a member for a string whose length is to be in x.
func (r *run) suggestText(m *bounds.Membership, x bounds.Interval, tries int, room []byte) ([]byte, suggestion) {
	if m == nil || !m.Inside {
		return room, noSuggestion
	}
	var text []byte
	_, outcome := r.pickFromSet(m, tries, func(value []byte) bool {
		text, _ = predicate.CutText(value)
		return x.Has(num.Int(int64(len(text))))
	})
	return append(room, text...), outcome
}

// drawMember is search for a site that a set has a say in. Unless it is decided, the search goes on as for any other.
func (r *run) drawMember(s *bounds.Site, accept func(num.Num) bool) (ok, decided bool) {
	u := r.begin()
	for ; u.tries < memberTries; r.undo(&u) {
		m, d := r.membershipNow(s), r.domainOf(s)
		if m == nil || d.isEmpty() {
			break
		}
		v, outcome := r.suggest(s, m, &d, r.proposerOf(s), u.tries)
		if outcome == hopeless {
			return r.end(&u, r.reject(m.Test.Source)), true
		}
		if outcome == noSuggestion {
			v = d.value(r.propose(s, r.proposerOf(s), &d))
		}
		if r.offer(s, v, accept) {
			return r.end(&u, true), true
		}
		if d.last.Sign() == 0 {
			r.undo(&u)
			return r.end(&u, false), true
		}
	}
	return r.end(&u, false), false
}

// drawMemberText is drawMember for a string, which offer prints.
func (r *run) drawMemberText(s *bounds.Site, offer func([]byte) bool) (ok, decided bool) {
	u := r.begin()
	for ; u.tries < memberTries; r.undo(&u) {
		m := r.membershipNow(s)
		text, outcome := r.suggestText(m, r.box.Range(s.Q), u.tries, nil)
		if outcome == hopeless {
			return r.end(&u, r.reject(m.Test.Source)), true
		} else if outcome == noSuggestion {
			break
		}
		if offer(text) {
			return r.end(&u, true), true
		}
		if m.Binding && u.tries == memberTries-1 { // no random string is a member, so the fault lies earlier in the line
			r.undo(&u)
			return r.end(&u, false), true
		}
	}
	return r.end(&u, false), false
}

// heedsSets reports whether a draw is to be in some set, or outside one that chance may well hit.
func (w *writer) heedsSets(source int, r register.Request) bool {
	const sparse = 64
	own := &w.Draws[source]
	for k := range own.Site.Memberships {
		m := &own.Site.Memberships[k]
		if w.machine.Registers[own.Guards[k]] != 0 && (m.Inside || uint64(r.High-r.Low)/sparse <= uint64(w.state.History(m.Set).Count())) {
			return true
		}
	}
	return false
}

// proposeMember is suggest for the register machine. For a string it returns the length, and keeps the text for Spell.
func (w *writer) proposeMember(source int, d *domain, tries int) (v num.Num, outcome suggestion) {
	own := &w.Draws[source]
	m := w.membership(own.Site, func(k int) bool { return w.machine.Registers[own.Guards[k]] != 0 })
	if own.Site.Kind != bounds.Length {
		return w.suggest(own.Site, m, d, w.proposerOf(own.Site), tries)
	}
	w.member, outcome = w.suggestText(m, bounds.Interval{Lo: d.at(num.Num{}), Hi: d.at(d.last)}, tries, w.member[:0])
	w.spellsMember = outcome == suggested
	return num.Int(int64(len(w.member))), outcome
}
