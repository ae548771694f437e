package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// Parse reads a grammar from text that textfile.Decode returned. It reports
// one error for each faulty line, with excerpts; the file is never nil, and
// holds what could be read.
func Parse(name, text string) (*File, diag.List) {
	file := &File{Name: name}
	if len(text) > MaxSize {
		return file, TooLarge(name)
	}
	p := newParser(name, text)
	// A grammar inside a Go string is often indented as a whole.
	p.margin = p.indent
	for p.more() {
		if len(p.indent) > len(p.margin) {
			p.skipIndented(p.margin, "only the body of input:, <Name>:, subtask NAME: or aim NAME: is indented", "this line is indented, but no block is open")
		} else if d := p.decl(); d != nil && !p.isMisplaced(d) {
			file.Decls = append(file.Decls, d)
		}
	}
	file.End.Before = p.above
	return file, p.errors.Finish(map[string]string{name: text})
}

// TooLarge is the error for a grammar of more than MaxSize bytes.
func TooLarge(name string) diag.List {
	var list diag.List
	list.Errorf(diag.Pos{File: name, Line: 1, Column: 1}, "is this a test input, given in place of its grammar?",
		"the grammar is larger than the limit of %d MB", MaxSize>>20)
	return list
}

// ParseConstraint reads exactly one constraint: a *Constraint or a *Check. It
// returns nil with the errors.
func ParseConstraint(name, text string) (Decl, diag.List) {
	const hint = `write one constraint, such as "n <= 10"; join several with "and"`
	file, errs := Parse(name, text)
	switch {
	case errs != nil:
		return nil, errs
	case len(file.Decls) == 0:
		errs.Errorf(diag.Pos{File: name, Line: 1, Column: 1}, hint, "the constraint is empty")
	case len(file.Decls) > 1:
		errs.Errorf(file.Decls[1].Position(), hint, "there is more than one constraint here")
	case !isConstraint(file.Decls[0]):
		errs.Errorf(file.Decls[0].Position(), hint, "this is not a constraint")
	default:
		return file.Decls[0], nil
	}
	return nil, errs.Finish(map[string]string{name: text})
}

func isConstraint(d Decl) bool {
	switch d.(type) {
	case *Constraint, *Check:
		return true
	}
	return false
}

// A parser arranges lines into blocks by their indentation. It stands at the
// first character of the next line, whose indent and notes it has read.
type parser struct {
	scanner
	margin string   // the indent of the top level
	indent string   // of the next line
	above  []string // the comments and blank lines above the next line
	blocks int      // how many are open
	errors diag.List
}

func newParser(name, text string) *parser {
	p := &parser{scanner: scanner{file: name, text: []rune(text), cursor: cursor{line: 1}}}
	p.advance()
	return p
}

func (p *parser) more() bool { return p.peek(0) != endOfText && len(p.errors) < maxErrors }

// advance moves from the start of a physical line to the next that holds code.
func (p *parser) advance() {
	p.above = nil
	for p.indent = p.blanks(); p.peek(0) == '\n' || p.lookingAt("//"); p.indent = p.blanks() {
		if note := p.restOfLine(); note != "" || len(p.above) == 0 || p.above[len(p.above)-1] != "" {
			p.above = append(p.above, note)
		}
		p.newline()
	}
}

// A sourceLine is a logical line after the grammar has seen it.
type sourceLine struct {
	*lineNode // nil after an error
	At
	Notes
	indent string
	first  token
}

// readLine scans and matches the next line. Its tokens last until the next call.
func (p *parser) readLine(inBlock bool) sourceLine {
	line := sourceLine{At: At{p.position(p.cursor)}, Notes: Notes{Before: p.above}, indent: p.indent}
	p.scanLine(inBlock)
	if len(p.tokens) > 0 {
		line.first = p.tokens[0]
	}
	if n := len(p.comments); p.trailing {
		line.After, p.comments = p.comments[n-1], p.comments[:n-1]
	}
	line.Before = append(line.Before, p.comments...)
	if p.failure == nil {
		var fault int
		if line.lineNode, fault = matchLine(p.tokens); line.lineNode == nil {
			p.unexpected(fault)
		}
	}
	p.newline()
	p.advance()
	return line
}

