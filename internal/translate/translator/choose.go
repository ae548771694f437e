package translator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// choose runs verified candidates on each other's inputs, and returns the one that
// is nearest to the rest: mistakes scatter, while right readings coincide. It
// warns of a disagreement, since that is where a person should look.
func choose(ctx context.Context, candidates []*candidate) *candidate {
	if len(candidates) == 1 {
		return candidates[0]
	}
	type entry struct {
		*candidate
		inputs [][]byte
		// disputes counts the pairs, in either direction, where an input was rejected.
		disputes int
		example  string
	}
	entries := make([]*entry, len(candidates))
	for i, c := range candidates {
		entries[i] = &entry{candidate: c, inputs: probes(ctx, c)}
	}
	for _, author := range entries {
		for _, judge := range entries {
			if author.Source == judge.Source {
				continue
			}
			if reason, rejected := firstRejection(ctx, judge.candidate, author.inputs); rejected {
				author.disputes++
				judge.disputes++
				author.example = cmp.Or(author.example, fmt.Sprintf("another candidate (%v) rejects an input that this grammar allows: %s", judge.Engine, reason))
				judge.example = cmp.Or(judge.example, fmt.Sprintf("another candidate (%v) allows an input that this grammar rejects: %s", author.Engine, reason))
			}
		}
	}
	// Among equals the first wins, which is the rules' if they left out no more.
	best := slices.MinFunc(entries, func(a, b *entry) int {
		return cmp.Or(a.disputes-b.disputes, len(a.Unparsed)-len(b.Unparsed))
	})
	if best.example != "" {
		best.Warnings = append(best.Warnings, best.example)
	}
	return best.candidate
}

// probes draws inputs that would show a wrong layout, a dropped guarantee or a
// wrong bound, small ones first. Modes that the grammar cannot meet are left out.
func probes(ctx context.Context, c *candidate) [][]byte {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	var inputs [][]byte
	for _, batch := range []struct {
		recipe.Recipe
		count int
	}{
		{recipe.Recipe{Size: draw.Min, Values: draw.Min}, 1},
		{recipe.Recipe{Size: draw.Min, Values: draw.Max}, 1},
		{recipe.Recipe{Size: draw.Small, Values: draw.Small}, 8},
		{recipe.Recipe{Size: draw.Small, Values: draw.Edge}, 8},
		{recipe.Recipe{Size: draw.Log, Values: draw.Log}, 4},
		{recipe.Recipe{Size: draw.Max, Values: draw.Random}, 1},
	} {
		batch.MaxBytes = smallestInputBytes
		s, err := batch.Sampler(c.Grammar)
		for k := 0; k < batch.count && err == nil; k++ {
			var input []byte
			if input, err = s.Sample(ctx, k); err == nil {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

func firstRejection(ctx context.Context, judge *candidate, inputs [][]byte) (reason string, rejected bool) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	for _, input := range inputs {
		err := match.Run(ctx, judge.Grammar.Program(), bytes.NewReader(input), match.Options{})
		if verdict, ok := errors.AsType[*match.Error](err); ok && !verdict.Undecided {
			return llm.OneLine(err.Error()), true
		}
	}
	return "", false
}
