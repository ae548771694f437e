package compile

import (
	"regexp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// An aim is compiled as a file of its own, which has the aim's lets and the ranges
// of its hidden values at the top level, and its constraints as further ones.
type aimer struct {
	aimLines []syntax.Decl
	hidden   []*hiddenValue
}

func (c *compiler) adoptAim() {
	file := *c.file
	file.Decls = nil
	seen := map[string]*syntax.Aim{}
	for _, d := range c.file.Decls {
		aim, ok := d.(*syntax.Aim)
		if !ok {
			file.Decls = append(file.Decls, d)
			continue
		}
		if first := seen[aim.Name]; first != nil {
			c.errorf(aim.Pos, "merge them, or rename one", "aim %s is already defined on line %d", aim.Name, first.Pos.Line)
		}
		if seen[aim.Name] = aim; aim.Name == c.options.Aim {
			c.aimLines, c.program.Weight = aim.Body, c.weightOf(aim.Weight)
		}
	}
	outside := slices.Concat(file.Decls, c.options.Where)
	for _, d := range c.aimLines {
		switch d := d.(type) {
		case *syntax.Let:
			c.checkIsNew(d.Target, outside)
			file.Decls = append(file.Decls, d)
		case *syntax.Exists:
			for _, value := range d.Values {
				c.checkIsNew(value.First, outside)
				file.Decls = append(file.Decls, c.hide(value, d.Set)...)
			}
		}
	}
	c.file = &file
}

// checkIsNew refuses a name that an aim brings in, if it occurs outside. Even a free index would change its meaning.
func (c *compiler) checkIsNew(name *syntax.Ref, outside []syntax.Decl) {
	var first *syntax.Ref
	syntax.Inspect(&syntax.File{Decls: outside}, func(n syntax.Node) bool {
		if ref, ok := n.(*syntax.Ref); ok && first == nil && ref.Name == name.Name {
			first = ref
		}
		return first == nil
	})
	if first != nil {
		c.errorf(name.Pos, "give it a new name; to narrow a variable, write a constraint",
			"%s is already in use outside this aim, on line %d", name.Name, first.Pos.Line)
	}
}

// readAim translates the lines that depend on which names are variables.
func (c *compiler) readAim() {
	c.options.Where = slices.Clip(c.options.Where)
	for _, d := range c.aimLines {
		switch d := d.(type) {
		case *syntax.Draw:
			c.readDraw(d)
		case *syntax.Check:
			c.options.Where = append(c.options.Where, d)
		case *syntax.Constraint:
			if c.mentionsAnswer(d) {
				c.readAnswer(d.X)
			} else {
				c.options.Where = append(c.options.Where, d)
			}
		}
	}
	for _, d := range c.options.Draw {
		c.readDraw(d)
	}
}

func (c *compiler) isAnswer(x syntax.Node) bool {
	ref, ok := x.(*syntax.Ref)
	return ok && ref.Name == "answer" && ref.Subs == nil && c.symbols[ref.Name] == nil
}

func (c *compiler) mentionsAnswer(d *syntax.Constraint) (found bool) {
	syntax.Inspect(d, func(n syntax.Node) bool {
		found = found || c.isAnswer(n)
		return !found
	})
	return found
}

func (c *compiler) readAnswer(x syntax.Expr) {
	answer := program.Answer{Pos: x.Position(), Text: syntax.FormatExpr(x)}
	var texts []syntax.Expr
	whole := x
	if not, ok := x.(*syntax.Unary); ok && not.Op == syntax.Not {
		x, answer.Not = syntax.Unparen(not.X), true
	}
	switch x := x.(type) {
	case *syntax.Chain:
		if op := x.Ops[0]; len(x.Ops) == 1 && (op == syntax.Eq || op == syntax.Ne) && c.isAnswer(x.Operands[0]) {
			texts, answer.Not = x.Operands[1:], answer.Not != (op == syntax.Ne)
		}
	case *syntax.In:
		if set, ok := x.Set.(*syntax.Braces); ok && c.isAnswer(x.X) {
			texts = set.Elems
		} else if call, ok := x.Set.(*syntax.Call); ok && c.isAnswer(x.X) && len(call.Args) == 1 {
			answer.Regex = c.answerRegex(call.Args[0])
		}
	}
	for _, x := range texts {
		if text, ok := c.constantString(x); ok {
			answer.Texts = append(answer.Texts, text)
		} else if text := syntax.FormatExpr(x); syntax.IsInteger(text) {
			answer.Texts = append(answer.Texts, text)
		}
	}
	if len(answer.Texts) < len(texts) || texts == nil && answer.Regex == nil {
		c.errorf(whole.Position(), `write answer = "NO", answer != "-1" or answer in `+builtin.Regex.Name+`("[0-9]{9,}")`,
			"answer is the solution's output, and is compared only with quoted text or a valid regular expression")
	}
	c.program.Answers = append(c.program.Answers, answer)
}

// answerRegex returns nil unless x is a pattern.
func (c *compiler) answerRegex(x syntax.Expr) *regexp.Regexp {
	text, ok := c.constantString(x)
	if _, err := regexp.Compile(text); err != nil || !ok {
		return nil
	}
	whole, _ := regexp.Compile(`\A(?:` + text + `)\z`)
	return whole
}

func (c *compiler) readDraw(d *syntax.Draw) {
	for _, target := range d.Targets {
		drawing, s := program.Drawing{Pos: target.Pos, Of: target.Name, How: d.How}, c.symbols[target.Name]
		switch {
		case s == nil && (target.Name != "sizes" && target.Name != "values" || target.Subs != nil):
			c.unknownName(target)
		case s == nil && d.Members != nil:
			c.errorf(target.Pos, "name the variables that take these values", "%s are drawn by a mode or a shape, not from a set", target.Name)
		case s == nil:
		case s.let != nil:
			c.errorf(target.Pos, "say how the variables behind it are drawn, or constrain it", "%s is computed, not drawn", target.Name)
		case len(target.Subs) == s.proto.Dims+1 && s.proto.Type == program.String, len(target.Subs) == s.proto.Dims:
			drawing.Characters = len(target.Subs) > s.proto.Dims
			if !c.coversAll(target) {
				c.errorf(target.Pos, "give each subscript a letter of its own; for one element, write a constraint",
					"draw is about all the elements of %s", target.Name)
			}
			for _, member := range d.Members {
				value := c.memberText(member.Value, s, &drawing)
				drawing.Members = append(drawing.Members, program.Member{Value: value, Weight: c.weightOf(member.Weight)})
			}
		default:
			c.wrongDims(target, s, "write "+s.proto.Element())
		}
		c.program.Drawings = append(c.program.Drawings, drawing)
	}
}

func (c *compiler) memberText(x syntax.Expr, s *symbol, drawing *program.Drawing) string {
	name := s.proto.Name
	if text, isText := c.constantString(x); isText {
		if s.proto.Type != program.String {
			c.errorf(x.Position(), "write it without quotes", "%s is a number, but this is a string", name)
		} else if drawing.Characters && len(text) != 1 {
			c.errorf(x.Position(), `list them one by one: {"a" @3, "b"}`, "this is not one character")
		}
		return text
	}
	if s.proto.Type == program.String {
		c.errorf(x.Position(), "quote it; for a length, write a constraint on |"+s.proto.Element()+"|", "%s is a string, but this is not", name)
		return ""
	}
	constant := func(x syntax.Expr) *expr {
		e := c.number(x, env{})
		if e != invalid && e.Op != program.OpNumber {
			c.errorf(x.Position(), "for a range that depends on the input, write a constraint", "the set of a draw holds only constants")
		}
		return e
	}
	r, isRange := x.(*syntax.Range)
	if !isRange {
		return constant(x).Num.String()
	}
	from, to := constant(r.From).Num, constant(r.To).Num
	if to.Less(from) {
		c.errorf(x.Position(), "put the lower end first", "this range is empty")
	}
	return from.String() + ".." + to.String()
}
