package main

import (
	"os"
	"path/filepath"
	"strings"
)

// A grammar is timed if it can give so many bytes, since start-up hides the cost of fewer.
const largeInput = 5e6

// benchFormats shows that the speed carries over to grammars that were not written to be timed.
func benchFormats(b *bench) error {
	workloads, err := b.shippedWorkloads()
	if err != nil {
		return err
	}
	measure := plainWorkloads()[0]
	measure.name = "measure" // a shipped grammar has its name
	array, err := b.newTrial(measure, 1)
	if err != nil {
		return err
	}
	const mostTimes = 8
	timed, within := 0, 0
	b.row("grammar", "size", "generate", "validate", "generate, a byte, / array", "validate, a byte, / array")
	for _, w := range chosen(workloads) {
		t, large := b.largeTrial(w)
		if !large {
			continue
		}
		u, err := b.interleave(t.gen, array.gen, t.validate, array.validate)
		if err != nil {
			return err
		}
		scale := float64(array.bytes) / float64(t.bytes)
		gen, validate := scale*ratio(u[0].cpu, u[1].cpu), scale*ratio(u[2].cpu, u[3].cpu)
		b.row(w.name, megabytes(t.bytes), u[0].cpu, u[2].cpu, gen, validate)
		if timed++; max(gen, validate) <= mostTimes {
			within++
		}
		_ = os.Remove(t.input)
	}
	b.require(10*within >= 9*timed, "%d of %d cost at most %d times the array, at least 90%%", within, timed, mostTimes)
	return nil
}

func (b *bench) shippedWorkloads() (workloads []workload, err error) {
	for _, pattern := range []string{"bench/testdata/library-checker/*.ccfg", "grammars/*.ccfg", "grammars/problems/*/*.ccfg"} {
		paths, err := filepath.Glob(filepath.Join(b.root, pattern))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			workloads = append(workloads, workload{name: strings.TrimSuffix(filepath.Base(path), ".ccfg"), grammar: string(text)})
		}
	}
	return workloads, nil
}

// largeTrial takes the largest sizes, and the largest values too if random ones give too few bytes.
// It passes over a grammar that has no largest input.
func (b *bench) largeTrial(w workload) (t trial, large bool) {
	for _, values := range []string{"random", "max"} {
		if t, err := b.newTrial(w, 1, "--size", "max", "--values", values); err == nil && t.bytes >= largeInput {
			return t, true
		}
	}
	return trial{}, false
}
