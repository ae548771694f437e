package shrink

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A relabelling says what becomes of the labels of things that are cut out.
// Whether a value at most n names one of n things or is just a number, only the
// predicate knows, so each is tried.
type relabelling uint8

const (
	mergeLabels relabelling = iota // they become a neighbour's, which contracts a graph's edges
	dropLabels                     // the rows that have them go
	keepLabels                     // all labels stay, as far as they fit
	packLabels                     // all labels keep their order, with no gaps between them
)

// cutAll shortens every sequence, the outer and earlier ones first.
func (s *shrinker) cutAll() {
	for n := 0; n < len(s.sequences) && s.affords(int64(n)/2); n++ {
		length := func() int64 {
			if n >= len(s.sequences) {
				return 0
			}
			return lengthOf(s.sequences[n].step)
		}
		s.eachChunk(length, func(count, tail int64) bool { return s.cut(s.sequences[n], count, tail) })
	}
}

func lengthOf(step *match.Step) int64 {
	if varOf(step) == nil {
		return int64(len(step.Passes))
	}
	const roomForOffsets = 1 << 61
	return min(max(step.Num.Clamp64(), 0), roomForOffsets)
}

func (s *shrinker) cut(seq sequence, count, tail int64) bool {
	step, v := seq.step, varOf(seq.step)
	to := lengthOf(step) - tail
	from := to - count
	if v != nil && num.Int(lengthOf(step)-count).Less(s.of(v).lo) {
		// Cut what can be cut, or a large least size would be reached only in small steps.
		if count = lengthOf(step) - s.of(v).lo.Ceil().Clamp64(); count <= 0 {
			return false
		}
		from = to - count
	}
	for how := range packLabels + 1 {
		result := s.try(func(e *edit) {
			e.count, e.tail = count, tail
			e.pin(step)
			switch {
			case v == nil:
				e.setPasses(step, slices.Delete(slices.Clone(step.Passes), int(from), int(to)))
			case v.Type == program.String:
				e.setText(step, step.Text[:from]+step.Text[to:])
			default:
				e.relabel(seq, how)
				e.setNumber(step, step.Num.Sub(num.Int(count)))
			}
			e.repair()
			e.rerank(seq, how)
		})
		if result == accepted {
			return true
		}
		if v == nil || s.of(v).labels == nil {
			break
		}
	}
	return false
}

// A gap is the labels that a cut takes out: from first, count of them.
type gap struct{ first, count int64 }

func (g gap) has(label int64) bool { return g.first <= label && label < g.first+g.count }

// close returns the label after the cut; one inside it becomes the one before.
func (g gap) close(label int64) int64 {
	if label < g.first {
		return label
	}
	return max(label-g.count, g.first-1)
}

// eachLabel visits the values that name what seq counts.
func (e *edit) eachLabel(seq sequence, visit func(*match.Step, row, label)) {
	if v := varOf(seq.step); v != nil && e.of(v).labels != nil {
		labels := e.of(v).labels
		walk(seq.frame, row{}, func(step *match.Step, at row) {
			if i := slices.IndexFunc(labels, func(l label) bool { return l.v == varOf(step) }); i >= 0 {
				visit(step, at, labels[i])
			}
		})
	}
}

func (e *edit) gapOf(seq sequence, l label) gap {
	return gap{lengthOf(seq.step) + l.offset - e.tail - e.count + 1, e.count}
}

func (e *edit) relabel(seq sequence, how relabelling) {
	if how >= keepLabels {
		return
	}
	var merged unions
	var dropped []row
	edges := e.edges(seq)
	if how == mergeLabels && edges != nil {
		merged = contract(edges)
	}
	e.eachLabel(seq, func(step *match.Step, at row, l label) {
		cut, value := e.gapOf(seq, l), merged.find(step.Num.Clamp64())
		switch {
		case e.of(l.v).permutes && how == mergeLabels:
			return // its rows go by their place, and rerank closes the gaps
		case cut.has(value) && how == dropLabels && at.loop != nil:
			dropped = append(dropped, at)
		}
		e.setNumber(step, num.Max(num.Int(cut.close(value)), e.of(l.v).lo))
	})
	if how == mergeLabels && edges != nil {
		dropped = redundant(edges, e.of(varOf(seq.step)).graph)
	}
	e.dropRows(dropped)
}

