package translator

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

const (
	// checkTime bounds the work on one grammar, which a model may have made very slow.
	checkTime = 20 * time.Second
	// smallestInputBytes leaves room for a problem whose every input is large.
	smallestInputBytes = 16 << 20
	trialInputs        = 3
	// rulesPatience, in percent of the sampler's usual work, keeps a misread statement from taking seconds.
	rulesPatience = 4
)

// sampleError reports a sample that a grammar does not accept.
type sampleError struct {
	index int
	cause error
}

func (e *sampleError) Error() string {
	return fmt.Sprintf("the grammar rejects sample %d: %v", e.index+1, e.cause)
}

// verify checks that a grammar compiles, accepts the samples and generates.
func (p *problem) verify(ctx context.Context, source string, author Engine) *candidate {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	c := new(candidate)
	c.Source, c.Warnings = withSoundAims(ctx, source)
	g, err := core.FromText(c.Source)
	if err != nil {
		c.fault = fmt.Errorf("the grammar does not compile:\n%w", err)
		return c
	}
	c.Grammar = g
	for _, warning := range g.Warnings() {
		c.Warnings = append(c.Warnings, fmt.Sprintf("line %d: %s", warning.Line, warning.Message))
	}
	for i, sample := range p.samples {
		if err := match.Run(ctx, g.Program(), strings.NewReader(sample), match.Options{Lenient: true}); err != nil {
			c.fault = &sampleError{i, err}
			return c
		}
	}
	trial := recipe.Recipe{Size: draw.Small, MaxBytes: smallestInputBytes}
	if author == Rules {
		trial.Patience = rulesPatience
	}
	s, err := trial.Sampler(g)
	for k := 0; k < trialInputs && err == nil; k++ {
		_, err = s.Sample(ctx, k)
	}
	if err != nil {
		c.fault = fmt.Errorf("the grammar does not generate: %w", err)
	}
	return c
}
