package ccfg

import (
	"reflect"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/input/values"
)

// An Input is a valid input whose variables can be read as Go values. It comes
// from validator.Parse or from package rapidgen, and is safe for concurrent use.
//
// A variable is a slice for each loop that prints it, in the order of printing
// and from index 0: after `repeat t:`, an `n` is a []int and an `a_i` a [][]int.
// Each item is stored as follows, and anything else, or a number that does not
// fit, is an error:
//
//	an integer    any integer or float type, or big.Int
//	a decimal     a float type, or big.Rat
//	a string      []byte; byte if it is one character
//	any item      string, or an encoding.TextUnmarshaler, as it is spelled
//
// A list of single characters also fits in a string. An item in an alternative
// that was not taken is the zero value, so a pointer to any of these tells it apart.
type Input values.Input

// String returns the text of the input, or of the test case.
func (in *Input) String() string { return string((*values.Input)(in).Text()) }

// GoString returns the text in quotes, which is how rapid shows what it drew.
func (in *Input) GoString() string { return strconv.Quote(in.String()) }

// Cases returns the test cases: the passes of the outermost loops that give each
// pass variables of its own. The variables outside a case are visible from it.
func (in *Input) Cases() []*Input {
	var cases []*Input
	for _, c := range (*values.Input)(in).Cases() {
		cases = append(cases, (*Input)(c))
	}
	return cases
}

// Decode fills the struct that target points to. Each exported field takes the
// variable of its name, in any case, or the one in its `ccfg:"name"` tag; the tag
// "-" skips it. A slice of structs takes the passes of the loop that prints
// their fields, such as test cases or edges.
func (in *Input) Decode(target any) error { return (*values.Input)(in).Decode(target) }

// Get returns a variable of in, as in Get[[]int](in, "a").
func Get[T any](in *Input, name string) (T, error) {
	var v T
	err := (*values.Input)(in).Get(name, reflect.ValueOf(&v).Elem())
	return v, err
}
