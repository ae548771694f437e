package ccfg_test

import (
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/ccfg"
)

func ExampleCompile() {
	_, err := ccfg.Compile(`input:
    n
    a_1 ... a_n
a_i < a_i+1`)
	if faults, ok := errors.AsType[*ccfg.Error](err); ok {
		for _, d := range faults.Diagnostics {
			fmt.Printf("line %d: %s\n", d.Line, d.Hint)
		}
	}
	// Output: line 4: for the neighbouring element, write a_{i+1}
}

func ExampleGrammar_Where() {
	g := ccfg.MustCompile(`
		input:
		    n
		1 <= n <= 10^9`)
	even, err := g.Where("n % 2 = 0")
	if err != nil {
		panic(err)
	}
	fmt.Print(even)
	// Output:
	// input:
	//     n
	// 1 <= n <= 10^9
	// n % 2 = 0
}
