package program

import (
	"fmt"
	"strconv"
	"strings"
)

// Listing returns the variables and the layout with its actions, a node a line.
// A Current element is marked with a prime.
func (p *Program) Listing() string {
	var l listing
	for _, v := range p.Vars {
		l.variable(v)
	}
	l.line("start:")
	l.block(p.Body)
	for _, r := range p.Rules {
		params := make([]*Expr, len(r.Params))
		for k, param := range r.Params {
			params[k] = IndexRef(param)
		}
		l.line("rule %s#%d(%s), scope %d:", r.Name, r.ID, exprList(params), r.Scope.ID)
		l.block(r.Body)
	}
	return l.String()
}

type listing struct {
	strings.Builder
	depth int
}

func (l *listing) line(format string, args ...any) {
	l.WriteString(strings.Repeat("    ", l.depth))
	fmt.Fprintf(l, format+"\n", args...)
}

func (l *listing) variable(v *Var) {
	notes := []string{fmt.Sprintf("scope %d", v.Scope.ID)}
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(v.Let != nil, "let")
	note(v.Width > 0, "width %d", v.Width)
	note(v.Type == Decimal, "places %d..%d", v.MinPlaces, v.MaxPlaces)
	note(v.Words != nil, "words %q", v.Words)
	note(v.Pattern != nil, "pattern %v", v.Pattern)
	note(v.Keep == KeepAll, "keep all")
	note(v.Keep > 0, "keep %d", v.Keep)
	note(v.LengthOnly, "length only")
	l.line("var %s%s: %s", v.label(), strings.Repeat("[]", v.Dims), strings.Join(notes, ", "))
}

func (v *Var) label() string {
	if v.Name == "" {
		return "#" + strconv.Itoa(v.ID)
	}
	return v.Name
}

func (l *listing) block(b Block) {
	l.depth++
	for _, n := range b {
		l.node(n)
	}
	l.depth--
}

func (l *listing) actions(actions []Action) {
	for _, a := range actions {
		l.block(Block{a})
	}
}

func (l *listing) node(n Node) {
	switch n := n.(type) {
	case *Text:
		l.line("text %q", n.Value)
	case *Gap:
		l.line("gap")
	case *Read:
		if n.Literal != nil {
			l.line("read %s = %q", subscripted(n.Var, n.Subs), n.Literal.Text)
		} else {
			l.line("read %s", subscripted(n.Var, n.Subs))
		}
	case *Loop:
		l.loop(n)
	case *If:
		l.line("if %v:", n.Cond)
		if l.block(n.Then); len(n.Else) > 0 {
			l.line("else:")
			l.block(n.Else)
		}
	case *Choice:
		for k, alt := range n.Alts {
			l.line("%s @%d:", map[bool]string{true: "either", false: "or"}[k == 0], alt.Weight)
			l.block(alt.Body)
		}
	case *Call:
		l.line("call %s#%d(%s)", n.Rule.Name, n.Rule.ID, exprList(n.Args))
	case *Dead:
		l.line("dead: %s", n.Reason)
	case Action:
		l.action(n)
	}
}

func (l *listing) loop(n *Loop) {
	kind, to := "for "+n.Index.Name+" in", ""
	if n.Open {
		kind = "for " + n.Index.Name + ", a count in"
	} else if n.Down {
		kind += " reversed"
	}
	if n.To != nil {
		to = n.To.String()
	}
	l.line("%s %v..%s, scope %d:", kind, n.From, to, n.Scope.ID)
	if l.block(n.Body); len(n.Between) > 0 {
		l.line("between:")
		l.block(n.Between)
	}
}

func (l *listing) action(a Action) {
	switch a := a.(type) {
	case *Check:
		l.line("check %v%s", a.Test, trailing(a.Cond))
	case *Start:
		if a.From != nil {
			l.line("start %s over %v..%v%s", a.Aggregate.Text, a.From, a.To, trailing(a.Cond))
		} else {
			l.line("start %s%s", a.Aggregate.Text, trailing(a.Cond))
		}
	case *Feed:
		l.line("feed %s with %s%s", a.Aggregate.Text, exprList(a.Args), trailing(a.Cond))
	case *Assign:
		cases := make([]string, len(a.Cases))
		for k, c := range a.Cases {
			cases[k] = c.Value.String() + trailing(c.Cond)
		}
		l.line("assign %s = %s", subscripted(a.Var, a.Subs), strings.Join(cases, "; "))
	case *Reserve:
		l.line("reserve %s", subscripted(a.Var, a.Subs))
	case *Sweep:
		l.line("sweep %s in %v..%v:", a.Index.Name, a.From, a.To)
		l.actions(a.Body)
	case *Revisit:
		l.line("revisit scope %d:", a.Scope.ID)
		l.actions(a.Body)
	}
}

func trailing(cond *Expr) string {
	if cond == nil {
		return ""
	}
	return " if " + cond.String()
}
