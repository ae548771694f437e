package machine

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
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

// A predicate that has taken rows back must answer as one that never saw them,
// whether its range is small, too large for arrays, or beyond int64.
func TestPredicatesAgreeAcrossRangesAndUndo(t *testing.T) {
	const vertices = 7
	for _, kind := range builtin.All() {
		if !kind.Is(builtin.Predicate) {
			continue
		}
		random := rand.New(rand.NewPCG(3, 3))
		pair := kind != builtin.Permutation
		replay := func(to num.Num, rows [][2]int64) *predicate {
			p := &predicate{kind: kind}
			p.start(num.Int(-2), to)
			for _, row := range rows {
				if reason := p.addInts(row[0], row[1], pair); reason != "" {
					t.Fatalf("%v: replaying %v up to %v: %s", kind, rows, to, reason)
				}
			}
			return p
		}
		for _, to := range []num.Num{num.Int(vertices - 3), num.Pow10(12), num.Pow10(30)} {
			var rows [][2]int64
			var sizes []int
			p := replay(to, nil)
			for range 400 {
				row := [2]int64{random.Int64N(vertices) - 2, random.Int64N(vertices) - 2}
				if !pair {
					row[1] = row[0]
				}
				size, want := p.size(), replay(num.Int(vertices-3), rows).addInts(row[0], row[1], pair)
				if got := p.addInts(row[0], row[1], pair); got != want {
					t.Fatalf("%v up to %v: %v after %v: got %q, want %q", kind, to, row, rows, got, want)
				}
				if want == "" {
					rows, sizes = append(rows, row), append(sizes, size)
				}
				if p.holds() != replay(to, rows).holds() {
					t.Fatalf("%v up to %v: holds differs after %v", kind, to, rows)
				}
				if len(rows) > 0 && random.IntN(5) == 0 {
					back := random.IntN(len(rows))
					p.truncate(sizes[back])
					rows, sizes = rows[:back], sizes[:back]
				}
			}
		}
	}
}

func TestLargeGraphsTurnDirectUnnoticed(t *testing.T) {
	const last, named = freeVertices + 5, 2 * freeVertices / vertexDensity
	for _, kind := range []*builtin.Builtin{builtin.Forest, builtin.Bipartite, builtin.DAG} {
		random := rand.New(rand.NewPCG(4, 4))
		turning, renumbered := &predicate{kind: kind}, &predicate{kind: kind}
		turning.start(num.Int(5), num.Int(last))
		renumbered.start(num.Int(5), num.Pow10(12))
		for round := range 2 {
			for range named {
				u, v := last-7*random.Int64N(named), last-7*random.Int64N(named)
				if round == 0 {
					u, v = min(u, v), max(u, v)
				}
				if got, want := turning.addInts(u, v, true), renumbered.addInts(u, v, true); got != want {
					t.Fatalf("%v: the edge %d %d gives %q, want %q", kind, u, v, got, want)
				}
			}
			if !turning.direct || turning.holds() != renumbered.holds() {
				t.Errorf("%v: direct is %v and holds is %v", kind, turning.direct, turning.holds())
			}
			turning.truncate(1000)
			renumbered.truncate(1000)
		}
	}
}

func TestVertexOnCycle(t *testing.T) {
	for _, spread := range []int32{1, 100_000} {
		arcs := [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}}
		for i := range arcs {
			arcs[i] = [2]int32{arcs[i][0] * spread, arcs[i][1] * spread}
		}
		if v, cyclic := vertexOnCycle(arcs); cyclic {
			t.Errorf("found %d on a cycle of a dag", v)
		}
		arcs = slices.Insert(arcs, 0, [2]int32{3 * spread, 2 * spread})
		if v, cyclic := vertexOnCycle(arcs); !cyclic || v != 2*spread && v != 3*spread {
			t.Errorf("got %d, %v; want vertex 2 or 3, times %d", v, cyclic, spread)
		}
	}
}

func TestCharSetRunStopsAtEveryOutsider(t *testing.T) {
	for _, chars := range []string{"abcdefghijklmnopqrstuvwxyz", "01", " ", "#.", "|}~\x7f"} {
		set := NewCharSet(chars)
		for b := range 256 {
			for at := range 40 {
				text := make([]byte, 40)
				for i := range text {
					text[i] = chars[i%len(chars)]
				}
				text[at] = byte(b)
				want := at
				if slices.Contains([]byte(chars), byte(b)) {
					want = len(text)
				}
				if got := set.Run(text); got != want {
					t.Fatalf("%q: Run(%q) = %d, want %d", chars, text, got, want)
				}
			}
		}
	}
}
