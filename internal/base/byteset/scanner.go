package byteset

import "encoding/binary"

// Scanner is a Set in the form that measures a run of members quickly.
type Scanner struct {
	outside [256]uint8 // 1 for a byte that is not a member
	// For a set that is one range of ASCII, adding these to eight bytes sets the
	// top bit of those from its first member on, and of those beyond its last.
	from, beyond uint64
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// Scanner compiles s.
func (s Set) Scanner() *Scanner {
	c := &Scanner{}
	for b := range c.outside {
		if !s.Has(byte(b)) {
			c.outside[b] = 1
		}
	}
	if r := s.Ranges(); len(r) == 1 && r[0][1] < 0x80 {
		c.from, c.beyond = uint64(0x80-r[0][0])*eachByte, uint64(0x7f-r[0][1])*eachByte
	}
	return c
}

// Has reports whether b is a member.
func (c *Scanner) Has(b byte) bool { return c.outside[b] == 0 }

// Run returns how many members text starts with.
func (c *Scanner) Run(text []byte) int {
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
