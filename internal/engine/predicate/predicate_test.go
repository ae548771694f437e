package predicate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

func TestIntSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var set intSet
	for _, limit := range []uint64{5, 3000, 100_000, 1 << 40, math.MaxUint64, 300} {
		set.empty()
		want := map[uint64]bool{}
		for range 30_000 {
			key := random.Uint64N(limit)
			if random.IntN(8) == 0 {
				key = random.Uint64N(2000) << 32
			}
			if added := set.add(key); added == want[key] {
				t.Fatalf("below %d: add(%d) = %v", limit, key, added)
			}
			if want[key] = true; random.IntN(4) == 0 {
				set.remove(key)
				delete(want, key)
			}
		}
		if set.count != len(want) {
			t.Errorf("below %d: holds %d keys, want %d", limit, set.count, len(want))
		}
	}
}

func each(t *testing.T, test func(t *testing.T, b *builtin.Builtin, width int)) {
	for b := range makers {
		widths := []int{b.Arity}
		if b.Arity == builtin.Many {
			widths = []int{1, 2}
		}
		for _, width := range widths {
			t.Run(fmt.Sprint(b, width), func(t *testing.T) { test(t, b, width) })
		}
	}
}

func add(p Predicate, a, b num.Num) Breach {
	u, uFits := a.Int64()
	v, vFits := b.Int64()
	if uFits && vFits {
		return p.Add(u, v)
	}
	return p.AddExact(a, b)
}

// A predicate that has taken rows back must answer as one that never saw them,
// whether its range is small, too large for arrays, or beyond int64.
func TestRangesAndUndoChangeNoAnswer(t *testing.T) {
	const vertices = 7
	each(t, func(t *testing.T, b *builtin.Builtin, width int) {
		random := rand.New(rand.NewPCG(3, 3))
		replay := func(from, size num.Num, rows [][2]int64) Predicate {
			p := New(b, width)
			p.Start(BetweenExact(from, from.Add(size).Sub(num.Int(1))))
			for _, row := range rows {
				if breach := add(p, from.Add(num.Int(row[0])), from.Add(num.Int(row[1]))); breach != None {
					t.Fatalf("replaying %v from %v: %v", rows, from, breach)
				}
			}
			return p
		}
		for _, from := range []num.Num{num.Int(-2), num.Int(math.MinInt64), num.Int(math.MaxInt64 - 6), num.Pow10(30)} {
			for _, size := range []num.Num{num.Int(vertices), num.Pow10(12), num.Pow10(30)} {
				var rows [][2]int64
				var sizes []int
				p := replay(from, size, nil)
				for range 200 {
					row := [2]int64{random.Int64N(vertices), random.Int64N(vertices)}
					before, want := p.Size(), replay(num.Int(0), num.Int(vertices), rows).Add(row[0], row[1])
					if got := add(p, from.Add(num.Int(row[0])), from.Add(num.Int(row[1]))); got != want {
						t.Fatalf("%v values from %v: %v after %v: got %q, want %q", size, from, row, rows, got, want)
					}
					if want == None {
						rows, sizes = append(rows, row), append(sizes, before)
					}
					if p.Holds() != replay(num.Int(0), size, rows).Holds() {
						t.Fatalf("%v values from %v: Holds differs after %v", size, from, rows)
					}
					if len(rows) > 0 && random.IntN(5) == 0 {
						back := random.IntN(len(rows))
						p.Truncate(sizes[back])
						rows, sizes = rows[:back], sizes[:back]
					}
				}
			}
		}
	})
}

