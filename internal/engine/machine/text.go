package machine

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Text compiles a string. Its bytes are valid until the next Bind.
func (c *Code) Text(e *program.Expr) func(*State) ([]byte, Status) {
	if id, direct := c.slotOf(e); direct && e.Kind == program.Textual {
		return func(s *State) ([]byte, Status) { return s.slots[id].text, s.slots[id].status }
	}
	switch {
	case e.Kind.IsNumber():
		number := c.Number(e)
		return func(s *State) ([]byte, Status) {
			v, status := number(s)
			return []byte(v.String()), status
		}
	case e.Op == program.OpElement:
		return c.stateText(e)
	case e.Op == program.OpLookup:
		return c.lookUpText(e)
	case e.Op == program.OpRef:
		cell := c.cell(e)
		return func(s *State) ([]byte, Status) {
			column, cell, status := cell(s)
			if status != OK {
				return nil, status
			}
			return column.text(cell), OK
		}
	case e.Op == program.OpChar:
		whole, position := c.Text(e.Args[0]), c.subscript(e.Args[1])
		return func(s *State) ([]byte, Status) {
			text, textStatus := whole(s)
			i, fits, status := position(s)
			if textStatus|status != OK {
				return nil, textStatus.and(status)
			}
			if !fits || uint64(i-1) >= uint64(len(text)) {
				return nil, outOfRange(e.Strict&1 != 0)
			}
			return text[i-1 : i], OK
		}
	}
	text := []byte(e.Text)
	return func(*State) ([]byte, Status) { return text, OK }
}

// Pattern is a compiled set of strings.
type Pattern struct {
	Classes []Class
	// Regex is set in place of Classes. It matches whole strings.
	Regex func() *regexp.Regexp
}

// Class is some characters, and how many of them stand in a row.
type Class struct {
	Chars    *byteset.Scanner
	min, max func(*State) (num.Num, Status)
	bounds   [2]operand
}

// Span is the integers from Min to Max.
type Span struct{ Min, Max int64 }

// Unlimited is a count that no input reaches, and that offsets can be added to.
const Unlimited = math.MaxInt64 / 4

// Pattern compiles p.
func (c *Code) Pattern(p *program.Pattern) *Pattern {
	if p.Classes == nil {
		return &Pattern{Regex: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:` + closeQuote(p.Regex) + `)\z`) })}
	}
	return &Pattern{Classes: compileAll(p.Classes, func(class *program.Class) Class {
		low, high := program.Int(0), program.Int(Unlimited)
		if class.Min != nil {
			low = class.Min
		}
		if class.Max != nil {
			high = class.Max
		}
		return Class{byteset.Of(class.Chars).Scanner(), c.Number(low), c.Number(high), [2]operand{c.operand(low), c.operand(high)}}
	})}
}

// closeQuote ends a \Q that runs to the end of a regular expression, so that more can follow.
func closeQuote(regex string) string {
	if _, err := regexp.Compile(regex + `\E`); strings.Contains(regex, `\Q`) && err == nil {
		return regex + `\E`
	}
	return regex
}

// Counts appends the present count of each class. A fraction is undefined.
func (p *Pattern) Counts(s *State, counts []Span) ([]Span, Status) {
	status := OK
	for i := range p.Classes {
		if b := &p.Classes[i].bounds; b[0].simple && b[1].simple {
			low, lowOK := b[0].get(s)
			high, highOK := b[1].get(s)
			if lowOK && highOK && max(uint64(low), uint64(high)) <= Unlimited {
				counts = append(counts, Span{low, high})
				continue
			}
		}
		low, lowStatus := p.Classes[i].min(s)
		high, highStatus := p.Classes[i].max(s)
		if status = status.and(lowStatus).and(highStatus); !low.IsInt() || !high.IsInt() {
			status = status.and(Undefined)
		}
		counts = append(counts, CountOf(low.Clamp64(), high.Clamp64()))
	}
	return counts, status
}

// CountOf returns the count of a class whose bounds have these values.
func CountOf(low, high int64) Span {
	return Span{min(max(low, 0), Unlimited), min(max(high, -1), Unlimited)}
}

// Prefixes returns the lengths of the prefixes of text that the classes match,
// ascending, in time linear in text for each class. It reuses the room of spans.
func (p *Pattern) Prefixes(text []byte, counts, spans []Span) []Span {
	spans = append(spans[:0], Span{})
	for i, class := range p.Classes {
		starts, runEnd := len(spans), int64(-1)
		for _, span := range spans[:starts] {
			for start := span.Min; start <= span.Max; start++ {
				if start > runEnd {
					runEnd = start + int64(class.Chars.Run(text[start:]))
				}
				ends := Span{start + counts[i].Min, min(start+counts[i].Max, runEnd)}
				if last := &spans[len(spans)-1]; ends.Min > ends.Max {
					continue
				} else if len(spans) > starts && ends.Min <= last.Max+1 {
					last.Max = ends.Max
				} else {
					spans = append(spans, ends)
				}
			}
		}
		spans = spans[:copy(spans, spans[starts:])]
	}
	return spans
}

// Matches reports whether all of text is in p, whose classes have these counts.
func (p *Pattern) Matches(text []byte, counts []Span) bool {
	if p.Regex != nil {
		return p.Regex().Match(text)
	}
	if p.matchesGreedily(text, counts) {
		return true
	}
	var room [8]Span
	lengths := p.Prefixes(text, counts, room[:0])
	return len(lengths) > 0 && lengths[len(lengths)-1].Max == int64(len(text))
}

// matchesGreedily gives each class all that it can take, which is how most strings match.
func (p *Pattern) matchesGreedily(text []byte, counts []Span) bool {
	for i := range p.Classes {
		run := p.Classes[i].Chars.Run(text[:max(min(counts[i].Max, int64(len(text))), 0)])
		if int64(run) < counts[i].Min || counts[i].Max < 0 {
			return false
		}
		text = text[run:]
	}
	return len(text) == 0
}

func (c *Code) matches(e *program.Expr) func(*State) (bool, Status) {
	x, p := c.Text(e.Args[0]), c.Pattern(e.Pattern)
	return func(s *State) (bool, Status) {
		var room [8]Span
		text, textStatus := x(s)
		counts, status := p.Counts(s, room[:0])
		if textStatus|status != OK {
			return false, textStatus.and(status)
		}
		return p.Matches(text, counts), OK
	}
}
