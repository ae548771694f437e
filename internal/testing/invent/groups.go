package invent

import (
	"fmt"
	"strings"
)

// groups calls an arrow rule with groups, options and a regex.
func (w *writer) groups(v *visible, copies int) []string {
	x := w.integer(v, "", 2*copies)
	body := pick(w, `(%s ",")? ("a" | "b")`, `regex("a|ab") ("b" | ":" %s)?`, `("a" | (%[1]s | "b" %[1]s) @2) "x"?`)
	// A tiny grammar must have few inputs, so it repeats nothing without end.
	if w.long {
		body = pick(w, body, `%[1]s ("," %[1]s)*`, `(%[1]s ";")+ "x"*`, `%[1]s ("+" %[1]s | ":" %[1]s)*`, `(regex("a*") "b"?)* %s`)
	}
	if !strings.ContainsAny(body, "*+") {
		v.scalars = append(v.scalars, x)
	}
	w.rules = append(w.rules, fmt.Sprintf("<G%s> -> %s", x, fmt.Sprintf(body, x)))
	return []string{fmt.Sprintf(pick(w, "<G%s>", "7 <G%s> 7"), x)}
}
