// Command bench measures ccfg beside what it replaces. Each speed is a ratio
// within one run, so that it carries over to other machines.
//
//	go run ./bench NAME...
//
// It exits 1 if a target is missed, and 2 if a benchmark cannot run.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
)

type benchmark struct {
	name, summary string
	run           func(*bench) error
}

func benchmarks() []benchmark {
	return []benchmark{
		{"speed", "gen and validate on fifteen workloads, beside a copy and the peers", benchSpeed},
		{"variants", "the same workloads, written in other ways", benchVariants},
		{"formats", "the cost of a byte in each shipped grammar that gives a large input", benchFormats},
		{"scaling", "the workloads at their full size and at a tenth", benchScaling},
		{"additions", "gen and validate with state, hidden values, degrees and polygons", benchAdditions},
		{"startup", "one small input, from process start to exit", benchStartup},

		{"stress", "cases a second, beside a bash loop of generator, two programs and diff", benchStress},

		{"mutate", "ccfg mutate against one plain build for each mutant", benchMutate},

		{"shrink", "calls of the predicate to find two equal values among 10^5", benchShrink},
		{"shrink-memory", "the peak memory of ccfg shrink on files of 64 MB", benchShrinkMemory},

		{"draws", "small arrays a second, from the Go API", benchDraws},

		{"statements", "how many statements the rules engine translates, by source", benchStatements},
	}
}

func main() {
	repeat := flag.Int("repeat", 3, "runs of each timed process; the fastest counts")
	flag.Usage = printUsage
	flag.Parse()
	if flag.NArg() == 0 || *repeat < 1 {
		printUsage()
		os.Exit(2)
	}
	status := 0
	for _, name := range flag.Args() {
		missed, err := runNamed(name, *repeat)
		if err != nil {
			fmt.Fprintf(os.Stderr, "bench %s: %v\n", name, err)
			status = 2
		} else if missed {
			status = max(status, 1)
		}
	}
	os.Exit(status)
}

func printUsage() {
	table := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "usage: go run ./bench [FLAG...] NAME...")
	for _, b := range benchmarks() {
		fmt.Fprintf(table, "  %s\t%s\n", b.name, b.summary)
	}
	_ = table.Flush()
	flag.PrintDefaults()
}

func runNamed(name string, repeat int) (missed bool, err error) {
	all := benchmarks()
	i := slices.IndexFunc(all, func(b benchmark) bool { return b.name == name })
	if i < 0 {
		return false, fmt.Errorf("no such benchmark; run without a name to list them")
	}
	b, err := newBench(repeat)
	if err != nil {
		return false, err
	}
	defer b.close()
	fmt.Printf("%s: %s\n", name, all[i].summary)
	err = all[i].run(b)
	return b.missed, err
}
