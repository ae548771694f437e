package validator_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/validator"
)

const array = `input:
    n
    a_1 ... a_n
1 <= n <= 5
1 <= a_i <= 9
`

func ExampleValidate() {
	g := ccfg.MustCompile(array)
	err := validator.Validate(context.Background(), g, strings.NewReader("3\n4 0 7\n"), validator.Options{})
	if verdict, ok := errors.AsType[*validator.Error](err); ok {
		fmt.Println(verdict.Line, verdict.Column, errors.Is(err, validator.ErrInvalid))
	}
	// Output: 2 3 true
}

func ExampleFix() {
	fixed, err := validator.Fix(context.Background(), ccfg.MustCompile(array), []byte("2\r\n4  7 "))
	fmt.Printf("%q %v\n", fixed, err)
	// Output: "2\n4 7\n" <nil>
}
