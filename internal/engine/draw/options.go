package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// DefaultMaxBytes is the limit on one input unless Options sets another.
const DefaultMaxBytes = 256 << 20

// Mode is how numbers are picked from their range.
type Mode uint8

// The modes.
const (
	Random Mode = iota
	Log
	Small
	Edge
	Min
	Max
	Mixed
	Low  // among the least few: about the square root of how many there are
	High // likewise

	lowerHalf
	upperHalf
	leastPositive
	modes
)

// modeNames are the modes as users write them.
var modeNames = []string{"random", "log", "small", "edge", "min", "max", "mixed", "low", "high"}

func (m Mode) String() string { return nameOf(modeNames, int(m)) }

// Shape is a structure that chance would rarely give.
type Shape uint8

// The shapes. Their numbers are fixed.
const (
	NoShape Shape = iota
	Path
	Star
	Caterpillar
	Binary
	Sorted
	Reversed
	Equal
	Few
	Periodic
	OneBig
	ManySmall
	Broom
	Deep
	AlmostSorted
	AlmostEqual
	Zigzag
	Fibonacci
	ThueMorse
	CollidingCPP
	CollidingPython
	Primes
	Composite
	PowersOfTwo
	ShortRanges
	LongRanges
	NestedRanges
	Square
	Skewed
)

// shapeTrait is what a shape is for, and what it does.
type shapeTrait uint8

const (
	ofGraph shapeTrait = 1 << iota
	ofArray
	repeating // an array of a few values
	ofValues
	ofRanges
)

// shapes has each shape as users write it.
var shapes = [...]struct {
	name   string
	traits shapeTrait
}{
	Path: {"path", ofGraph}, Star: {"star", ofGraph}, Caterpillar: {"caterpillar", ofGraph}, Binary: {"binary", ofGraph},
	Broom: {"broom", ofGraph}, Deep: {"deep", ofGraph},

	Sorted: {"sorted", ofArray}, Reversed: {"reversed", ofArray}, AlmostSorted: {"almost-sorted", ofArray}, Zigzag: {"zigzag", ofArray},

	Equal: {"equal", ofArray | repeating}, Few: {"few", ofArray | repeating}, Periodic: {"periodic", ofArray | repeating},
	AlmostEqual: {"almost-equal", ofArray | repeating},
	Fibonacci:   {"fibonacci", ofArray | repeating}, ThueMorse: {"thue-morse", ofArray | repeating},

	CollidingCPP: {"colliding-cpp", ofArray}, CollidingPython: {"colliding-python", ofArray | repeating},

	Primes: {"primes", ofValues}, Composite: {"composite", ofValues}, PowersOfTwo: {"powers-of-two", ofValues},

	ShortRanges: {"short-ranges", ofRanges}, LongRanges: {"long-ranges", ofRanges}, NestedRanges: {"nested-ranges", ofRanges},

	OneBig: {name: "one-big"}, ManySmall: {name: "many-small"}, Square: {name: "square"}, Skewed: {name: "skewed"},
}

var shapeNames = func() (names []string) {
	for _, shape := range shapes {
		names = append(names, shape.name)
	}
	return names
}()

// ShapeNames lists the shapes as users write them.
func ShapeNames() []string { return slices.Clone(shapeNames[1:]) }

func (s Shape) String() string { return nameOf(shapeNames, int(s)) }

func (s Shape) ofGraph() bool  { return shapes[s].traits&ofGraph != 0 }
func (s Shape) ofArray() bool  { return shapes[s].traits&ofArray != 0 }
func (s Shape) repeats() bool  { return shapes[s].traits&repeating != 0 }
func (s Shape) ofValues() bool { return shapes[s].traits&ofValues != 0 }
func (s Shape) ofRanges() bool { return shapes[s].traits&ofRanges != 0 }

// shapesWith lists the shapes that have exactly these traits.
func shapesWith(traits shapeTrait) (list []Shape) {
	for shape, own := range shapes {
		if own.traits == traits {
			list = append(list, Shape(shape))
		}
	}
	return list
}

func nameOf(names []string, i int) string {
	if i >= len(names) {
		return fmt.Sprint(i)
	}
	return names[i]
}

func parseName[T ~uint8](into *T, what string, names []string, name []byte) error {
	i := slices.Index(names, string(name))
	if i < 0 {
		return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.TrimPrefix(strings.Join(names, ", "), ", "))
	}
	*into = T(i)
	return nil
}

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a mode's name.
func (m *Mode) UnmarshalText(name []byte) error { return parseName(m, "mode", modeNames, name) }

// MarshalText returns the shape's name.
func (s Shape) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a shape's name.
func (s *Shape) UnmarshalText(name []byte) error { return parseName(s, "shape", shapeNames, name) }

// Options say what to draw. The zero value draws uniformly.
type Options struct {
	Seed         uint64
	Size, Values Mode
	Shape        Shape
	MaxBytes     int64
	// Modes overrides Size or Values for some variables, which are then drawn
	// before what they depend on. For a string it applies to the length.
	Modes map[*program.Var]Mode
	// Ways and Favours say more of some variables and alternatives.
	Ways    []Way
	Favours []Favour
	// Prefer is taken whenever it can be, with all that leads to it.
	Prefer *program.Alt
	// Patience scales the work after which the sampler gives up, in percent; 0 is 100.
	Patience int

	// Plain is the program whose inputs are wanted, if the one drawn from was compiled for the sampler.
	Plain *program.Program

	// Version selects an earlier way to draw; 0 is the latest.
	Version int

	// Unlowered has the search draw every pass, and Passes counts which engine drew how many. They are for tests.
	Unlowered bool
	Passes    *register.Tally
}
