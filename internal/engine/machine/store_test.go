package machine

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func TestColumnTakesAnyOrderAndTakesItBack(t *testing.T) {
	type subs = [2]int64
	orders := map[string]func(i int64, random *rand.Rand) subs{
		"by rows":    func(i int64, _ *rand.Rand) subs { return subs{i / 7, i % 7} },
		"transposed": func(i int64, _ *rand.Rand) subs { return subs{i % 7, i / 7} },
		"descending": func(i int64, _ *rand.Rand) subs { return subs{-i / 7, 6 - i%7} },
		"spaced":     func(i int64, _ *rand.Rand) subs { return subs{1, 3 * i} },
		"far apart":  func(i int64, _ *rand.Rand) subs { return subs{math.MaxInt64 - i%2, i << 55} },
		"repeating":  func(_ int64, r *rand.Rand) subs { return subs{r.Int64N(4), r.Int64N(9)} },
	}
	values := []num.Num{num.Int(0), num.Int(7), num.Int(math.MinInt64), num.Frac(1, 2), num.Pow10(30)}
	for name, order := range orders {
		random := rand.New(rand.NewPCG(2, 2))
		c, want := &column{dims: 2, keep: program.KeepAll}, map[subs]num.Num{}
		var sizes []int
		var earlier []map[subs]num.Num
		var probes []subs
		for range 600 {
			at, v := order(int64(len(sizes)), random), values[random.IntN(len(values))]
			sizes, earlier = append(sizes, c.size()), append(earlier, maps.Clone(want))
			c.set(at[:], c.numberCell(v), 0)
			want[at], probes = v, append(probes, at, subs{at[0], at[1] + 1})
			if random.IntN(10) == 0 {
				back := max(0, len(sizes)-1-random.IntN(12))
				c.truncate(sizes[back])
				want, sizes, earlier = earlier[back], sizes[:back], earlier[:back]
			}
			for _, at := range probes[max(0, len(probes)-60):] {
				got, found := c.get(at)
				if v, exists := want[at]; found != exists || !got.Equal(v) {
					t.Fatalf("%s: at %v got %v, %v; want %v, %v", name, at, got, found, v, exists)
				}
			}
		}
	}
}

func (c *column) get(subs [2]int64) (num.Num, bool) {
	if c.size() == 0 {
		return num.Num{}, false
	}
	cell := int64(0)
	for _, sub := range subs {
		position, ok := c.rows[cell].find(sub)
		if !ok {
			return num.Num{}, false
		}
		cell = c.rows[cell].cells[position]
	}
	return c.number(cell), true
}

func TestAListKeepsItsLatestCellsAndTakesThemBack(t *testing.T) {
	for _, step := range []int64{1, -1} {
		random := rand.New(rand.NewPCG(3, 3))
		const keep = 2
		c, count := &column{dims: 1, keep: keep}, int64(0)
		var sizes []int
		var counts []int64
		for range 300 {
			sizes, counts = append(sizes, c.size()), append(counts, count)
			values := make([]int64, 1+random.IntN(60))
			for i := range values {
				values[i] = 3 * (count + int64(i))
			}
			c.setLatest([]int64{count * step}, step, values)
			if count += int64(len(values)); random.IntN(4) == 0 {
				back := max(0, len(sizes)-1-random.IntN(3))
				c.truncate(sizes[back])
				count, sizes, counts = counts[back], sizes[:back], counts[:back]
			}
			for i := max(0, count-1-keep); i < count; i++ {
				r := &c.rows[0]
				if position, ok := r.find(i * step); !ok || r.count() != int(count) || r.cells[position-r.dropped] != 3*i {
					t.Fatalf("of %d cells, number %d is lost", count, i)
				}
			}
		}
		if len(c.leaps) == 0 {
			t.Error("no cell was passed over")
		}
	}
}
