package predicate

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// dag collects its arcs, and looks for a cycle at the end.
type dag struct {
	vertices
	arcs   [][2]int32
	finder cycleFinder
}

func (d *dag) Start(r Range) {
	d.Truncate(0)
	d.start(r, freeVertices)
}

func (d *dag) addEdge(u, v int32) Breach {
	if u == v {
		return Loop
	}
	d.arcs = append(d.arcs, [2]int32{u, v})
	return None
}

func (d *dag) rename(name func(int32) int32) {
	for i, arc := range d.arcs {
		d.arcs[i] = [2]int32{name(arc[0]), name(arc[1])}
	}
}

func (d *dag) Add(a, b int64) Breach {
	if u, v, ok := d.offsets(a, b); ok {
		return d.addEdge(int32(u), int32(v))
	}
	return d.AddExact(num.Int(a), num.Int(b))
}

func (d *dag) AddExact(a, b num.Num) Breach       { return d.addByValue(d, a, b) }
func (d *dag) AddBatch(first, second []int64) int { return oneByOne(d, first, second) }

func (d *dag) Holds() bool {
	_, cyclic := d.finder.vertexOnCycle(d.arcs)
	return !cyclic
}

func (d *dag) Lack() string {
	v, _ := d.finder.vertexOnCycle(d.arcs)
	return fmt.Sprintf("vertex %v is on a cycle", d.valueOf(v))
}

func (d *dag) Size() int { return len(d.arcs) }
func (d *dag) Settle()   {}

func (d *dag) Truncate(size int) {
	if d.arcs = d.arcs[:size]; size == 0 {
		d.forget()
	}
}

// cycleFinder keeps its room from one test case to the next.
type cycleFinder struct {
	room, names []int32
	dense       [][2]int32
}

// vertexOnCycle strips vertices that no arc enters; what is left leads back to a cycle.
func (f *cycleFinder) vertexOnCycle(arcs [][2]int32) (int32, bool) {
	count := 0
	for _, arc := range arcs {
		count = max(count, int(arc[0])+1, int(arc[1])+1)
	}
	if count > 16*len(arcs) {
		return f.sparseVertexOnCycle(arcs)
	}
	f.room = append(f.room[:0], make([]int32, 3*count+len(arcs))...)
	// Arcs that leave a vertex form a list; positions count from 1.
	first, entering := f.room[:count], f.room[count:2*count]
	stripped, next := f.room[2*count:2*count:3*count], f.room[3*count:]
	for i, arc := range arcs {
		next[i], first[arc[0]] = first[arc[0]], int32(i+1)
		entering[arc[1]]++
	}
	for v, n := range entering {
		if n == 0 {
			stripped = append(stripped, int32(v))
		}
	}
	for i := 0; i < len(stripped); i++ {
		for a := first[stripped[i]]; a != 0; a = next[a-1] {
			v := arcs[a-1][1]
			if entering[v]--; entering[v] == 0 {
				stripped = append(stripped, v)
			}
		}
	}
	if len(stripped) == count {
		return 0, false
	}
	previous, v := first, int32(0)
	for _, arc := range arcs {
		if entering[arc[0]] > 0 {
			previous[arc[1]], v = arc[0], arc[1]
		}
	}
	for range count {
		v = previous[v]
	}
	return v, true
}

// sparseVertexOnCycle first renumbers the few vertices that arcs touch.
func (f *cycleFinder) sparseVertexOnCycle(arcs [][2]int32) (int32, bool) {
	f.names, f.dense = f.names[:0], f.dense[:0]
	for _, arc := range arcs {
		f.names = append(f.names, arc[0], arc[1])
	}
	slices.Sort(f.names)
	for _, arc := range arcs {
		u, _ := slices.BinarySearch(f.names, arc[0])
		v, _ := slices.BinarySearch(f.names, arc[1])
		f.dense = append(f.dense, [2]int32{int32(u), int32(v)})
	}
	v, cyclic := f.vertexOnCycle(f.dense)
	return f.names[v], cyclic
}
