package paperjson

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

const hintDocument = `the paper's format is {"productions": ["<S>->n"], "constraints": ["1<=n<=9"]}, alone or under "grammar"`

type document struct{ productions, constraints []entry }

// A jsonReader walks valid JSON and keeps track of where each value starts.
type jsonReader struct {
	*json.Decoder
	text   string
	offset int // of pos, which only moves forward
	pos    diag.Pos
	size   int // of the strings kept
	doc    document
	seen   map[string]bool
	diags  *diag.List
}

func readDocument(name, text string, diags *diag.List) (document, bool) {
	start := diag.Pos{File: name, Line: 1, Column: 1}
	r := &jsonReader{text: text, pos: start, seen: map[string]bool{}, diags: diags}
	// A no-break space in the indentation, from a web page, is a gap like any other.
	r.text = strings.ReplaceAll(text, "\u00a0", " ")
	var problem *json.SyntaxError
	if err := json.Unmarshal([]byte(r.text), new(json.RawMessage)); errors.As(err, &problem) {
		at := max(int(problem.Offset)-1, 0)
		diags.Errorf(r.moveTo(at), syntaxHint(r.text, at), "this is not valid JSON: %v", err)
		return document{}, false
	}
	r.Decoder = json.NewDecoder(strings.NewReader(r.text))
	r.object(true)
	if len(r.doc.productions) == 0 && !diags.HasErrors() {
		diags.Errorf(start, hintDocument, `the JSON has no "productions"`)
	}
	return r.doc, !diags.HasErrors()
}

func syntaxHint(text string, at int) string {
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "“") || strings.HasPrefix(rest, "„") || strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, "‘"):
		return `JSON needs straight double quotes: "`
	case isRemark(rest):
		return "JSON allows no comments, and no Markdown fence around it"
	case strings.HasPrefix(rest, "{") && json.Valid([]byte(text[:at])):
		return "a file holds one grammar; take one line of a JSON Lines file"
	case strings.HasSuffix(strings.TrimSpace(text[:at]), ","):
		return "JSON allows no comma after the last element"
	}
	return hintDocument
}

func (r *jsonReader) moveTo(offset int) diag.Pos {
	passed := r.text[r.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		r.pos.Line, r.pos.Column = r.pos.Line+strings.Count(passed, "\n"), 1
		passed = passed[last+1:]
	}
	r.offset, r.pos.Column = offset, r.pos.Column+utf8.RuneCountInString(passed)
	return r.pos
}

// peek returns the first byte of the next value, and where it is.
func (r *jsonReader) peek() (byte, diag.Pos) {
	rest := strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:")
	return rest[0], r.moveTo(len(r.text) - len(rest))
}

// The text is valid JSON, so the decoder cannot fail in what follows.

func (r *jsonReader) skip() { _ = r.Decode(new(json.RawMessage)) }

func (r *jsonReader) token() string {
	t, _ := r.Token()
	text, _ := t.(string)
	return text
}

// enter opens an object or a list, or reports and skips what stands in its place.
func (r *jsonReader) enter(opener byte, what string) bool {
	first, at := r.peek()
	if first == opener {
		r.token()
		return true
	}
	if first != 'n' {
		r.diags.Errorf(at, hintDocument, "expected %s", what)
	}
	r.skip()
	return false
}

func (r *jsonReader) object(outermost bool) {
	if !r.enter('{', "an object") {
		return
	}
	for r.More() {
		_, at := r.peek()
		switch key := r.token(); {
		case key == "grammar" && outermost:
			r.object(false)
		case r.seen[key]:
			r.diags.Errorf(at, "keep one of them", "the key %q is there twice", key)
			r.skip()
		case key == "productions":
			r.seen[key], r.doc.productions = true, r.list()
		case key == "constraints":
			r.seen[key], r.doc.constraints = true, r.list()
		case strings.HasPrefix(strings.ToLower(key), "constraint"):
			r.diags.Errorf(at, `write "constraints"`, "unknown key %q", key)
			r.skip()
		default:
			r.skip()
		}
	}
	r.token()
}

func (r *jsonReader) list() (entries []entry) {
	if !r.enter('[', "a list of strings") {
		return nil
	}
	for r.More() {
		first, at := r.peek()
		if first != '"' {
			r.diags.Errorf(at, hintDocument, "expected a string")
			r.skip()
			continue
		}
		at.Column++
		text := tidy(r.token())
		before := r.size
		switch r.size += len(text); {
		case r.size > maxText && before <= maxText:
			r.diags.Errorf(at, "write the grammar as a .ccfg file, with loops", "the productions and constraints are longer than the limit of %d bytes", maxText)
		case text != "":
			entries = append(entries, entry{text, at})
		}
	}
	r.token()
	return entries
}
