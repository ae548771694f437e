package grammars_test

import (
	"fmt"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
)

func ExampleSource() {
	if text, ok := grammars.Source("array"); ok {
		fmt.Println(ccfg.MustCompile(text).Subtasks())
	}
	// Output: [small positive]
}
