package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
)

const stressGenerator = `#include <cstdio>
#include <cstdlib>
#include <random>
int main(int, char **argv) {
    std::mt19937 random(atoi(argv[1]));
    int n = 1 + random() % 15;
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", int(1 + random() % 1000000000), i < n ? ' ' : '\n');
}
`

const stressSolution = `#include <algorithm>
#include <iostream>
int main() {
    long long n, coins, rented = 0, skipped = 0;
    for (std::cin >> n; std::cin >> coins;) {
        long long best = std::max(rented, skipped);
        rented = skipped + coins;
        skipped = best;
    }
    std::cout << std::max(rented, skipped) << "\n";
}
`

const stressLoop = `for ((i = 0; i < $1; i++)); do
    ./gen $i > in
    ./sol < in > got
    ./sol < in > want
    diff got want || exit 1
done`

// benchStress times whole runs in which nothing fails. Builds are left out on both sides.
func benchStress(b *bench) error {
	const cases = 1000
	if err := b.needs("bash", "diff", "g++"); err != nil {
		return err
	}
	binary, err := b.ccfg()
	if err != nil {
		return err
	}
	for name, text := range map[string]string{"gen": stressGenerator, "sol": stressSolution} {
		if _, err := b.compileCPP(name, text); err != nil {
			return err
		}
	}
	stress := func(program string, runs, jobs int) process {
		return process{
			args: []string{
				binary, "stress", filepath.Join(b.root, "grammars", "problems", "stalls", "problem.ccfg"), "--subtask", "small",
				program, "--ref", program, "--seed", "1", "--runs", strconv.Itoa(runs), "--jobs", strconv.Itoa(jobs),
			},
			env: []string{"CCFG_CACHE=" + b.dir},
		}
	}
	if _, err := b.measure(stress("sol.cpp", 1, 1)); err != nil {
		return err
	}

	cores := runtime.GOMAXPROCS(0)
	contenders := []struct {
		name string
		process
	}{
		{"bash loop", process{args: []string{"bash", "-c", stressLoop, "bash", strconv.Itoa(cases)}}},
		{"stress, the loop's executables, 1 job", stress("sol", cases, 1)},
		{"stress, from source, 1 job", stress("sol.cpp", cases, 1)},
		{fmt.Sprintf("stress, from source, %d jobs", cores), stress("sol.cpp", cases, cores)},
	}
	b.row("", "cases a second", "ratio", "cases a CPU second", "ratio")
	var loop, last usage
	for i, c := range contenders {
		if last, err = b.best(c.process); err != nil {
			return err
		}
		if i == 0 {
			loop = last
		}
		b.row(c.name, int(cases/last.wall.Seconds()), loop.wall.Seconds()/last.wall.Seconds(), int(cases/last.cpu.Seconds()), loop.cpu.Seconds()/last.cpu.Seconds())
	}
	b.require(loop.wall >= 2*last.wall, "stress runs at least twice as many cases a second as the loop")
	return nil
}
