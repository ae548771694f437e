// Command properties compares rapidgen with generators written for rapid alone, on planted bugs.
//
//	go run ./bench/properties
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

const seeds = 20

// A bug is a function that is wrong on some values, and two generators of those.
type bug[T any] struct {
	name, grammar string
	plain         *rapid.Generator[T]
	shows         func(T) bool
}

// A check is one run of 100 tests, which calls fails on each value.
type check[T any] func(t *quiet, fails func(T) bool)

// A score is how one generator did on all the seeds.
type score struct {
	// sizes are the characters of each counterexample, once it was shrunk.
	sizes []int
	draw  time.Duration
}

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
	g := ccfg.MustCompile(b.grammar)
	ours := b.score(func(t *quiet, fails func(T) bool) {
		rapidgen.CheckOf(t, g, rapidgen.Options{}, func(t testing.TB, v T) {
			if fails(v) {
				t.Fail()
			}
		})
	})
	theirs := b.score(func(t *quiet, fails func(T) bool) {
		rapid.Check(t, func(t *rapid.T) {
			if fails(b.plain.Draw(t, "value")) {
				t.Fail()
			}
		})
	})
	fmt.Printf("| %s | %d | %d | %s | %s | %.1f |\n",
		b.name, len(ours.sizes), len(theirs.sizes), ours.median(), theirs.median(), ours.draw.Seconds()/theirs.draw.Seconds())
}

func (b bug[T]) score(c check[T]) (s score) {
	var times []time.Duration
	for seed := range seeds {
		// The seeds of one run lie close together, so those of the runs must not.
		set("rapid.seed", (seed+1)<<32)
		start := time.Now()
		run(c, func(T) bool { return false })
		times = append(times, time.Since(start))
		size := -1
		run(c, func(v T) bool {
			shows := b.shows(v)
			if shows {
				size = len([]rune(fmt.Sprint(v))) // each check ends by running the value that it reports
			}
			return shows
		})
		if size >= 0 {
			s.sizes = append(s.sizes, size)
		}
	}
	slices.Sort(times)
	s.draw = times[seeds/2]
	return s
}

func (s score) median() string {
	if slices.Sort(s.sizes); s.sizes == nil {
		return ""
	}
	return fmt.Sprint(s.sizes[len(s.sizes)/2])
}

func run[T any](c check[T], fails func(T) bool) {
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
func (*quiet) Output() io.Writer        { return io.Discard }
func (*quiet) Name() string             { return "planted" }
func (*quiet) Helper()                  {}
func (*quiet) Logf(string, ...any)      {}
func (*quiet) FailNow()                 { panic(ended{}) }
func (q *quiet) Fail()                  { q.failed = true }
func (q *quiet) Errorf(string, ...any)  { q.failed = true }
func (q *quiet) Failed() bool           { return q.failed }
