package nearmiss

import (
	"bytes"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
)

// The first release changed the text of an input and not its tree. These are the edits in which that shows,
// so that sampler version 1 still gives its misses.

func (a *attempt) isVersion1() bool { return a.recipe.Version == 1 }

// locate tells the fields of b where they stand in its text, and reports whether it could.
func (a *attempt) locate(b *base) bool {
	rest := b.fields
	observe := func(e *match.Event) {
		if e.Kind == match.Bound {
			rest[0].start, rest[0].end, rest = int(e.Start), int(e.End), rest[1:]
		}
	}
	b.isLocated = match.Run(a.ctx, a.grammar.Program(), bytes.NewReader(b.Bytes()), match.Options{Observe: observe}) == nil
	return b.isLocated
}

// withSwapped returns the input with a field and a later one in each other's place.
func (b base) withSwapped(first, second field) []byte {
	return b.spliced(first.start, second.end, second.Text+string(b.Bytes()[first.end:second.start])+first.Text)
}

// withLineOf returns the input with the line of model in the place of that of target.
func (b base) withLineOf(target, model field) []byte {
	text := b.Bytes()
	lineOf := func(f field) (start, end int) {
		rest, _, _ := bytes.Cut(text[f.start:], []byte("\n"))
		return bytes.LastIndexByte(text[:f.start], '\n') + 1, f.start + len(rest)
	}
	start, end := lineOf(target)
	from, to := lineOf(model)
	return b.spliced(start, end, string(text[from:to]))
}

// dropValue is dropWord for a value alone.
func dropValue(a *attempt, b base) ([]byte, bool) {
	f, found := choose(a, b.fields, func(f field) bool { return f.start > 0 && b.Bytes()[f.start-1] == ' ' })
	return b.spliced(max(f.start-1, 0), f.end, ""), found
}
