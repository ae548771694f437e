package kattis

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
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
	members []member
}

// A member is a test under one of its names, which has no extension.
type member struct {
	name string
	*storedTest
}

func (g *group) validatorArgs() []string {
	if g.subtask == "" {
		return []string{}
	}
	return []string{"--group", g.subtask}
}

// takes reports whether a test that meets these subtasks counts in the group.
func (g *group) takes(subtasks []string) bool {
	return g.subtask == "" || slices.Contains(subtasks, g.subtask)
}

// hasGroups is false if the secret tests are all in one folder.
func (e *exporter) hasGroups() bool { return e.groups[0].dir != secretDir }

// findGroups makes one for each subtask, in the grammar's order, and then the full one.
func (e *exporter) findGroups(context.Context) (err error) {
	if e.subtasks, err = suite.SubtasksOf(e.Grammar); err != nil {
		return err
	}
	if len(e.subtasks) == 0 && len(e.Points) == 0 {
		e.groups = []*group{{dir: secretDir}}
		return nil
	}
	names := e.subtasks.Groups()
	for _, name := range names[:len(e.subtasks)] {
		e.groups = append(e.groups, &group{name: name, subtask: name})
	}
	e.groups = append(e.groups, &group{name: names[len(e.subtasks)]})
	for i, g := range e.groups {
		g.dir = secretDir + "/" + numbered(i, len(e.groups), g.name)
	}
	if len(e.Points) > 0 && !slices.Equal(slices.Sorted(maps.Keys(e.Points)), slices.Sorted(slices.Values(names))) {
		return fmt.Errorf("give points to each group and to no other name; the groups are %s",
			strings.Join(names, ", "))
	}
	return nil
}

// numbered names the i-th of n, so that judges run them in order.
func numbered(i, n int, name string) string {
	return strings.TrimRight(safeName(fmt.Sprintf("%0*d-%s", len(strconv.Itoa(n)), i+1, name)), "-_.")
}

// groupName returns the name of a test's folder right under data/secret, without its number.
func groupName(test string) string {
	dir, _, inFolder := strings.Cut(strings.TrimPrefix(test, secretDir+"/"), "/")
	if !inFolder {
		return ""
	}
	number, name, _ := strings.Cut(dir, "-")
	if _, err := strconv.Atoi(number); err != nil {
		return dir
	}
	return name
}

// safeName keeps to the characters that both formats allow in a file's name.
func safeName(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(plain+".-", r) {
			return r
		}
		return '_'
	}, strings.ReplaceAll(name, ".c++", ".cpp"))
	if name == "" || strings.ContainsAny(name[:1], "_.-") {
		name = "x" + name
	}
	return name
}
