package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"go.yaml.in/yaml/v3"
)

// Load reads a problem file. It does not look at the files that this names. A mistake is a diag.List.
func Load(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, text)
}

// Parse is Load for the text of a file.
func Parse(path, text string) (*File, error) {
	// Text that is pasted from a page has no-break spaces, which YAML takes for letters.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	p := &parser{File: &File{path: path, source: text, keys: map[string]diag.Pos{}}}
	if root := p.document(); root != nil {
		p.top(root)
	}
	if err := p.asError(p.errors); err != nil {
		return nil, err
	}
	return p.File, nil
}

// A parser walks YAML's nodes, and not decoded values: they have positions, and they keep
// a name such as "no" or a seed such as 010 as it was written.
type parser struct {
	*File
	errors diag.List
	// hint shows how the key at hand is written.
	hint string
}

func (f *File) line(number int) diag.Pos { return diag.Pos{File: f.path, Line: number, Column: 1} }

func (p *parser) pos(n *yaml.Node) diag.Pos {
	return diag.Pos{File: p.path, Line: n.Line, Column: n.Column}
}

func (p *parser) errorf(n *yaml.Node, format string, args ...any) {
	p.errors.Errorf(p.pos(n), p.hint, format, args...)
}

// document returns nil after an error.
func (p *parser) document() *yaml.Node {
	documents, err := decode(p.source)
	switch {
	case err != nil:
		p.syntaxError(err)
	case len(documents) > 1:
		p.errors.Errorf(p.pos(documents[1]), "remove the --- above it", "a second document starts here")
	case len(documents) == 1:
		return documents[0]
	default:
		return &yaml.Node{}
	}
	return nil
}

// decode leaves out empty documents.
func decode(text string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if !isEmpty(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
}

// syntaxError finds the line itself, since the library names the start of the enclosing
// block, or none. It is the one after the longest start of the file that is well formed.
func (p *parser) syntaxError(err error) {
	const mostLines = 1000 // the search is quadratic
	lines := strings.SplitAfter(p.source, "\n")
	at := min(len(lines), mostLines) - 1
	for ; at > 0; at-- {
		if _, err := decode(strings.Join(lines[:at], "")); err == nil {
			break
		}
	}
	hint := "write key: value, with a space after the colon; indent what belongs to a key, and line it up"
	switch line, _, _ := strings.Cut(lines[at], " #"); {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		hint = "indent with spaces, not tabs"
	case strings.Count(line, "[")+strings.Count(line, "{") != strings.Count(line, "]")+strings.Count(line, "}"):
		hint = "close the bracket"
	case strings.Count(line, `"`)%2 == 1:
		hint = "close the quotes"
	case regexp.MustCompile(`[-:,\[]\s*\*`).MatchString(line):
		hint = `put a pattern that starts with * in quotes, as in "*.in"`
	case strings.Count(line, ": ") > 1 || strings.Contains(line, "{"):
		hint = "put a value that holds a colon or braces in quotes"
	case at > 0 && regexp.MustCompile(`^\s*[\w./-]+(:\S| [^:]*$)`).MatchString(lines[at-1]):
		at-- // a key with no ": " is well formed alone, as plain text
	}
	message := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), "")
	p.errors.Errorf(p.line(at+1), hint, "this is not YAML: %s", message)
}

func isEmpty(n *yaml.Node) bool { return n.IsZero() || n.Tag == "!!null" }

func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// text returns the value of a node that must be a single one.
func (p *parser) text(n *yaml.Node) (t Text, ok bool) {
	switch value := resolved(n); {
	case value.Kind != yaml.ScalarNode:
		p.errorf(n, "expected a single value")
	case strings.TrimSpace(value.Value) == "":
		p.errorf(n, "the value is missing")
	default:
		return Text{strings.TrimSpace(value.Value), p.pos(n)}, true
	}
	return t, false
}

func (p *parser) number(n *yaml.Node, least, most int) int {
	t, ok := p.text(n)
	number, err := strconv.Atoi(t.Value)
	if ok && (err != nil || number < least || number > most) {
		p.errorf(n, "%q is not a whole number from %d to %d", t.Value, least, most)
	}
	return number
}

// items takes a single value for a list of one.
func items(n *yaml.Node) []*yaml.Node {
	if n = resolved(n); isEmpty(n) {
		return nil
	} else if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// pairs visits a mapping, whose entries may also be written as a list.
func (p *parser) pairs(n *yaml.Node, visit func(key Text, value *yaml.Node)) {
	seen := map[string]int{}
	for _, item := range items(n) {
		if item = resolved(item); item.Kind != yaml.MappingNode {
			p.errorf(item, "expected a name, a colon, a space and a value")
			continue
		}
		for pair := range slices.Chunk(item.Content, 2) {
			key, ok := p.text(pair[0])
			if first, repeats := seen[key.Value]; ok && repeats {
				p.errors.Errorf(key.At, "keep one of them", "%s is also on line %d", key.Value, first)
			} else if ok {
				seen[key.Value] = key.At.Line
				visit(key, pair[1])
			}
		}
	}
}

// unknown reports a word that is none of those allowed.
func unknown(list *diag.List, what string, word Text, allowed []string) {
	hint := "choose from " + strings.Join(allowed, ", ")
	if near := diag.Nearest(word.Value, allowed); near != "" {
		hint = "did you mean " + near + "?"
	}
	list.Errorf(word.At, hint, "unknown %s %q", what, word.Value)
}
