package main

import (
	"context"
	"fmt"
	"math/rand/v2"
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