// finishLine files the line's error, and reports whether it had none.
func (p *parser) finishLine() bool {
	ok := p.failure == nil
	p.errors, p.failure = append(p.errors, p.failure...), nil
	return ok
}

func (p *parser) token(t lexer.Token) token { return p.tokens[t.Pos.Offset] }

// skipIndented reports the next line, and passes over all that is indented beyond outer.
func (p *parser) skipIndented(outer, hint, message string) {
	p.errors.Errorf(p.position(p.cursor), hint, "%s", message)
	p.skipBlock(outer)
}

func (p *parser) skipBlock(outer string) {
	for p.more() && len(p.indent) > len(outer) {
		p.restOfLine()
		p.newline()
		p.advance()
	}
}

// block calls each for every line that is indented below head.
func (p *parser) block(head sourceLine, each func()) {
	outer := head.indent
	if len(outer) < len(p.margin) {
		p.margin = outer
	}
	inner := p.indent
	switch {
	case len(p.errors) >= maxErrors || p.read > maxTokens:
		return
	case p.more() && mixesTabs(inner, outer):
		p.skipIndented(p.margin, hintTabs, "the indentation mixes tabs and spaces")
		return
	case !p.more() || len(inner) <= len(outer):
		if head.lineNode != nil {
			p.errors.Errorf(head.Pos, "indent the lines that belong to it", "this block is empty")
		}
		return
	case p.blocks == maxNesting:
		p.errors.Errorf(head.Pos, "move the inner blocks to a rule of their own", "blocks nest deeper than the limit of %d", maxNesting)
		p.skipBlock(outer)
		return
	}
	p.blocks++
	for p.more() && (len(p.indent) > len(outer) || mixesTabs(p.indent, outer)) {
		switch {
		case p.indent == inner:
			each()
		case mixesTabs(p.indent, inner):
			p.skipIndented(p.margin, hintTabs, "the indentation mixes tabs and spaces")
		case len(p.indent) > len(inner):
			p.skipIndented(inner, "only for, repeat, if and else open a block; a line of the layout cannot be continued", "this line is indented further than the one above")
		default:
			p.skipIndented(outer, "line it up with an earlier line of its block", "this indentation matches no open block")
		}
	}
	p.blocks--
}

// mixesTabs reports whether the order of two indents depends on the width of a tab.
func mixesTabs(a, b string) bool { return !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a) }

// decl reads a declaration with its block. It returns nil after an error.
func (p *parser) decl() Decl {
	line := p.readLine(false)
	var d Decl
	if line.lineNode != nil {
		d = p.declaration(line)
	}
	ok := p.finishLine()
	switch d := d.(type) {
	case *BlockRule:
		d.Body = p.statements(line)
	case *Subtask:
		d.Body = p.constraints(line)
	case *Aim:
		d.Body = p.aimBody(line)
	case nil:
		// The body below a faulty head may have errors of its own.
		if line.first.text == "input" {
			p.statements(line)
		} else {
			p.skipBlock(line.indent)
		}
	}
	if !ok {
		return nil
	}
	return d
}

func (p *parser) declaration(line sourceLine) Decl {
	switch {
	case line.Arrow != nil:
		name, params := p.head(line.Head)
		return &ArrowRule{line.At, line.Notes, name, params, p.alts(line.Arrow)}
	case line.Head != nil:
		name, params := p.head(line.Head)
		return &BlockRule{line.At, line.Notes, name, params, nil}
	case line.first.kind == leadToken:
		return p.led(line)
	case line.first.text == "input":
		return &BlockRule{At: line.At, Notes: line.Notes}
	case line.first.text == "subtask":
		return &Subtask{line.At, line.Notes, p.token(line.Raw).value, nil}
	case line.first.text == "check":
		source := p.token(line.Raw)
		return &Check{line.At, line.Notes, source.value, source.pos}
	case line.first.text == "let":
		return p.let(line)
	case line.Expr != nil:
		row := p.row(line.Expr)
		x := row.condition()
		if row.accept("if") {
			x = &Guarded{At{x.Position()}, x, row.condition()}
		}
		row.end()
		return &Constraint{line.At, line.Notes, x}
	}
	p.failAt(line.Pos, "indent it below input: or a <Name>: rule; a constraint takes its condition last, as in x > 0 if t = 1",
		"%s belongs inside a block rule", quoted(line.first.text))
	return nil
}

