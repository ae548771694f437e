package validator_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func ExampleParse() {
	g := ccfg.MustCompile(`
input:
    n
    for i in 1..n-1:
        u_i v_i
2 <= n <= 100
tree(1..n, u_i, v_i)
`)
	in, err := validator.Parse(context.Background(), g, strings.NewReader("3\n1 2\n1 3\n"), validator.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var tree struct {
		N     int
		Edges []struct{ U, V int }
	}
	if err := in.Decode(&tree); err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.N, tree.Edges)
	// Output: 3 [{1 2} {1 3}]
}
