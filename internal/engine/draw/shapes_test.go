package draw

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"testing"
)

func countOf(values []int64, holds func(i int) bool) (count int) {
	for i := range values {
		if holds(i) {
			count++
		}
	}
	return count
}

func TestShapesOfArrays(t *testing.T) {
	const n = 1000
	descents := func(a []int64) int { return countOf(a, func(i int) bool { return i > 0 && a[i] < a[i-1] }) }
	all := func(a []int64, holds func(i int) bool) bool { return countOf(a, holds) == n }
	for shape, holds := range map[Shape]func(a []int64) bool{
		AlmostSorted: func(a []int64) bool { return 0 < descents(a) && descents(a) < n/10 },
		AlmostEqual: func(a []int64) bool {
			median := slices.Sorted(slices.Values(a))[n/2]
			others := countOf(a, func(i int) bool { return a[i] != median })
			return 0 < others && others < n/10
		},
		Zigzag: func(a []int64) bool {
			return all(a, func(i int) bool { return i < 2 || (a[i] < a[i-1]) != (a[i-1] < a[i-2]) })
		},
		ThueMorse: func(a []int64) bool {
			return all(a, func(i int) bool { return (a[i] == a[0]) == (bits.OnesCount(uint(i))%2 == 0) })
		},
		Fibonacci: func(a []int64) bool {
			return a[0] != a[1] && slices.Equal(a[:377], a[610:987]) && !slices.Equal(a[:8], a[1:9])
		},
		Primes:    func(a []int64) bool { return all(a, func(i int) bool { return big.NewInt(a[i]).ProbablyPrime(0) }) },
		Composite: func(a []int64) bool { return countOf(a, func(i int) bool { return a[i]%60 == 0 }) > n/2 },
		PowersOfTwo: func(a []int64) bool {
			isPower := func(v int64) bool { return bits.OnesCount64(uint64(v)) == 1 }
			return all(a, func(i int) bool { return isPower(a[i]) || isPower(a[i]-1) || isPower(a[i]+1) })
		},
	} {
		if a := rows(t, arrayOf+"n = 1000\n1 <= a_i <= 10^9\n", Options{Shape: shape}, 0)[1]; !holds(a) {
			t.Errorf("%v starts with %v", shape, a[:20])
		}
	}
}

func TestShapesOfStrings(t *testing.T) {
	for shape, want := range map[Shape]string{Fibonacci: "abaababaabaababa", ThueMorse: "abbabaabbaababba"} {
		got := valid(t, compile(t, "input:\n    s\ns in [a-z]{16}\n"), Options{Shape: shape}, 0)
		if renamed := strings.NewReplacer(string(got[0]), "a", string(got[1]), "b").Replace(string(got)); renamed != want+"\n" {
			t.Errorf("%v is %q", shape, got)
		}
	}
}

func TestShapesOfRanges(t *testing.T) {
	const source = "input:\n    n\n    repeat 500:\n        l r\nn = 10^6\n1 <= l <= r <= n\n"
	for shape, holds := range map[Shape]func(l, r int64, before []int64) bool{
		ShortRanges:  func(l, r int64, _ []int64) bool { return r-l < 2000 },
		LongRanges:   func(l, r int64, _ []int64) bool { return r-l > 900_000 },
		NestedRanges: func(l, r int64, before []int64) bool { return (l-before[0])*(r-before[1]) <= 0 },
	} {
		ranges := rows(t, source, Options{Shape: shape}, 0)[1:]
		for i, r := range ranges[1:] {
			if !holds(r[0], r[1], ranges[i]) {
				t.Fatalf("%v has %v after %v", shape, r, ranges[i])
			}
		}
	}
}

func TestDeepTrees(t *testing.T) {
	const n, source = 2000, "input:\n    n\n    p_2 ... p_n\nn = 2000\n1 <= p_i < i\ntree(1..n, p_i, i)\n"
	for shape, mostChildren := range map[Shape][2]int{Broom: {n / 4, n}, Deep: {2, 20}} {
		depth, children := make([]int, n+1), make([]int, n+1)
		for i, parent := range rows(t, source, Options{Shape: shape}, 0)[1] {
			depth[i+2] = depth[parent] + 1
			children[parent]++
		}
		if most := slices.Max(children); slices.Max(depth) < n/20 || most < mostChildren[0] || most > mostChildren[1] {
			t.Errorf("%v is %d deep, with up to %d children", shape, slices.Max(depth), most)
		}
	}
}