func (p *parser) let(line sourceLine) Decl {
	row := p.row(line.Expr)
	target, isRef := row.operand(unaryLevel).(*Ref)
	if !isRef || !row.accept("=") {
		p.failAt(line.Pos, "write let Q = 10^5, or let size_i = size_{i-1} + 1 if t_i = 1", `let needs a name and "="`)
		return nil
	}
	let := &Let{line.At, line.Notes, target, row.condition(), nil}
	if row.accept("if") {
		let.Cond = row.condition()
	}
	row.end()
	return let
}

func (p *parser) constraints(head sourceLine) (body []Decl) {
	p.block(head, func() {
		if p.blocks > 1 {
			p.skipIndented(head.indent, "start it at the left margin", "subtasks do not nest")
			return
		}
		switch d := p.decl(); {
		case isConstraint(d):
			body = append(body, d)
		case d != nil && !p.isMisplaced(d):
			p.errors.Errorf(d.Position(), "move it out of the subtask", "a subtask holds only constraints")
		}
	})
	return body
}

func (p *parser) statements(head sourceLine) (body []Stmt) {
	var open *If // the statement that an else would continue
	faulty := false
	p.block(head, func() {
		line := p.readLine(true)
		stmt, inner := p.statement(line)
		if line.first.text == "else" && open == nil && !faulty {
			p.failAt(line.Pos, "line it up with its if; else comes last", `this "else" follows no "if"`)
		}
		faulty = !p.finishLine()
		if inner != nil {
			*inner = p.statements(line)
		} else if faulty {
			line.lineNode = nil
			p.statements(line)
		}
		if faulty {
			return
		}
		branching, _ := stmt.(*If)
		if line.first.text != "else" {
			body, open = append(body, stmt), branching
		} else if open != nil {
			open.Branches = append(open.Branches, branching.Branches...)
			if line.Header == nil {
				open = nil
			}
		}
	})
	return body
}

// statement converts a line of a block rule. If it opens a block, body is where that goes.
func (p *parser) statement(line sourceLine) (stmt Stmt, body *[]Stmt) {
	if line.lineNode == nil {
		return nil, nil
	}
	switch line.first.text {
	case "":
		return &Line{line.At, line.Notes, p.alts(line.Layout)}, nil
	case "for":
		loop := p.forLoop(line)
		return loop, &loop.Body
	case "repeat":
		row := p.row(line.Header)
		repeat := &Repeat{At: line.At, Notes: line.Notes, Count: row.operand(sumLevel)}
		if row.accept("..") {
			repeat.Max = row.operand(sumLevel)
		}
		row.end()
		return repeat, &repeat.Body
	case "if", "else":
		branch := &Branch{At: line.At, Notes: line.Notes}
		if line.Header != nil {
			row := p.row(line.Header)
			branch.Cond = row.condition()
			row.end()
		}
		return &If{line.At, []*Branch{branch}}, &branch.Body
	}
	p.failAt(line.Pos, hintOutdent, "%s does not belong inside a rule", quoted(line.first.text))
	return nil, nil
}

func (p *parser) forLoop(line sourceLine) *For {
	loop := &For{At: line.At, Notes: line.Notes}
	row := p.row(line.Header)
	loop.Index = row.index()
	if row.accept("in") {
		if loop.From = row.operand(sumLevel); row.accept("..") {
			loop.To = row.operand(sumLevel)
		}
	}
	if loop.To == nil {
		p.failAt(line.Pos, hintFor, "for needs an index and a range")
	}
	row.end()
	return loop
}
