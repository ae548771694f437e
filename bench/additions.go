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
	return []workload{{name: "set", grammar: `input:
    q
    for i in 1..q:
        c_i="put" k_i @3 | c_i="del" k_i @2
q = <1000000>
1 <= k_i <= 10^9
let live_0 = {}
let live_i = live_{i-1} + {k_i} if c_i = "put"
let live_i = live_{i-1} - {k_i} if c_i = "del"
k_i in live_{i-1} if c_i = "del"
not k_i in live_{i-1} if c_i = "put"
`}, {name: "changing-array", grammar: `input:
    n q
    a_1 ... a_n
    for i in 1..q:
        x_i w_i
n = <100000>
q = <1000000>
0 <= a_j <= 10^9
1 <= x_i <= n
-10^9 <= w_i <= 10^9
let h_{0,j} = a_j
let h_{i,j} = h_{i-1,j} + w_i if j = x_i
let h_{i,j} = h_{i-1,j}
0 <= h_{i,j} <= 10^9
`}, {name: "low-degree", grammar: `input:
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
		full, u, err := b.besideATenth(w)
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
