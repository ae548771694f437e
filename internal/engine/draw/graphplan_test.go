package draw

import "testing"

func TestAPathInAnOrderedDAGLeadsOneWay(t *testing.T) {
	const dag = "input:\n n m\n for i in 1..m:\n  u_i v_i\nn = 300\nm = 299\ndag(1..n, u_i, v_i)\n"
	for order, step := range map[string]int64{"u_i < v_i": 1, "u_i > v_i": -1} {
		for _, e := range rows(t, dag+order, Options{Shape: Path}, 0)[1:] {
			if e[1]-e[0] != step {
				t.Fatalf("%s: the path has the arc %v", order, e)
			}
		}
	}
}
