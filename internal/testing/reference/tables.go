package reference

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// isTable reports whether call has a value for each row, or for each vertex.
func isTable(call *syntax.Call) bool {
	return call.By != nil || call.Name == "degree" || call.Name == "sorted"
}

// vertex is the index of degree, which no grammar can name.
const vertex = "#"

func keysOf(call *syntax.Call) []syntax.Expr {
	if len(call.By) == 1 {
		if tuple, ok := call.By[0].(*syntax.Tuple); ok {
			return tuple.Elems
		}
	}
	return call.By
}

// placeIn returns what says which rows a table has a value for: its keys, or the whole row where they name no element.
func (g *Grammar) placeIn(call *syntax.Call) syntax.Expr {
	keys := &syntax.Tuple{Elems: keysOf(call)}
	bare := call.By == nil || g.outerIndices(call) != nil
	syntax.Inspect(keys, func(n syntax.Node) bool {
		ref, isRef := n.(*syntax.Ref)
		bare = bare || isRef && g.isIndex(ref.Name)
		return !isRef
	})
	if bare {
		return g.terms(call)[0].all
	}
	return keys
}

// vertices counts those of a degree. A broken graph has one, at which it is undefined.
func (e evaluator) vertices(degree *syntax.Call) int64 {
	if degree == nil {
		return 0
	}
	rows, defined := e.rows(degree)
	switch g, bad := e.graphOf(degree, rows); {
	case bad != nil && bad.kind != undefined:
		return 0
	case bad != nil || !defined:
		return 1
	default:
		return g.vertices
	}
}

// entry returns the value of a table at the present indices.
func (e evaluator) entry(call *syntax.Call) value {
	rows, defined := e.rows(call)
	switch {
	case call.Name == "degree":
		g, bad := e.graphOf(call, rows)
		if bad != nil || !defined {
			return value{kind: undefined}
		}
		var ends int64
		for _, edge := range g.edges {
			for _, end := range edge {
				if end == e.free[vertex] {
					ends++
				}
			}
		}
		return small(ends)
	case !defined:
		return value{kind: undefined}
	case call.Name == "sorted":
		return e.sortedEntry(call, rows)
	}
	key := tuple(e.evalAll(keysOf(call)))
	rows = slices.DeleteFunc(rows, func(row value) bool { return key.kind != isTuple || tuple(row.tuple[1:]).key() != key.key() })
	if len(rows) == 0 {
		return value{kind: absent}
	}
	return e.fold(call, rows)
}

// sortedEntry finds the place of the present row among the rows, which come by ascending index.
func (e evaluator) sortedEntry(call *syntax.Call, rows []value) value {
	slices.SortFunc(rows, func(a, b value) int {
		if x, y := a.tuple[0], b.tuple[0]; x.kind == isNumber {
			return x.number.Cmp(y.number)
		}
		return strings.Compare(a.tuple[0].text, b.tuple[0].text)
	})
	inner, all, place := e.within(call), e.terms(call)[0].all, 0
	for line := range inner.instances(all) {
		if call.If != nil && !line.eval(call.If).isTrue() || line.eval(call.Args[0]).kind > isText {
			continue
		}
		if index := inner.unbound(e.shapeOf(all))[0]; line.free[index] == e.free[index] {
			return rows[place].tuple[0]
		}
		place++
	}
	return value{kind: absent}
}
