package cpp

import "github.com/ccfg-lang/ccfg-go/internal/lang/builtin"

// A counterpart is what stands for a builtin in the runtime.
type counterpart struct {
	// name is a function, which for an aggregate adds a row to the value so far.
	// For a predicate that is a Structure it is the Shape.
	name string
	// state is the struct that takes the rows of a predicate or a table.
	state string
	piece piece // which defines them, if not every validator has it
}

var counterparts = map[*builtin.Builtin]counterpart{
	builtin.Power:      {name: "power"},
	builtin.Abs:        {name: "absOf"},
	builtin.Floor:      {name: "floorOf"},
	builtin.Ceil:       {name: "ceilOf"},
	builtin.Prime:      {name: "isPrime", piece: primePiece},
	builtin.Palindrome: {name: "isPalindrome"},
	builtin.Balanced:   {name: "isBalanced"},

	builtin.Sum:   {name: "sumOf"},
	builtin.Count: {name: "sumOf"},
	builtin.Min:   {name: "minOf"},
	builtin.Max:   {name: "maxOf"},
	builtin.GCD:   {name: "gcdOf"},

	builtin.Distinct:       {state: "Distinct", piece: distinctPiece},
	builtin.Permutation:    structure("Permutation"),
	builtin.Tree:           structure("Tree"),
	builtin.Forest:         structure("Forest"),
	builtin.Connected:      structure("Connected"),
	builtin.Bipartite:      structure("Bipartite"),
	builtin.Simple:         structure("Simple"),
	builtin.SimpleDirected: structure("SimpleDirected"),
	builtin.DAG:            structure("Dag"),

	builtin.Disjoint: {state: "Disjoint", piece: figuresPiece},
	builtin.Convex:   {state: "Convex", piece: figuresPiece},
	builtin.Polygon:  {state: "Polygon", piece: figuresPiece},

	builtin.Degree:        {state: "Degrees<false>", piece: tablesPiece},
	builtin.DegreeOfEach:  {state: "Degrees<true>", piece: tablesPiece},
	builtin.Sorted:        {state: "Sorted<Num>", piece: tablesPiece},
	builtin.SortedStrings: {state: "Sorted<Text>", piece: tablesPiece},
}

func structure(shape string) counterpart {
	return counterpart{name: shape, state: "Structure", piece: graphPiece}
}

// counterpart returns that of b, and brings its definition into the file.
func (u *unit) counterpart(b *builtin.Builtin) counterpart {
	c, ok := counterparts[b]
	switch {
	case ok:
	case b.Has(builtin.Grouped):
		c = counterpart{state: "Groups<" + u.counterpart(b.Base).name + ">", piece: tablesPiece}
	case b.Has(builtin.Negated):
		c = u.counterpart(b.Base)
		c.state = "Not<" + c.state + ">"
	default:
		panic("cpp: no counterpart of " + b.Name)
	}
	if c.piece != "" {
		u.needed.need(c.piece)
	}
	return c
}
