package match

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The register machine reports no events. But where a loop prints only values with spacing between them, the text that
// it has accepted falls apart into those, so an outline can be had at nearly its speed.

// fieldsOf returns the reads of such a loop, and nil for any other.
func (l *listing) fieldsOf(lp *loop) (fields []*reader) {
	isSpaced := true
	// Twice round, since the last value of a pass must stand apart from the first of the next.
	pass := l.instructions[lp.between : lp.exit-1]
	for _, in := range slices.Concat(pass, pass) {
		switch r := in.reader; {
		case in.op == opAction, in.op == opPass:
		case in.op == opGap, in.op == opNewline, in.op == opText && in.text == " ":
			isSpaced = true
		case in.op == opRead && isSpaced && r.Literal == nil && !r.holdsBlank && !r.mayBeEmpty:
			fields, isSpaced = append(fields, r), false
		default:
			return nil
		}
	}
	return fields[:len(fields)/2]
}

// bindFields reports the values of the passes in text, which starts at the present position.
func (m *matcher) bindFields(fields []*reader, text []byte) {
	isGap := func(b byte) bool { return b == ' ' || b == '\n' }
	for at, k := 0, 0; at < len(text); at++ {
		start := at
		for at < len(text) && !isGap(text[at]) {
			at++
		}
		if at == start {
			continue
		}
		r := fields[k]
		e := m.event(Bound, r.Read)
		e.Start, e.End, e.Num = m.pos+int64(start), m.pos+int64(at), num.Int(int64(at-start))
		if r.Var.Type != program.String {
			e.Num, _ = r.Var.Parse(text[start:at])
		}
		if k++; k == len(fields) {
			k = 0
		}
	}
}
