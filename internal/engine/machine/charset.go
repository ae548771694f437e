package machine

import "encoding/binary"

// CharSet is a set of bytes that can measure a run of them quickly.
type CharSet struct {
	outside [256]uint8 // 1 for a byte that is not a member
	// For a set that is one range of ASCII, adding these to eight bytes sets the
	// top bit of those from its first member on, and of those beyond its last.
	from, beyond uint64
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// NewCharSet returns the set of the bytes of chars, which ascend.
func NewCharSet(chars string) *CharSet {
	set := &CharSet{}
	for b := range set.outside {
		set.outside[b] = 1
	}
	for _, b := range []byte(chars) {
		set.outside[b] = 0
	}
	if n := len(chars); n > 0 && int(chars[n-1]-chars[0]) == n-1 && chars[n-1] < 0x80 {
		set.from, set.beyond = uint64(0x80-chars[0])*eachByte, uint64(0x7f-chars[n-1])*eachByte
	}
	return set
}

// Has reports whether b is a member.
func (c *CharSet) Has(b byte) bool { return c.outside[b] == 0 }

// Run returns how many members text starts with.
func (c *CharSet) Run(text []byte) int {
	rest := text
	for c.from != 0 && len(rest) >= 16 {
		a, b := binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[8:])
		if (a|b|(a+c.beyond)|(b+c.beyond)|^((a+c.from)&(b+c.from)))&topBits != 0 {
			break
		}
		rest = rest[16:]
	}
	for o := &c.outside; len(rest) >= 8; rest = rest[8:] {
		if o[rest[0]]|o[rest[1]]|o[rest[2]]|o[rest[3]]|o[rest[4]]|o[rest[5]]|o[rest[6]]|o[rest[7]] != 0 {
			break
		}
	}
	for len(rest) > 0 && c.Has(rest[0]) {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}
