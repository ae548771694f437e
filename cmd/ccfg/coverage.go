package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// reached is what some tests reach of a grammar's bounds and alternatives.
type reached struct {
	Hit         []string `json:"bounds_hit"`
	Missed      []string `json:"bounds_missed"`
	Unreachable []string `json:"bounds_unreachable"`

	lines []string // one for each that is missed
}

// newReached has lists that are empty in JSON, and not null.
func newReached() reached {
	return reached{Hit: []string{}, Missed: []string{}, Unreachable: []string{}}
}

func (r *reached) add(text string, t coverage.Target, status suite.Status) {
	switch status {
	case suite.Hit:
		r.Hit = append(r.Hit, text)
	case suite.Missed:
		r.Missed, r.lines = append(r.Missed, text), append(r.lines, fmt.Sprintf("%v: missed: %s\n", t.Pos, text))
	default:
		r.Unreachable = append(r.Unreachable, text)
	}
}

func (r reached) String() string {
	summary := fmt.Sprintf("%d of %d bounds and alternatives are reached", len(r.Hit), len(r.Hit)+len(r.Missed))
	if len(r.Unreachable) > 0 {
		summary += fmt.Sprintf("; no valid input was found for %d more, which --json lists", len(r.Unreachable))
	}
	return strings.Join(r.lines, "") + summary + "\n"
}

// printCoverage reports what the valid files reach together.
func (c *validateCmd) printCoverage(ctx context.Context, g *core.Grammar, targets *coverage.Map, verdicts []fileVerdict) error {
	hits := targets.NewHits()
	for _, v := range verdicts {
		if v.err == nil && v.Verdict == "valid" {
			hits.Add(v.hits)
		}
	}
	statuses, err := suite.Judge(ctx, g, targets, hits)
	if err != nil {
		return err
	}
	result := newReached()
	for i, t := range targets.Targets {
		result.add(t.Text, t, statuses[i])
	}
	if c.JSON {
		return printJSON(result)
	}
	_, err = fmt.Print(result)
	return err
}
