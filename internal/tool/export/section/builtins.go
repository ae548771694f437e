package section

import (
	"cmp"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// claims say what a builtin that is a condition asks of its arguments or its rows. A range takes the place of %s.
var claims = map[*builtin.Builtin]string{
	builtin.Prime:      "is prime",
	builtin.Palindrome: "is a palindrome",
	builtin.Balanced:   "is balanced: its brackets match and nest",

	builtin.Distinct:       "are pairwise distinct",
	builtin.Permutation:    "form a permutation of %s",
	builtin.Tree:           "form a tree on the vertices %s",
	builtin.Forest:         "form a forest on the vertices %s",
	builtin.Connected:      "form a connected graph on the vertices %s",
	builtin.Bipartite:      "form a bipartite graph on the vertices %s",
	builtin.Simple:         "join vertices among %s, with no loops and no two edges between the same vertices",
	builtin.SimpleDirected: "join vertices among %s, with no loops and no two equal directed edges",
	builtin.DAG:            "form a directed acyclic graph on the vertices %s",

	builtin.Disjoint: "are closed intervals, none of which ends before it starts or shares a point with another",
	builtin.Convex:   "are the corners of a strictly convex polygon, in counter-clockwise order",
	builtin.Polygon:  "are the corners of a simple polygon, in order: its edges meet only where one ends and the next begins",

	builtin.Distinct.Not():  "are not all distinct",
	builtin.Forest.Not():    "form a graph on the vertices %s that has a cycle",
	builtin.Connected.Not(): "form a graph on the vertices %s that is not connected",
	builtin.Bipartite.Not(): "form a graph on the vertices %s that is not bipartite",
	builtin.DAG.Not():       "form a directed graph on the vertices %s that has a cycle",
}

// texBrackets stand around the argument of a function that is written with no name.
var texBrackets = map[*builtin.Builtin][2]string{
	builtin.Abs:   {`\lvert `, ` \rvert`},
	builtin.Floor: {`\lfloor `, ` \rfloor`},
	builtin.Ceil:  {`\lceil `, ` \rceil`},
}

var texOperators = map[*builtin.Builtin]string{
	builtin.Sum: `\sum`, builtin.Total: `\sum`, builtin.Min: `\min`, builtin.Max: `\max`, builtin.GCD: `\gcd`,
}

func texOperator(b *builtin.Builtin) string {
	return cmp.Or(texOperators[b], `\operatorname{`+strings.ReplaceAll(b.Name, "_", "")+"}")
}

// called returns the builtin of a call. A rule's head that is never used is not compiled, and may call anything.
func called(call *syntax.Call) *builtin.Builtin {
	return cmp.Or(builtin.Named(call.Name), &builtin.Builtin{Name: call.Name, Role: builtin.Function})
}

// isAggregate reports whether a call is written as one. min({a, b}) reads better as it stands.
func isAggregate(call *syntax.Call) bool {
	b := called(call)
	if b.RoleWith(len(call.Args)) != builtin.Aggregate || call.By != nil {
		return false
	}
	_, pooled := call.Args[0].(*syntax.Braces)
	return !pooled || b == builtin.Sum || b == builtin.Total
}
