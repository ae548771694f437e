package rapidgen

import (
	"errors"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

func TestMissesEndATestOnlyIfNothingWasEverDrawn(t *testing.T) {
	var never, once inputs
	once.isMiss(nil)
	for k := 1; k <= mostMisses; k++ {
		if never.isMiss(draw.ErrGaveUp) != (k < mostMisses) || !once.isMiss(draw.ErrGaveUp) {
			t.Fatalf("at miss %d", k)
		}
	}
	if !errors.Is(never.refusal(), draw.ErrGaveUp) || once.refusal() != nil {
		t.Errorf("the refusals are %v and %v", never.refusal(), once.refusal())
	}
}
