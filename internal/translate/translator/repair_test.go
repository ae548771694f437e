package translator

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

func TestThePromptsExamplesPassVerification(t *testing.T) {
	blocks, err := llm.Blocks(instructions)
	if err != nil || len(blocks) != 5 {
		t.Fatalf("%d examples, %v", len(blocks), err)
	}
	for i, sample := range []string{"1\n2 1\n4 0\n", "3\n1 2 5\n3 1 9\n", "2 2\n.R\n#.\n", "3 2\nabc\n1 2 z\n2 1 3\n", "2\n-0.5 4.0\n0\n"} {
		p := &problem{samples: []string{sample}}
		if c := p.verify(t.Context(), blocks[i].Text, LLM); c.fault != nil || len(c.Warnings) > 0 {
			t.Errorf("example %d: %v %v", i+1, c.fault, c.Warnings)
		}
	}
}

func TestAnAimThatDoesNotGenerateIsLeftOut(t *testing.T) {
	const grammar, sound = "input:\n    n\n\n// kept\n1 <= n <= 9\n", "\naim even:\n    n % 2 = 0\n"
	c := new(problem).verify(t.Context(), grammar+"\naim large:\n    n > 9\n"+sound+"\naim unknown:\n    m = 1\n", LLM)
	if c.fault != nil || c.Source != grammar+sound || len(c.Warnings) != 2 {
		t.Errorf("got %v, the warnings %q and\n%s", c.fault, c.Warnings, c.Source)
	}
}
