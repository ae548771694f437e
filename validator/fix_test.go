package validator_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/validator"
)

const (
	twoLines   = "input:\n s\n t\ns, t in [a-z]{0,9}\n"
	manyLines  = "input:\n n\n for i in 1..n:\n  s_i\n1 <= n <= 10^6\ns_i in [a-z]{0,3}\n"
	sumOfLines = manyLines + "sum(|s_i|) <= 10^6\n"
	sentences  = "input:\n n\n for i in 1..n:\n  s_i k_i\n1 <= n <= 10^6\ns_i in [a-z ]{1,9}\n0 <= k_i <= 9\n"
	brackets   = "<S> -> <B> <n>\n<B> -> <P> | <P> <B> | <P> <P> <B>\n<P> -> \"()\"\n"
)

// In these grammars a line may be empty, so that a value could land on another line.
var emptyLineGrammars = []string{
	twoLines, manyLines, sumOfLines,
	"input:\n s\n t\n u\ns, t, u in [ab]{0,1}\ns != u\n",
	"input:\n s t\n u v\ns, t, u, v in [ab]{0,1}\n",
	"input:\n repeat 1..4:\n  s\ns in [ab]{0,2}\n",
	"input:\n repeat 2..3:\n  s\n k\n t\ns, t in [01]{0,1}\n0 <= k <= 1\n",
	"input:\n repeat 3:\n  x | \"\"\n0 <= x <= 9\n",
	"input:\n repeat 3:\n  \"\" | 1 x | 2 l r\n0 <= x, l, r <= 9\n",
	"input:\n t\n repeat t:\n  n m\n  a_1 ... a_n\n  b_1 ... b_m\n  \"\"\n1 <= t <= 3\n0 <= n, m, a_i, b_i <= 2\n",
	"<S> -> <L> <n> <L> <n> <L> <n>\n<L> -> ε | \"(\" <L> \")\" <L>\n",
}

// In these a line may also start or end with a space.
var looseGrammars = []string{
	sentences,
	"input:\n s\n t\n u\ns, t, u in [a ]{0,2}\n",
	"input:\n repeat 3:\n  s\ns in [# ]{2}\n",
	"input:\n k s\n \"\"\n t\n0 <= k <= 9\ns, t in [a ]{0,3}\n",
	"input:\n n\n s\n t\n0 <= n <= 3\ns in [a ]{n}\nt in [a ]{1,2}\n",
	"input:\n repeat 2:\n  s\ns in regex(\".{0,3}\")\n",
	"input:\n repeat 3:\n  \" \"s | s\ns in [ab]{0,1}\n",
	"<S> -> <W> <s> <W> <n> <W> <n>\n<W> -> ε | \"a\"\n",
}

// A spoiler spoils the spacing of one grammar's inputs, and counts what Fix makes of them.
type spoiler struct {
	*testing.T
	random            *rand.Rand
	restored, refused int
}

// someFault adds or drops an empty line, or adds a blank at an end of a line.
func (s *spoiler) someFault(text string) string {
	lines := strings.SplitAfter(text, "\n")
	at, blank := s.random.IntN(len(lines)), []string{" ", "\t"}[s.random.IntN(2)]
	switch way := s.random.IntN(4); {
	case way < 2 && lines[at] == "\n":
		lines[at] = ""
	case way < 2 || lines[at] == "":
		lines[at] = "\n" + lines[at]
	case way == 2:
		lines[at] = blank + lines[at]
	default:
		lines[at] = strings.TrimSuffix(lines[at], "\n") + blank + "\n"
	}
	return strings.Join(lines, "")
}

// spreadBlanks changes every space, and pads every line.
func (s *spoiler) spreadBlanks(text string) string {
	blanks := func() string { return []string{" ", "\t", "  ", " \t"}[s.random.IntN(4)] }
	var spread strings.Builder
	for line := range strings.Lines(text) {
		for word := range strings.FieldsSeq(line) {
			spread.WriteString(blanks() + word)
		}
		spread.WriteString(blanks() + "\n")
	}
	return spread.String()
}

// save returns text as some editor would save it.
func (s *spoiler) save(text string) string {
	last := text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
	if strings.TrimSpace(last) != "" && s.random.IntN(3) == 0 {
		text = strings.TrimSuffix(text, "\n")
	}
	text = strings.ReplaceAll(text, "\n", []string{"\n", "\n", "\r\n", "\r"}[s.random.IntN(4)])
	switch s.random.IntN(6) {
	case 0:
		return "\ufeff" + text
	case 1:
		var wide []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		return string(wide)
	}
	return text
}

func (s *spoiler) isValid(g *ccfg.Grammar, text string) bool {
	return validator.Validate(s.Context(), g, strings.NewReader(text), validator.Options{}) == nil
}

// within lists the texts that are at most so many bytes of spacing from text, added or dropped.
func within(text string, edits int) map[string]bool {
	near := map[string]bool{text: true}
	for at := 0; edits > 0 && at <= len(text); at++ {
		next := []string{text[:at] + " " + text[at:], text[:at] + "\n" + text[at:]}
		if at < len(text) && strings.Contains(" \t\n", text[at:at+1]) {
			next = append(next, text[:at]+text[at+1:])
		}
		for _, edited := range next {
			for further := range within(edited, edits-1) {
				near[further] = true
			}
		}
	}
	return near
}

