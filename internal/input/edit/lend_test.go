package edit_test

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

func TestAWordWithALineBreakIsNotTakenForTwoValues(t *testing.T) {
	g := compile(t, "input:\n c k\nc in {\"a\\n7\", \"c\"}\n1 <= k <= 9")
	if err := edit.LenderOf(g.Program()).Lend(t.Context(), []byte("a\n7 3\n"), func(*edit.Input) error { return nil }); err == nil {
		t.Error("the text was read with k = 7")
	}
}
