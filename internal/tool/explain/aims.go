package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Aim is what one adds to the grammar.
type Aim struct {
	Name   string  `json:"name"`
	Weight int64   `json:"weight"`
	Lines  []Entry `json:"lines"`
}

// diagnoseAims has an error for each aim that is proved to have no input, or that asks for a way that cannot be.
// An aim need not suit a subtask.
func diagnoseAims(g *core.Grammar) (list diag.List) {
	if options := g.Options(); options.Subtask != "" || options.Where != nil {
		return nil
	}
	for _, name := range g.Aims() {
		_, err := recipe.Recipe{Aim: name}.Sampler(g)
		problem, _ := errors.AsType[*draw.Error](err)
		if errors.Is(err, draw.ErrUnsatisfiable) || errors.Is(err, draw.ErrBadWay) {
			list.Errorf(where(g, problem), problem.Hint, "in aim %s, %s", name, problem.Message)
		}
	}
	return list
}

// ofAim lists what p, the program under an aim, has beyond the one that e explains.
func (e *Explanation) ofAim(name string, p *program.Program) Aim {
	aim, under := Aim{Name: name, Weight: max(p.Weight, 1), Lines: []Entry{}}, ofProgram(p)
	add := func(pos diag.Pos, text, meaning string) {
		aim.Lines = append(aim.Lines, Entry{pos.File, pos.Line, text, meaning})
	}
	isOwn := func(list []Entry, entry Entry) bool {
		return !slices.ContainsFunc(list, func(other Entry) bool { return other.Line == entry.Line && other.Text == entry.Text })
	}
	for _, v := range under.Variables {
		if isOwn(e.Variables, v) {
			v.Meaning += ", not printed"
			aim.Lines = append(aim.Lines, v)
		}
	}
	for _, c := range under.Constraints {
		if isOwn(e.Constraints, c) {
			aim.Lines = append(aim.Lines, c)
		}
	}
	for _, d := range p.Drawings {
		add(d.Pos, drawingText(d), "as far as the constraints allow")
	}
	for _, answer := range p.Answers {
		add(answer.Pos, answer.Text, "asked of the solution's output")
	}
	slices.SortStableFunc(aim.Lines, func(a, b Entry) int { return a.Line - b.Line })
	return aim
}

func drawingText(d program.Drawing) string {
	of, how := d.Of, d.How
	if d.Characters {
		of = "the characters of " + of
	}
	var total int64
	for _, m := range d.Members {
		total += max(m.Weight, 1)
	}
	var shares []string
	for _, m := range d.Members {
		shares = append(shares, fmt.Sprintf("%s (%.3g%%)", m.Value, 100*float64(max(m.Weight, 1))/float64(total)))
	}
	return "draw " + of + " as " + how + strings.Join(shares, ", ")
}
