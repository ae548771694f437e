package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

//go:embed testdata/routes.cpp
var routesSolution string

// benchMutate scores the same mutants twice. The baseline gets the same short
// time limit and also stops at the first kill, so that only building differs.
func benchMutate(b *bench) error {
	const mutants, tests, target = 100, 20, 5.0
	if err := b.needs("g++"); err != nil {
		return err
	}
	ccfg, err := b.ccfg()
	if err != nil {
		return err
	}
	solution, err := b.compileCPP("routes", routesSolution)
	if err != nil {
		return err
	}
	for k := range tests {
		name := fmt.Sprintf("tests/%02d", k)
		if _, err := b.write(name+".in", routesInput(k)); err != nil {
			return err
		}
		if _, err := b.measure(process{args: []string{solution}, stdin: name + ".in", stdout: name + ".ans"}); err != nil {
			return err
		}
	}

	b.row("", "CPU", "mutants", "killed")
	var cold time.Duration
	for _, name := range []string{"ccfg mutate, empty cache", "ccfg mutate, again"} {
		used, err := b.measure(process{
			args: []string{ccfg, "mutate", "routes.cpp", "--tests", "tests", "--max-mutants", strconv.Itoa(mutants), "--jobs", "1", "--json"},
			env:  []string{"CCFG_CACHE=" + filepath.Join(b.dir, "cache")}, stdout: "result.json",
		})
		if err != nil {
			return err
		}
		var result mutate.Tally
		data, _ := os.ReadFile(b.resolve("result.json"))
		if err := json.Unmarshal(data, &result); err != nil {
			return err
		}
		b.row(name, used.cpu, result.Mutants, result.Killed)
		if cold == 0 {
			cold = used.cpu
		}
	}

	program, err := mutate.Read(b.resolve("routes.cpp"), false)
	if err != nil {
		return err
	}
	if len(program.Mutants) < mutants {
		return fmt.Errorf("the solution has only %d mutants", len(program.Mutants))
	}
	plain, result, err := b.scorePlainly(program, mutant.Spread(program.Mutants, mutants))
	if err != nil {
		return err
	}
	b.row("g++ -O2 for each mutant", plain, result.Mutants, result.Killed)
	ratio := plain.Seconds() / cold.Seconds()
	b.require(ratio >= target, "%.1f times faster from an empty cache, of at least %g", ratio, target)
	return nil
}

func (b *bench) scorePlainly(program *mutant.Program, mutants []mutant.Mutant) (cpu time.Duration, result mutate.Tally, err error) {
	tests, err := testset.Load(b.resolve("tests"))
	if err != nil {
		return 0, result, err
	}
	for _, m := range mutants {
		source, err := b.write("mutant.cpp", program.Apply(m))
		if err != nil {
			return 0, result, err
		}
		path := b.executable("mutant")
		_ = os.Remove(path)
		used, err := b.measure(process{args: []string{"g++", "-O2", "-o", path, source}, statuses: []int{1}})
		if err != nil {
			return 0, result, err
		}
		cpu += used.cpu
		if _, err := os.Stat(path); err != nil {
			continue
		}
		result.Mutants++
		for _, t := range tests {
			input, _ := t.Input()
			answer, _ := t.Answer()
			run, err := compare.Comparer{}.Judge(context.Background(), &runner.Program{Args: []string{path}}, input, answer, runner.Limits{Time: 150 * time.Millisecond})
			if err != nil {
				return 0, result, err
			}
			if cpu += run.CPU; run.Verdict != runner.OK {
				result.Killed++
				break
			}
		}
	}
	return cpu, result, nil
}

// routesInput returns a few small graphs.
func routesInput(k int) string {
	random := rand.New(rand.NewPCG(1, uint64(k)))
	var text strings.Builder
	cases := 1 + k%3
	fmt.Fprintln(&text, cases)
	for range cases {
		n, m := 2+random.IntN(3+k), random.IntN(4+3*k)
		fmt.Fprintln(&text, n, m)
		for range m {
			fmt.Fprintln(&text, 1+random.IntN(n), 1+random.IntN(n), 1+random.IntN(4))
		}
	}
	return text.String()
}
