package main

import (
	"flag"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var onlyFlag = flag.String("only", "", "for speed, variants, formats, scaling and additions: these `workloads`, separated by commas")

// A workload is a grammar of one size. A number between < and > in its text grows with the size.
type workload struct {
	name, grammar string
	// like names the workload that this one restates, and should be about as fast as.
	like string
	// flat means that validating it needs no memory of earlier lines.
	flat bool
	aim  string // to generate under

	checktestdata string // a program for that validator, if it can do the job
	cyaron        string // the body of a Python generator
}

// text returns the grammar at 1/divisor of the full size.
func (w workload) text(divisor int) string {
	return regexp.MustCompile(`<\d+>`).ReplaceAllStringFunc(w.grammar, func(size string) string {
		n, _ := strconv.Atoi(strings.Trim(size, "<>"))
		return strconv.Itoa(n / divisor)
	})
}

// chosen applies -only.
func chosen(all []workload) []workload {
	return slices.DeleteFunc(all, func(w workload) bool {
		return *onlyFlag != "" && !slices.Contains(strings.Split(*onlyFlag, ","), w.name)
	})
}

func plainWorkloads() []workload {
	return []workload{{
		name: "array", flat: true,
		grammar: `input:
    n
    a_1 ... a_n
n = <5000000>
1 <= a_i <= 10^9
`,
		checktestdata: `INT(5000000, 5000000, n) NEWLINE REP(n, SPACE) INT(1, 10^9) END NEWLINE`,
		cyaron:        `n = 5000000; print(n); print(*(randint(1, 10**9) for _ in range(n)))`,
	}, {
		name: "permutation",
		grammar: `input:
    n
    p_1 ... p_n
n = <2000000>
permutation(1..n, p_i)
`,
		checktestdata: `INT(2000000, 2000000, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END NEWLINE ASSERT(UNIQUE(p))`,
		cyaron:        `n = 2000000; print(n); print(*(v[0] for v in Vector.random(n, [(1, n)])))`,
	}, {
		name: "string", flat: true,
		grammar: `input:
    n
    s
n = <10000000>
s in [a-z]{n}
`,
		checktestdata: `INT(10000000, 10000000, n) NEWLINE REGEX("[a-z]+", s) ASSERT(STRLEN(s) == n) NEWLINE`,
		cyaron:        `n = 10000000; print(n); print(String.random(n))`,
	}, {
		name: "tree",
		grammar: `input:
    n
    for i in 1..n-1:
        u_i v_i
n = <1000000>
tree(1..n, u_i, v_i)
`,
		cyaron: `n = 1000000; print(n); print(Graph.tree(n).to_str(shuffle=True, output=Edge.unweighted_edge))`,
	}, {
		name: "graph",
		grammar: `input:
    n m
    for i in 1..m:
        u_i v_i w_i
n = <500000>
m = <1000000>
1 <= w_i <= 10^9
simple(1..n, u_i, v_i)
connected(1..n, u_i, v_i)
`,
		cyaron: `n, m = 500000, 1000000; print(n, m)
print(Graph.UDAG(n, m, self_loop=False, repeated_edges=False, weight_limit=10**9).to_str(shuffle=True))`,
	}}
}

// arrowArray is held to a closer target than the other variants.
const arrowArray = "array-arrows"

func variantWorkloads() []workload {
	return []workload{{name: arrowArray, like: "array", grammar: `<S> -> [n] <n> <T_n>
<T_i> -> <T_i-1> <s> a_i
<T_1> -> a_1
n = <5000000>
1 <= a_i <= 10^9
`}, {name: "array-negative", like: "array", grammar: `input:
    len
    x_0 ... x_{len-1}
len = <5000000>
|x_i| <= 999_999_937
`}, {name: "array-wide", like: "array", grammar: `input:
    n
    a_1 ... a_n
n = <2500000>
-10^18 <= a_i <= 10^18
`}, {name: "array-lines", like: "array", grammar: `input:
    n k
    repeat n:
        x y
n = <2500000>
k = 10^9
1 <= x, y <= k
`}, {name: "array-cases", like: "array", grammar: `input:
    t
    repeat t:
        n
        a_1 ... a_n
t = <10000>
n = 500
1 <= a_i <= 10^9
`}, {name: "array-sorted", like: "array", grammar: `input:
    n
    a_1 ... a_n
n = <5000000>
1 <= a_i <= a_{i+1} <= 10^9
`}, {name: "permutation-from-0", like: "permutation", grammar: `input:
    size
    for k in 0..size-1:
        q_k
size = <2000000>
permutation(0..size-1, q_k)
`}, {name: "string-classes", like: "string", grammar: `input:
    word
word in [A-Z][0-9a-f_]{<10000000>}
`}, {name: "string-cases", like: "string", grammar: `input:
    t
    repeat t:
        n
        s
t = <10000>
n = 1000
s in [01]{n}
`}, {name: "tree-arrows", like: "tree", grammar: `<S> -> [N] <n> <E_N-1>
<E_i> -> <E_i-1> <n> x_i <s> y_i
<E_1> -> x_1 <s> y_1
N = <1000000>
tree(0..N-1, x_i, y_i)
`}, {name: "graph-cases", like: "graph", grammar: `input:
    t
    repeat t:
        V E
        for j in 1..E:
            c_j a_j b_j
t = <1000>
V = 500
E = 1000
-10^9 <= c_j <= 10^9
connected(0..V-1, a_j, b_j)
simple(0..V-1, a_j, b_j)
`}}
}

func structureWorkloads() []workload {
	return []workload{{name: "many-trees", grammar: `input:
    t
    repeat t:
        n
        for i in 1..n-1:
            u_i v_i
t = <10000>
1 <= n <= <200000>
tree(1..n, u_i, v_i)
total(n) = <200000>
`}, {name: "complete-graph", grammar: `input:
    n m
    for i in 1..m:
        u_i v_i
1 <= n <= 1000
n*(n-1)/2 <= <499500> < n*(n+1)/2
m = n*(n-1)/2
simple(1..n, u_i, v_i)
`}, {name: "grid-by-cells", grammar: `input:
    h w
    for i in 1..h:
        c_{i,1}...c_{i,w}
h = <2000>
w = 2000
c_{i,j} in [.#S]
count(c_{i,j} = "S") = 1
`}}
}
