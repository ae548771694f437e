package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// weigh gives the alternatives the weights of the values that they bind, times the favours.
func (w *ways) weigh(pl *plan, favours []Favour) {
	weightOf := func(at altPlace) *uint64 {
		if w.weights == nil {
			w.weights, w.isWeighed = slices.Clone(pl.alts.weights), make([]bool, len(pl.program.Choices))
		}
		w.isWeighed[at.choice] = true
		return &w.weights[pl.alts.first[at.choice]+at.k]
	}
	for _, at := range pl.alts.binding {
		if asked, binds := w.weightOfLiteral(pl.program.Choices[at.choice].Alts[at.k]); binds {
			*weightOf(at) = uint64(asked)
		}
	}
	for _, f := range favours {
		for _, at := range pl.alts.byText[f.Alternative] {
			weight := weightOf(at)
			*weight = min(*weight*uint64(min(max(f.Times, 0), mostWeight)), mostWeight)
		}
	}
}

// alternatives index those of all choices, since a property test weighs them anew for most of its inputs.
type alternatives struct {
	weights []uint64 // as the grammar has them, choice after choice
	first   []int    // by choice: where its weights start
	byText  map[string][]altPlace
	binding []altPlace // those that have a named literal
}

// An altPlace is alternative k of the choice with an ID.
type altPlace struct{ choice, k int }

func alternativesOf(p *program.Program) alternatives {
	all := alternatives{byText: map[string][]altPlace{}}
	for _, choice := range p.Choices {
		all.first = append(all.first, len(all.weights))
		for k, alt := range choice.Alts {
			at := altPlace{choice.ID, k}
			all.weights, all.byText[alt.Text] = append(all.weights, uint64(alt.Weight)), append(all.byText[alt.Text], at)
			if slices.ContainsFunc(alt.Body, func(n program.Node) bool { read, ok := n.(*program.Read); return ok && read.Literal != nil }) {
				all.binding = append(all.binding, at)
			}
		}
	}
	return all
}

// mostWeight keeps the sum of 64 weights within what one word of chance can pick from.
const mostWeight = 1e9

func (m Member) weight() int64 { return min(max(m.Weight, 1), mostWeight) }

// weightOfLiteral returns the weight that a way gives to the first named literal of alt, as in t_i=1.
func (w *ways) weightOfLiteral(alt *program.Alt) (weight int64, binds bool) {
	for _, n := range alt.Body {
		if read, ok := n.(*program.Read); ok && read.Literal != nil && w.byVar[read.Var.ID].values.among != nil {
			among := w.byVar[read.Var.ID].values.among
			if k := slices.IndexFunc(among, func(m Member) bool { return m.Value == read.Literal.Text }); k >= 0 {
				return among[k].weight(), true
			}
			return 0, true
		}
	}
	return 0, false
}

// weightsOf returns those of the alternatives of n, or nil if they are as the grammar has them.
func (r *run) weightsOf(n *program.Choice) []uint64 {
	if !r.followsWays || r.ways.weights == nil || !r.ways.isWeighed[n.ID] {
		return nil
	}
	return r.ways.weights[r.alts.first[n.ID]:][:len(n.Alts)]
}