func TestADeepGraphStaysDeepWithManyEdges(t *testing.T) {
	const n, source = 2000, "input:\n n m\n for i in 1..m:\n  u_i v_i\nn = 2000\nm = 6000\nconnected(1..n, u_i, v_i)\n"
	for _, more := range []string{"", "simple(1..n, u_i, v_i)\n", "simple_directed(1..n, u_i, v_i)\n"} {
		neighbours := map[int64][]int64{}
		for _, e := range rows(t, source+more, Options{Shape: Deep}, 0)[1:] {
			neighbours[e[0]], neighbours[e[1]] = append(neighbours[e[0]], e[1]), append(neighbours[e[1]], e[0])
		}
		depth, queue := map[int64]int{1: 1}, []int64{1}
		for k := 0; k < len(queue); k++ {
			for _, v := range neighbours[queue[k]] {
				if depth[v] == 0 {
					depth[v], queue = depth[queue[k]]+1, append(queue, v)
				}
			}
		}
		if deepest := depth[queue[n-1]]; deepest < n/25 {
			t.Errorf("with %q it is %d deep", more, deepest)
		}
	}
}

// The tables are simulated: each counts the keys that a lookup passes.
func TestKeysCollide(t *testing.T) {
	const n = 20_000
	chained := func(keys []int64) (passed int) {
		size, stored, buckets := 0, map[int64]bool{}, map[int64]int{}
		for _, key := range keys {
			if passed += buckets[key%gccBuckets[size]]; stored[key] {
				continue
			}
			stored[key] = true
			if buckets[key%gccBuckets[size]]++; int64(len(stored)) > gccBuckets[size] {
				size, buckets = size+1, map[int64]int{}
				for key := range stored {
					buckets[key%gccBuckets[size]]++
				}
			}
		}
		return passed
	}
	probed := func(keys []int64) (passed int) {
		slots, order := make([]int64, 8), []int64{}
		put := func(key int64) (isNew bool) {
			mask := int64(len(slots) - 1)
			at := key & mask
			for perturb := key >> 5; slots[at] != 0 && slots[at] != key; perturb >>= 5 {
				at, passed = (5*at+1+perturb)&mask, passed+1
			}
			isNew, slots[at] = slots[at] == 0, key
			return isNew
		}
		for _, key := range keys {
			if put(key) {
				order = append(order, key)
			}
			if len(order) > len(slots)*2/3 {
				slots = make([]int64, 1<<bits.Len(uint(3*len(order)-1)))
				for _, key := range order {
					put(key)
				}
			}
		}
		return passed
	}
	for shape, passed := range map[Shape]func([]int64) int{CollidingCPP: chained, CollidingPython: probed} {
		const source = arrayOf + "n = 20000\n1 <= a_i <= 10^9\n"
		plain, colliding := passed(rows(t, source, Options{}, 0)[1]), passed(rows(t, source, Options{Shape: shape}, 0)[1])
		if plain > 5*n || colliding < n*n/20 {
			t.Errorf("%v passes %d keys, and random keys %d", shape, colliding, plain)
		}
	}
}

func TestEachVariableHasItsWay(t *testing.T) {
	const source = "input:\n    n\n    for i in 1..n:\n        a_i b_i c_i s_i\n1 <= n <= 500\n1 <= a_i, b_i, c_i <= 10^6\ns_i in [a-z]{3}\n"
	ways := []Way{
		{Of: Sizes, Mode: new(Max)}, {Of: "a", Mode: new(Min)}, {Of: "b", Among: []Member{{"7", 99}, {"100..101", 0}, {"-5", 1000}}},
		{Of: "s", Characters: true, Among: []Member{{Value: "q"}}},
	}
	for _, unlowered := range []bool{false, true} {
		text := string(valid(t, compile(t, source), Options{Ways: ways, Unlowered: unlowered}, 0))
		sevens, others := strings.Count(text, "\n1 7 "), strings.Count(text, "\n1 100 ")+strings.Count(text, "\n1 101 ")
		if sevens+others != 500 || sevens < 480 || others == 0 || strings.Count(text, " qqq\n") != 500 {
			t.Errorf("%d sevens and %d others in %.100q", sevens, others, text)
		}
	}
}
