// Package numeral writes and reads numbers as an input holds them: integers, padded integers and decimals.
package numeral

import (
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Spelling is how a variable's numbers are written. The zero value is a plain integer.
type Spelling struct {
	Width                int // of a padded integer, or 0
	MinPlaces, MaxPlaces int // a decimal's digits after the point
}

// Append writes units / 10^MaxPlaces, for an integer units. Zeros at the end are
// dropped down to MinPlaces. For an int64 it allocates only to grow dst.
func (s Spelling) Append(dst []byte, units num.Num) []byte {
	first := len(dst) // of the digits
	if small, fits := units.Int64(); fits {
		dst = strconv.AppendInt(dst, small, 10)
	} else {
		dst = append(dst, units.String()...)
	}
	if dst[first] == '-' {
		first++
	}
	if zeros := max(s.Width, s.MaxPlaces+1) - (len(dst) - first); zeros > 0 {
		dst = append(dst, make([]byte, zeros)...)
		copy(dst[first+zeros:], dst[first:])
		for i := range zeros {
			dst[first+i] = '0'
		}
	}
	point := len(dst) - s.MaxPlaces
	for len(dst) > point+s.MinPlaces && dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	if len(dst) > point {
		dst = slices.Insert(dst, point, '.')
	}
	return dst
}

// Spell returns v, cut off after MaxPlaces.
func (s Spelling) Spell(v num.Num) string {
	units := v.Abs().Mul(num.Pow10(s.MaxPlaces)).Floor()
	if v.Sign() < 0 {
		units = units.Neg()
	}
	return string(s.Append(nil, units))
}

// WithPlaces returns s with exactly so many digits after the point.
func (s Spelling) WithPlaces(places int) Spelling {
	s.MinPlaces, s.MaxPlaces = places, places
	return s
}
