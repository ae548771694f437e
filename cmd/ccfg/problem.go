package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/build"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
)

// A command that is given no grammar reads ccfg.yaml. The file is spelled out as arguments in front of those
// that were typed. So a flag overrides it, each setting has one parser, and a replay needs no file.

// problemSource is embedded by a command that needs more of the file than arguments can say.
type problemSource struct {
	file  *problem.File // nil if none was read
	typed map[string]bool
}

func (s *problemSource) useProblem(f *problem.File, typed map[string]bool) {
	s.file, s.typed = f, typed
}

// A commandLine is what was typed, and what the file adds to it.
type commandLine struct {
	node      *kong.Node
	arguments []string        // typed, and not flags
	typed     map[string]bool // the flags
	isPackage bool            // --to kattis

	*problem.File
	added, flags []string
}

// withProblemFile returns args as they are, unless they call c without a grammar beside a problem file.
func withProblemFile(c command, args []string) ([]string, error) {
	if c.name != args[0] || c.name != "build" && !exists(problem.FileName) {
		return args, nil
	}
	bareKeep := slices.Index(args, "--keep")
	if next := bareKeep + 1; bareKeep >= 0 && next < len(args) && !strings.HasPrefix(args[next], "-") {
		bareKeep = -1
	}
	rest := slices.Clone(args[1:])
	if bareKeep >= 0 {
		rest = slices.Delete(rest, bareKeep-1, bareKeep)
	}
	l := traceLine(c, rest)
	if l == nil || !l.wantsFile() {
		return args, nil
	}
	var err error
	if l.File, err = l.load(); err != nil {
		return nil, err
	}
	if l.fill(); bareKeep >= 0 {
		l.flags = append(l.flags, "--keep="+l.HandFolder())
	}
	if user, ok := c.flags.(interface {
		useProblem(*problem.File, map[string]bool)
	}); ok {
		user.useProblem(l.File, l.typed)
	}
	return slices.Concat(args[:1], l.added, l.flags, rest), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// traceLine returns nil for a line that is malformed or asks for help.
func traceLine(c command, args []string) *commandLine {
	// Tracing leaves values behind, so it gets a command of its own.
	c.flags = reflect.New(reflect.TypeOf(c.flags).Elem()).Interface().(runnable)
	parser := newParser([]command{c})
	traced, err := kong.Trace(parser, append([]string{c.name}, args...))
	if err != nil || traced.Error != nil {
		return nil
	}
	l := &commandLine{node: parser.Model.Children[0], typed: map[string]bool{}}
	for _, step := range traced.Path {
		if step.Flag != nil {
			l.typed[step.Flag.Name] = true
			l.isPackage = l.isPackage || step.Flag.Name == "to" && traced.Value(step).String() == "kattis"
		} else if step.Positional != nil {
			switch value := traced.Value(step).Interface().(type) {
			case string:
				l.arguments = append(l.arguments, value)
			case []string:
				l.arguments = append(l.arguments, value...)
			}
		}
	}
	if l.typed["help"] || l.typed["version"] {
		return nil
	}
	return l
}

func (l *commandLine) wantsFile() bool {
	switch l.node.Name {
	case "build":
		return true
	case "mutate":
		return !l.typed["test-command"] // a problem's limits are not those of a test command
	case "hunt":
		return !l.typed["grammar"]
	case "check", "fmt", "translate", "audit":
		return l.arguments == nil
	case "gen", "validate", "suite", "stress", "shrink", "score", "strengthen", "export":
	default:
		return false
	}
	slots := l.node.Positional
	switch {
	case l.typed["from"]:
		return false
	case l.arguments == nil:
		return true
	case len(l.arguments) >= len(slots) && !slots[len(slots)-1].IsCumulative():
		return false // there is no room for another
	}
	return !isGrammar(l.arguments[0]) && (l.node.Name != "stress" || !isStatement(l.arguments[0]))
}

func isGrammar(path string) bool {
	if path == "-" || slices.Contains([]string{".ccfg", ".json"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return true // a pipe, which can be read only once
	}
	_, err := core.Load(path)
	return err == nil
}

func (l *commandLine) load() (*problem.File, error) {
	if l.node.Name != "build" {
		f, err := problem.Load(problem.FileName)
		if err == nil && !slices.Contains([]string{"translate", "audit", "mutate"}, l.node.Name) {
			err = f.CheckGrammar()
		}
		return f, err
	}
	dir := problemDir(strings.Join(l.arguments, ""))
	path := filepath.Join(dir, problem.FileName)
	if other := filepath.Join(dir, "ccfg.yml"); !exists(path) && exists(other) {
		return nil, fmt.Errorf("there is no %s; rename %s", path, other)
	} else if !exists(path) {
		return nil, fmt.Errorf("there is no %s; ccfg init writes one", path)
	}
	return problem.Load(path)
}

// problemDir takes the problem file for its folder.
func problemDir(arg string) string {
	if filepath.Base(arg) == problem.FileName {
		return filepath.Dir(arg)
	}
	return filepath.Clean(arg)
}

// fill adds what the file has for the command.
func (l *commandLine) fill() {
	name, accepted := l.node.Name, l.Accepted()
	main, tests := accepted[:min(1, len(accepted))], filepath.Join(build.Dir, build.TestsDir)
	for _, s := range l.Settings {
		// The --count of gen means something else.
		if l.hasFlag(s.Flag) && (name != "gen" || s.Flag != "count") {
			l.flags = append(l.flags, "--"+s.Flag+"="+s.Value)
		}
	}
	if len(l.node.Positional) > 0 && l.node.Positional[0].Name == "grammar" {
		l.add(l.Grammar.Value)
	}
	switch name {
	case "suite":
		l.addMaterial(main)
	case "export":
		if l.isPackage {
			l.addMaterial(accepted)
			for _, g := range l.Points {
				if !l.typed["subtask"] { // which leaves no groups
					l.unlessTyped("points", fmt.Sprint(g.Name.Value, "=", g.Points))
				}
			}
		}
	case "stress", "shrink":
		l.addReference()
	case "score":
		if l.arguments == nil {
			l.add(l.Failing()...)
		}
		l.unlessTyped("ref", main...)
		l.unlessTyped("tests", tests)
	case "mutate", "strengthen":
		if l.arguments == nil {
			l.add(main...)
		}
		if !l.typed["tests"] {
			l.unlessTyped("tests", tests)
			l.unlessTyped("out", l.HandFolder()) // the tests of a build are not for others to add to
		}
	case "translate", "audit":
		l.add(l.Statement.Value)
		l.unlessTyped("tests", tests)
	case "hunt":
		if l.unlessTyped("grammar", l.Grammar.Value); len(l.arguments) == 1 {
			l.add(l.Statement.Value)
		}
		l.addSamples()
	}
}

func (l *commandLine) hasFlag(name string) bool {
	return slices.ContainsFunc(l.node.Flags, func(f *kong.Flag) bool { return f.Name == name })
}

func (l *commandLine) add(arguments ...string) {
	for _, argument := range arguments {
		if strings.HasPrefix(argument, "-") {
			argument = "./" + argument
		}
		if argument != "" {
			l.added = append(l.added, argument)
		}
	}
}

// unlessTyped gives a flag once for each value, if the command has it.
func (l *commandLine) unlessTyped(flag string, values ...string) {
	for _, value := range values {
		if value != "" && !l.typed[flag] && l.hasFlag(flag) {
			l.flags = append(l.flags, "--"+flag+"="+value)
		}
	}
}

func (l *commandLine) addSamples() {
	samples, _ := problem.Inputs(l.Samples) // build warns of those that match nothing
	l.unlessTyped("sample", samples...)
}

// addMaterial gives what tests are planned from.
func (l *commandLine) addMaterial(solutions []string) {
	l.addSamples()
	l.unlessTyped("statement", l.Statement.Value)
	if l.unlessTyped("solution", solutions...); len(solutions) > 0 || l.typed["solution"] {
		l.unlessTyped("wrong", l.Failing()...)
	}
}

// addReference takes the first accepted solution that is not the one under test.
func (l *commandLine) addReference() {
	if l.typed["variant"] || l.node.Name == "stress" && len(l.arguments) > 1 {
		return
	}
	for _, solution := range l.Accepted() {
		isTested := func(arg string) bool { return filepath.Clean(arg) == filepath.Clean(solution) }
		if !slices.ContainsFunc(l.arguments, isTested) {
			l.unlessTyped("ref", solution)
			return
		}
	}
}

// warnIfUnlisted is for a folder that has got new tests, which a build takes only if the file lists them.
func (s *problemSource) warnIfUnlisted(dir string) {
	if s.file == nil || dir == "" {
		return
	}
	kept, _ := problem.Inputs([]problem.Text{{Value: dir}})
	listed, _ := problem.Inputs(s.file.Tests)
	if slices.ContainsFunc(kept, func(file string) bool { return !slices.Contains(listed, file) }) {
		warn([]string{fmt.Sprintf("ccfg build does not take the tests in %s; add %s to tests: in %s",
			dir, filepath.ToSlash(filepath.Join(dir, "*.in")), problem.FileName)})
	}
}
