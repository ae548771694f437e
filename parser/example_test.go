package parser_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/ccfg-lang/ccfg-go/parser"
)

func Example() {
	file, err := parser.Parse("array.ccfg", []byte("input:\n\tn\n\ta_1 … a_n\n1≤n≤2×10^5 // pasted\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(file)
	// Output:
	// input:
	//     n
	//     a_1 ... a_n
	// 1 <= n <= 2*10^5  // pasted
}

func ExampleFile_Inspect() {
	file, err := parser.Parse("pair.ccfg", []byte("input:\n    n k\n1 <= k <= min(n, 9)\n"))
	if err != nil {
		log.Fatal(err)
	}
	file.Inspect(func(n parser.Node) bool {
		fmt.Printf("%v %s %q\n", n.Position(), n.Kind(), n.Name())
		return n.Kind() != parser.Rule
	})
	// Output:
	// pair.ccfg:1:1 rule "input"
	// pair.ccfg:3:1 constraint ""
	// pair.ccfg:3:1 literal ""
	// pair.ccfg:3:6 name "k"
	// pair.ccfg:3:11 function "min"
	// pair.ccfg:3:15 name "n"
	// pair.ccfg:3:18 literal ""
}

func ExampleError() {
	_, err := parser.Parse("bad.ccfg", []byte("input:\n    n, m\nn <= 2m\n"))
	if problem, ok := errors.AsType[*parser.Error](err); ok {
		for _, d := range problem.Diagnostics {
			fmt.Println(d.Line, d.Column, d.Message)
		}
	}
	// Output:
	// 2 6 unexpected ","
	// 3 7 unexpected "m"
}
