package kattis

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	sampleDir  = "data/sample"
	secretDir  = "data/secret"
	invalidDir = "data/invalid_input"
)

// A group is a folder of secret tests.
type group struct {
	name, dir string
	// subtask is empty for the group that has only the common constraints.
	subtask string
}

func (g group) validatorArgs() []string {
	if g.subtask == "" {
		return nil
	}
	return []string{"--group", g.subtask}
}

// groups returns one for each subtask, in the grammar's order, and then the full one.
func (e *exporter) groups() ([]group, error) {
	subtasks := e.Grammar.Subtasks()
	if e.Grammar.Options().Subtask != "" {
		subtasks = nil // the chosen one is the whole problem
	}
	if len(subtasks) == 0 && len(e.Points) == 0 {
		return []group{{dir: secretDir}}, nil
	}
	var groups []group
	for _, name := range subtasks {
		groups = append(groups, group{name: name, subtask: name})
	}
	full := FullGroup
	for slices.Contains(subtasks, full) {
		full += "-set"
	}
	groups = append(groups, group{name: full})
	var names []string
	for i, g := range groups {
		groups[i].dir = secretDir + "/" + numbered(i, len(groups), g.name)
		names = append(names, g.name)
	}
	if len(e.Points) > 0 && !slices.Equal(slices.Sorted(maps.Keys(e.Points)), slices.Sorted(slices.Values(names))) {
		return nil, fmt.Errorf("give points to each group and to no other name; the groups are %s", strings.Join(names, ", "))
	}
	return groups, nil
}

// numbered names the i-th of n, so that judges run them in order.
func numbered(i, n int, name string) string {
	return strings.TrimRight(safeName(fmt.Sprintf("%0*d-%s", len(strconv.Itoa(n)), i+1, name)), "-_.")
}
