package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

func TestValuesStayAsWritten(t *testing.T) {
	f, err := Parse(FileName, `---
grammar: problem.ccfg
name: no
seed: 010
case_sensitive: Yes
compiler: {python: pypy3}
compiler_flags: cpp=-O0 -g
solutions:
  - slow.py: Time_Limit_Exceeded
  - right.cpp: accepted
  - "sh some.sh": 030
tests: hand/*.in
generators:
  - cave.py {seed} {number}
  - {run: "awk 'BEGIN {print}'", count: 3, time_limit: 1m}
---
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range f.Settings {
		got = append(got, s.Flag+" "+s.Value)
	}
	for _, s := range f.Solutions {
		got = append(got, fmt.Sprint(s.Program.Value, ": ", s.Expected))
	}
	for _, g := range f.Generators {
		got = append(got, fmt.Sprintln(g.Command(2, 77), g.Count, g.TimeLimit))
	}
	want := []string{
		"name no", "seed 10", "case-sensitive true", "compiler python=pypy3", "compiler-flags cpp=-O0 -g",
		"slow.py: time limit", "right.cpp: accepted", "sh some.sh: 30",
		"cave.py 77 2 1 10s\n", "awk 'BEGIN {print}' 3 1m0s\n",
	}
	if !slices.Equal(got, want) || len(f.Tests) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestEveryKeysExampleIsRight(t *testing.T) {
	var text strings.Builder
	for _, k := range keys() {
		fmt.Fprintf(&text, "%s: %s\n", k.name, k.example)
	}
	if _, err := Parse(FileName, text.String()); err != nil {
		t.Error(err)
	}
}

// Each file starts with a right line, and has its mistake on the line that ends in "#!".
func TestAMistakeGetsItsLineAndAHint(t *testing.T) {
	for text, want := range map[string]string{
		"timelimit: 2s #!":       "did you mean time_limit?",
		"colour: red #!":         "choose from format, name",
		"time_limit: soon #!":    "time_limit: 2s",
		"time_limit: #!":         "time_limit: 2s",
		"tolerance: 0,001 #!":    "tolerance: 1e-6",
		"seed: -1 #!":            "seed: 1",
		"format: 2 #!":           "a later ccfg",
		"grammar: other.ccfg #!": "keep one",
		"checker: [a, b] #!":     "checker: check.cpp",
		"compiler: {ada: x} #!":  "python: pypy3",
		"tests: [a/**/*.in] #!":  "name the folder",

		"solutions:\nright.cpp: accepted #!":                    "indent it",
		"solutions:\n  - right.cpp #!":                          "right.cpp: accepted",
		"solutions:\n  a.cpp: accepted\n  b.cpp: acepted #!":    "did you mean accepted?",
		"solutions:\n  a.cpp: accepted\n  a.cpp: rejected #!":   "keep one",
		"solutions:\n  a.cpp: 12.5 #!":                          "right.cpp: accepted",
		"generators:\n  - count: 2 #!":                          "run:",
		"generators:\n  - run: a.py\n    cuont: 2 #!":           "did you mean count?",
		"generators:\n  - run: a.py {sed} #!":                   "did you mean {seed}?",
		"---\nseed: 1 #!":                                       "remove the ---",
		"solutions:\n\ta.cpp: accepted #!\nseed: 1":             "not tabs",
		"solutions:\n  a.cpp: accepted\n b.cpp: rejected #!":    "line it up",
		"solutions:\n  a.cpp: accepted\n   b.cpp: rejected #!":  "line it up",
		"solutions:\n  a.cpp:accepted #!\n  b.cpp: rejected":    "space after the colon",
		"solutions:\n  a.cpp: accepted\n  b.cpp rejected #!":    "space after the colon",
		"seed: 1\ntests: [hand/*.in #!\nname: A\ncount: 2":      "close the bracket",
		"samples: [\n  a.in,\n  b.in]\ntests: [*.in] #!\nseed:": "in quotes",
		"name: Part 2: the end #!":                              "in quotes",
		"name: \"Part 2 #!\nseed: 1":                            "close the quotes",

		"points: {smal: 30, full: 70} #!":                          "did you mean small?",
		"points: {small: 30} #!":                                   "full: 0",
		"solutions:\n  a.py: 30 #!":                                "add points:",
		"points: {small: 30, full: 70}\nsolutions:\n  a.py: 40 #!": "small: 30, full: 70",
	} {
		text = "grammar: problem.ccfg\n" + text + "\n"
		f, err := Parse(FileName, text)
		if err == nil {
			err = f.CheckPoints([]string{"small", "full"})
		}
		list, _ := errors.AsType[diag.List](err)
		before, _, _ := strings.Cut(text, "#!")
		if len(list) != 1 || list[0].Line != 1+strings.Count(before, "\n") || !strings.Contains(list[0].Hint, want) {
			t.Errorf("%s\ngot %v\nwant a hint with %q", text, err, want)
		}
	}
}