func TestBatchesAgreeWithSingleRows(t *testing.T) {
	each(t, func(t *testing.T, b *builtin.Builtin, width int) {
		random := rand.New(rand.NewPCG(5, 5))
		batched, single := New(b, width), New(b, width)
		odd := []int64{0, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32 + 1}
		for _, size := range []int64{0, 1, 30, 3000, 1e6, 1e12, 40} {
			batched.Start(Between(1, size))
			single.Start(Between(1, size))
			var columns [2][]int64
			for k := range 2 * 2000 {
				v := 1 + random.Int64N(max(size, 1))
				if random.IntN(400) == 0 {
					v = odd[random.IntN(len(odd))]
				}
				columns[k%2] = append(columns[k%2], v)
			}
			for at := 0; at < len(columns[0]); at++ {
				first, second := columns[0][at:], columns[1][at:]
				got, want := batched.AddBatch(first, second), oneByOne(single, first, second)
				if at += want; got != want || batched.Size() != single.Size() {
					t.Fatalf("%d values: a batch takes %d rows, want %d", size, got, want)
				}
			}
			if batched.Holds() != single.Holds() {
				t.Errorf("%d values: Holds differs", size)
			}
		}
	})
}

func TestSmallCasesDoNotAllocate(t *testing.T) {
	each(t, func(t *testing.T, b *builtin.Builtin, width int) {
		p := New(b, width)
		var first, second [100]int64
		for i := range int64(len(first)) {
			if first[i], second[i] = 9*i+2, i+1; b == builtin.Disjoint || b.Has(builtin.OverCorners) {
				first[i], second[i] = 1e4*i, 1e4*i+i*i // disjoint intervals, and points on a convex curve
			}
		}
		cases := func() {
			for _, rows := range []int{100, 1, 40, 0, 3} {
				p.Start(Between(1, 1000))
				taken := p.AddBatch(first[:rows/2], second[:rows/2]) + oneByOne(p, first[rows/2:rows], second[rows/2:rows])
				if p.Holds(); taken != rows {
					t.Fatalf("took %d of %d rows", taken, rows)
				}
			}
		}
		cases()
		if n := testing.AllocsPerRun(5, cases); n > 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestLargeGraphsTurnDirectUnnoticed(t *testing.T) {
	const last, named = freeVertices + 5, 2 * freeVertices / vertexDensity
	for _, kind := range []*builtin.Builtin{builtin.Forest, builtin.Bipartite, builtin.DAG} {
		random := rand.New(rand.NewPCG(4, 4))
		turning, renumbered := New(kind, 2), New(kind, 2)
		turning.Start(Between(5, last))
		renumbered.Start(Between(5, 1e12))
		for round := range 2 {
			for range named {
				u, v := last-7*random.Int64N(named), last-7*random.Int64N(named)
				if round == 0 {
					u, v = min(u, v), max(u, v)
				}
				if got, want := turning.Add(u, v), renumbered.Add(u, v); got != want {
					t.Fatalf("%v: the edge %d %d gives %q, want %q", kind, u, v, got, want)
				}
			}
			_, _, direct := turning.(interface {
				offsets(a, b int64) (u, v uint64, ok bool)
			}).offsets(5, 5)
			if !direct || turning.Holds() != renumbered.Holds() {
				t.Errorf("%v: direct is %v and holds is %v", kind, direct, turning.Holds())
			}
			turning.Truncate(1000)
			renumbered.Truncate(1000)
		}
	}
}

func TestVertexOnCycle(t *testing.T) {
	for _, spread := range []int32{1, 100_000} {
		arcs := [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}}
		for i := range arcs {
			arcs[i] = [2]int32{arcs[i][0] * spread, arcs[i][1] * spread}
		}
		if v, cyclic := new(cycleFinder).vertexOnCycle(arcs); cyclic {
			t.Errorf("found %d on a cycle of a dag", v)
		}
		arcs = slices.Insert(arcs, 0, [2]int32{3 * spread, 2 * spread})
		if v, cyclic := new(cycleFinder).vertexOnCycle(arcs); !cyclic || v != 2*spread && v != 3*spread {
			t.Errorf("got %d, %v; want vertex 2 or 3, times %d", v, cyclic, spread)
		}
	}
}
