package problem

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"go.yaml.in/yaml/v3"
)

// A key is one that may stand at the top of the file.
type key struct {
	name, example string
	read          func(p *parser, name string, value *yaml.Node)
}

const (
	mostTests  = 100_000
	mostPoints = 1_000_000
)

func keys() []key {
	return []key{
		{"format", "1", (*parser).format},
		{"name", "Stalls", setting(anyText)},
		{"grammar", "problem.ccfg", func(p *parser, _ string, n *yaml.Node) { p.Grammar, _ = p.file(n) }},
		{"statement", "statement.md", func(p *parser, _ string, n *yaml.Node) { p.Statement, _ = p.file(n) }},
		{"input_section", "own", setting(oneOf("grammar", "own"))},
		{"seed", "1", setting(wholeNumber(0, 1<<64-1))},
		{"count", "30", setting(wholeNumber(1, mostTests))},
		{"max_bytes", "16MB", setting(parsedBy(judging.ParseSize))},
		{"time_limit", "2s", setting(parsedBy(judging.ParseDuration))},
		{"memory_limit", "256MB", setting(parsedBy(judging.ParseMemory))},
		{"output_limit", "64MB", setting(parsedBy(judging.ParseSize))},
		{"tolerance", "1e-6", setting(parsedBy(judging.ParseTolerance))},
		{"case_sensitive", "true", setting(yesOrNo)},
		{"checker", "check.cpp", setting(program)},
		{"checker_protocol", "kattis", setting(oneOf("testlib", "kattis"))},
		{"interactor", "interactor.cpp", setting(program)},
		{"input_file", "input.txt", setting(anyText)},
		{"output_file", "output.txt", setting(anyText)},
		{"compiler", "{python: pypy3}", (*parser).byLanguage},
		{"compiler_flags", "{cpp: -O2 -std=c++17}", (*parser).byLanguage},
		{"solutions", "{right.cpp: accepted, slow.py: time limit}", (*parser).solutions},
		{"points", "{small: 30, full: 70}", (*parser).points},
		{"samples", "[samples/*.in]", func(p *parser, _ string, n *yaml.Node) { p.Samples = p.patterns(n) }},
		{"tests", "[hand/*.in]", func(p *parser, _ string, n *yaml.Node) { p.Tests = p.patterns(n) }},
		{"generators", `[{run: "cave.py 100 {seed}", count: 10}]`, (*parser).generators},
	}
}

func (p *parser) top(root *yaml.Node) {
	all := keys()
	var names []string
	for _, k := range all {
		names = append(names, k.name)
	}
	p.hint = "write, for example, grammar: problem.ccfg"
	p.pairs(root, func(name Text, value *yaml.Node) {
		_, isSource := runner.LanguageOf(name.Value)
		switch i := slices.Index(names, name.Value); {
		case i >= 0:
			p.keys[name.Value], p.hint = name.At, fmt.Sprintf("write, for example, %s: %s", name.Value, all[i].example)
			all[i].read(p, name.Value, value)
		case isSource:
			p.errors.Errorf(name.At, "indent it under solutions:", "unknown key %q", name.Value)
		default:
			unknown(&p.errors, "key", name, names)
		}
	})
	if p.Grammar.Value == "" && len(p.errors) == 0 {
		p.errors.Errorf(p.line(1), "add a line such as grammar: problem.ccfg", "the file names no grammar")
	}
}

func (p *parser) format(_ string, n *yaml.Node) {
	if t, ok := p.text(n); ok && t.Value != "1" {
		p.errors.Errorf(t.At, "write format: 1, or get a later ccfg", "unknown format %q", t.Value)
	}
}

// A spelling checks a value, and returns it as its flag takes it.
type spelling func(string) (string, error)

func setting(spell spelling) func(*parser, string, *yaml.Node) {
	return func(p *parser, name string, n *yaml.Node) {
		if t, ok := p.text(n); ok {
			p.set(name, t, spell)
		}
	}
}

func (p *parser) set(name string, t Text, spell spelling) {
	var err error
	if t.Value, err = spell(t.Value); err != nil {
		p.errors.Errorf(t.At, p.hint, "%s: %v", name, err)
	}
	p.Settings = append(p.Settings, Setting{strings.ReplaceAll(name, "_", "-"), t})
}

func anyText(text string) (string, error) { return text, nil }

func parsedBy[T any](parse func(string) (T, error)) spelling {
	return func(text string) (string, error) {
		_, err := parse(text)
		return text, err
	}
}

func wholeNumber(least, most uint64) spelling {
	return func(text string) (string, error) {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil || n < least || n > most {
			return "", fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return fmt.Sprint(n), nil
	}
}

func oneOf(words ...string) spelling {
	return func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("%q is not %s", text, strings.Join(words, " or "))
	}
}

func yesOrNo(text string) (string, error) {
	switch strings.ToLower(text) {
	case "yes", "on":
		text = "true"
	case "no", "off":
		text = "false"
	}
	return oneOf("true", "false")(text)
}

