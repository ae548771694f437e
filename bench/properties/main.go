// Command properties compares rapidgen with generators written for rapid alone, on planted bugs.
//
//	go run ./bench/properties
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

const seeds, rounds = 20, 7

// A bug is a function that is wrong on some values, and two generators of those.
type bug[T any] struct {
	name, grammar string
	plain         *rapid.Generator[T]
	shows         func(T) bool
}

// A check is one run of 100 tests, which calls fails on each value.
type check[T any] func(t *quiet, fails func(T) bool)

func main() {
	testing.Init()
	flag.Parse()
	set("rapid.nofailfile", true)
	fmt.Println("| Bug | Found, of 20: ccfg | rapid | Median size: ccfg | rapid | Time to draw: ccfg / rapid |\n| --- | --- | --- | --- | --- | --- |")
	overflow.compare()
	repeats.compare()
	touching.compare()
	astral.compare()
	nesting.compare()
	staleKey.compare()
	diameter.compare()
	settled.compare()
}

func set(name string, value any) {
	if err := flag.Set(name, fmt.Sprint(value)); err != nil {
		panic(err)
	}
}

func (b bug[T]) compare() {
	var g *ccfg.Grammar
	ours := func(t *quiet, fails func(T) bool) {
		rapidgen.CheckOf(t, g, rapidgen.Options{}, func(t testing.TB, v T) {
			if fails(v) {
				t.Fail()
			}
		})
	}
	theirs := func(t *quiet, fails func(T) bool) {
		rapid.Check(t, func(t *rapid.T) {
			if fails(b.plain.Draw(t, "value")) {
				t.Fail()
			}
		})
	}
	// The two take turns, and the quickest round counts, so that a busy machine matters little. Each round starts with no caches.
	var quickest [2][seeds]time.Duration
	for range rounds {
		g = ccfg.MustCompile(b.grammar)
		for seed := range seeds {
			for k, c := range []check[T]{ours, theirs} {
				took := passing(c, seed)
				quickest[k][seed] = min(took, cmp.Or(quickest[k][seed], took))
			}
		}
	}
	var ratios []float64
	for seed := range seeds {
		ratios = append(ratios, quickest[0][seed].Seconds()/quickest[1][seed].Seconds())
	}
	ourSizes, theirSizes := b.sizes(ours), b.sizes(theirs)
	fmt.Printf("| %s | %d | %d | %s | %s | %s |\n",
		b.name, len(ourSizes), len(theirSizes), median("%d", ourSizes), median("%d", theirSizes), median("%.1f", ratios))
}

// passing returns the time of a check that finds nothing.
func passing[T any](c check[T], seed int) time.Duration {
	start := time.Now()
	run(c, seed, func(T) bool { return false })
	return time.Since(start)
}

// sizes returns the characters of the shrunk counterexample, for each seed that finds one.
func (b bug[T]) sizes(c check[T]) (sizes []int) {
	for seed := range seeds {
		size := -1
		run(c, seed, func(v T) bool {
			shows := b.shows(v)
			if shows {
				size = len([]rune(fmt.Sprint(v))) // each check ends by running the value that it reports
			}
			return shows
		})
		if size >= 0 {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func median[N cmp.Ordered](format string, list []N) string {
	if slices.Sort(list); list == nil {
		return ""
	}
	return fmt.Sprintf(format, list[len(list)/2])
}

func run[T any](c check[T], seed int, fails func(T) bool) {
	// The seeds of one run lie close together, so those of the runs must not.
	set("rapid.seed", uint64(seed+1)<<32)
	defer func() {
		if r := recover(); r != nil && r != (ended{}) {
			panic(r)
		}
	}()
	c(new(quiet), fails)
}

// quiet is a test that prints nothing.
type quiet struct {
	testing.TB
	failed bool
}

type ended struct{}

func (*quiet) Context() context.Context { return context.Background() }
func (*quiet) Name() string             { return "planted" }
func (*quiet) Helper()                  {}
func (*quiet) Logf(string, ...any)      {}
func (*quiet) FailNow()                 { panic(ended{}) }
func (q *quiet) Fail()                  { q.failed = true }
func (q *quiet) Errorf(string, ...any)  { q.failed = true }
func (q *quiet) Failed() bool           { return q.failed }
