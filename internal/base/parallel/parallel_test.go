package parallel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestOrderedActsLikeALoop(t *testing.T) {
	for _, jobs := range []int{1, 2, 8} {
		var running atomic.Int32
		var got []int
		err := Ordered(t.Context(), jobs, Shard{}.Below(math.MaxInt), func(_ context.Context, k int) (int, error) {
			defer running.Add(-1)
			if n := running.Add(1); int(n) > jobs {
				t.Errorf("%d calls at once with %d jobs", n, jobs)
			}
			time.Sleep(time.Duration(6-k) * time.Millisecond) // later items finish first
			if k >= 5 {
				return 0, fmt.Errorf("item %d", k)
			}
			return k * k, nil
		}, func(_, square int) error {
			got = append(got, square)
			return nil
		})
		if fmt.Sprint(got, err) != "[0 1 4 9 16] item 5" || running.Load() != 0 {
			t.Errorf("%d jobs: got %v, %v, with %d still running", jobs, got, err, running.Load())
		}
	}
}

func TestStopCancelsLaterWork(t *testing.T) {
	err := Ordered(t.Context(), 4, Shard{}.Below(100), func(ctx context.Context, k int) (int, error) {
		if k > 0 {
			<-ctx.Done()
		}
		return k, ctx.Err()
	}, func(int, int) error { return Stop })
	if err != nil {
		t.Fatal(err)
	}
}

func TestMapReportsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, jobs := range []int{1, 2} {
		_, err := Map(ctx, jobs, []int{1, 2}, func(_ context.Context, k int) (int, error) { return k, nil })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%d jobs: got %v", jobs, err)
		}
	}
}

func TestShardsPartitionTheBatch(t *testing.T) {
	for n := range 12 {
		var all []int
		for index := range 5 {
			shard := Shard{index, 5}
			part := slices.Collect(shard.Below(n))
			if len(part) != shard.Size(n) || slices.ContainsFunc(part, func(k int) bool { return !shard.Has(k) }) {
				t.Errorf("shard %v of %d: %v, size %d", shard, n, part, shard.Size(n))
			}
			all = append(all, part...)
		}
		slices.Sort(all)
		if !slices.Equal(all, slices.Collect(Shard{}.Below(n))) {
			t.Errorf("the shards of %d hold %v", n, all)
		}
	}
	for _, bad := range []string{"", "1", "4/4", "-1/4", "0/0", "a/b", "1/2/3"} {
		if new(Shard).UnmarshalText([]byte(bad)) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
