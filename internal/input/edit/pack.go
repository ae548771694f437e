package edit

import (
	"bytes"
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Case is one test case of an input.
type Case struct {
	in  *Input
	row Row
}

// Text returns all that c prints.
func (c Case) Text() []byte { return c.in.PassText(c.row) }

// TakesLittle reports whether c leaves room for many more under a total. A short case may yet have a million vertices.
func (c Case) TakesLittle() bool {
	const little = 100
	for p := range c.in.Children(c.row) {
		if p.v != nil && p.v.Type != program.String && c.in.of(p.v).summed && c.in.Length(p) > little {
			return false
		}
	}
	return true
}

// Cases reports false unless the input is only a list of test cases, with their number or a sentinel.
func (in *Input) Cases() (cases []Case, isList bool) {
	loop, _, isList := in.listOfCases()
	for pass := 0; isList && pass < in.Passes(loop); pass++ {
		cases = append(cases, Case{in, Row{loop, pass}})
	}
	return cases, isList
}

// listOfCases finds the only loop, whose passes have variables of their own. count is unset if the loop is open.
func (t *tree) listOfCases() (loop, count Part, ok bool) {
	t.findFacts()
	parts := slices.DeleteFunc(slices.Collect(t.Children(Row{})), func(p Part) bool { return p.kind == valueItem && p.v == nil })
	switch {
	case len(parts) == 1 && parts[0].kind == loopItem && parts[0].loop.Open:
		loop = parts[0]
	case len(parts) == 2 && parts[0].v != nil && parts[1].kind == loopItem && parts[1].length.counts(parts[0].v):
		count, loop = parts[0], parts[1]
	default:
		return loop, count, false
	}
	return loop, count, slices.ContainsFunc(t.program.Vars, func(v *program.Var) bool { return v.Scope == loop.loop.Scope })
}

// Pack returns a valid input of at most maxBytes with as many of the first cases as it can hold, and their number.
// The cases must be of one program. It returns nil if not even one fits.
func Pack(ctx context.Context, cases []Case, maxBytes int64) (text []byte, packed int) {
	if len(cases) == 0 {
		return nil, 0
	}
	first, most := cases[0].in, min(int64(len(cases)), maxBytes)
	loop, count, _ := first.listOfCases()
	var offset num.Num // of the count from the number of cases
	if count.item != nil {
		offset = first.Num(count).Sub(num.Int(int64(first.Passes(loop))))
		most = min(most, first.of(count.v).Hi.Sub(offset).Clamp64())
	}
	var d Draft
	largest(most, func(n int64) bool {
		if d.Reset(first); count.item != nil {
			d.SetNumber(count, offset.Add(num.Int(n)))
		}
		d.rearrange(loop, int(n), func(int) int { return 0 })
		for pass, c := range cases[:n] {
			d.splicePass(Row{loop, pass}, &c.in.tree, c.row)
		}
		made := d.Bytes()
		if int64(len(made)) > maxBytes || match.Run(ctx, d.program, bytes.NewReader(made), match.Options{Hasty: true}) != nil {
			return false
		}
		text, packed = made, int(n)
		return true
	})
	return text, packed
}
