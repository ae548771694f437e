package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestALaterTestMayStillCatchAWrongSolution(t *testing.T) {
	t.Parallel()
	p := &planner{shared: &shared{options: Options{Jury: &Jury{}}}, folder: &Folder{}, untimed: t.Context()}
	free := []*catcher{{planner: p, wrong: buildC(t, "wrong.c", `puts("0");`), passed: map[*drawn]bool{}}}
	for k, want := range []string{"0", "1"} {
		p.tests = append(p.tests, &drawn{input: []byte{}, answer: &answer{text: []byte(want)}})
		if untried := free[0].untried(); !slices.Equal(untried, p.tests[k:]) {
			t.Fatalf("%d tests are to be tried", len(untried))
		}
		var err error
		if free, err = p.passing(free); err != nil || len(free) != 1-k || p.tests[k].isNeeded != (k == 1) {
			t.Fatalf("after test %d, %d pass (%v)", k, len(free), err)
		}
	}
}

func TestAnEscapeSaysHowManyTestsWereNotTried(t *testing.T) {
	t.Parallel()
	right := buildC(t, "right.c", `puts("0");`)
	p := &planner{
		shared: &shared{suite: &Suite{}, overtime: mostOvertime}, folder: &Folder{}, untimed: t.Context(),
		tests: []*drawn{{}, {}}, start: time.Now().Add(-time.Hour), time: time.Second,
	}
	p.options = Options{Jury: &Jury{Solution: right}, Wrong: []Wrong{{right, []string{""}}}}
	late, cancel := context.WithDeadline(t.Context(), p.start)
	defer cancel()
	if err := p.catchWrong(late); err != nil {
		t.Fatal(err)
	}
	if warnings := fmt.Sprint(p.suite.Warnings); !strings.Contains(warnings, "before it had run on 2 of the 2 tests") || !p.isCut {
		t.Errorf("got %s", warnings)
	}
}

func TestAnImpossibleTargetIsNotMissedForWantOfTime(t *testing.T) {
	t.Parallel()
	s := plan(t, arrays+"subtask a:\n n <= 1000\n", Options{Time: time.Nanosecond})
	if r := reachOf(s.Folders...); !slices.Contains(r.Unreachable, "a: n = 2000") || !slices.Contains(r.Missed, "a: n = 1000") {
		t.Errorf("got %+v", r)
	}
}
