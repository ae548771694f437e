package syntax

import (
	"slices"
	"strings"
)

// FormatExpr returns the canonical text of an expression. It keeps the
// parentheses that were written, and adds those that a tree built in code needs.
func FormatExpr(x Expr) string { return format(x, guardLevel, style{}) }

// A style is what an expression's surroundings ask of it.
type style struct {
	tight     bool // no gaps around arithmetic, as in a subscript
	separated bool // a bare comma would end it
}

// levelOf returns how tightly x holds together as written.
func levelOf(x Expr) level {
	switch x := x.(type) {
	case *Guarded:
		return guardLevel
	case *Binary:
		return infixLevel(x.Op)
	case *Unary:
		if x.Op == Not {
			return notLevel
		}
		return unaryLevel
	case *Number:
		if strings.HasPrefix(x.Text, "-") {
			return unaryLevel
		}
	case *Chain, *In:
		return compareLevel
	case *List:
		return listLevel
	case *Range:
		return rangeLevel
	}
	return atomLevel
}

func hasList(x Expr) bool {
	isList := func(x Expr) bool { return levelOf(x) == listLevel }
	switch x := x.(type) {
	case *Chain:
		return slices.ContainsFunc(x.Operands, isList)
	case *In:
		return isList(x.X)
	}
	return false
}

// format prints x where nothing may bind more loosely than lowest.
func format(x Expr, lowest level, s style) string {
	if levelOf(x) < lowest || s.separated && hasList(x) {
		x = &Paren{X: x}
	}
	inner := style{tight: s.tight}
	switch x := x.(type) {
	case *Number:
		return x.Text
	case *String:
		return quoteString(x.Value)
	case *Ref:
		return x.Name + formatSubscript(x.Subs)
	case *Unary:
		if x.Op == Not {
			return "not " + format(x.X, notLevel, s)
		}
		return "-" + format(x.X, unaryLevel, s)
	case *Binary:
		return formatBinary(x, s)
	case *Chain:
		parts := []string{format(x.Operands[0], listLevel, s)}
		for i, op := range x.Ops {
			parts = append(parts, string(op), format(x.Operands[i+1], listLevel, s))
		}
		return strings.Join(parts, " ")
	case *List:
		return formatList(x.Elems, ", ", sumLevel, s)
	case *Tuple:
		return "(" + formatList(x.Elems, ", ", rangeLevel, s) + ")"
	case *Paren:
		return "(" + format(x.X, guardLevel, inner) + ")"
	case *Braces:
		return "{" + formatList(x.Elems, ", ", orLevel, s) + "}"
	case *Range:
		return formatList([]Expr{x.From, x.To}, "..", sumLevel, style{tight: true})
	case *Bars:
		return "|" + format(x.X, orLevel, inner) + "|"
	case *Call:
		return formatFunction(x, inner)
	case *In:
		return format(x.X, listLevel, s) + " in " + format(x.Set, rangeLevel, s)
	case *Guarded:
		return format(x.X, orLevel, s) + " if " + format(x.Cond, orLevel, s)
	case *Pattern:
		return formatPattern(x, false)
	}
	return ""
}

func formatList(list []Expr, separator string, lowest level, s style) string {
	s.separated = true
	parts := make([]string, len(list))
	for i, x := range list {
		parts[i] = format(x, lowest, s)
	}
	return strings.Join(parts, separator)
}

func formatBinary(x *Binary, s style) string {
	own := infixLevel(x.Op)
	if x.Op == Pow {
		return format(x.X, atomLevel, s) + "^" + format(x.Y, unaryLevel, s)
	}
	op := " " + string(x.Op) + " "
	// Gaps show precedence, so a % b * c is not printed as a % b*c.
	left, _ := x.X.(*Binary)
	product := own == productLevel && x.Op != Mod && (left == nil || left.Op != Mod)
	if product || s.tight && own >= sumLevel {
		op = string(x.Op)
	}
	return format(x.X, own, s) + op + format(x.Y, own+1, s)
}

func formatSubscript(subs []Expr) string {
	if len(subs) == 0 {
		return ""
	}
	text := formatList(subs, ",", orLevel, style{tight: true})
	if IsName(text) || IsInteger(text) && text[0] != '-' {
		return "_" + text
	}
	return "_{" + text + "}"
}

func formatFunction(x *Call, s style) string {
	text := x.Name + "(" + formatList(x.Args, ", ", orLevel, s)
	if x.By != nil {
		text += " by " + formatList(x.By, ", ", orLevel, s)
	}
	separator := " for "
	for _, index := range x.For {
		text += separator + index.Name
		separator = ", "
	}
	if x.If != nil {
		text += " if " + format(x.If, orLevel, s)
	}
	return text + ")"
}

// formatPattern writes {1} after a class with no count if counted is set.
func formatPattern(x *Pattern, counted bool) string {
	var b strings.Builder
	for _, class := range x.Parts {
		if class.Text == "" {
			b.WriteString(ClassText(class.Chars))
		}
		b.WriteString(class.Text)
		switch {
		case class.Quantifier == '{':
			counts := []Expr{class.Min}
			if class.Max != nil {
				counts = append(counts, class.Max)
			}
			b.WriteString("{" + formatList(counts, ",", orLevel, style{tight: true}) + "}")
		case class.Quantifier != 0:
			b.WriteByte(class.Quantifier)
		case counted:
			b.WriteString("{1}")
		}
	}
	return b.String()
}
