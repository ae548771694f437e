package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// printed is a node that adds to the output.
type printed struct {
	region  *Region
	node    program.Node
	between bool
}

// sizing asks for a tally of bytes, with each number at its widest or its narrowest.
type sizing struct {
	base   *System
	widest bool
}

// width returns the bytes that a node takes, by the static ranges of s. For a
// string it returns the site of its length instead.
func (s *System) width(p printed) (Interval, *Site) {
	exactly := func(n int) Interval { return Point(num.Int(int64(n))) }
	switch n := p.node.(type) {
	case *program.Text:
		return exactly(len(n.Value)), nil
	case *program.Gap:
		if p.between && len(p.region.Sites) > 0 && p.region.Sites[0].Kind == Number {
			return always, nil
		}
		return perhaps, nil
	case *program.Read:
		site := s.Reads[n.ID]
		x := s.static[site.Q]
		switch {
		case site.Kind == Length:
			return x, site
		case n.Literal != nil:
			return exactly(len(n.Literal.Text)), nil
		case site.Kind == Symbol:
			return (&Box{system: s}).spelled(x), nil
		case n.Var.Width > 0:
			return exactly(n.Var.Width), nil
		}
		digits := func(v num.Num, places int) num.Num {
			if v.IsInf() {
				return num.Int(20)
			}
			return num.Int(int64(len(v.Abs().Quo(site.Scale).Floor().String()) + max(0, -v.Sign()) + places + min(places, 1)))
		}
		return Interval{digits(x.abs().Lo, n.Var.MinPlaces), num.Max(digits(x.Lo, n.Var.MaxPlaces), digits(x.Hi, n.Var.MaxPlaces))}, nil
	}
	return never, nil
}

// weigh sets Bytes for r and the regions in it.
func (b *builder) weigh() {
	for _, p := range b.prints {
		width, _ := b.width(p)
		p.region.Bytes = p.region.Bytes.Add(width)
		if p.between {
			p.region.Parent.Bytes.Lo = p.region.Parent.Bytes.Lo.Sub(width.Lo)
		}
	}
	var sum func(r *Region) Interval
	sum = func(r *Region) Interval {
		for _, l := range r.Loops {
			r.Bytes = r.Bytes.Add(sum(l.Body).Mul(b.static[l.Count]))
		}
		for _, f := range r.Forks {
			taken := nothing
			for _, branch := range f.Branches {
				taken = taken.Hull(sum(branch))
			}
			r.Bytes = r.Bytes.Add(taken)
		}
		r.Bytes.Lo = num.Max(r.Bytes.Lo, num.Num{})
		return r.Bytes
	}
	sum(b.Root)
	b.Root.Bytes.Hi = b.Root.Bytes.Hi.Add(one) // a final newline
}

func (b *builder) tallyBytes(size *sizing) {
	t := &Tally{Kind: Printed, Source: &Source{Text: "the limit on bytes"}, Home: b.Root, Total: b.quantity(b.Root, everything)}
	fixed := map[*Region]num.Num{}
	for _, p := range b.prints {
		width, text := size.base.width(p)
		switch {
		case p.region.inRule:
		case text != nil:
			t.Feeds = append(t.Feeds, &Feed{Region: p.region, addend: leaf(b.Reads[text.Read.ID].Q)})
		case size.widest:
			fixed[p.region] = fixed[p.region].Add(width.Hi)
		default:
			fixed[p.region] = fixed[p.region].Add(width.Lo)
			if p.between {
				fixed[p.region.Parent] = fixed[p.region.Parent].Sub(width.Lo)
			}
		}
	}
	if size.widest {
		// Room is kept for the widest branch, so that the limit favours no alternative.
		for _, r := range slices.Backward(b.regions) {
			for _, f := range r.Forks {
				var widest num.Num
				for _, branch := range f.Branches {
					widest = num.Max(widest, fixed[branch])
					delete(fixed, branch)
				}
				fixed[r] = fixed[r].Add(widest)
			}
		}
		fixed[b.Root] = fixed[b.Root].Add(one) // a final newline
	}
	for _, r := range b.regions {
		if bytes, ok := fixed[r]; ok {
			t.Feeds = append(t.Feeds, &Feed{Region: r, addend: constant(bytes)})
		}
	}
	b.Bytes, b.Widest, b.Tallies = t.Total, size.widest, append(b.Tallies, t)
	b.account(t, b.Root, t.Total)
}
