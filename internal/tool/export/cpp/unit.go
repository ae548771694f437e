package cpp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A unit is the code for one program.
type unit struct {
	p                   *program.Program
	needed              pieces
	afterText, anywhere *follow.Sets
	independent         []bool // by the ID of the loop

	declarations, code strings.Builder
	depth              int

	taken      map[string]int
	histories  map[*program.Var]string
	vars       map[*program.Var]string
	indices    map[*program.Index]string
	aggregates map[*program.Aggregate]string
	retained   map[*program.Scope]string
	constants  map[string]string // by their definitions
	// state lists what each pass of a scope has its own copy of, but for a loop's index.
	state map[*program.Scope][]string

	labels  int                     // the points that backtracking can return to
	returns map[*program.Rule][]int // the calls of each rule
	calls   int
}

func newUnit(p *program.Program, needed pieces) *unit {
	return &unit{
		p: p, needed: needed, afterText: follow.AfterText(p), anywhere: follow.Anywhere(p), independent: match.Independent(p),
		taken: map[string]int{}, vars: map[*program.Var]string{}, indices: map[*program.Index]string{},
		aggregates: map[*program.Aggregate]string{}, retained: map[*program.Scope]string{}, constants: map[string]string{},
		state: map[*program.Scope][]string{}, returns: map[*program.Rule][]int{}, histories: map[*program.Var]string{},
	}
}

// name returns base_, base_2 and so on. No keyword, macro or name of the runtime looks like that.
func (u *unit) name(base string) string {
	if u.taken[base]++; u.taken[base] > 1 {
		return fmt.Sprintf("%s_%d", base, u.taken[base])
	}
	return base + "_"
}

func (u *unit) declare(typ, base string, scope *program.Scope) string {
	name := u.name(base)
	fmt.Fprintf(&u.declarations, "%s %s;\n", typ, name)
	if scope != nil {
		u.state[scope] = append(u.state[scope], name)
	}
	return name
}

// constant declares a constant once, however often it is used.
func (u *unit) constant(typ, base, definition string) string {
	key := typ + definition
	if u.constants[key] == "" {
		u.constants[key] = u.name(base)
		fmt.Fprintf(&u.declarations, "%s %s%s;\n", typ, u.constants[key], definition)
	}
	return u.constants[key]
}

// isStored tells an array from one of which only the latest element is kept.
func isStored(v *program.Var) bool { return v.Dims > 0 && v.Keep != 0 }

func (u *unit) valueType(v *program.Var) string {
	if v.Type == program.String {
		u.needed.need(textPiece)
		return "Text"
	}
	return "Num"
}

func (u *unit) declareState() {
	for _, v := range u.p.Vars {
		typ, base := u.valueType(v), v.Name
		if isStored(v) {
			u.needed.need(arrayPiece)
			typ = strings.Repeat("Array<", v.Dims) + typ + strings.Repeat(">", v.Dims)
		}
		if base = strings.ReplaceAll(base, "_0", "Start"); base == "" {
			base = "text"
		}
		if u.vars[v] = u.declare(typ, base, v.Scope); v.State != nil {
			u.declareHistory(v)
		}
	}
	for _, l := range u.p.Loops {
		typ := "Loop"
		if l.Open {
			u.needed.need(choicePiece)
			typ = "OpenLoop"
		}
		u.indices[l.Index] = u.declare(typ, l.Index.Name, nil)
	}
	for _, r := range u.p.Rules {
		for _, param := range r.Params {
			u.indices[param] = u.declare("Num", param.Name, r.Scope)
		}
	}
	for _, a := range u.p.Aggregates {
		u.needed.need(aggregatePiece)
		u.aggregates[a] = u.declare(cmp.Or(u.counterpart(a.Builtin).state, "Fold"), a.Builtin.Name, a.Scope)
	}
	for _, s := range u.p.Scopes {
		if s.Retained || s.Rule != nil {
			u.needed.need(framesPiece)
		}
		if s.Retained {
			u.retained[s] = u.declare("Frames", "passes", s.Parent)
		}
	}
	u.declareExtents()
}

// frame lists what a finished pass of s keeps.
func (u *unit) frame(s *program.Scope) []string {
	if s.Loop != nil {
		return append(slices.Clip(u.state[s]), u.indices[s.Loop.Index])
	}
	return u.state[s]
}

// activation lists what a call of r must put back: its frame, and those of its loops.
func (u *unit) activation(r *program.Rule) []string {
	names := slices.Clone(u.frame(r.Scope))
	r.Body.Walk(func(n program.Node) {
		if l, ok := n.(*program.Loop); ok {
			names = append(names, u.frame(l.Scope)...)
		}
	})
	return names
}

func (u *unit) source() string {
	u.declareState()
	u.depth = 1
	u.block(u.p.Body)
	u.line("MUST(endOfFile());")
	u.line("return true;")
	// A rule's exit lists its callers, so all the bodies come first.
	var bodies []string
	start := u.takeCode()
	for _, r := range u.p.Rules {
		u.label("rule%d:  %s", r.ID, comment("<"+r.Name+">"))
		u.block(r.Body)
		bodies = append(bodies, u.takeCode())
	}
	for k, r := range u.p.Rules {
		u.code.WriteString("\n" + bodies[k])
		u.leave(r)
	}
	u.code.WriteString("\n")
	u.label("fail:")
	if u.labels > 0 {
		u.line("switch (backtrack()) {")
		for label := 1; label <= u.labels; label++ {
			u.line("case %d: goto retry%d;", label, label)
		}
		u.line("}")
	}
	u.line("return false;")
	return fmt.Sprintf("%s\nbool validate() {\n%s%s}\n", &u.declarations, start, &u.code)
}

func (u *unit) takeCode() string {
	defer u.code.Reset()
	return u.code.String()
}

func (u *unit) line(format string, args ...any) {
	u.code.WriteString(strings.Repeat("    ", u.depth))
	fmt.Fprintf(&u.code, format+"\n", args...)
}

func (u *unit) label(format string, args ...any) {
	u.depth--
	u.line(format, args...)
	u.depth++
}

// retryLabel writes a label for a choice point, and returns its number.
func (u *unit) retryLabel() int {
	u.labels++
	u.label("retry%d:", u.labels)
	return u.labels
}

func (u *unit) indented(write func()) {
	u.depth++
	write()
	u.depth--
}

// cite returns a literal that quotes a piece of the grammar, with its place.
func cite(text string, at diag.Pos) string {
	return quote(fmt.Sprintf("%s (%s:%d)", text, fileName(at), at.Line))
}

// fileName leaves out the folder, which means nothing on the judge's machine.
func fileName(at diag.Pos) string { return filepath.Base(at.File) }

func (u *unit) bytes(set follow.Set) string {
	u.needed.need(bytesPiece)
	var ranges []byte
	for _, r := range set.Bytes.Ranges() {
		ranges = append(ranges, r[0], r[1])
	}
	definition := "(" + quote(string(ranges))
	if set.End {
		definition += ", true"
	}
	return u.constant("constexpr Bytes", "bytes", definition+")")
}
