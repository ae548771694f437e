package draw

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"
)

// countdown ends once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// A manifest records the seed, so an input that depended on when the time ran out could not be made again.
func TestADrawThatIsCutShortGivesNoOtherInput(t *testing.T) {
	const long = "n = 70000\n1 <= a_i <= 10^6\n"
	for source, o := range map[string]Options{
		arrayOf + long + "distinct(a_i)\n": {},
		// Only a repair gives a long one.
		"input:\n n\n a_1 ... a_n\n1 <= n <= 33000\npermutation(1..n,a_i)\nconnected(1..n, i, a_i)\n": {MaxBytes: 600, Patience: 2},
		"input:\n n\n for i in 1..n:\n  u_i v_i\nn = 70000\nsimple(1..n, u_i, v_i)\nu_i <= u_{i+1}\n": {},
		"input:\n n\n for i in 1..n:\n  s_i\nn = 70000\ns_i in [a-z]{5}\ns_i < s_{i+1}\n":             {},
	} {
		s, err := New(compile(t, source), o)
		if err != nil {
			t.Fatal(err)
		}
		whole := &countdown{t.Context(), 1 << 30}
		want, wantErr := s.Sample(whole, 0)
		polls := 1<<30 - whole.left
		for _, left := range []int{1, 2, 3, 4, polls / 2, max(polls-10, 0), polls - 2, polls} {
			got, err := s.Sample(&countdown{t.Context(), left}, 0)
			isCut := errors.Is(err, context.Canceled)
			if isCut != (left < polls) || !isCut && (!bytes.Equal(got, want) || (err == nil) != (wantErr == nil)) {
				t.Errorf("%s\nafter %d of %d polls, got %.40q and %v", source, left, polls, got, err)
			}
		}
	}
}

func TestALongSortEndsWithItsContext(t *testing.T) {
	list, calls := make([]int, 4*stepsPerPoll), 0
	for i := range list {
		list[i] = i * 7919 % len(list)
	}
	sortUnlessEnded(&countdown{t.Context(), 1}, list, func(a, b int) int {
		calls++
		return a - b
	})
	if calls > 2*stepsPerPoll {
		t.Errorf("it compared %d times", calls)
	}
}

func TestACheckOfAllPairsEndsWithItsContext(t *testing.T) {
	const apart = "input:\n n\n for i in 1..n:\n  l_i r_i h_i\nn = 20000\n1 <= l_i <= r_i <= 10^9\n1 <= h_i <= 10^9\n" +
		"h_i != h_j or r_i < l_j or r_j < l_i if i < j\n"
	s, err := New(compile(t, apart), Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx := &countdown{t.Context(), 500}
	if _, err := s.Sample(ctx, 0); !errors.Is(err, context.Canceled) || ctx.left < -10 {
		t.Errorf("got %v, %d polls after the end", err, -ctx.left)
	}
}

func TestAnImpatientDrawGivesUpOnASlowCheck(t *testing.T) {
	const never = arrayOf + "n = 300\n1 <= a_i <= 9\ncheck sum(map(a, sum(a))) < 0\n"
	s, err := New(compile(t, never), Options{Patience: 1})
	if err != nil {
		t.Fatal(err)
	}
	if _, cost, err := s.SampleWithCost(t.Context(), 0); !errors.Is(err, ErrGaveUp) || cost > 300*time.Millisecond {
		t.Errorf("got %v at a cost of %v", err, cost)
	}
}

func TestALongCheckEndsWithItsContext(t *testing.T) {
	s, err := New(compile(t, arrayOf+"n = 3000\n1 <= a_i <= 9\ncheck sum(map(a, sum(a))) > 0\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, cost, err := s.SampleWithCost(&countdown{t.Context(), 20}, 0); !errors.Is(err, context.Canceled) || cost > time.Second/2 {
		t.Errorf("got %v at a cost of %v", err, cost)
	}
}
