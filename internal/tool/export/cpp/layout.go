package cpp

import (
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func (u *unit) block(b program.Block) {
	for _, n := range b {
		switch n := n.(type) {
		case *program.Text:
			u.text(n.Value)
		case *program.Gap:
			u.line("gap();")
		case *program.Read:
			u.read(n)
		case *program.Loop:
			u.loop(n)
		case *program.If:
			u.branch(n)
		case *program.Choice:
			u.choice(n)
		case *program.Call:
			u.call(n)
		case *program.Dead:
			u.line("MUST(broken(%s));", cite("the layout: "+n.Reason, n.Pos))
		case program.Action:
			u.action(n)
		}
	}
}

func (u *unit) nested(b program.Block) { u.indented(func() { u.block(b) }) }

func (u *unit) text(value string) {
	if value == "\n" {
		u.line("MUST(newline());")
	} else if value != "" {
		u.line("MUST(literal(%s));", quote(value))
	}
}

// place returns where a value of v is written. Its subscripts must be integers.
func (u *unit) place(v *program.Var, subs []*program.Expr, at diag.Pos) string {
	place := u.vars[v]
	for _, sub := range subs {
		isPlain := sub.Kind == program.Whole && !sub.Has(func(e *program.Expr) bool {
			return e.Op != program.OpIndex && e.Op != program.OpNumber && e.Op != program.OpAdd && e.Op != program.OpSub
		})
		if !isPlain {
			u.line("MUST(counts(%s, %s));", u.expr(sub), cite("a whole subscript for "+v.Name, at))
		}
		if isStored(v) {
			place += ".place(" + u.expr(sub) + ")"
		}
	}
	return place
}

func (u *unit) read(n *program.Read) {
	v := n.Var
	place := u.place(v, n.Subs, n.Pos)
	switch {
	case n.Literal != nil && v.Type == program.String:
		u.text(n.Literal.Text)
		u.line("assign(%s, %s_text);", place, quote(n.Literal.Text))
	case n.Literal != nil:
		u.text(n.Literal.Text)
		u.line("assign(%s, %s);", place, u.typed(program.Number(n.Literal.Num)))
	case v.Type == program.String:
		u.readText(n, place)
	case v.Type == program.Decimal:
		what := fmt.Sprintf("the decimal %s, with %d to %d places", v.Element(), v.MinPlaces, v.MaxPlaces)
		u.line("MUST(readNumber(%s, %s, %d, %d));", place, quote(what), v.MinPlaces, v.MaxPlaces)
	case v.Width > 0:
		u.line("MUST(readDigits(%s, %s, %d));", place, quote(fmt.Sprintf("the %d-digit integer %s", v.Width, v.Element())), v.Width)
	default:
		u.line("MUST(readNumber(%s, %s));", place, quote("the integer "+v.Element()))
	}
	u.logRead(n)
}

func (u *unit) readText(n *program.Read, place string) {
	v := n.Var
	var set, what string
	if v.Pattern != nil {
		set, what = u.pattern(v.Pattern), v.Pattern.Text
	} else {
		var words []string
		for _, word := range v.Words {
			if !strings.Contains(word, "\n") { // a value never spans lines
				words = append(words, quote(word)+"_text")
			}
		}
		set, what = "Words{{"+strings.Join(words, ", ")+"}}", fmt.Sprintf("%q", v.Words)
	}
	if what = "a string in " + what; v.Name != "" {
		what = v.Element() + ", " + what
	}
	u.line("MUST(readText(%s, %s, %s, %d, %s, %s));", place, quote(what), set, u.retryLabel(), u.bytes(u.afterText.After(n)), u.bytes(u.anywhere.After(n)))
}

func (u *unit) loop(l *program.Loop) {
	index, what := u.indices[l.Index], cite("whole bounds for the loop", l.Pos)
	to, direction := "LLONG_MAX", ""
	if l.To != nil {
		to = u.expr(l.To)
	}
	if l.Down {
		direction = ", -1"
	}
	u.line("MUST(%s.start(%s, %s, %s%s));", index, u.expr(l.From), to, what, direction)
	if l.Open {
		u.line("for (;; %s.next()) {", index)
	} else {
		u.line("for (; %s.left > 0; %s.next()) {", index, index)
	}
	u.indented(func() {
		starts := u.anywhere.First(l.Body).Or(u.anywhere.Again(l))
		if l.Open {
			u.line("if (!%s.goesOn(%d, %s, %s)) break;", index, u.retryLabel(), u.fits(starts), u.fits(u.anywhere.After(l)))
		}
		if starts.Empty {
			u.line("spend(1);")
		}
		mayIdle := starts.Empty && l.Repetition && u.independent[l.ID]
		if mayIdle {
			u.line("%s.begin();", index)
		}
		if len(l.Between) > 0 {
			u.line("if (%s.done > 0) {", index)
			u.nested(l.Between)
			u.line("}")
		}
		u.clear(u.state[l.Scope])
		labels, calls := u.labels, u.calls
		u.block(l.Body)
		if mayIdle {
			u.line("MUST(%s.wasWorthIt());", index)
		}
		if u.independent[l.ID] && (u.labels > labels || u.calls > calls) {
			u.needed.need(memoPiece)
			u.line("MUST(endsAnew(%s));", index)
		}
		u.retain(l.Scope)
	})
	u.line("}")
}

func (u *unit) clear(names []string) {
	if len(names) > 0 {
		u.line("clear(%s);", strings.Join(names, ", "))
	}
}

func (u *unit) retain(s *program.Scope) {
	if s.Retained {
		u.line("pushFrame(%s, %s);", u.retained[s], strings.Join(u.frame(s), ", "))
	}
}

// fits returns the condition that the input goes on in one of these ways.
func (u *unit) fits(set follow.Set) string {
	if set.Empty {
		return "true"
	}
	return u.bytes(set) + ".comesNext()"
}

func (u *unit) branch(n *program.If) {
	u.line("MUST(decides(%s, %s));", u.expr(n.Cond), cite("a value for the condition", n.Pos))
	u.line("if (%s.isTrue()) {", u.operand(n.Cond, atomLevel))
	if u.nested(n.Then); len(n.Else) > 0 {
		u.line("} else {")
		u.nested(n.Else)
	}
	u.line("}")
}

func (u *unit) choice(n *program.Choice) {
	u.needed.need(choicePiece)
	tests, texts := make([]string, len(n.Alts)), make([]string, len(n.Alts))
	for k, alt := range n.Alts {
		texts[k] = alt.Text
		if text, wholeWord := prefix(alt.Body); text != "" {
			tests[k] = fmt.Sprintf("sees(%s, %v)", quote(text), wholeWord)
		} else {
			tests[k] = u.fits(u.anywhere.First(alt.Body).Then(u.anywhere.After(n)))
		}
	}
	u.line("switch (choose(%d, %s, {%s})) {", u.retryLabel(), cite(strings.Join(texts, " | "), n.Pos), strings.Join(tests, ", "))
	for k, alt := range n.Alts {
		u.line("case %d:  %s", k, comment(strings.ReplaceAll(alt.Text, "\n", " ")))
		u.nested(alt.Body)
		u.line("    break;")
	}
	u.line("default:")
	u.line("    goto fail;")
	u.line("}")
}

// prefix returns the fixed text that b starts with, and whether a gap or a newline follows it.
func prefix(b program.Block) (text string, wholeWord bool) {
	for _, n := range b {
		switch n := n.(type) {
		case program.Action:
		case *program.Gap:
			return text, true
		case *program.Text:
			if n.Value == "\n" {
				return text, true
			}
			text += n.Value
		case *program.Read:
			if n.Literal == nil {
				return text, false
			}
			text += n.Literal.Text
		default:
			return text, false
		}
	}
	return text, false
}

func (u *unit) call(n *program.Call) {
	r := n.Rule
	u.calls++
	u.returns[r] = append(u.returns[r], u.calls)
	u.line("{")
	u.indented(func() {
		for k, arg := range n.Args {
			u.line("Num counter%d = %s;", k, u.expr(arg))
			u.line("MUST(counts(counter%d, %s));", k, cite("a whole counter for <"+r.Name+">", n.Pos))
		}
		u.line("spend(1);")
		u.line("pushFrame(callStack, %s);", strings.Join(append(u.activation(r), fmt.Sprintf("%dLL", u.calls)), ", "))
		u.clear(u.state[r.Scope])
		for k, param := range r.Params {
			u.line("assign(%s, counter%d);", u.indices[param], k)
		}
		u.line("goto rule%d;", r.ID)
	})
	u.line("}")
	u.label("return%d:;", u.calls)
}

func (u *unit) leave(r *program.Rule) {
	u.retain(r.Scope)
	u.line("popFrame(callStack, %s);", strings.Join(append(u.activation(r), "caller"), ", "))
	u.line("switch (caller) {")
	for _, call := range u.returns[r] {
		u.line("case %d: goto return%d;", call, call)
	}
	u.line("}")
}
