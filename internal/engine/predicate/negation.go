package predicate

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// negation holds if inner refuses a row or fails at the end. After a refusal it looks only at the range.
type negation struct {
	inner   Predicate
	base    *builtin.Builtin
	members Range
	refused bool // counts as one more in Size
}

func (n *negation) Start(r Range) {
	n.inner.Start(r)
	n.members, n.refused = r, false
}

func (n *negation) admits(a, b num.Num) bool {
	return !n.base.Has(builtin.TakesRange) || n.members.contains(a) && n.members.contains(b)
}

func (n *negation) Add(a, b int64) Breach {
	if !n.admits(num.Int(a), num.Int(b)) {
		return OutOfRange
	}
	n.refused = n.refused || n.inner.Add(a, b) != None
	return None
}

func (n *negation) AddExact(a, b num.Num) Breach {
	if !n.admits(a, b) {
		return OutOfRange
	}
	n.refused = n.refused || n.inner.AddExact(a, b) != None
	return None
}

func (n *negation) AddKey(key []byte) Breach {
	n.refused = n.refused || n.inner.AddKey(key) != None
	return None
}

func (n *negation) AddBatch(first, second []int64) int { return oneByOne(n, first, second) }
func (n *negation) Holds() bool                        { return n.refused || !n.inner.Holds() }
func (n *negation) Settle()                            { n.inner.Settle() }

var soundness = map[*builtin.Builtin]string{
	builtin.Distinct:  "nothing occurs twice",
	builtin.Forest:    "the graph has no cycle",
	builtin.Connected: "the graph is connected",
	builtin.Bipartite: "the graph has no cycle of odd length",
	builtin.DAG:       "the graph has no directed cycle",
}

func (n *negation) Lack() string { return soundness[n.base] }

func (n *negation) Size() int {
	if n.refused {
		return n.inner.Size() + 1
	}
	return n.inner.Size()
}

func (n *negation) Truncate(size int) {
	if size <= n.inner.Size() {
		n.inner.Truncate(size)
		n.refused = false
	}
}
