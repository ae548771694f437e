// Package paperjson rewrites a grammar in the JSON of the CCFG paper into the
// language. It is the only place that knows that format's habits.
//
// The paper's grammars were written by hand and by models for a lenient reader:
// one variable has several spellings, and one name several bindings. So the
// rewrite first finds what each word stands for (variable.go), then walks the
// rules from the start and gives every binding a name of its own (bind.go), and
// last restates each constraint for the bindings it applies to (restate.go).
// The result is text, which the ordinary parser reads.
package paperjson

import (
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Is reports whether text is meant as JSON rather than .ccfg, where nothing starts
// with a brace. It looks past comments and a Markdown fence, for Import to name them.
func Is(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !isRemark(line) {
			return line[0] == '{'
		}
	}
	return false
}

func isRemark(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "#") || strings.HasPrefix(text, "```")
}

// Import rewrites the JSON in text. Every node and diagnostic has the position
// of the JSON string that it comes from. The file is never nil, and is of use
// only if the list has no errors.
func Import(name, text string) (*syntax.File, diag.List) {
	file := &syntax.File{Name: name}
	if len(text) > syntax.MaxSize {
		return file, syntax.TooLarge(name)
	}
	im := &importer{
		families:  map[string]*family{},
		mentions:  map[*syntax.Ref]word{},
		matches:   map[string]match{},
		least:     map[string]string{},
		most:      map[string]string{},
		spread:    map[string]bool{},
		constants: map[string]string{},
		names:     map[string]bool{"i": true, "j": true},
	}
	if doc, ok := readDocument(name, text, &im.diags); ok {
		im.rewrite(doc)
	}
	if !im.diags.HasErrors() {
		im.parseOutput(file)
	}
	return file, im.diags.Finish(map[string]string{name: text})
}

// The limits on an imported grammar. Several steps are quadratic, and these keep
// the worst case to a second; the paper's largest grammar is under 1,000 bytes.
const (
	maxText     = 16_000  // bytes of productions and constraints together
	maxBindings = 500     // words, and rules and variables of the result
	maxPairings = 500_000 // steps in pairing the bindings of constraints
	maxLinks    = 2000    // single comparisons as written, and constraints of the result
)

// An entry is a string of the JSON, or a line of the result.
type entry struct {
	text string
	pos  diag.Pos
}

type importer struct {
	families    map[string]*family
	order       []*family // those that the start reaches, the start first
	variables   []*variable
	clauses     []*clause
	mentions    map[*syntax.Ref]word // the word behind each name in a parsed formula
	matches     map[string]match     // what each word stands for
	names       map[string]bool      // those given out in the result
	pairings    int
	links       []link            // of the clauses that always hold
	least, most map[string]string // the numbers that bound a word, by its spelling
	spread      map[string]bool   // the words, not printed, whose range became that of a length
	constants   map[string]string // the words that a constraint fixes, as n=5 does

	rules, constraints []*entry // the result
	dropped            []entry
	diags              diag.List
}

func (im *importer) rewrite(doc document) {
	constraints := append(doc.constraints, im.readRules(doc.productions)...)
	if im.diags.HasErrors() {
		return
	}
	im.findReachable()
	im.findVariables()
	for _, e := range constraints {
		im.readConstraint(e)
	}
	if im.diags.HasErrors() {
		return
	}
	im.nameStrings()
	if len(im.variables) > maxBindings {
		im.tooLarge(doc.productions[0].pos, maxBindings, "words")
		return
	}
	if im.findLinks(); im.diags.HasErrors() {
		return
	}
	im.markVariables()
	im.spreadLengths()
	for _, f := range im.order {
		f.splitAlternatives()
		f.completeBase()
	}
	im.chooseIndexed()
	im.floorCounts()
	im.findMinimums()
	if im.bindAll(); !im.diags.HasErrors() {
		im.restateAll()
	}
}

func (im *importer) tooLarge(at diag.Pos, limit int, what string) {
	im.diags.Errorf(at, "write the grammar as a .ccfg file, with loops", "the grammar has more than the limit of %d %s", limit, what)
}

const hintDropped = "if it matters, convert the grammar with ccfg fmt and state it there"

// drop leaves a constraint out, with a warning and a comment that quote it.
func (im *importer) drop(e entry, reason string) {
	im.diags.Warnf(e.pos, hintDropped, "dropped the constraint %s: %s", quote(e.text), reason)
	im.dropped = append(im.dropped, e)
}

func quote(text string) string { return `"` + strings.Join(strings.Fields(text), " ") + `"` }

// fresh gives out a legal name that is close to wanted and not yet in use.
func (im *importer) fresh(prefix, wanted string) string {
	wanted = squash(strings.ReplaceAll(wanted, "'", "p"))
	if wanted == "" || !isLetter(wanted[0]) {
		wanted = "R" + wanted
	}
	name := wanted
	for n := 2; im.names[prefix+name] || !syntax.IsName(name) || name != wanted && im.isWritten(name); n++ {
		if name = wanted + strconv.Itoa(n); isDigit(wanted[len(wanted)-1]) {
			name = wanted + "v" + strconv.Itoa(n)
		}
	}
	im.names[prefix+name] = true
	return name
}

func (im *importer) parseOutput(file *syntax.File) {
	seen := map[string]bool{}
	for n, line := range append(im.rules, im.constraints...) {
		if seen[line.text] {
			continue
		}
		seen[line.text] = true
		if n == len(im.rules) {
			line.text = "\n" + line.text
		}
		parsed, errs := syntax.Parse(file.Name, line.text)
		for _, d := range errs {
			im.diags.Errorf(line.pos, d.Hint, "%s, in %s", d.Message, quote(line.text))
		}
		syntax.Inspect(parsed, func(n syntax.Node) bool {
			if node, ok := n.(interface{ MoveTo(diag.Pos) }); ok {
				node.MoveTo(line.pos)
			}
			return true
		})
		file.Decls = append(file.Decls, parsed.Decls...)
	}
	for _, e := range im.dropped {
		file.End.Before = append(file.End.Before, "dropped: "+strings.Join(strings.Fields(e.text), " "))
	}
}
