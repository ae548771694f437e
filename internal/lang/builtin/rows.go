package builtin

// The predicates on intervals and points.
var (
	Disjoint = define(Builtin{Name: "disjoint", Role: Predicate, Arity: 2, Takes: Number, Gives: Condition,
		Example: "disjoint(l_i, r_i)"})
	Convex = define(Builtin{Name: "convex", Role: Predicate, Arity: 2, Takes: Number, Gives: Condition,
		Example: "convex(x_i, y_i)", Traits: OverCorners | NeedsRows})
	Polygon = define(Builtin{Name: "polygon", Role: Predicate, Arity: 2, Takes: Number, Gives: Condition,
		Example: "polygon(x_i, y_i)", Traits: OverCorners | NeedsRows})
)

// The tables. A row of Sorted is a value, its index, and the indices that `for` leaves free.
var (
	// Degree has an entry for each degree that some vertex has, which is all that a comparison can tell.
	Degree = define(Builtin{Name: "degree", Role: Table, Arity: 2, Takes: Number, Gives: Integer,
		Example: "degree(1..n, u_i, v_i)", Traits: TakesRange | OverEdges})
	Sorted = define(Builtin{Name: "sorted", Role: Table, Arity: 1, Takes: Value, Gives: Number,
		Example: "sorted(b_i)"})
)

// The variants are not in the table, since the compiler chooses them by where a name stands.
var (
	// DegreeOfEach has an entry for each vertex, for an aggregate to run over.
	DegreeOfEach = variant(Degree, Table, Degree.Traits)
	// SortedStrings is Sorted for strings.
	SortedStrings = variant(Sorted, Table, 0)

	grouped = map[*Builtin]*Builtin{
		Sum: variant(Sum, Table, Grouped|Additive), Count: variant(Count, Table, Grouped|Additive),
		Min: variant(Min, Table, Grouped), Max: variant(Max, Table, Grouped),
	}
	negated = map[*Builtin]*Builtin{
		Distinct: negation(Distinct), Forest: negation(Forest), Connected: negation(Connected),
		Bipartite: negation(Bipartite), DAG: negation(DAG),
	}
)

func variant(base *Builtin, role Role, traits Trait) *Builtin {
	b := *base
	b.Base, b.Role, b.Traits = base, role, traits
	if b.Takes == Condition {
		b.Takes = Number // as 1 or 0
	}
	return &b
}

func negation(base *Builtin) *Builtin {
	return variant(base, Predicate, Negated|NeedsRows|base.Traits&(TakesRange|OverEdges|Directed))
}

// By returns the table that `by` makes of the aggregate b, or nil. Its row is a value and then the keys.
func (b *Builtin) By() *Builtin { return grouped[b] }

// Not returns the predicate that holds where b fails within its range, or nil.
func (b *Builtin) Not() *Builtin { return negated[b] }

// Denies reports whether b is the negation of a predicate with one of these traits.
func (b *Builtin) Denies(traits Trait) bool { return b.Has(Negated) && b.Base.Has(traits) }
