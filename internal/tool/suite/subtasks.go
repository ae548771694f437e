package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Subtasks are those of a grammar, each compiled. They nest: a test counts in each
// whose constraints it meets, whichever it was made for.
type Subtasks []*core.Grammar

// SubtasksOf returns none if g has chosen one, which is then the whole problem.
func SubtasksOf(g *core.Grammar) (list Subtasks, err error) {
	if g.Options().Subtask != "" {
		return nil, nil
	}
	for _, name := range g.Subtasks() {
		subtask, err := g.Subtask(name)
		if err != nil {
			return nil, err
		}
		list = append(list, subtask)
	}
	return list, nil
}

// Meeting returns the names of the subtasks for which an input is valid. It was made for own, which may be "".
func (list Subtasks) Meeting(ctx context.Context, input []byte, own string) (names []string, err error) {
	for _, g := range list {
		name := g.Options().Subtask
		if name != own {
			err := match.Run(ctx, g.Program(), bytes.NewReader(input), match.Options{})
			if _, rejected := errors.AsType[*match.Error](err); rejected {
				continue
			} else if err != nil {
				return nil, fmt.Errorf("subtask %s: %w", name, err)
			}
		}
		names = append(names, name)
	}
	return names, nil
}

// Groups names the groups that can have points: the subtasks, and last the one that has every test.
func (list Subtasks) Groups() (names []string) {
	for _, g := range list {
		names = append(names, g.Options().Subtask)
	}
	full := "full"
	for slices.Contains(names, full) {
		full += "-set"
	}
	return append(names, full)
}
