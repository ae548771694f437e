package parser_test

import (
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/parser"
)

func TestGroupsStayAsTheyWereWritten(t *testing.T) {
	file, err := parser.Parse("g", []byte(`<S> -> ([n])? x(","x|<n> @2)* regex("a")+ [ab]{1} ?`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	file.Inspect(func(n parser.Node) bool {
		if n.Kind() == parser.Group || n.Kind() == parser.Function {
			got = append(got, n.String())
		}
		return true
	})
	if want := []string{`([n])?`, `("," x | <n> @2)*`, `regex("a")+`, `regex("a")`, `[ab]{1}?`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
