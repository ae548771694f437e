package build

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A limit is safe if it is twice the time of what must pass, and what must fail takes half as long again.
// To know the second, a slow solution is run under a stretched limit.
const (
	stretch = 3
	// mostSlowRuns bounds those in one group that pass the real limit.
	mostSlowRuns = 6
)

// Advice is on the time limit.
type Advice struct {
	Limit time.Duration
	// Fast is the slowest that must pass, and Slow the fastest that must not, or nil.
	Fast Timing
	Slow *Timing
	// Suggested is 0 if the gap between them has no safe limit.
	Suggested time.Duration
}

// A Timing is what a solution takes on the test where it is slowest.
type Timing struct {
	Of    string
	Time  time.Duration
	IsCut bool // it takes longer still

	// failsAnyway means that more time only shows another fault, so no limit lets it pass.
	failsAnyway bool
}

func (t Timing) String() string {
	if t.IsCut {
		return fmt.Sprintf("%s takes over %.2f s", t.Of, t.Time.Seconds())
	}
	return fmt.Sprintf("%s takes %.2f s", t.Of, t.Time.Seconds())
}

func (a *Advice) String() string {
	text := fmt.Sprintf("The time limit is %v; ", a.Limit)
	switch {
	case a.Suggested == 0:
		return text + fmt.Sprintf("none is safe, since %v and %v.", a.Fast, a.Slow)
	case a.Slow == nil:
		return text + fmt.Sprintf("%v is suggested, since %v. No solution fails for its time alone.", a.Suggested, a.Fast)
	}
	return text + fmt.Sprintf("%v is suggested, since %v and %v.", a.Suggested, a.Fast, a.Slow)
}

// suggest returns the least round limit of a second or more that is generous, or else the greatest that is safe.
func suggest(fast time.Duration, slow *Timing) (limit time.Duration) {
	for next := 100 * time.Millisecond; slow == nil || 3*next <= 2*slow.Time; next = rounder(next) {
		if next >= 2*fast {
			limit = next
		}
		if next >= max(time.Second, 3*fast) {
			break
		}
	}
	if limit == 0 { // the gap may lie between two round limits
		if tenths := (2 * slow.Time / 3).Truncate(100 * time.Millisecond); tenths >= 2*fast {
			return tenths
		}
	}
	return limit
}

func rounder(limit time.Duration) time.Duration {
	switch {
	case limit < time.Second:
		return limit + 100*time.Millisecond
	case limit < 3*time.Second:
		return limit + 500*time.Millisecond
	}
	return limit + time.Second
}

func (b *builder) adviseOnTime(ctx context.Context) error {
	a := &Advice{Limit: b.Judging.Limits.OrDefaults().Time, Fast: Timing{Of: b.main.File}}
	for _, s := range b.result.Solutions {
		b.bar.Status("timing " + s.File)
		timings, err := b.timeOuts(ctx, s)
		if err != nil {
			return err
		}
		e, needs := s.Expected, Timing{Of: s.File, Time: s.needs}
		switch {
		case e.Points != nil:
			needs.Of += " in " + s.needsIn
		case e.IsAccepted() && timings != nil:
			needs = Timing{Of: s.File, Time: s.Time, IsCut: s.IsCut}
		case e.Verdict == runner.TimeLimit && s.Failure == nil:
			timings = []Timing{needs}
		case e.Verdict == runner.TimeLimit && timings != nil:
			timings = []Timing{{Of: s.File, Time: s.Time, IsCut: s.IsCut}}
		}
		if (e.IsAccepted() || e.Points != nil && s.AsExpected) && needs.Time > a.Fast.Time {
			a.Fast = needs
		}
		for _, t := range timings {
			isMeant := e.Verdict == runner.TimeLimit || s.AsExpected && (e.Rejected || e.Points != nil)
			if isMeant && !t.failsAnyway && (a.Slow == nil || t.Time < a.Slow.Time) {
				a.Slow = &t
			}
		}
	}
	a.Suggested, b.result.TimeLimit = suggest(a.Fast.Time, a.Slow), a
	switch {
	case a.Suggested == 0:
		b.warnf("there is no safe gap for a time limit: %v, and %v", a.Fast, a.Slow)
	case 2*a.Fast.Time > a.Limit:
		b.warnf("%v, which is more than half the time limit", a.Fast)
	case a.Slow != nil && a.Slow.Time >= a.Limit && 2*a.Slow.Time < 3*a.Limit:
		b.warnf("%v, so it may pass on a faster machine", a.Slow)
	}
	return nil
}

// timeOuts times a solution in each group that it fails for its time, and corrects its Time.
func (b *builder) timeOuts(ctx context.Context, s *Solution) (timings []Timing, err error) {
	for group, failure := range s.Groups {
		if group == len(b.subtasks) {
			failure = s.Failure
		}
		if failure == nil || failure.Verdict != runner.TimeLimit {
			continue
		}
		t, err := b.timeIn(ctx, s, group, failure.test)
		if err != nil {
			return nil, err
		}
		if s.Expected.Points != nil {
			t.Of += " in " + b.result.Groups[group]
		}
		if timings = append(timings, t); t.Time >= s.Time {
			s.Time, s.IsCut = t.Time, t.IsCut
		}
	}
	return timings, nil
}

// timeIn tries the tests from the known slow one on. It takes them from both ends in turn,
// since a brute force may crash at once on the longest.
func (b *builder) timeIn(ctx context.Context, s *Solution, group int, slow *Test) (Timing, error) {
	limits := b.Judging.Limits.OrDefaults()
	limit := limits.Time
	limits.Time *= stretch
	var tests []*Test
	rest := b.members(group)
	for rest = rest[slices.Index(rest, slow):]; len(rest) > 0; rest = rest[:len(rest)-1] {
		tests = append(tests, rest[len(rest)-1])
		slices.Reverse(rest[:len(rest)-1])
	}
	// A solution that sleeps uses no CPU time, but the limit is known to be passed.
	timing, slowRuns := Timing{Of: s.File, Time: limit}, 0
	err := b.scan(ctx, s, tests, limits, func(_ *Test, o outcome) bool {
		if timing.Time = max(timing.Time, o.CPU); o.CPU > limit {
			slowRuns++
		}
		if o.is(runner.TimeLimit) {
			timing.Time = limits.Time
		}
		isOtherFault := !o.is(runner.OK) && !o.is(runner.TimeLimit)
		timing.failsAnyway = isOtherFault && s.Expected.Verdict != runner.TimeLimit
		timing.IsCut = o.is(runner.TimeLimit) || timing.failsAnyway || slowRuns == mostSlowRuns
		return !timing.IsCut
	})
	return timing, err
}
