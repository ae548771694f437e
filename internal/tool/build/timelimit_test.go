package build

import (
	"testing"
	"time"
)

func TestSuggest(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct{ fast, slow, want time.Duration }{
		{10 * ms, 0, 1000 * ms},
		{700 * ms, 0, 2500 * ms},
		{10 * ms, 6000 * ms, 1000 * ms},
		{700 * ms, 3000 * ms, 2000 * ms},
		{50 * ms, 600 * ms, 400 * ms},
		{760 * ms, 2940 * ms, 1900 * ms},
		{700 * ms, 2000 * ms, 0},
		{10 * ms, 20 * ms, 0},
	} {
		var slow *Timing
		if c.slow > 0 {
			slow = &Timing{Time: c.slow}
		}
		if got := suggest(c.fast, slow); got != c.want {
			t.Errorf("between %v and %v: got %v, want %v", c.fast, c.slow, got, c.want)
		}
	}
}
