package suite

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Reach is what some tests reach of a grammar's bounds and alternatives. Its JSON keys are fixed.
type Reach struct {
	Hit         []string `json:"bounds_hit"`
	Missed      []string `json:"bounds_missed"`
	Unreachable []string `json:"bounds_unreachable"`

	MissedAt []diag.Pos `json:"-"` // for each of Missed
}

// reachOf sums up the statuses of the folders' targets. An empty list is not null in JSON.
func reachOf(folders ...*Folder) Reach {
	r := Reach{Hit: []string{}, Missed: []string{}, Unreachable: []string{}}
	for _, f := range folders {
		for i, status := range f.Statuses {
			switch status {
			case Hit:
				r.Hit = append(r.Hit, f.Describe(i))
			case Missed:
				r.Missed, r.MissedAt = append(r.Missed, f.Describe(i)), append(r.MissedAt, f.Targets.Targets[i].Pos)
			default:
				r.Unreachable = append(r.Unreachable, f.Describe(i))
			}
		}
	}
	return r
}

// ReachOf returns the reach of tests from elsewhere, given the targets that they hit.
func ReachOf(ctx context.Context, g *core.Grammar, targets *coverage.Map, hits coverage.Hits) (Reach, error) {
	statuses, err := Judge(ctx, g, targets, hits)
	return reachOf(&Folder{Targets: targets, Statuses: statuses}), err
}