// check wants the original back. Another input must be nearer to the spoiled
// text, and a refusal needs another that is as near, which is sought by brute force.
func (s *spoiler) check(g *ccfg.Grammar, original string, loose bool) {
	spoiled, faults := original, s.random.IntN(3)
	for range faults {
		spoiled = s.someFault(spoiled)
	}
	saved := spoiled
	if !loose && s.random.IntN(2) == 0 {
		saved = s.spreadBlanks(saved)
	}
	saved = s.save(saved)
	lenient := validator.Options{Lenient: true}
	if err := validator.Validate(s.Context(), g, strings.NewReader(saved), lenient); err != nil {
		s.Fatalf("%v\n%q, from %q, is not forgiven: %v", g, saved, original, err)
	}
	fixed, err := validator.Fix(s.Context(), g, []byte(saved))
	switch {
	case err == nil && string(fixed) == original:
		s.restored++
		return
	case err == nil && s.isValid(g, saved) && string(fixed) == saved:
		return
	case err == nil && faults > 0 && s.isValid(g, string(fixed)) && within(spoiled, faults-1)[string(fixed)]:
		return
	case errors.Is(err, validator.ErrUndecided):
		for rival := range within(spoiled, faults) {
			if rival != original && s.isValid(g, rival) {
				s.refused++
				return
			}
		}
	}
	s.Fatalf("%v\n%q, from %q, is fixed to %q (%v)", g, saved, original, fixed, err)
}

func (s *spoiler) checkDraws(g *ccfg.Grammar, count int, maxBytes int64, loose bool) {
	for range count {
		o := draw.Options{Seed: s.random.Uint64(), Size: draw.Small, Values: draw.Mixed, MaxBytes: maxBytes, Patience: 1}
		sampler, err := draw.New((*core.Grammar)(g).Program(), o)
		if err != nil {
			return
		}
		input, err := sampler.Sample(s.Context(), 0)
		if err != nil {
			return
		}
		for range 8 {
			s.check(g, string(input), loose)
		}
	}
}

func TestFixGivesTheInputBackOrRefusesATie(t *testing.T) {
	s := &spoiler{T: t, random: rand.New(rand.NewPCG(1, 1))}
	for _, text := range slices.Concat(emptyLineGrammars, looseGrammars) {
		before := s.restored
		if s.checkDraws(ccfg.MustCompile(text), 40, 24, slices.Contains(looseGrammars, text)); s.restored-before < 40 {
			t.Errorf("%s\nonly %d inputs came back", text, s.restored-before)
		}
	}
	for _, name := range grammars.Names() {
		if name == "csv" || name == "json" {
			continue // tabs and carriage returns are part of these inputs, and no fault
		}
		text, _ := grammars.Source(name)
		s.checkDraws(ccfg.MustCompile(text), 3, 200, true)
	}
	for _, c := range conformance.Cases(t) {
		for _, input := range c.Valid {
			g := ccfg.MustCompile(c.Grammar)
			for range 4 {
				s.check(g, input, true)
			}
		}
	}
	for seed := range 150 {
		if g, err := ccfg.Compile(rapid.Custom(invent.Tiny).Example(seed)); err == nil {
			s.checkDraws(g, 2, 40, false)
		}
	}
	if t.Logf("%d restored, %d refused", s.restored, s.refused); s.refused == 0 {
		t.Error("no input had two readings")
	}
}

func TestFixTakesTheNearestReading(t *testing.T) {
	const long = 140_000 // more lines than there may be choice points
	counted := func(n int, line string) string { return fmt.Sprintln(n) + strings.Repeat(line, n) }
	someEmpty := "3000\n" + strings.Repeat("ab\n\nc\n", 1000)
	for _, c := range []struct{ grammar, input, want, refusal string }{
		{twoLines, "\r\nab\r\n", "\nab\n", ""},
		{twoLines, " \nab", "\nab\n", ""},
		{twoLines, "ab\n\ncd\n\n", "ab\ncd\n", ""},
		{twoLines, "", "\n\n", ""},
		{twoLines, "ab\n", "", `1:1: two readings are equally near, in which this line is "ab" or empty`},
		{twoLines, "\nab\n\n", "", "equally near"},
		{twoLines, "ab\r\nc  d", "", "2:4: expected the end of the line"},
		{"input:\n n\n s\n1 <= n <= 9\ns in regex(\".+\")\n", "1\r\na b \r\n", "1\na b \n", ""},
		{manyLines, strings.ReplaceAll(someEmpty, "\n", " \r\n"), someEmpty, ""},
		{manyLines, "\n" + someEmpty, someEmpty, ""},
		{manyLines, someEmpty + "\n", "", "equally near"},
		{manyLines, counted(100, "ab\n\n"), counted(100, "ab\n"), ""},
		{sumOfLines, counted(long, "ab\n") + "\n", counted(long, "ab\n"), ""},
		{sumOfLines, counted(long, "ab\n\n"), "", "too many readings"},
		{sentences, counted(long, "a b c 1 \n"), counted(long, "a b c 1\n"), ""},
		{brackets, strings.Repeat("()", 60) + "\n\n", strings.Repeat("()", 60) + "\n", ""},
	} {
		fixed, err := validator.Fix(t.Context(), ccfg.MustCompile(c.grammar), []byte(c.input))
		asExpected := (err == nil) == (c.refusal == "") && strings.Contains(fmt.Sprint(err), c.refusal)
		if string(fixed) != c.want || !asExpected {
			t.Errorf("%.30q is fixed to %.30q (%v), want %.30q (%s)", c.input, fixed, err, c.want, c.refusal)
		}
	}
}
