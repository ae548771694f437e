package syntax

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// Aim is `aim Name @Weight:` and its lines.
type Aim struct {
	At
	Notes
	Name   string
	Weight *Number // or nil
	Body   []Decl  // *Constraint, *Check, *Let, *Exists and *Draw
}

// Exists is `exists z, x_1 ... x_n in Set`.
type Exists struct {
	At
	Notes
	Values []Hidden
	Set    Expr // as in an In
}

// Hidden is one value of an Exists, or the elements from First to Last.
type Hidden struct{ First, Last *Ref }

// Draw is `draw Targets as How`, or `draw Targets as {Members}` if How is "".
type Draw struct {
	At
	Notes
	Targets []*Ref
	How     string
	Members []Member
}

// Member is a value or a *Range in the set of a Draw.
type Member struct {
	Value  Expr
	Weight *Number // or nil
}

func (*Aim) decl()    {}
func (*Exists) decl() {}
func (*Draw) decl()   {}

// WithoutAims returns the part of f that says which inputs are valid.
func (f *File) WithoutAims() *File {
	rest := *f
	rest.Decls = slices.DeleteFunc(slices.Clone(f.Decls), func(d Decl) bool {
		_, isAim := d.(*Aim)
		return isAim
	})
	return &rest
}

func isAimName(r rune) bool { return isAlnum(r) || r == '_' || r == '-' }

// leads reports whether the word at the cursor starts a line of its own kind. Only
// `exists` is reserved: the others lead where no constraint could go on as this line does.
func (s *scanner) leads(word string) bool {
	next := len(word) + s.span(len(word), isBlank)
	name := string(s.text[s.offset+next : s.offset+next+s.span(next, isAlnum)])
	isName := name != "" && wordKind(name) == nameToken
	switch word {
	case "exists":
		return isName && isLetter(rune(name[0]))
	case "draw":
		return isName
	case "aim":
		after := next + s.span(next, isAimName)
		after += s.span(after, isBlank)
		return isName || s.peek(after) == ':' || s.peek(after) == '@'
	}
	return false
}

func (s *scanner) scanLead(word string) {
	s.lead = word
	if s.emit(leadToken, s.take(len(word))); word == "aim" {
		s.scanName()
	}
}

// scanAimToken reads what is an operator or a name only after a lead, and reports whether there was one.
func (s *scanner) scanAimToken() bool {
	word := string(s.text[s.offset : s.offset+s.spanAtMost(maxFunctionName, isAlnum)])
	switch last := s.last(); {
	case s.lead == "exists" && (s.lookingAt("...") || asciiSymbol(s.peek(0)) == "..."):
		s.emit(infixToken, s.symbol())
	case s.lead != "draw":
		return false
	case s.peek(0) == '@':
		s.emit(infixToken, s.take(1))
	case word == "as" && last.endsOperand() && len(s.open) == 0:
		s.emit(infixToken, s.take(len(word)))
	case word != "" && isLetter(s.peek(0)) && last.kind == infixToken && last.text == "as":
		s.emit(nameToken, s.take(s.span(0, isAimName)))
	default:
		return false
	}
	return true
}

const (
	hintAim    = "write aim NAME:, or aim NAME @2: for twice the share of a suite"
	hintExists = "write exists z, w in 0..9, or exists x_1 ... x_n in 0..1"
	hintDraw   = `write draw a_i as few, draw sizes as max, or draw t_i as {1 @9, 2}`
)

var leadHints = map[string]string{"aim": hintAim, "exists": hintExists, "draw": hintDraw}

// led converts a line that starts with a lead.
func (p *parser) led(line sourceLine) Decl {
	lead := line.first.text
	switch {
	case (lead == "aim") != (line.Expr == nil):
		p.failAt(line.Pos, leadHints[lead], "this %s is not complete", lead)
	case lead == "aim":
		aim := &Aim{At: line.At, Notes: line.Notes, Name: p.tokens[1].value}
		if len(p.tokens) > 3 {
			aim.Weight = &Number{At{p.tokens[3].pos}, p.tokens[3].text}
		}
		return aim
	case lead == "exists":
		return p.exists(line)
	default:
		return p.draw(line)
	}
	return nil
}

func (r *row) variable(hint string) *Ref {
	x := r.operand(sumLevel)
	ref, ok := x.(*Ref)
	if !ok {
		r.failAt(x.Position(), hint, "expected a variable")
	}
	return ref
}

func (p *parser) exists(line sourceLine) Decl {
	r, d := p.row(line.Expr), &Exists{At: line.At, Notes: line.Notes}
	for first := true; first || r.accept(","); first = false {
		hidden := Hidden{First: r.variable(hintExists)}
		if r.accept("...") {
			hidden.Last = r.variable(hintExists)
		}
		d.Values = append(d.Values, hidden)
	}
	if !r.accept("in") {
		p.failAt(line.Pos, hintExists, `exists needs "in" and what its values may be`)
		return nil
	}
	d.Set = r.set()
	r.end()
	return d
}

