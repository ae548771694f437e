package main

import (
	"context"
	"time"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// benchDraws times small samples through the public API, on one goroutine.
func benchDraws(b *bench) error {
	g, err := ccfg.Compile("input:\n    n\n    a_1 ... a_n\nn = 10\n1 <= a_i <= 10^9\n")
	if err != nil {
		return err
	}
	s, err := sampler.New(g, sampler.Options{})
	if err != nil {
		return err
	}
	const draws, target = 200_000, 500_000
	best := 0.0
	for range b.repeat {
		start := time.Now()
		for k := range draws {
			if _, err := s.Sample(context.Background(), k); err != nil {
				return err
			}
		}
		best = max(best, draws/time.Since(start).Seconds())
	}
	b.row("ten-element arrays a second", int(best))
	b.require(best >= target, "at least %d a second", target)
	return nil
}
