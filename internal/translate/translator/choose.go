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

// Verified candidates run on each other's inputs. Where two disagree, the model
// is asked about an input that tells them apart, and the candidate that goes
// against the fewest of its rulings wins. Only what no ruling settles is left to a
// count of heads: mistakes scatter, while right readings coincide.

// A dispute is an input that one candidate allows and another rejects.
type dispute struct {
	allows, rejects *candidate
	input           []byte
	reason          string
}

// choose returns the best candidate, with a warning for each ruling and for a disagreement that remains.
func (p *problem) choose(ctx context.Context, model llm.Model, candidates []*candidate) *candidate {
	if len(candidates) == 1 {
		return candidates[0]
	}
	disputes := disputesAmong(ctx, candidates)
	rulings := p.settle(ctx, model, disputes)
	disputes = slices.DeleteFunc(disputes, func(d dispute) bool { return d.isSettled(ctx, rulings) })

	overruled, disputed := map[*candidate]int{}, map[*candidate]int{}
	for _, c := range candidates {
		for _, r := range rulings {
			if !r.upholds(ctx, c) {
				overruled[c]++
			}
		}
	}
	for _, d := range disputes {
		disputed[d.allows]++
		disputed[d.rejects]++
	}
	// The model saw the draft's doubts, so where it then wrote something else, it is the likelier to be right.
	doubts := func(c *candidate) int {
		if c.Engine == Rules && disputed[c] > 0 {
			return len(c.Unparsed) + len(c.Warnings)
		}
		return len(c.Unparsed)
	}
	// Among equals the first wins, which is the rules' if they compete.
	best := slices.MinFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(overruled[a]-overruled[b], disputed[a]-disputed[b], doubts(a)-doubts(b))
	})

	for _, r := range rulings {
		best.Warnings = append(best.Warnings, r.describe(r.upholds(ctx, best)))
	}
	if i := slices.IndexFunc(disputes, func(d dispute) bool { return d.allows == best || d.rejects == best }); i >= 0 {
		best.Warnings = append(best.Warnings, disputes[i].describe(best))
	}
	return best
}

func (d dispute) describe(chosen *candidate) string {
	if chosen == d.allows {
		const text = "another candidate (%v) rejects an input that this grammar allows: %s"
		return fmt.Sprintf(text, d.rejects.Engine, d.reason)
	}
	return fmt.Sprintf("another candidate (%v) allows an input that this grammar rejects: %s", d.allows.Engine,
		d.reason)
}

// disputesAmong finds at most one dispute for each ordered pair.
func disputesAmong(ctx context.Context, candidates []*candidate) []dispute {
	var disputes []dispute
	for _, author := range candidates {
		inputs := probes(ctx, author)
		for _, judge := range candidates {
			if author.Source == judge.Source {
				continue
			}
			if input, reason := firstRejection(ctx, judge, inputs...); reason != "" {
				disputes = append(disputes, dispute{author, judge, input, reason})
			}
		}
	}
	return disputes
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

// firstRejection returns the first input that a candidate rejects, and why. The reason is "" if there is none.
func firstRejection(ctx context.Context, judge *candidate, inputs ...[]byte) (input []byte, reason string) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	for _, input := range inputs {
		err := match.Run(ctx, judge.Grammar.Program(), bytes.NewReader(input), match.Options{})
		if verdict, ok := errors.AsType[*match.Error](err); ok && !verdict.Undecided {
			return input, llm.OneLine(err.Error())
		}
	}
	return nil, ""
}

func (c *candidate) accepts(ctx context.Context, input []byte) bool {
	_, reason := firstRejection(ctx, c, input)
	return reason == ""
}
