package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// benchShrink plants two equal values among 10^5 different ones, so that a
// cut keeps the failure only if it spares both.
func benchShrink(b *bench) error {
	const size, seeds, mostCalls = 100_000, 8, 300
	g, err := ccfg.Compile("input:\n n\n a_1 ... a_n\n1 <= n <= 10^5\n1 <= a_i <= 10^9")
	if err != nil {
		return err
	}
	most, exact := 0, 0
	b.row("seed", "places", "calls", "time", "result")
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		values := random.Perm(size)
		for i := range values {
			values[i] = values[i]*10_000 + 1 + random.IntN(10_000)
		}
		places := random.Perm(size)[:2]
		values[places[0]] = values[places[1]]
		input := fmt.Sprintf("%d\n%s\n", size, strings.Trim(fmt.Sprint(values), "[]"))

		calls, started := 0, time.Now()
		minimal, err := sampler.Shrink(context.Background(), g, []byte(input), func(candidate []byte) bool {
			calls++
			elements := strings.Fields(string(candidate))[1:]
			seen := make(map[string]bool, len(elements))
			for _, element := range elements {
				seen[element] = true
			}
			return len(seen) < len(elements)
		}, sampler.ShrinkOptions{})
		if err != nil {
			return err
		}
		b.row(seed, places, calls, time.Since(started), fmt.Sprintf("%.20q", minimal))
		if most = max(most, calls); string(minimal) == "2\n1 1\n" {
			exact++
		}
	}
	b.require(exact == seeds, "%d of %d seeds end at the two equal values", exact, seeds)
	b.require(most <= mostCalls, "%d calls for the hardest, at most %d", most, mostCalls)
	return nil
}

// sizeCrash fails on an input of more than 48 MB, so that shrinking must go on working at that size.
const sizeCrash = `#include <cstdio>
int main() {
    static char block[1 << 16];
    long long size = 0;
    while (size_t n = fread(block, 1, sizeof block, stdin)) size += n;
    return size > 48000000;
}
`

// benchShrinkMemory takes the peak of the whole command on files of 64 MB, down to one byte for each value.
func benchShrinkMemory(b *bench) error {
	const mostBytes = 1_000_000_000
	if err := b.needs("g++"); err != nil {
		return err
	}
	binary, err := b.ccfg()
	if err != nil {
		return err
	}
	crash, err := b.compileCPP("crash", sizeCrash)
	if err != nil {
		return err
	}
	var most int64
	b.row("input", "MB", "peak MB")
	for _, c := range []struct{ name, grammar string }{
		{"array", "input:\n n\n a_1 ... a_n\n1 <= n <= 6500000\n1 <= a_i <= 10^9"},
		{"tree", "input:\n n\n for i in 1..n-1:\n  u_i v_i\n2 <= n <= 4150000\ntree(1..n, u_i, v_i)"},
		{"words", "input:\n n\n repeat n:\n  s\n1 <= n <= 12800000\ns in [a-z]{4}"},
		{"queries", "input:\n q\n repeat q:\n  1 x | 2 l r\n1 <= q <= 12800000\n1 <= x <= 9\n1 <= l <= r <= 9"},
		{"digits", "input:\n n\n a_1 ... a_n\n1 <= n <= 32000000\n0 <= a_i <= 9"},
		{"matrix", "input:\n h w\n for i in 1..h:\n  c_{i,1}...c_{i,w}\n1 <= h, w <= 8000\n0 <= c_{i,j} <= 9"},
	} {
		grammar, err := b.write("large.ccfg", c.grammar)
		if err != nil {
			return err
		}
		gen := []string{binary, "gen", grammar, "--size", "max", "--seed", "1", "--max-bytes", "100MB"}
		if _, err := b.measure(process{args: gen, stdout: "large.in"}); err != nil {
			return err
		}
		file, err := os.Stat(b.resolve("large.in"))
		if err != nil {
			return err
		}
		shrink := []string{binary, "shrink", grammar, "large.in", crash, "--out", "small.in", "--force"}
		used, err := b.measure(process{args: shrink, statuses: []int{1}})
		if err != nil {
			return err
		}
		b.row(c.name, file.Size()/1e6, used.peak/1e6)
		most = max(most, used.peak)
	}
	b.require(most < mostBytes, "the highest peak is %d MB, under %d", most/1e6, int(mostBytes/1e6))
	return nil
}
