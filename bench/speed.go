package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"
)

var (
	peersFlag  = flag.String("peers", "", "for speed: a `folder` of programs named WORKLOAD-gen and WORKLOAD-validate")
	pythonFlag = flag.String("python", "", "for speed: a Python `interpreter` that has checktestdata and cyaron; each runs once")
	cppFlag    = flag.Bool("cpp", false, "for speed: also time the exported C++ validator")
)

const (
	generating = "generate"
	validating = "validate"
)

// A contender is one program's way to do one task of a workload.
type contender struct {
	task, name string
	process
}

// timings holds one workload's results, by task and name.
type timings map[[2]string]usage

// lead is how many times as fast as the peers ccfg is to be: on each workload, and by the geometric mean.
type lead struct{ each, mean float64 }

func benchSpeed(b *bench) error {
	if err := b.needs("dd", "cat"); err != nil {
		return err
	}
	if err := b.raceAll(chosen(plainWorkloads()), lead{2, 5}, lead{10, 25}); err != nil {
		return err
	}
	return b.raceAll(chosen(everydayWorkloads()), lead{1, 3}, lead{6, 15})
}

func (b *bench) raceAll(workloads []workload, toGenerate, toValidate lead) error {
	if len(workloads) == 0 {
		return nil
	}
	results := make([]timings, len(workloads))
	b.row("workload", "size", "task", "program", "CPU", "wall", "peak", "CPU / ccfg's")
	for i, w := range workloads {
		var err error
		if results[i], err = b.race(w); err != nil {
			return err
		}
	}
	for i, w := range workloads {
		if peak := results[i][[2]string{validating, "ccfg"}].peak; w.flat {
			b.require(peak < 32e6, "%s: to validate takes %s, under 32 MB", w.name, megabytes(peak))
		}
	}
	if *peersFlag == "" {
		return nil
	}
	b.requireLead(workloads, results, generating, toGenerate)
	b.requireLead(workloads, results, validating, toValidate)
	for i, w := range workloads {
		if exported, ok := results[i][[2]string{validating, "exported C++"}]; ok {
			times := ratio(results[i][[2]string{validating, "peer"}].cpu, exported.cpu)
			b.require(times >= 1, "%s: the exported validator is %.1f times as fast as the peer, at least 1", w.name, times)
		}
	}
	return nil
}

// race times every contender on w, and prints a row for each.
func (b *bench) race(w workload) (timings, error) {
	t, err := b.newTrial(w, 1)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(t.input) }()
	fast, err := b.fastContenders(t)
	if err != nil {
		return nil, err
	}
	slow, err := b.pythonContenders(t)
	if err != nil {
		return nil, err
	}
	var processes []process
	for _, c := range fast {
		processes = append(processes, c.process)
	}
	usages, err := b.interleave(processes...)
	if err != nil {
		return nil, err
	}
	for _, c := range slow {
		u, err := b.measure(c.process)
		if err != nil {
			return nil, err
		}
		usages = append(usages, u)
	}
	results := timings{}
	for _, task := range []string{generating, validating, "copy"} {
		for i, c := range slices.Concat(fast, slow) {
			if u := usages[i]; c.task == task {
				results[[2]string{task, c.name}] = u
				relative := ""
				if ours, ok := results[[2]string{task, "ccfg"}]; ok {
					relative = fmt.Sprintf("%.1f", ratio(u.cpu, ours.cpu))
				}
				b.row(w.name, megabytes(t.bytes), task, c.name, u.cpu, u.wall, megabytes(u.peak), relative)
			}
		}
	}
	return results, b.checkGenerators(t, slices.Concat(fast, slow))
}

// checkGenerators makes sure that the peers did the same job.
func (b *bench) checkGenerators(t trial, contenders []contender) error {
	for _, c := range contenders {
		if c.task == generating && c.name != "ccfg" {
			if _, err := b.measure(process{args: t.validate.args, stdin: c.stdout}); err != nil {
				return fmt.Errorf("%s generated an invalid %s: %w", c.name, t.name, err)
			}
		}
	}
	return nil
}

func (b *bench) fastContenders(t trial) ([]contender, error) {
	all := []contender{
		{generating, "ccfg", t.gen},
		{validating, "ccfg", t.validate},
		{"copy", "dd", process{args: []string{"dd", "bs=128K"}, stdin: t.input, stdout: scratchFile}},
		{"copy", "cat", process{args: []string{"cat", t.input}, stdout: scratchFile}},
	}
	if *peersFlag != "" {
		prefix, err := filepath.Abs(filepath.Join(*peersFlag, t.name))
		if err != nil {
			return nil, err
		}
		all = append(all,
			contender{generating, "peer", process{args: []string{prefix + "-gen", "1"}, stdout: "peer.out"}},
			contender{validating, "peer", process{args: []string{prefix + "-validate"}, stdin: t.input}})
	}
	if *cppFlag {
		source, program := b.resolve(t.name+".cpp"), b.executable(t.name+"-exported")
		for _, p := range []process{
			{args: []string{b.binary, "export", t.validate.args[2], "--to", "cpp"}, stdout: source},
			{args: []string{"g++", "-O2", "-std=c++17", "-o", program, source}},
		} {
			if _, err := b.measure(p); err != nil {
				return nil, err
			}
		}
		all = append(all, contender{validating, "exported C++", process{args: []string{program}, stdin: t.input}})
	}
	return all, nil
}