func (p *parser) draw(line sourceLine) Decl {
	r, d := p.row(line.Expr), &Draw{At: line.At, Notes: line.Notes}
	for first := true; first || r.accept(","); first = false {
		d.Targets = append(d.Targets, r.variable(hintDraw))
	}
	if !r.accept("as") || len(r.operands) > 1 {
		p.failAt(line.Pos, hintDraw, `draw needs "as" and one mode, shape or set`)
		return nil
	}
	switch how, t := r.operands[0], p.tokens[r.operands[0].Pos.Offset]; {
	case t.text == "{" && how.Inner == nil:
		p.failAt(t.pos, hintDraw, "this set is empty")
	case t.text == "{":
		d.Members = p.members(how.Inner)
	case t.kind == nameToken:
		d.How = t.text
	default:
		p.failAt(t.pos, hintDraw, "expected a mode, a shape or a set in braces")
	}
	return d
}

func (p *parser) members(n *exprNode) (members []Member) {
	r := p.row(n)
	for first := true; first || r.accept(","); first = false {
		member := Member{Value: r.operand(rangeLevel)}
		if r.accept("@") {
			weight := r.operand(sumLevel)
			if member.Weight, _ = weight.(*Number); member.Weight == nil {
				p.failAt(weight.Position(), hintDraw, "a weight is a plain number")
			}
		}
		members = append(members, member)
	}
	r.end()
	return members
}

func (p *parser) aimBody(head sourceLine) (body []Decl) {
	p.block(head, func() {
		if p.blocks > 1 {
			p.skipIndented(head.indent, "start it at the left margin", "aims do not nest")
			return
		}
		switch d := p.decl().(type) {
		case nil:
		case *Constraint, *Check, *Let, *Exists, *Draw:
			body = append(body, d)
		default:
			p.errors.Errorf(d.Position(), "move it out of the aim", "an aim holds only constraints, let, exists, draw and answer")
		}
	})
	return body
}

// isMisplaced reports a line that belongs in an aim, if d is one.
func (p *parser) isMisplaced(d Decl) bool {
	const hint = "only the sampler reads it: indent it below a line such as aim planted:"
	switch d.(type) {
	case *Exists:
		p.errors.Errorf(d.Position(), hint, "exists stands only in an aim")
	case *Draw:
		p.errors.Errorf(d.Position(), hint, "draw stands only in an aim")
	default:
		return false
	}
	return true
}

// ParseDraw reads what follows the word draw on one line. It returns nil with the errors.
func ParseDraw(name, text string) (*Draw, diag.List) {
	p := newParser(name, text)
	p.given = "draw"
	var d Decl
	if p.more() {
		d = p.decl()
	}
	draw, _ := d.(*Draw)
	if p.errors == nil && (draw == nil || p.more()) {
		p.errors.Errorf(diag.Pos{File: name, Line: 1, Column: 1}, "write 'a_i as few'", "expected one way to draw")
	}
	if p.errors != nil {
		return nil, p.errors.Finish(map[string]string{name: text})
	}
	return draw, nil
}

func weighted(text string, weight *Number) string {
	if weight == nil {
		return text
	}
	return text + " @" + weight.Text
}

func (d *Exists) String() string {
	values := make([]string, len(d.Values))
	for k, hidden := range d.Values {
		if values[k] = FormatExpr(hidden.First); hidden.Last != nil {
			values[k] += " ... " + FormatExpr(hidden.Last)
		}
	}
	return "exists " + strings.Join(values, ", ") + " in " + FormatExpr(d.Set)
}

func (d *Draw) String() string {
	var targets, members []string
	for _, target := range d.Targets {
		targets = append(targets, FormatExpr(target))
	}
	for _, member := range d.Members {
		members = append(members, weighted(FormatExpr(member.Value), member.Weight))
	}
	how := d.How
	if how == "" {
		how = "{" + strings.Join(members, ", ") + "}"
	}
	return "draw " + strings.Join(targets, ", ") + " as " + how
}

// parts lists the expressions of a line of an aim, for Inspect.
func (d *Exists) parts() (parts []Expr) {
	for _, hidden := range d.Values {
		if parts = append(parts, hidden.First); hidden.Last != nil {
			parts = append(parts, hidden.Last)
		}
	}
	return append(parts, d.Set)
}

func (d *Draw) parts() (parts []Expr) {
	for _, target := range d.Targets {
		parts = append(parts, target)
	}
	for _, member := range d.Members {
		parts = append(parts, member.Value)
	}
	return parts
}
