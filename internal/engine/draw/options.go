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
)

// modeNames are the modes as users write them.
var modeNames = []string{"random", "log", "small", "edge", "min", "max", "mixed"}

func (m Mode) String() string { return nameOf(modeNames, int(m)) }

// Shape is a structure that chance would rarely give.
type Shape uint8

// The shapes: of graphs, of arrays and strings, and of test cases.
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
)

// shapeNames are the shapes as users write them.
var shapeNames = []string{"", "path", "star", "caterpillar", "binary", "sorted", "reversed", "equal", "few", "periodic", "one-big", "many-small"}

func (s Shape) String() string { return nameOf(shapeNames, int(s)) }

func (s Shape) ofGraph() bool { return s >= Path && s <= Binary }
func (s Shape) ofArray() bool { return s >= Sorted && s <= Periodic }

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
	// Prefer is taken whenever it can be, with all that leads to it.
	Prefer *program.Alt
	// Patience scales the work after which the sampler gives up, in percent; 0 is 100.
	Patience int

	// Version selects an earlier way to draw; 0 is the latest.
	Version int

	// Unlowered has the search draw every pass, and Passes counts which engine drew how many. They are for tests.
	Unlowered bool
	Passes    *register.Tally
}
