// Package recipe describes a draw as data. Every input that a tool draws comes
// from a Recipe, so what a recipe records is enough to make it again.
package recipe

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Recipe is all that decides an input, beside the grammar. Without Push, Ways,
// Favours and Prefer, it is a run of `ccfg gen`.
type Recipe struct {
	Seed   uint64     `json:"seed"`
	Size   draw.Mode  `json:"size"`
	Values draw.Mode  `json:"values"`
	Shape  draw.Shape `json:"shape,omitzero"`
	Where  string     `json:"where,omitzero"`
	Aim    string     `json:"aim,omitzero"`
	// Draws are `draw` lines, without that word.
	Draws    []string      `json:"draw_lines,omitempty"`
	MaxBytes int64         `json:"max_bytes,omitzero"`
	Push     Push          `json:"push,omitzero"`
	Ways     []draw.Way    `json:"draw,omitempty"`
	Favours  []draw.Favour `json:"favour,omitempty"`
	// Prefer is the text of an alternative to take.
	Prefer string `json:"prefer,omitzero"`
	// Patience is as in draw.Options. It changes an input only if that is hard to find.
	Patience int `json:"patience,omitzero"`
	// Version is the sampler's; 0 is the latest. A manifest states it once, for all its tests.
	Version int `json:"-"`
}

// Push draws the variables of one name in a mode of their own.
type Push struct {
	Variable string    `json:"variable"`
	Mode     draw.Mode `json:"mode"`
}

// Draw returns the recipe's input.
func (r Recipe) Draw(ctx context.Context, g *core.Grammar) ([]byte, error) {
	input, _, err := r.DrawWithCost(ctx, g)
	return input, err
}

// DrawWithCost also tells about what the draw took, by a count that is the same on every machine.
func (r Recipe) DrawWithCost(ctx context.Context, g *core.Grammar) ([]byte, time.Duration, error) {
	s, err := r.Sampler(g)
	if err != nil {
		return nil, 0, err
	}
	return s.SampleWithCost(ctx, 0)
}

// Nth returns the recipe of input k of the batch that starts with r's own input.
func (r Recipe) Nth(k int) Recipe {
	r.Seed = draw.SeedOf(r.Seed, k)
	return r
}

// Sampler returns that batch, for a caller that draws many inputs or streams one.
func (r Recipe) Sampler(g *core.Grammar) (*draw.Sampler, error) {
	if r.Where != "" {
		var err error
		if g, err = g.Where(r.Where); err != nil {
			return nil, err
		}
	}
	p, err := r.program(g)
	if err != nil {
		return nil, err
	}
	options := draw.Options{
		Seed: r.Seed, Size: r.Size, Values: r.Values, Shape: r.Shape, MaxBytes: r.MaxBytes, Patience: r.Patience,
		Ways: r.Ways, Favours: r.Favours, Version: r.Version, Plain: g.Program(),
	}
	for _, v := range p.Vars {
		if r.Push.Variable == draw.NameOf(v) {
			if options.Modes == nil {
				options.Modes = map[*program.Var]draw.Mode{}
			}
			options.Modes[v] = r.Push.Mode
		}
	}
	if r.Prefer != "" {
		options.Prefer = alternativeOf(p, r.Prefer)
	}
	return draw.New(p, options)
}

// alternativeOf returns the first that is written so, or nil.
func alternativeOf(p *program.Program, text string) *program.Alt {
	for _, choice := range p.Choices {
		if i := slices.IndexFunc(choice.Alts, func(alt *program.Alt) bool { return alt.Text == text }); i >= 0 {
			return choice.Alts[i]
		}
	}
	return nil
}

// program returns the one that r is drawn from.
func (r Recipe) program(g *core.Grammar) (*program.Program, error) {
	if r.Version == 1 && r.Aim == "" && r.Draws == nil {
		return g.Program(), nil // it drew a defined variable where that is printed
	}
	g, err := g.ForSampler(r.Aim, r.Draws...)
	if err != nil {
		return nil, err
	}
	return g.Program(), nil
}

// SamplerWithoutSolution is Sampler for a caller that cannot tell whether an input has the answer that an aim asks for.
func (r Recipe) SamplerWithoutSolution(g *core.Grammar) (*draw.Sampler, error) {
	if _, err := r.AimWithoutSolution(g); err != nil {
		return nil, err
	}
	return r.Sampler(g)
}

// DrawLines returns the Draws in a text that has one on each line.
func DrawLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Flags returns the flags of `ccfg gen` that the recipe stands for.
func (r Recipe) Flags() []string {
	flags := []string{"--size", r.Size.String(), "--values", r.Values.String()}
	if r.Shape != 0 {
		flags = append(flags, "--shape", r.Shape.String())
	}
	if r.Where != "" {
		flags = append(flags, "--where="+r.Where)
	}
	if r.Aim != "" {
		flags = append(flags, "--aim="+r.Aim)
	}
	for _, line := range r.Draws {
		flags = append(flags, "--draw="+line)
	}
	if r.MaxBytes != 0 {
		flags = append(flags, "--max-bytes", strconv.FormatInt(r.MaxBytes, 10))
	}
	if r.Version != 0 {
		flags = append(flags, "--sampler", strconv.Itoa(r.Version))
	}
	return flags
}

// String says in words how the input is drawn.
func (r Recipe) String() string {
	parts := []string{"size " + r.Size.String(), "values " + r.Values.String()}
	if r.Shape != 0 {
		parts = append(parts, "shape "+r.Shape.String())
	}
	if r.Push.Variable != "" {
		parts = append(parts, fmt.Sprintf("%s at its %v", r.Push.Variable, r.Push.Mode))
	}
	if r.Aim != "" {
		parts = append(parts, "aim "+r.Aim)
	}
	parts = append(parts, r.Draws...)
	for _, way := range r.Ways {
		parts = append(parts, way.String())
	}
	for _, favour := range r.Favours {
		parts = append(parts, fmt.Sprintf("%s %d times as often", favour.Alternative, favour.Times))
	}
	if r.Where != "" {
		parts = append(parts, "where "+r.Where)
	}
	if r.Prefer != "" {
		parts = append(parts, "preferring "+r.Prefer)
	}
	return strings.Join(parts, ", ")
}