// rerank closes the gaps between the values of a permutation, or of all labels.
func (e *edit) rerank(seq sequence, how relabelling) {
	var all []*match.Step
	permutations := map[*program.Var][]*match.Step{}
	e.eachLabel(seq, func(step *match.Step, _ row, l label) {
		if e.of(l.v).permutes {
			permutations[l.v] = append(permutations[l.v], step)
		} else if how == packLabels {
			all = append(all, step)
		}
	})
	for _, steps := range permutations {
		e.pack(steps)
	}
	e.pack(all)
}

// pack gives numbers the simplest values that keep their order.
func (e *edit) pack(steps []*match.Step) {
	if steps == nil {
		return
	}
	steps = slices.Clone(steps)
	slices.SortStableFunc(steps, func(a, b *match.Step) int { return a.Num.Cmp(b.Num) })
	value, was := e.simplest(varOf(steps[0])), steps[0].Num
	for _, step := range steps {
		if !step.Num.Equal(was) {
			value, was = value.Add(one), step.Num
		}
		value = num.Max(value, e.of(varOf(step)).lo)
		e.setNumber(step, value)
	}
}

// An edge is a row of a graph, as it was before the cut. In a list of parents, second is nil.
type edge struct {
	row
	first, second *match.Step
	u, v          int64
	cut           gap
}

func (e *edit) edges(seq sequence) (edges []edge) {
	g := e.of(varOf(seq.step)).graph
	if g == nil {
		return nil
	}
	var open edge
	e.eachLabel(seq, func(step *match.Step, at row, l label) {
		if open.pass != at.pass {
			open = edge{row: at, cut: e.gapOf(seq, l)}
		}
		switch l.v {
		case g.u:
			open.first, open.u = step, step.Num.Clamp64()
		case g.v:
			open.second, open.v = step, step.Num.Clamp64()
		default:
			return
		}
		if at.pass != nil && open.first != nil && (open.second != nil || g.v == nil) {
			if g.v == nil {
				open.v = at.pass.Index
			}
			edges = append(edges, open)
		}
	})
	return edges
}

// unions maps a vertex that is cut out to one that it is merged into.
type unions map[int64]int64

func (u unions) find(vertex int64) int64 {
	root := vertex
	for next, ok := u[root]; ok; next, ok = u[root] {
		root = next
	}
	for vertex != root {
		vertex, u[vertex] = u[vertex], root
	}
	return root
}

// contract merges each vertex that is cut out into a neighbour; in a list of parents, into its parent.
func contract(edges []edge) unions {
	merged := unions{}
	for _, edge := range edges {
		switch u, v := merged.find(edge.u), merged.find(edge.v); {
		case u == v:
		case edge.cut.has(v):
			merged[v] = u
		case edge.cut.has(u) && edge.second != nil:
			merged[u] = v
		}
	}
	return merged
}

// redundant returns the edges that a contraction has made loops, or repeats where none may be.
func redundant(edges []edge, g *graph) (rows []row) {
	seen := map[[2]int64]bool{}
	for _, edge := range edges {
		if edge.second == nil {
			return nil
		}
		ends := [2]int64{edge.first.Num.Clamp64(), edge.second.Num.Clamp64()}
		if !g.directed && ends[0] > ends[1] {
			ends[0], ends[1] = ends[1], ends[0]
		}
		if ends[0] == ends[1] && edge.u != edge.v || g.unique && seen[ends] {
			rows = append(rows, edge.row)
		}
		seen[ends] = true
	}
	return rows
}
