package main

// everydayWorkloads are the formats of most real problems.
func everydayWorkloads() []workload {
	return []workload{{name: "cases", flat: true, grammar: `input:
    t
    repeat t:
        n k
        a_1 ... a_n
t = <100000>
1 <= k <= n <= 20
1 <= a_i <= 10^9
total(n) <= <2000000>
`}, {name: "decimals", flat: true, grammar: `input:
    n
    for i in 1..n:
        x_i y_i
n = <1000000>
decimal(x_i, 3)
decimal(y_i, 3)
0 <= x_i, y_i <= 10000
`}, {name: "forests", flat: true, grammar: `input:
    t
    repeat t:
        n
        for i in 1..n-1:
            u_i v_i
t = <50000>
2 <= n <= 40
tree(1..n, u_i, v_i)
`}, {name: "grid", flat: true, grammar: `input:
    h w
    for i in 1..h:
        s_i
h = <3000>
w = 3000
s_i in [.#SG]{w}
count(s_{i,j} = "S") = 1
count(s_{i,j} = "G") = 1
`}, {name: "intervals", flat: true, grammar: `input:
    n
    for i in 1..n:
        l_i r_i
n = <1000000>
1 <= l_i < r_i <= 10^9
`}, {name: "points", grammar: `input:
    n
    for i in 1..n:
        x_i y_i
n = <1000000>
-10^9 <= x_i, y_i <= 10^9
distinct(x_i, y_i)
`}, {name: "queries", flat: true, grammar: `input:
    n q
    a_1 ... a_n
    repeat q:
        1 p x | 2 l r
n = <500000>
q = <1000000>
0 <= a_i, x <= 10^9
1 <= p <= n
1 <= l <= r <= n
`}, {name: "sorted", flat: true, grammar: `input:
    n
    a_1 ... a_n
n = <2000000>
1 <= a_i < a_{i+1} <= 10^9
`}, {name: "stack", flat: true, grammar: `input:
    q
    for i in 1..q:
        t_i="push" x_i | t_i="pop"
q = <1000000>
1 <= x_i <= 10^9
let d_0 = 0
let d_i = d_{i-1} + 1 if t_i = "push"
let d_i = d_{i-1} - 1 if t_i = "pop"
d_i >= 0
`}, {name: "words", flat: true, grammar: `input:
    n
    for i in 1..n:
        s_i v_i
n = <1000000>
s_i in [a-z]{1,10}
1 <= v_i <= 1000
`}}
}
