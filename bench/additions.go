package main

import (
	"os"
	"time"
)

// additionWorkloads use what plain redrawing could not give at these sizes.
func additionWorkloads() []workload {
	const points = `input:
    n
    for i in 1..n:
        x_i y_i
n = <100000>
-10^9 <= x_i, y_i <= 10^9
`
	return []workload{{name: "low-degree", grammar: `input:
    n
    for i in 1..n-1:
        u_i v_i
n = <1000000>
tree(1..n, u_i, v_i)
degree(1..n, u_i, v_i) <= 3
`}, {name: "convex", grammar: points + `convex(x_i, y_i)
`}, {name: "polygon", grammar: points + `polygon(x_i, y_i)
`}, {name: "planted", aim: "solvable", grammar: `input:
    n k
    a_1 ... a_n
n = <1000000>
1 <= a_i <= 10^9
0 <= k <= 10^15
aim solvable:
    exists x_1 ... x_n in 0..1
    k = sum(a_i * x_i)
`}}
}

func benchAdditions(b *bench) error {
	b.row("workload", "size", "generate", "validate", "generate / a tenth", "validate / a tenth")
	var slowestGen, slowestValidate time.Duration
	for _, w := range chosen(additionWorkloads()) {
		full, err := b.newTrial(w, 1)
		if err != nil {
			return err
		}
		tenth, err := b.newTrial(w, 10)
		if err != nil {
			return err
		}
		u, err := b.interleave(full.gen, tenth.gen, full.validate, tenth.validate)
		if err != nil {
			return err
		}
		b.row(w.name, megabytes(full.bytes), u[0].cpu, u[2].cpu, ratio(u[0].cpu, u[1].cpu), ratio(u[2].cpu, u[3].cpu))
		slowestGen, slowestValidate = max(slowestGen, u[0].cpu), max(slowestValidate, u[2].cpu)
		_ = os.Remove(full.input)
	}
	b.require(slowestGen < time.Second, "the slowest generates in %.2f s of CPU, under 1", slowestGen.Seconds())
	b.require(slowestValidate < time.Second/2, "the slowest validates in %.2f s of CPU, under 0.5", slowestValidate.Seconds())
	return nil
}
