package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// The search is bounded by its readings, and by the tokens in them all. Most
// statements need the first reading alone.
const (
	maxReadings   = 48
	maxTokensRead = 24_000
)

// The faults of a reading, each worse than any number of the one before.
const (
	loosened     = 1
	contradicted = 2
	wrongLayout  = 1000
	wrongSyntax  = 1_000_000
)

// search tries readings in order of how many likeliest choices they give up,
// and returns the first with the fewest faults.
func search(ctx context.Context, src *source, samples []string) (*Result, error) {
	var best *Result
	fewest := wrongSyntax
	queue := [][]int{nil}
	for tried := 0; tried < min(len(queue), maxReadings) && tried*src.tokens < maxTokensRead && fewest > 0; tried++ {
		d := read(src, samples, queue[tried])
		if faults := d.fit(ctx); faults < fewest {
			best, fewest = d.result(), faults
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(d.variables) > maxVariables {
			return nil, fmt.Errorf("%w: it names more than %d values", ErrNoLayout, maxVariables)
		}
		for k := len(d.choices); k < len(d.options) && len(queue) < maxReadings; k++ {
			for option := 1; option < d.options[k]; option++ {
				queue = append(queue, slices.Concat(d.choices, make([]int, k-len(d.choices)), []int{option}))
			}
		}
	}
	if best == nil {
		return nil, fmt.Errorf(`%w: found no format block, and no sentence such as "The first line contains an integer n"`, ErrNoLayout)
	}
	return best, nil
}

// fit drops the constraints that do not compile or that a sample contradicts,
// and returns the reading's faults.
func (d *draft) fit(ctx context.Context) (faults int) {
	if !d.hasLayout() {
		return wrongSyntax
	}
	rules, ok := d.rules()
	if !ok {
		return wrongSyntax
	}
	g := d.compile(rules)
	if g == nil {
		return wrongSyntax
	}
	if d.rejected(ctx, g) == 0 {
		return 0
	}
	// Start again from the loosest types, and take back each constraint that holds.
	stated := d.constraints
	var kept []constraint
	for _, c := range stated {
		if c.isType {
			kept = append(kept, c.loosened())
		}
	}
	rejectedWith := func(constraints []constraint) int {
		g, err := core.FromText(grammarText(rules, constraints))
		if err != nil {
			return len(d.samples)
		}
		return d.rejected(ctx, g)
	}
	baseline := rejectedWith(kept)
	if baseline == len(d.samples) {
		return baseline * wrongLayout
	}
	d.constraints = nil
	for _, c := range stated {
		others := slices.DeleteFunc(slices.Clone(kept), func(k constraint) bool { return c.isType && k.String() == c.looser })
		switch {
		case rejectedWith(append(others, c)) == baseline:
		case c.looser != "" && rejectedWith(append(others, c.loosened())) == baseline:
			d.note("a sample contradicts %s, so it was loosened", c)
			c, faults = c.loosened(), faults+loosened
		default:
			d.note("a sample contradicts %s, so it was left out", c)
			d.doubt(c)
			faults += contradicted
			for _, text := range c.links {
				if link := (constraint{before: text, source: c.source}); rejectedWith(append(kept, link)) == baseline {
					kept, d.constraints = append(kept, link), append(d.constraints, link)
				}
			}
			continue
		}
		kept, d.constraints = append(others, c), append(d.constraints, c)
	}
	return faults + baseline*wrongLayout
}

func (c constraint) loosened() constraint {
	return constraint{before: c.looser, source: c.source, isType: c.isType}
}

func (d *draft) doubt(c constraint) {
	if c.source != nil {
		d.doubts = append(d.doubts, c.source)
	}
}

func grammarText(rules string, constraints []constraint) string {
	var text strings.Builder
	text.WriteString(rules)
	for _, c := range constraints {
		text.WriteString(c.String() + "\n")
	}
	return text.String()
}

// compile drops the constraints that the compiler objects to. It returns nil if
// the rules are at fault.
func (d *draft) compile(rules string) *core.Grammar {
	firstLine := strings.Count(rules, "\n") + 1
	for {
		g, err := core.FromText(grammarText(rules, d.constraints))
		diagnostics, ok := errors.AsType[diag.List](err)
		if !ok {
			return g
		}
		var kept []constraint
		for i, c := range d.constraints {
			objects := func(e diag.Diagnostic) bool { return !e.Warning && e.Line == firstLine+i }
			if slices.ContainsFunc(diagnostics, objects) {
				d.doubt(c)
			} else {
				kept = append(kept, c)
			}
		}
		if len(kept) == len(d.constraints) {
			return nil
		}
		d.constraints = kept
	}
}

func (d *draft) rejected(ctx context.Context, g *core.Grammar) (n int) {
	for _, sample := range d.samples {
		if match.Run(ctx, g.Program(), strings.NewReader(sample), match.Options{Lenient: true}) != nil {
			n++
		}
	}
	return n
}
