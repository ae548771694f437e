package translate_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ccfg-lang/ccfg-go/translate"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func Example() {
	const statement = `Input
The first line contains one integer n (1 ≤ n ≤ 100).
The second line contains n distinct integers a_1, a_2, ..., a_n (1 ≤ a_i ≤ 10^9).`

	ctx := context.Background()
	result, err := translate.Translate(ctx, statement, translate.Options{Samples: []string{"3\n5 1 4\n"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("engine:", result.Engine, "unparsed:", result.Unparsed)
	for _, input := range []string{"2\n7 8\n", "2\n7 7\n"} {
		err := validator.Validate(ctx, result.Grammar, strings.NewReader(input), validator.Options{})
		fmt.Printf("%q is valid: %v\n", input, err == nil)
	}
	// Output:
	// engine: rules unparsed: []
	// "2\n7 8\n" is valid: true
	// "2\n7 7\n" is valid: false
}
