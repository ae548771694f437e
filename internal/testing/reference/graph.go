package reference

import "slices"

// graph has the vertices from 0. Each predicate is its definition, at any cost.
type graph struct {
	vertices int64
	edges    [][2]int64
}

func (g graph) is(predicate string) bool {
	switch predicate {
	case "tree":
		return g.is("connected") && int64(len(g.edges)) == g.vertices-1
	case "connected":
		reached := map[int64]bool{}
		for end := range walks(g.edges, 0, false) {
			reached[end.vertex] = true
		}
		return int64(len(reached)) >= g.vertices
	}
	for k, edge := range g.edges {
		u, v, earlier := edge[0], edge[1], g.edges[:k]
		var broken bool
		switch predicate {
		case "simple":
			broken = u == v || slices.Contains(earlier, edge) || slices.Contains(earlier, [2]int64{v, u})
		case "simple_directed":
			broken = u == v || slices.Contains(earlier, edge)
		case "bipartite":
			broken = walks(earlier, v, false)[walkEnd{u, false}]
		case "forest", "dag":
			back := walks(earlier, v, predicate == "dag")
			broken = back[walkEnd{u, false}] || back[walkEnd{u, true}]
		default:
			fail("unknown predicate %s", predicate)
		}
		if broken {
			return false
		}
	}
	return true
}

type walkEnd struct {
	vertex int64
	odd    bool // the number of edges on the way
}

// walks returns where the walks from a vertex end.
func walks(edges [][2]int64, from int64, directed bool) map[walkEnd]bool {
	ends := map[walkEnd]bool{}
	var visit func(walkEnd)
	visit = func(at walkEnd) {
		if ends[at] {
			return
		}
		ends[at] = true
		for _, edge := range edges {
			if edge[0] == at.vertex {
				visit(walkEnd{edge[1], !at.odd})
			}
			if edge[1] == at.vertex && !directed {
				visit(walkEnd{edge[0], !at.odd})
			}
		}
	}
	visit(walkEnd{vertex: from})
	return ends
}
