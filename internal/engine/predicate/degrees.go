package predicate

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
)

// A Counted table has the keys from 1 to its Entries.
type Counted interface {
	Entries() num.Num
	// Origin is a clause that names the rows behind an entry, or is empty.
	Origin(key []byte) string
}

// degrees has an entry for each vertex if ofEach is set, and else for one vertex of each degree. So a comparison
// holds for all the vertices at the cost of the edges, however large the range.
type degrees struct {
	vertices
	ofEach bool
	edges  [][2]int32
	degree []int32 // by the number of the vertex
	most   int64
	// stray counts the edges up to the first that leaves the range, or is 0. Such an edge is kept as noVertex.
	stray int
	// examples has the number of a vertex for each entry, or is empty once the edges change.
	examples []int32
}

// noVertex also stands for any vertex that no edge touches.
const noVertex = -1

func (d *degrees) Start(r Range) {
	d.Truncate(0)
	d.start(r, freeVertices)
	d.most = math.MaxInt64
}

func (d *degrees) Limit(most num.Num)                 { d.most = most.Floor().Clamp64() }
func (d *degrees) Size() int                          { return len(d.edges) }
func (d *degrees) Settle()                            {}
func (d *degrees) AddBatch(first, second []int64) int { return oneByOne(d, first, second) }
func (d *degrees) Holds() bool                        { return d.stray == 0 }
func (d *degrees) Lack() string                       { return listRows([]int{d.stray - 1}, "edge") + " leaves the range" }

func (d *degrees) Add(a, b int64) Breach {
	if u, v, ok := d.offsets(a, b); ok {
		return d.addEdge(int32(u), int32(v))
	}
	return d.AddExact(num.Int(a), num.Int(b))
}

func (d *degrees) AddExact(a, b num.Num) Breach {
	if breach := d.addByValue(d, a, b); breach != OutOfRange {
		return breach
	}
	if d.edges = append(d.edges, [2]int32{noVertex, noVertex}); d.stray == 0 {
		d.stray = len(d.edges)
	}
	return None
}

func (d *degrees) addEdge(u, v int32) Breach {
	d.edges, d.examples = append(d.edges, [2]int32{u, v}), d.examples[:0]
	if d.count(u, v); int64(max(d.degree[u], d.degree[v])) > d.most {
		d.drop(len(d.edges) - 1)
		return PastLimit
	}
	return None
}

func (d *degrees) count(u, v int32) {
	if short := int(max(u, v)) + 1 - len(d.degree); short > 0 {
		d.degree = append(d.degree, make([]int32, short)...)
	}
	d.degree[u]++
	d.degree[v]++
}

func (d *degrees) rename(name func(int32) int32) {
	d.degree = nil
	for i, e := range d.edges {
		if e[0] != noVertex {
			d.edges[i] = [2]int32{name(e[0]), name(e[1])}
			d.count(d.edges[i][0], d.edges[i][1])
		}
	}
}

// drop takes back the edges after so many.
func (d *degrees) drop(size int) {
	for _, e := range d.edges[size:] {
		if e[0] != noVertex {
			d.degree[e[0]]--
			d.degree[e[1]]--
		}
	}
	if d.edges, d.examples = d.edges[:size], d.examples[:0]; d.stray > size {
		d.stray = 0
	}
}

func (d *degrees) Truncate(size int) {
	if d.drop(size); size == 0 {
		d.forget()
	}
}

func (d *degrees) Entries() num.Num {
	if d.ofEach {
		return d.members()
	}
	return num.Int(int64(len(d.listExamples())))
}

func (d *degrees) listExamples() []int32 {
	if len(d.examples) > 0 {
		return d.examples
	}
	// A vertex of degree k has k ends, so the ends count the vertices without a look at the others.
	var ends []int
	for _, e := range d.edges {
		for _, v := range e {
			k := int(d.degree[v])
			if k >= len(ends) {
				ends = append(ends, make([]int, k+1-len(ends))...)
			}
			if ends[k]++; ends[k] == 1 {
				d.examples = append(d.examples, v)
			}
		}
	}
	touched := 0
	for k := 1; k < len(ends); k++ {
		touched += ends[k] / k
	}
	if uint64(touched) < d.size {
		d.examples = append(d.examples, noVertex)
	}
	return d.examples
}

// vertexAt returns the vertex at an offset in the range, and its degree.
func (d *degrees) vertexAt(offset int64) (vertex num.Num, degree int32) {
	if vertex = num.Int(d.low).Add(num.Int(offset)); d.wide != nil {
		vertex = d.wide[0].Add(num.Int(offset))
	}
	if d.direct == 0 {
		d.key = AppendNumber(d.key[:0], vertex)
		number, found := d.numbers.Find(d.key)
		if offset = int64(number); !found {
			return vertex, 0
		}
	}
	if offset >= int64(len(d.degree)) {
		return vertex, 0
	}
	return vertex, d.degree[offset]
}

func (d *degrees) Find(key []byte) (num.Num, []byte, bool) {
	entry, _ := CutNumber(key)
	var degree int32
	if k := entry.Clamp64() - 1; d.ofEach {
		_, degree = d.vertexAt(k)
	} else if v := d.listExamples()[k]; v != noVertex {
		degree = d.degree[v]
	}
	return num.Int(int64(degree)), nil, true
}

func (d *degrees) Origin(key []byte) string {
	if d.ofEach {
		return ""
	}
	entry, _ := CutNumber(key)
	v := d.listExamples()[entry.Clamp64()-1]
	for offset := int64(0); v == noVertex; offset++ {
		if vertex, degree := d.vertexAt(offset); degree == 0 {
			return fmt.Sprintf("vertex %v is on no edge", vertex)
		}
	}
	var rows []int
	for row, e := range d.edges {
		if e[0] == v || e[1] == v {
			rows = append(rows, row)
		}
	}
	return fmt.Sprintf("vertex %v is on %s", d.valueOf(v), listRows(rows, "edge"))
}

// listRows names the first few of some rows, which count from 0.
func listRows(rows []int, noun string) string {
	const shown = 6
	var names []string
	for _, row := range rows[:min(len(rows), shown)] {
		names = append(names, plural.Ordinal(row+1))
	}
	last := len(names) - 1
	switch {
	case len(rows) > shown:
		return "the " + strings.Join(names, ", ") + " and " + strconv.Itoa(len(rows)-shown) + " later " + noun + "s"
	case last == 0:
		return "the " + names[0] + " " + noun
	}
	return "the " + strings.Join(names[:last], ", ") + " and " + names[last] + " " + noun + "s"
}