// localPath reads either kind of slash, since a problem's folder travels between systems.
func localPath(text string) string { return filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")) }

// program leaves a command as it is.
func program(text string) (string, error) {
	if _, isSource := runner.LanguageOf(text); isSource {
		text = localPath(text)
	}
	return text, nil
}

func (p *parser) file(n *yaml.Node) (Text, bool) {
	t, ok := p.text(n)
	t.Value = localPath(t.Value)
	return t, ok
}

func (p *parser) patterns(n *yaml.Node) (list []Text) {
	for _, item := range items(n) {
		t, ok := p.file(item)
		if _, err := filepath.Match(t.Value, ""); err != nil {
			p.errorf(item, "%q is a malformed pattern", t.Value)
		} else if strings.Contains(t.Value, "**") {
			p.errors.Errorf(t.At, "name the folder, which gives each .in file below it", "** is not supported")
		} else if ok {
			list = append(list, t)
		}
	}
	return list
}

// byLanguage takes a mapping, or LANG=WORDS as the flag does.
func (p *parser) byLanguage(name string, n *yaml.Node) {
	check := func(text string) (string, error) {
		_, _, err := judging.ParseForLanguage(text)
		return text, err
	}
	for _, item := range items(n) {
		if resolved(item).Kind == yaml.ScalarNode {
			setting(check)(p, name, item)
			continue
		}
		p.pairs(item, func(language Text, value *yaml.Node) {
			if t, ok := p.text(value); ok {
				p.set(name, Text{language.Value + "=" + t.Value, language.At}, check)
			}
		})
	}
}

// expectations have the names in the manual first, and then those that judges use.
var expectations = []struct {
	names []string
	Expectation
}{
	{[]string{"accepted", "ac", "ok"}, Expectation{}},
	{[]string{"wrong answer", "wa"}, Expectation{Verdict: runner.WrongAnswer}},
	{[]string{"time limit", "tle", "time limit exceeded"}, Expectation{Verdict: runner.TimeLimit}},
	{[]string{"memory limit", "mle", "memory limit exceeded"}, Expectation{Verdict: runner.MemoryLimit}},
	{[]string{"output limit", "ole", "output limit exceeded"}, Expectation{Verdict: runner.OutputLimit}},
	{[]string{"crash", "re", "rte", "runtime error", "run time error"}, Expectation{Verdict: runner.Crash}},
	{[]string{"rejected"}, Expectation{Rejected: true}},
}

func expectationNamed(name string) (Expectation, bool) {
	name = strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(name))), " ")
	for _, e := range expectations {
		if slices.Contains(e.names, name) {
			return e.Expectation, true
		}
	}
	return Expectation{}, false
}

func (p *parser) solutions(_ string, n *yaml.Node) {
	p.pairs(n, func(name Text, value *yaml.Node) {
		t, ok := p.text(value)
		expected, isVerdict := expectationNamed(t.Value)
		switch {
		case isVerdict || !ok:
		case strings.ContainsAny(t.Value[:1], "+-0123456789"):
			expected.Points = new(p.number(value, 0, mostPoints))
		default:
			var names []string
			for _, e := range expectations {
				names = append(names, e.names[0])
			}
			unknown(&p.errors, "verdict", t, append(names, "or a number of points"))
		}
		name.Value, _ = program(name.Value)
		expected.at = t.At
		p.Solutions = append(p.Solutions, Solution{name, expected})
	})
}

func (p *parser) points(_ string, n *yaml.Node) {
	p.pairs(n, func(name Text, value *yaml.Node) {
		p.Points = append(p.Points, Group{name, p.number(value, 0, mostPoints)})
	})
}

// generatorTime is enough for Python to print a few million numbers, and soon ends one that hangs.
const generatorTime = 10 * time.Second

func (p *parser) generators(_ string, n *yaml.Node) {
	for _, item := range items(n) {
		g, before := Generator{Count: 1, TimeLimit: generatorTime}, len(p.errors)
		if resolved(item).Kind == yaml.ScalarNode {
			g.Run, _ = p.text(item)
		} else {
			p.pairs(item, func(name Text, value *yaml.Node) { p.generatorKey(&g, name, value) })
		}
		if g.Run.Value == "" && len(p.errors) == before {
			p.errorf(item, "the generator has no run")
		}
		// Braces after a $ are the shell's.
		for _, m := range regexp.MustCompile(`(?:^|[^$])(\{[A-Za-z]+\})`).FindAllStringSubmatch(g.Run.Value, -1) {
			if known := []string{"{seed}", "{number}"}; !slices.Contains(known, m[1]) && !isQuoted(g.Run.Value, m[1]) {
				unknown(&p.errors, "placeholder", Text{m[1], g.Run.At}, known)
			}
		}
		p.Generators = append(p.Generators, g)
	}
}

// isQuoted reports whether a part of a command is within quotes, where it may be another language's.
func isQuoted(command, part string) bool {
	before, _, _ := strings.Cut(command, part)
	return strings.Count(before, "'")%2 == 1 || strings.Count(before, `"`)%2 == 1
}

func (p *parser) generatorKey(g *Generator, name Text, value *yaml.Node) {
	switch name.Value {
	case "run":
		g.Run, _ = p.text(value)
	case "count":
		g.Count = p.number(value, 1, mostTests)
	case "time_limit":
		t, ok := p.text(value)
		var err error
		if g.TimeLimit, err = judging.ParseDuration(t.Value); ok && err != nil {
			p.errorf(value, "%v", err)
		}
	default:
		unknown(&p.errors, "key", name, []string{"run", "count", "time_limit"})
	}
}
