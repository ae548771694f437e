package sampler

import (
	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Mode is how numbers are picked from what the constraints allow.
type Mode uint8

// The modes.
const (
	Random Mode = iota // uniformly
	Log                // every magnitude alike
	Small              // about ten at most, or as near as the bounds allow
	Edge               // at and beside the bounds
	Min                // the least
	Max                // the greatest
	Mixed              // one of the others, chosen anew for each input
)

// String returns the name that the command's flags use, such as "small".
func (m Mode) String() string { return draw.Mode(m).String() }

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return draw.Mode(m).MarshalText() }

// UnmarshalText reads a mode's name.
func (m *Mode) UnmarshalText(name []byte) error { return (*draw.Mode)(m).UnmarshalText(name) }

// Shape is a structure that chance would rarely give. The zero value asks for none. There
// are more than the constants here: Shapes lists them, and UnmarshalText reads their names.
type Shape uint8

// The shapes.
const (
	Path        Shape = iota + 1 // of a tree, or of a graph's first edges
	Star                         // likewise
	Caterpillar                  // a path with leaves on it
	Binary                       // a complete binary tree
	Sorted                       // of an array or a string
	Reversed                     // sorted downwards
	Equal                        // one value throughout
	Few                          // two or three different values
	Periodic                     // two or three values in turn
	OneBig                       // as few test cases as can be, one of them large
	ManySmall                    // many small test cases
)

// String returns the name that the command's flag uses, such as "one-big".
func (s Shape) String() string { return draw.Shape(s).String() }

// MarshalText returns the shape's name.
func (s Shape) MarshalText() ([]byte, error) { return draw.Shape(s).MarshalText() }

// UnmarshalText reads a shape's name.
func (s *Shape) UnmarshalText(name []byte) error { return (*draw.Shape)(s).UnmarshalText(name) }

// Shapes returns the shapes that g has a place for.
func Shapes(g *ccfg.Grammar) []Shape {
	var shapes []Shape
	for _, shape := range draw.Shapes((*core.Grammar)(g).Program()) {
		shapes = append(shapes, Shape(shape))
	}
	return shapes
}
