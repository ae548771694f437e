package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/regexgen"
)

// IsSymbol reports whether the string v has few enough values to number them.
func IsSymbol(v *program.Var) bool {
	if v.Type != program.String || v.Let != nil {
		return false
	}
	if v.Pattern == nil {
		return true
	}
	classes, single := v.Pattern.Classes, program.Int(1)
	return len(classes) == 1 && classes[0].Min.Equal(single) && classes[0].Max.Equal(single)
}

// WordsOf lists the values of a symbol, ascending.
func WordsOf(v *program.Var) []string {
	if v.Pattern != nil {
		return letters(v.Pattern)
	}
	return v.Words
}

func (b *builder) read(n *program.Read, r *Region) {
	v := n.Var
	var s *Site
	switch {
	case IsSymbol(v):
		s = b.site(r, Symbol, natural)
		if n.Literal != nil {
			b.listSymbols(s, []string{n.Literal.Text})
		} else {
			b.listSymbols(s, WordsOf(v))
		}
	case v.Type == program.String:
		s = b.text(n, r)
	default:
		s = b.site(r, Number, everything)
		s.Scale = num.Pow10(v.MaxPlaces)
		if n.Literal != nil {
			b.quantities[s.Q].initial = Point(n.Literal.Num.Mul(s.Scale))
		} else if v.Width > 0 {
			b.quantities[s.Q].initial = Interval{Hi: num.Pow10(v.Width).Sub(one)}
		}
	}
	s.Var, s.Read, s.subs = v, n, n.Subs
	b.Reads[n.ID], b.sitesOf[v] = s, append(b.sitesOf[v], s)
}

// letters lists the characters of a pattern's classes.
func letters(p *program.Pattern) []string {
	var all []string
	for _, class := range p.Classes {
		for i := range len(class.Chars) {
			all = append(all, class.Chars[i:i+1])
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (b *builder) listSymbols(s *Site, texts []string) {
	members := make([]num.Num, len(texts))
	for i, text := range texts {
		members[i] = b.mustSymbol(text)
	}
	b.quantities[s.Q].lattice.Members = members
}

func (b *builder) mustSymbol(text string) num.Num {
	rank, _ := b.Symbol(text)
	return num.Int(int64(rank))
}

func (b *builder) text(n *program.Read, r *Region) *Site {
	s, pattern := b.site(r, Length, natural), n.Var.Pattern
	s.IsSize = true
	if n.Literal != nil {
		b.quantities[s.Q].initial = Point(num.Int(int64(len(n.Literal.Text))))
		return s
	}
	b.later(func() {
		for _, bound := range b.in(r).lengths(leaf(s.Q), pattern) {
			b.relate(r, bound, &Source{pattern.Pos, pattern.Text})
		}
	})
	if !b.walked[n.Var] {
		return s
	}
	if pattern.Classes == nil {
		b.unsited[n.Var] = true
		return s
	}
	l := b.newLoop(r, r.Scope, b.Position, s.Q)
	l.Text, s.Chars, l.Body.End = s, l, b.at
	char := b.site(l.Body, Character, natural)
	char.Var, char.subs = n.Var, append(slices.Clone(n.Subs), program.IndexRef(b.Position))
	b.listSymbols(char, letters(pattern))
	b.indexRange(l, integer(1), leaf(s.Q))
	return s
}

// lengths returns the conditions that a pattern puts on the length of its strings.
func (t *translator) lengths(length *node, p *program.Pattern) []*node {
	if p.Classes == nil {
		least, most := regexgen.Lengths(p.Regex, t.edition.Charset())
		if most < 0 {
			return []*node{apply(opAtMost, integer(least), length)}
		}
		return []*node{apply(opAtMost, integer(least), length), apply(opAtMost, length, integer(most))}
	}
	var conditions, least, most []*node
	exact := true
	for _, class := range p.Classes {
		exact = exact && class.Min.Equal(class.Max)
		least = append(least, apply(opMax, t.node(class.Min), integer(0)))
		if class.Max != nil {
			most = append(most, t.node(class.Max))
			conditions = append(conditions, apply(opAtMost, integer(0), t.node(class.Max)))
			if !class.Min.Equal(class.Max) {
				conditions = append(conditions, apply(opAtMost, t.node(class.Min), t.node(class.Max)))
			}
		}
	}
	if exact {
		return append(conditions, apply(opEqual, length, fold(opAdd, nil, most)))
	}
	if len(most) == len(least) {
		conditions = append(conditions, apply(opAtMost, length, fold(opAdd, nil, most)))
	}
	return append(conditions, apply(opAtMost, fold(opAdd, nil, least), length))
}
