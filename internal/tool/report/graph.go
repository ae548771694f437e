package report

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// A Graph has the vertices from First to Last. A forest is drawn in levels.
type Graph struct {
	Name        string
	First, Last int64
	Edges       [][2]int64
	Directed    bool
}

// The most that a graph has if it is drawn.
const (
	MaxVertices = 32
	MaxEdges    = 64
)

const (
	vertexRadius = 11
	edgeLength   = 56
	widestLevel  = 400
	margin       = 2*vertexRadius + 8 // has room for a loop
)

type graphDrawing struct {
	Width, Height, Radius int
	Vertices              []vertex
	Edges, Arrows         []string // SVG paths
}

type vertex struct {
	X, Y  int
	Label int64
}

// A point is x + yi.
type point = complex128

func (g Graph) isReadable() bool {
	return g.First <= g.Last && uint64(g.Last-g.First) < MaxVertices && len(g.Edges) <= MaxEdges &&
		!slices.ContainsFunc(g.Edges, func(e [2]int64) bool { return min(e[0], e[1]) < g.First || max(e[0], e[1]) > g.Last })
}

func (g Graph) draw() *graphDrawing {
	neighbours := make([][]int, g.Last-g.First+1)
	for _, e := range g.Edges {
		u, v := int(e[0]-g.First), int(e[1]-g.First)
		neighbours[u], neighbours[v] = append(neighbours[u], v), append(neighbours[v], u)
	}
	at, trees := inLevels(neighbours)
	low, high := bounds(at)
	if isForest := len(g.Edges) == len(at)-trees; !isForest || len(g.Edges) < trees || real(high-low) > widestLevel {
		at = byDistance(neighbours)
		low, high = bounds(at)
	}
	// A long path reads better across the page.
	if size := high - low; imag(size) > 2*real(size) && imag(size) > 5*edgeLength {
		for v, p := range at {
			at[v] = complex(imag(p), real(p))
		}
		low, high = bounds(at)
	}
	d := &graphDrawing{Width: int(real(high-low)) + 2*margin, Height: int(imag(high-low)) + 2*margin, Radius: vertexRadius}
	for v := range at {
		at[v] += complex(margin, margin) - low
		d.Vertices = append(d.Vertices, vertex{int(math.Round(real(at[v]))), int(math.Round(imag(at[v]))), g.First + int64(v)})
	}
	repeats := map[[2]int64]int{}
	for _, e := range g.Edges {
		pair := [2]int64{min(e[0], e[1]), max(e[0], e[1])}
		// Repeated edges bend further and further, to either side in turn.
		bend := float64((repeats[pair] + 1) / 2 * (repeats[pair]%2*2 - 1))
		if e[0] > e[1] {
			bend = -bend
		}
		repeats[pair]++
		d.addEdge(at[e[0]-g.First], at[e[1]-g.First], bend, g.Directed)
	}
	return d
}

func (d *graphDrawing) addEdge(from, to point, bend float64, directed bool) {
	xy := func(p point) string { return fmt.Sprintf("%.1f %.1f", real(p), imag(p)) }
	unit := func(p point) point { return cmplx.Rect(1, cmplx.Phase(p)) }
	if from == to {
		reach := complex(3*vertexRadius+4*math.Abs(bend), 0)
		d.Edges = append(d.Edges, "M"+xy(from)+"C"+xy(from+reach*(-0.8-1i))+" "+xy(from+reach*(0.8-1i))+" "+xy(to))
		return
	}
	control := (from+to)/2 + unit(to-from)*complex(0, 16*bend)
	d.Edges = append(d.Edges, "M"+xy(from)+"Q"+xy(control)+" "+xy(to))
	if directed {
		back := unit(control - to)
		tip := to + back*vertexRadius
		d.Arrows = append(d.Arrows, "M"+xy(tip)+"L"+xy(tip+back*(8+3.5i))+"L"+xy(tip+back*(8-3.5i))+"Z")
	}
}

func bounds(at []point) (low, high point) {
	low, high = at[0], at[0]
	for _, p := range at {
		low = complex(min(real(low), real(p)), min(imag(low), imag(p)))
		high = complex(max(real(high), real(p)), max(imag(high), imag(p)))
	}
	return low, high
}

// inLevels lays out a spanning forest: each leaf takes the next column, and a
// parent stands over the middle of its children.
func inLevels(neighbours [][]int) (at []point, trees int) {
	const columnWidth, levelHeight = 2*vertexRadius + 6, 40
	at = make([]point, len(neighbours))
	seen := make([]bool, len(neighbours))
	columns := 0
	var place func(v, depth int)
	place = func(v, depth int) {
		seen[v] = true
		first := columns
		for _, child := range neighbours[v] {
			if !seen[child] {
				place(child, depth+1)
			}
		}
		columns = max(columns, first+1)
		at[v] = complex(float64(first+columns-1)/2*columnWidth, float64(depth*levelHeight))
	}
	for v := range neighbours {
		if !seen[v] {
			place(v, 0)
			trees++
		}
	}
	return at, trees
}

// byDistance places vertices so that distances on the page follow those in the
// graph, by stress majorization from a circle.
func byDistance(neighbours [][]int) []point {
	n := len(neighbours)
	want := distances(neighbours)
	at := make([]point, n)
	for v := range at {
		at[v] = cmplx.Rect(float64(edgeLength*n)/6, 2*math.Pi*float64(v)/float64(n))
	}
	for range 150 {
		for v := range at {
			var sum point
			var weights float64
			for u := range at {
				if u != v {
					weight := 1 / (want[v][u] * want[v][u])
					sum += complex(weight, 0) * (at[u] + cmplx.Rect(want[v][u]*edgeLength, cmplx.Phase(at[v]-at[u])))
					weights += weight
				}
			}
			if weights > 0 {
				at[v] = sum / complex(weights, 0)
			}
		}
	}
	// A dense graph pulls its vertices onto one another.
	const gap = 3.2 * vertexRadius
	for range 50 {
		for v := range at {
			for u := range v {
				if apart := cmplx.Abs(at[v] - at[u]); apart < gap {
					push := cmplx.Rect((gap-apart)/2, cmplx.Phase(at[v]-at[u]))
					at[v], at[u] = at[v]+push, at[u]-push
				}
			}
		}
	}
	return at
}

// distances counts edges. Separate components are a little further apart than
// any two vertices of one.
func distances(neighbours [][]int) [][]float64 {
	all := make([][]float64, len(neighbours))
	longest := 0.0
	for start := range all {
		row := slices.Repeat([]float64{-1}, len(all))
		row[start] = 0
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, v := range neighbours[queue[0]] {
				if row[v] < 0 {
					row[v], queue = row[queue[0]]+1, append(queue, v)
					longest = max(longest, row[v])
				}
			}
		}
		all[start] = row
	}
	for _, row := range all {
		for v := range row {
			if row[v] < 0 {
				row[v] = longest/2 + 1.5
			}
		}
	}
	return all
}