func (b *bench) pythonContenders(t trial) ([]contender, error) {
	if *pythonFlag == "" || t.cyaron == "" {
		return nil, nil
	}
	all := []contender{{generating, "CYaRon", process{args: []string{*pythonFlag, "-c", "from cyaron import *\n" + t.cyaron}, stdout: "cyaron.out"}}}
	if t.checktestdata == "" {
		return all, nil
	}
	program, err := b.write(t.name+".ctd", t.checktestdata+"\n")
	check := process{args: []string{filepath.Join(filepath.Dir(*pythonFlag), "pyctd"), program, t.input}}
	return append(all, contender{validating, "checktestdata", check}), err
}

func (b *bench) requireLead(workloads []workload, results []timings, task string, least lead) {
	logSum := 0.0
	for i, w := range workloads {
		times := ratio(results[i][[2]string{task, "peer"}].cpu, results[i][[2]string{task, "ccfg"}].cpu)
		b.require(times >= least.each, "%s: ccfg is %.1f times as fast to %s as the peer, at least %v",
			w.name, times, task, least.each)
		logSum += math.Log(times)
	}
	mean := math.Exp(logSum / float64(len(workloads)))
	b.require(mean >= least.mean, "geometric mean: %.1f times as fast to %s, at least %v", mean, task, least.mean)
}

// benchVariants shows that the speed does not hang on how a workload is written.
func benchVariants(b *bench) error {
	b.row("variant", "size", "generate", "validate", "peak to validate", "generate, a byte, / original", "validate, a byte, / original")
	var arrows []float64
	for _, w := range chosen(variantWorkloads()) {
		originals := plainWorkloads()
		original, err := b.newTrial(originals[slices.IndexFunc(originals, func(o workload) bool { return o.name == w.like })], 1)
		if err != nil {
			return err
		}
		t, err := b.newTrial(w, 1)
		if err != nil {
			return err
		}
		u, err := b.interleave(t.gen, original.gen, t.validate, original.validate)
		if err != nil {
			return err
		}
		scale := float64(original.bytes) / float64(t.bytes)
		gen, validate := scale*ratio(u[0].cpu, u[1].cpu), scale*ratio(u[2].cpu, u[3].cpu)
		b.row(w.name, megabytes(t.bytes), u[0].cpu, u[2].cpu, megabytes(u[2].peak), gen, validate)
		if w.name == arrowArray {
			arrows = []float64{gen, validate}
		}
		_ = os.Remove(t.input)
	}
	if arrows != nil {
		b.require(slices.Max(arrows) <= 1.2, "arrow rules cost %.2f and %.2f times as much, at most 1.2", arrows[0], arrows[1])
	}
	return nil
}

// benchScaling times each workload at its full size and at a tenth of it.
func benchScaling(b *bench) error {
	b.row("workload", "size", "generate", "validate", "peak to validate", "at a tenth", "generate / a tenth", "validate / a tenth")
	var slowestGen, slowestValidate time.Duration
	steepest := 0.0
	for _, w := range chosen(slices.Concat(plainWorkloads(), everydayWorkloads(), structureWorkloads())) {
		full, u, err := b.besideATenth(w)
		if err != nil {
			return err
		}
		gen, validate := ratio(u[0].cpu, u[1].cpu), ratio(u[2].cpu, u[3].cpu)
		b.row(w.name, megabytes(full.bytes), u[0].cpu, u[2].cpu, megabytes(u[2].peak), megabytes(u[3].peak), gen, validate)
		slowestGen, slowestValidate = max(slowestGen, u[0].cpu), max(slowestValidate, u[2].cpu)
		steepest = max(steepest, gen, validate)
		_ = os.Remove(full.input)
	}
	b.require(slowestGen < 2*time.Second, "the slowest generates in %.2f s, under 2", slowestGen.Seconds())
	b.require(slowestValidate < time.Second, "the slowest validates in %.2f s, under 1", slowestValidate.Seconds())
	b.require(steepest <= 15, "ten times the size costs up to %.1f times as much, at most 15", steepest)
	return nil
}

// benchStartup times one small input, from the start of the process to its exit.
func benchStartup(b *bench) error {
	if err := b.needs("true"); err != nil {
		return err
	}
	const tenVertices, runs = 100_000, 101
	tree := plainWorkloads()[3]
	t, err := b.newTrial(tree, tenVertices)
	if err != nil {
		return err
	}
	all := []contender{{name: "true", process: process{args: []string{"true"}}}, {name: "ccfg gen", process: t.gen}, {name: "ccfg validate", process: t.validate}}
	cpu, wall := make([][]time.Duration, len(all)), make([][]time.Duration, len(all))
	for range runs {
		for i, c := range all {
			u, err := b.measure(c.process)
			if err != nil {
				return err
			}
			cpu[i], wall[i] = append(cpu[i], u.cpu), append(wall[i], u.wall)
		}
	}
	b.row("program", "median CPU", "median wall")
	var slowest time.Duration
	for i, c := range all {
		slices.Sort(cpu[i])
		slices.Sort(wall[i])
		b.row(c.name, cpu[i][runs/2], wall[i][runs/2])
		slowest = max(slowest, wall[i][runs/2])
	}
	b.require(slowest < 5*time.Millisecond, "a tree of ten vertices takes %.1f ms, under 5", slowest.Seconds()*1000)
	return nil
}
