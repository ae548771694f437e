package suite

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepOfAnAimLeavesTimeToTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		p, start := &planner{shared: &shared{}}, time.Now()
		err := p.leavingTime(ctx, func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if err != nil || !p.isCut || time.Since(start) != 2*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestAnAimsLargeTestDoesNotDecideOnInstrumenting(t *testing.T) {
	t.Parallel()
	// On the largest input it takes more steps than the set-up of an instrumented run may.
	right := buildC(t, "right.c", `scanf("%d", &n); for (volatile int i = 0; n > 999 && i < 200000000; i++); puts("0");`)
	o := Options{Seed: 1, Count: 7, Jury: &Jury{Solution: right}}
	s := plan(t, "input:\n n\n a_1 ... a_n\n1 <= n <= 1000\n1 <= a_i <= 10^18\naim odd:\n a_i % 2 = 1\n", o)
	if warnings := fmt.Sprint(s.Warnings); strings.Contains(warnings, "sees only the output") {
		t.Error(warnings)
	}
}
