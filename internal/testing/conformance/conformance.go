// Package conformance loads the cases that pin down what a grammar means. Its
// tests run them against the compiler, the sampler and the validator.
//
// A file in cases/ is a list of cases. Each is a line `=== name`, a grammar, and
// any of these sections:
//
//	--- valid, --- invalid   whole inputs, one JSON string a line
//	--- count N              exactly N inputs are valid, and the sampler reaches them all
//	--- error [TEXT]         the grammar does not compile, with TEXT in the message
//	--- unsatisfiable        no input is valid, and the sampler says so
package conformance

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"testing"
)

//go:embed cases/*.cases
var files embed.FS

// Case is a grammar and what is known about it.
type Case struct {
	Name           string // the file's stem, a slash, and the case's own name
	Grammar        string
	Valid, Invalid []string
	Count          int // 0 if it is not stated
	Unsatisfiable  bool
	Error          bool
	ErrorText      string
}

// Cases returns all the cases.
func Cases(t testing.TB) []Case {
	t.Helper()
	names, err := fs.Glob(files, "cases/*.cases")
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			c, err := parse(block)
			if err != nil {
				t.Fatalf("%s: %s: %v", name, c.Name, err)
			}
			c.Name = strings.TrimSuffix(path.Base(name), ".cases") + "/" + c.Name
			cases = append(cases, c)
		}
	}
	return cases
}

func parse(block string) (c Case, err error) {
	sections := strings.Split(block, "\n--- ")
	c.Name, c.Grammar, _ = strings.Cut(sections[0]+"\n", "\n")
	for _, section := range sections[1:] {
		title, body, _ := strings.Cut(section, "\n")
		switch kind, argument, _ := strings.Cut(title, " "); kind {
		case "valid":
			c.Valid, err = inputs(body)
		case "invalid":
			c.Invalid, err = inputs(body)
		case "count":
			c.Count, err = strconv.Atoi(argument)
		case "error":
			c.Error, c.ErrorText = true, argument
		case "unsatisfiable":
			c.Unsatisfiable = true
		default:
			err = fmt.Errorf("unknown section %q", title)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func inputs(body string) ([]string, error) {
	var list []string
	for decoder := json.NewDecoder(strings.NewReader(body)); decoder.More(); {
		var input string
		if err := decoder.Decode(&input); err != nil {
			return nil, err
		}
		list = append(list, input)
	}
	return list, nil
}
