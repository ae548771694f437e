package recipe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An Aim is one of a grammar's, or nameless if it has only the `draw` lines of flags. A nil Aim asks nothing.
type Aim struct {
	Name    string
	draws   []string
	program *program.Program
}

// Aims are those that a plan draws under.
type Aims struct {
	// Only is the one that the user asked for, which every input must then be of.
	Only *Aim
	// Offered are otherwise the grammar's, of which some inputs should be.
	Offered []*Aim
}

// AimsOf returns the Aim and the Draws of asked, if it has any, or else all the aims of g that can be drawn.
func AimsOf(g *core.Grammar, asked Recipe, hasSolution bool) (aims Aims, warnings []string, err error) {
	if asked.Aim != "" || asked.Draws != nil {
		aims.Only, err = aimOf(g, asked.Aim, asked.Draws, hasSolution)
		return aims, nil, err
	}
	for _, name := range g.Aims() {
		isNarrowed := g.Options().Subtask != "" || g.Options().Where != nil
		switch aim, err := aimOf(g, name, nil, hasSolution); {
		case err == nil:
			aims.Offered = append(aims.Offered, aim)
		case errors.Is(err, errNoSolution):
			warnings = append(warnings, fmt.Sprintf("%v, so it is skipped", err))
		case !isNarrowed: // an aim need not suit every subtask
			warnings = append(warnings, fmt.Sprintf("aim %s is skipped: %v", name, err))
		}
	}
	return aims, warnings, nil
}

var errNoSolution = errors.New("speaks of the answer, which needs a right solution")

// aimOf returns an aim that a sampler can be made for.
func aimOf(g *core.Grammar, name string, draws []string, hasSolution bool) (*Aim, error) {
	aim, err := compileAim(g, name, draws, hasSolution)
	if err == nil {
		_, err = Recipe{Aim: name, Draws: draws}.Sampler(g)
	}
	return aim, err
}

// AimWithoutSolution returns the aim that r is under, or nil, for a caller that makes the sampler of r itself.
func (r Recipe) AimWithoutSolution(g *core.Grammar) (*Aim, error) {
	if r.Aim == "" && r.Draws == nil {
		return nil, nil
	}
	return compileAim(g, r.Aim, r.Draws, false)
}

func compileAim(g *core.Grammar, name string, draws []string, hasSolution bool) (*Aim, error) {
	under, err := g.ForSampler(name, draws...)
	if err != nil {
		return nil, err
	}
	aim := &Aim{name, draws, under.Program()}
	if aim.HasAnswer() && !hasSolution {
		return nil, fmt.Errorf("aim %s %w", name, errNoSolution)
	}
	return aim, nil
}

// Pick returns the aim of one draw: Only, or one time in three one of Offered, by their weights.
func (a Aims) Pick(r *chance.Rand) *Aim {
	if a.Offered == nil || !r.OneIn(3) {
		return a.Only
	}
	return chance.PickByWeight(r, a.Offered, (*Aim).Weight)
}

// Named returns the aim that a recipe is under.
func (a Aims) Named(name string) *Aim {
	if k := slices.IndexFunc(a.Offered, func(aim *Aim) bool { return aim.Name == name }); k >= 0 {
		return a.Offered[k]
	}
	return a.Only
}

// Weight is that of all that are Offered.
func (a Aims) Weight() (total int64) {
	for _, aim := range a.Offered {
		total += aim.Weight()
	}
	return total
}

// Weight is the aim's share beside the others.
func (a *Aim) Weight() int64 { return max(a.program.Weight, 1) }

// HasAnswer reports whether it asks something of the solution's output.
func (a *Aim) HasAnswer() bool { return a != nil && a.program.Answers != nil }

// Admits reports whether an input with that answer may be of the aim.
func (a *Aim) Admits(answer []byte) bool {
	return a == nil || !slices.ContainsFunc(a.program.Answers, func(c program.Answer) bool { return !c.Holds(answer) })
}

// Decider returns a program that accepts just the inputs of the aim, answers aside. It is nil if to be of the aim is
// a matter of how an input was drawn.
func (a *Aim) Decider() *program.Program {
	if a.program.Drawings != nil || a.program.IsMarked() {
		return nil
	}
	return a.program
}

// SetsSizes reports whether it says how all sizes are drawn.
func (a *Aim) SetsSizes() bool { return a != nil && a.drawing(draw.Sizes) }

func (a *Aim) drawing(of string) bool {
	return slices.ContainsFunc(a.program.Drawings, func(d program.Drawing) bool { return d.Of == of })
}

// Apply returns a planned recipe under the aim, without what would override or blur its `draw` lines.
func (a *Aim) Apply(r Recipe) Recipe {
	if a == nil {
		return r
	}
	r.Aim, r.Draws = a.Name, a.draws
	if a.SetsSizes() {
		r.Size = draw.Random
	}
	r.Ways = slices.DeleteFunc(slices.Clone(r.Ways), func(w draw.Way) bool { return a.drawing(w.Of) })
	if a.drawing(r.Push.Variable) {
		r.Push = Push{}
	}
	for _, d := range a.program.Drawings {
		var shape draw.Shape
		switch {
		case d.Members != nil:
			r.Favours = nil
		case shape.UnmarshalText([]byte(d.How)) == nil:
			r.Shape = draw.NoShape
		case d.Of == draw.Values:
			r.Values = draw.Random
		}
	}
	return r
}

// Shrunk is Apply for an input that must be small, even if the aim asks for large ones.
func (a *Aim) Shrunk(r Recipe) Recipe {
	size := r.Size
	if r = a.Apply(r); a.SetsSizes() && size == draw.Random {
		r.Size = draw.Log // which overrides, as Random does not
	} else {
		r.Size = size
	}
	return r
}
