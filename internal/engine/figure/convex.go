package figure

import (
	"container/heap"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// Convex returns the n corners of a strictly convex polygon, counter-clockwise, or nil if n is past MostCorners.
//
// Such a polygon is a set of edges with different directions that add up to nothing, and any of its corners make
// another. So it draws one with enough corners, and keeps n.
func Convex(r *chance.Rand, n int, size Point) []Point {
	want, isArc := n, r.OneIn(4)
	if isArc {
		want += r.Intn(n + 1)
	}
	var edges []Point
	for count := want; len(edges) < n && count <= 4*n+8 && size[0] > 0 && size[1] > 0; count += 2*(want-len(edges)) + 1 {
		edges = randomEdges(r, count, size)
	}
	if len(edges) < n {
		if edges = shortestEdges(size, 2*n); len(edges) < n {
			return nil
		}
		for i, e := range edges[:len(edges)/2] {
			edges[len(edges)/2+i] = Point{-e[0], -e[1]}
		}
		edges = inOrder(edges)
	}
	corners := place(r, edges, size)
	if isArc {
		first := r.Intn(len(corners))
		return append(corners[first:], corners[:first]...)[:n]
	}
	return keep(r, corners, n)
}

// randomEdges is Valtr's method. Sorted values of x are dealt to the way out and the way back, and so are those of y.
// The steps are paired at random. Where two have the same direction, fewer than count are left.
func randomEdges(r *chance.Rand, count int, size Point) []Point {
	edges, values := make([]Point, count), make([]int64, count)
	for axis, last := range size {
		r.FillSorted(values, 0, uint64(last))
		out, back := values[0], values[0]
		for i, v := range values[1 : count-1] {
			if r.OneIn(2) {
				edges[i][axis], out = v-out, v
			} else {
				edges[i][axis], back = back-v, v
			}
		}
		edges[count-2][axis], edges[count-1][axis] = values[count-1]-out, back-values[count-1]
		chance.Shuffle(r, edges, count)
	}
	return inOrder(edges)
}

// inOrder sorts edges counter-clockwise, and joins those that have the same direction.
func inOrder(edges []Point) []Point {
	edges = slices.DeleteFunc(edges, func(e Point) bool { return e == Point{} })
	compare := func(a, b Point) int {
		if halves := Compare(b, Point{}) - Compare(a, Point{}); halves != 0 {
			return halves
		}
		return byAngle(a, b)
	}
	slices.SortFunc(edges, compare)
	joined := edges[:min(len(edges), 1)]
	for _, e := range edges[len(joined):] {
		if last := &joined[len(joined)-1]; compare(*last, e) == 0 {
			*last = Point{last[0] + e[0], last[1] + e[1]}
		} else {
			joined = append(joined, e)
		}
	}
	return joined
}

// place turns edges into their corners, anywhere in the grid.
func place(r *chance.Rand, edges []Point, size Point) []Point {
	for axis, last := range size {
		var at, low, high int64
		for i := range edges {
			at += edges[i][axis]
			edges[i][axis], low, high = at, min(low, at), max(high, at)
		}
		shift := r.Between(-low, last-high)
		for i := range edges {
			edges[i][axis] += shift
		}
	}
	return edges
}

// MostCorners returns how many Convex is sure to reach in a grid, or limit if that is less.
func MostCorners(size Point, limit int) int { return min(len(shortestEdges(size, limit)), limit) }

// shortestEdges is Jarník's polygon, which has the most corners or nearly: the shortest edge in each direction, short
// ones first, while they fit and are fewer than limit. Only the first half is filled in; the rest are their opposites.
func shortestEdges(size Point, limit int) []Point {
	// So large a grid has room for any limit, and the lengths stay within 63 bits.
	const vast = 1 << 30
	size = Point{min(size[0], vast), min(size[1], vast)}
	var edges []Point
	room := size
	take := func(x, y int64) bool {
		if max(x, -x) > room[0] || y > room[1] || 2*len(edges) >= limit {
			return false
		}
		edges, room = append(edges, Point{x, y}), Point{room[0] - max(x, -x), room[1] - y}
		return true
	}
	take(1, 0)
	take(0, 1)
	// In the tree of Stern and Brocot, each direction is the sum of two shorter ones.
	for queue := (&wedges{size: size, list: []wedge{{{1, 0}, {0, 1}}}}); queue.Len() > 0; {
		w := heap.Pop(queue).(wedge)
		if e := w.middle(); take(e[0], e[1]) && take(-e[0], e[1]) {
			heap.Push(queue, wedge{w[0], e})
			heap.Push(queue, wedge{e, w[1]})
		}
	}
	return append(edges, edges...)
}

type wedge [2]Point

func (w wedge) middle() Point { return Point{w[0][0] + w[1][0], w[0][1] + w[1][1]} }

// wedges is a heap, by the share of the grid's width and height that their middles take.
type wedges struct {
	size Point
	list []wedge
}

func (q *wedges) length(i int) int64 {
	e := q.list[i].middle()
	return e[0]*q.size[1] + e[1]*q.size[0]
}

func (q *wedges) Len() int           { return len(q.list) }
func (q *wedges) Less(i, j int) bool { return q.length(i) < q.length(j) }
func (q *wedges) Swap(i, j int)      { q.list[i], q.list[j] = q.list[j], q.list[i] }
func (q *wedges) Push(w any)         { q.list = append(q.list, w.(wedge)) }

func (q *wedges) Pop() any {
	last := q.list[len(q.list)-1]
	q.list = q.list[:len(q.list)-1]
	return last
}
