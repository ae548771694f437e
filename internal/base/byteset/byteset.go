// Package byteset is sets of bytes, and a quick way to measure a run of their members.
package byteset

import "math"

// Set is a value, which can be compared with ==. The zero value is empty.
type Set [4]uint64

// Of returns the set of the bytes of chars.
func Of(chars string) Set {
	var s Set
	for _, b := range []byte(chars) {
		s.Add(b)
	}
	return s
}

// Range returns the bytes from low to high.
func Range(low, high byte) Set {
	var s Set
	for b := int(low); b <= int(high); b++ {
		s.Add(byte(b))
	}
	return s
}

// Digits returns the ten digits.
func Digits() Set { return Range('0', '9') }

// NonASCII returns the bytes of which UTF-8 makes its longer characters.
func NonASCII() Set { return Set{2: math.MaxUint64, 3: math.MaxUint64} }

// Add makes b a member.
func (s *Set) Add(b byte) { s[b/64] |= 1 << (b % 64) }

// Remove takes b out.
func (s *Set) Remove(b byte) { s[b/64] &^= 1 << (b % 64) }

// Has reports whether b is a member.
func (s *Set) Has(b byte) bool { return s[b/64]>>(b%64)&1 != 0 }

// Or returns the members of either set.
func (s Set) Or(t Set) Set { return Set{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]} }

// Meets reports whether two sets share a member.
func (s Set) Meets(t Set) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

// Ranges returns the first and the last byte of each run of members, ascending.
func (s Set) Ranges() [][2]byte {
	var ranges [][2]byte
	for i := range 256 {
		switch b, last := byte(i), len(ranges)-1; {
		case !s.Has(b):
		case last >= 0 && ranges[last][1] == b-1:
			ranges[last][1] = b
		default:
			ranges = append(ranges, [2]byte{b, b})
		}
	}
	return ranges
}
