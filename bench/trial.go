package main

import (
	"fmt"
	"os"
	"time"
)

// A trial is one workload at one size, with its input generated.
type trial struct {
	workload
	input         string
	bytes         int64
	gen, validate process
}

// newTrial passes flags to ccfg gen.
func (b *bench) newTrial(w workload, divisor int, flags ...string) (trial, error) {
	ccfg, err := b.ccfg()
	if err != nil {
		return trial{}, err
	}
	name := fmt.Sprintf("%s-%d", w.name, divisor)
	grammar, err := b.write(name+".ccfg", w.text(divisor))
	if err != nil {
		return trial{}, err
	}
	t := trial{workload: w, input: b.resolve(name + ".in")}
	if w.aim != "" {
		flags = append([]string{"--aim", w.aim}, flags...)
	}
	t.gen = process{args: append([]string{ccfg, "gen", grammar, "--seed", "1"}, flags...), stdout: t.input}
	t.validate = process{args: []string{ccfg, "validate", grammar}, stdin: t.input}
	if _, err := b.measure(t.gen); err != nil {
		return trial{}, err
	}
	info, err := os.Stat(t.input)
	if err != nil {
		return trial{}, err
	}
	t.bytes, t.gen.stdout = info.Size(), scratchFile
	return t, nil
}

// besideATenth times generating w at its full size and at a tenth, and then validating each.
func (b *bench) besideATenth(w workload) (full trial, u []usage, err error) {
	if full, err = b.newTrial(w, 1); err != nil {
		return full, nil, err
	}
	tenth, err := b.newTrial(w, 10)
	if err != nil {
		return full, nil, err
	}
	u, err = b.interleave(full.gen, tenth.gen, full.validate, tenth.validate)
	return full, u, err
}

// scratchFile takes the output of every timed process.
const scratchFile = "scratch.out"

// interleave is best for several processes, which take turns so that a change
// in the machine's speed reaches them all.
func (b *bench) interleave(processes ...process) ([]usage, error) {
	least := make([]usage, len(processes))
	for round := range b.repeat {
		for i, p := range processes {
			u, err := b.measure(p)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				u = usage{min(least[i].cpu, u.cpu), min(least[i].wall, u.wall), min(least[i].peak, u.peak)}
			}
			least[i] = u
		}
	}
	return least, nil
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

func megabytes(n int64) string { return fmt.Sprintf("%.1f MB", float64(n)/1e6) }
