package draw

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/regexgen"
)

// text is the plan of a string.
type text struct {
	own     *pattern
	chars   *loop // nil if no constraint reads a character
	traits  []trait
	endless bool // it has no name, and its pattern no longest match
	lengths narrow
	letters func() string
	// matches says whether the string just bound is of the variable's type,
	// for those that were made some other way.
	matches func(*machine.State) (bool, machine.Status)
	typed   *machine.Pattern
}

type pattern struct {
	*program.Pattern
	counts [][2]number
	// firstCount is how many classes the patterns before it have: the variable's own, and then its traits'.
	firstCount int
	regex      *regexgen.Generator
}

type trait struct {
	bounds.Trait
	pattern *pattern
	options []func(*machine.State) ([]byte, machine.Status)
}

func (pl *plan) text(s *bounds.Site) *text {
	t := &text{own: pl.pattern(s.Var.Pattern), typed: pl.code.Pattern(s.Var.Pattern)}
	plain := pl.version.lookahead.Of(pl.program)
	lengths := plain.Static(plain.Reads[s.Read.ID].Q)
	t.endless, t.lengths = s.Var.Name == "" && lengths.Hi.IsInf(), sizesIn(lengths)
	t.letters = sync.OnceValue(func() string { return lettersOf(s.Var) })
	if s.Chars != nil {
		t.chars = pl.loop(s.Chars)
	}
	classes := len(s.Var.Pattern.Classes)
	for _, source := range s.Traits {
		tr := trait{Trait: source, pattern: pl.pattern(source.Test.Pattern)}
		if tr.pattern != nil {
			tr.pattern.firstCount, classes = classes, classes+len(tr.pattern.Classes)
		}
		for _, option := range source.Test.Args[1:] {
			tr.options = append(tr.options, pl.code.Text(option))
		}
		t.traits = append(t.traits, tr)
	}
	if !s.Var.LengthOnly {
		latest := &program.Expr{Op: program.OpRef, Kind: program.Textual, Var: s.Var, Args: s.Read.Subs, Current: s.Var.Dims > 0}
		t.matches = pl.code.Bool(&program.Expr{Op: program.OpMatches, Kind: program.Boolean, Args: []*program.Expr{latest}, Pattern: s.Var.Pattern})
	}
	return t
}

func (pl *plan) pattern(p *program.Pattern) *pattern {
	if p == nil {
		return nil
	}
	compiled := &pattern{Pattern: p}
	if p.Classes == nil {
		// The compiler has checked the pattern.
		compiled.regex, _ = regexgen.New(p.Regex, pl.version.lookahead.Charset())
	}
	for _, class := range p.Classes {
		counts := [2]number{pl.code.Number(class.Min)}
		if class.Max != nil {
			counts[1] = pl.code.Number(class.Max)
		}
		compiled.counts = append(compiled.counts, counts)
	}
	return compiled
}

// lacksLength reports whether the type of a string has none of this length.
func (t *text) lacksLength(length num.Num) bool {
	return t.own != nil && t.own.regex != nil && !t.own.regex.Has(int(min(length.Clamp64(), maxPasses)))
}

func (r *run) readText(st *step) bool {
	s := st.site
	t := r.sites[s.ID].text
	finish := func(spelling []byte, foreign bool) bool {
		if !r.state.BindText(s.Read, spelling) {
			return r.refused()
		}
		if foreign {
			if ok, status := t.matches(r.state); !ok || status != machine.OK {
				return r.reject(bounds.Source{Pos: t.own.Pos, Text: t.own.Text})
			}
		}
		if r.steps += int64(len(spelling) / 16); !r.perform(st) {
			return false
		}
		if r.pool.Len() < r.ways.of(s).pool {
			r.pool.Intern(spelling)
		}
		return true
	}
	given := func(spelling []byte, foreign bool) bool {
		return r.offer(s, num.Int(int64(len(spelling))), func(num.Num) bool {
			own := r.out.blank(len(spelling))
			copy(own, spelling)
			return finish(own, foreign)
		})
	}
	if s.Read.Literal != nil {
		return given([]byte(s.Read.Literal.Text), false)
	}
	takes := func(proposal []byte) bool {
		u := r.begin()
		// The machine keeps nothing to match of a string whose length alone matters.
		if (t.matches != nil || t.admits(r.state, proposal)) && given(proposal, t.matches != nil) {
			return r.end(&u, true)
		}
		r.undo(&u)
		return r.end(&u, false)
	}
	if r.sites[s.ID].list != nil {
		if ok, decided := r.drawReference(s, takes); decided {
			return ok
		}
	}
	if proposal, ok := r.proposedText(s, t); r.drawPooled(s, takes) || ok && takes(proposal) {
		return true
	}
	if s.Linked && (!r.box.Propagate(s.Region) || !r.prepare(s)) {
		return r.refuted()
	}
	if t.endless && !r.limitLength(s) {
		return false
	}
	if s.IsMember() {
		if ok, decided := r.drawMemberText(s, func(member []byte) bool { return given(member, true) }); decided {
			return ok
		}
	}
	tries := 0
	return r.search(s, func(length num.Num) bool {
		// The strings of a narrow mode may be used up, so every other one is then spelled as on a later try at the line.
		if tries++; r.version.respells && tries > 2*listedTries && tries%2 == 1 {
			r.try++
			defer func() { r.try-- }()
		}
		if !r.hasRoom(length.Clamp64()) || length.Clamp64() > maxPasses && !r.hasRoom(r.out.limit+1) {
			return false
		}
		if r.promiseText(s, t, length.Clamp64()) {
			return (r.state.BindLength(s.Read, length.Clamp64()) || r.refused()) && r.perform(st)
		}
		spelling := r.out.blank(int(length.Clamp64()))
		foreign, ok := r.compose(st, t, spelling)
		return ok && finish(spelling, foreign)
	})
}

// promiseText puts off drawing a long string of one class, if no constraint reads its characters.
func (r *run) promiseText(s *bounds.Site, t *text, length int64) bool {
	if length < writeSize || !s.Var.LengthOnly || len(t.own.Classes) != 1 || r.values != Random || r.shapeOf(s).ofArray() || r.Source != nil ||
		r.ways.ofLetters(s).hasMode || r.ways.ofLetters(s).among != nil {
		return false
	}
	if _, ok := r.classLengths(t.own, int(length)); !ok {
		return false
	}
	r.Bits += length
	letters := chance.NewSpeller(r.Word(), t.own.Classes[0].Chars)
	r.out.open(0)
	r.out.promise(length, func(out *output) bool {
		piece := min(length, writeSize)
		letters.Spell(out.blank(int(piece)))
		length -= piece
		return length > 0
	})
	return true
}

// proposedText returns the string that a table has for s, or that an equality asks for.
func (r *run) proposedText(s *bounds.Site, t *text) ([]byte, bool) {
	if c := r.columnOf(s); c != nil {
		c.Next++
		return c.texts[c.Next-1], true
	}
	if texts := r.ways.of(s).texts; texts != nil && r.followsWays && r.try < listedTries {
		return []byte(chance.PickByWeight(&r.Rand, texts, Member.weight).Value), true
	}
	for _, tr := range t.traits {
		if len(tr.options) > 0 && r.box.Holds(tr.Guard) {
			if option, status := tr.options[r.Intn(len(tr.options))](r.state); status == machine.OK {
				return bytes.Clone(option), true
			}
		}
	}
	return nil, false
}

// compose fills spelling. It is foreign unless it is sure to be of the variable's type.
func (r *run) compose(st *step, t *text, spelling []byte) (foreign, ok bool) {
	s, from := st.site, t.own
	var mirrored, balanced bool
	for _, tr := range t.traits {
		if !r.box.Holds(tr.Guard) {
			continue
		}
		mirrored = mirrored || tr.Test.Builtin == builtin.Palindrome
		balanced = balanced || tr.Test.Builtin == builtin.Balanced
		// Of two patterns, the one that was added is likely the narrower.
		if tr.pattern != nil && !r.OneIn(4) {
			from = tr.pattern
		}
	}
	byCharacter := t.chars != nil && from == t.own
	if byCharacter && !r.placeClasses(from, len(spelling)) || !byCharacter && !r.fillPattern(s, from, spelling) {
		return false, r.reject(bounds.Source{Pos: from.Pos, Text: from.Text})
	}
	if byCharacter {
		r.spelling, r.spelled = spelling, 0
		p := passes{loop: t.chars, count: len(spelling), first: 1, step: 1, try: r.try}
		ok = r.passes(&p, st)
		r.recordLoop(&p, ok)
		if r.box.Move(s.Region, s.At); !ok {
			return false, false
		}
	}
	if balanced {
		r.balance(spelling, from, mirrored)
	}
	for i := 0; mirrored && i < len(spelling)/2; i++ {
		spelling[len(spelling)-1-i] = spelling[i]
	}
	return from != t.own || mirrored || balanced, true
}

// fillPattern fills spelling with a match.
func (r *run) fillPattern(s *bounds.Site, p *pattern, spelling []byte) bool {
	if p.Classes == nil {
		preferred := ""
		if r.ways.ofLetters(s).among != nil && r.try == 0 {
			preferred = r.alikeLetters(s, r.sites[s.ID].text.letters())
		}
		return p.regex != nil && p.regex.FillFrom(spelling, r.Intn, preferred)
	}
	lengths, ok := r.classLengths(p, len(spelling))
	for k, length := range lengths {
		r.fillClass(s, spelling[:length], p.Classes[k].Chars)
		spelling = spelling[length:]
	}
	return ok
}

// placeClasses draws r.classEnds for a string of this length.
func (r *run) placeClasses(p *pattern, length int) bool {
	lengths, ok := r.classLengths(p, length)
	r.classEnds = append(r.classEnds[:0], lengths...)
	for k := 1; k < len(lengths); k++ {
		r.classEnds[k] += r.classEnds[k-1]
	}
	return ok
}

// classLengths splits a length among the classes of p. The result is valid until the next call.
func (r *run) classLengths(p *pattern, length int) ([]int64, bool) {
	r.lengths = slices.Grow(r.lengths[:0], 2*len(p.counts))[:2*len(p.counts)]
	lows, highs := r.lengths[:len(p.counts)], r.lengths[len(p.counts):]
	var least, most int64
	for k := range p.counts {
		low, high, ok := r.classCount(p, k, length)
		if !ok || high.Less(low) || high.Sign() < 0 {
			return nil, false
		}
		lows[k], highs[k] = min(max(low.Clamp64(), 0), maxPasses), min(high.Clamp64(), maxPasses)
		least, most = least+lows[k], most+highs[k]
	}
	left := int64(length)
	for k := range lows {
		least, most = least-lows[k], most-highs[k]
		lo, hi := max(lows[k], left-most), min(highs[k], left-least)
		if lo > hi {
			return nil, false
		}
		if lows[k] = lo; lo < hi {
			lows[k] = r.Between(lo, hi)
		}
		left -= lows[k]
	}
	return lows, true
}

// classCount returns the bounds on the count of the k-th class of p, in a string of this length.
func (r *run) classCount(p *pattern, k, length int) (low, high num.Num, ok bool) {
	if r.givenCounts != nil {
		count := r.givenCounts[p.firstCount+k]
		return num.Int(count.Min), num.Int(min(count.Max, int64(length))), true
	}
	low, status := p.counts[k][0](r.state)
	if high = num.Int(int64(length)); status == machine.OK && p.counts[k][1] != nil {
		high, status = p.counts[k][1](r.state)
	}
	return low, high, status == machine.OK && low.IsInt() && high.IsInt()
}

// spell draws the k-th character of a string, from 0.
func (r *run) spell(p *passes, k int, st *step) bool {
	place, _ := slices.BinarySearch(r.classEnds, int64(k+1))
	char, class := p.Body.Sites[0], st.site.Var.Pattern.Classes[place]
	var letter byte
	ok := r.draw(char, func(v num.Num) bool {
		symbol := r.system.Symbols[v.Clamp64()]
		letter = symbol[0]
		return len(symbol) == 1 && strings.IndexByte(class.Chars, letter) >= 0
	})
	if ok = ok && r.settleAccounts(p.Body); ok {
		r.spelling[k] = letter
	}
	return ok
}

// spellAtOnce writes all the characters, if each is as good as any other or a table has them, and returns how many.
func (r *run) spellAtOnce(p *passes) int {
	char := p.Body.Sites[0]
	c, d := r.packedColumnOf(char), r.domainOf(char)
	if c != nil && c.letters == nil {
		c.widen()
	}
	if p.Body.Constrained || len(p.Text.Var.Pattern.Classes) > 1 || p.try > 1 || d.isEmpty() ||
		c == nil && r.sites[char.ID].crowded || c != nil && (c.cond != nil || c.Next+p.count > c.Rows) {
		return 0
	}
	// A table that other strings share, or that was pinned, can hold letters from outside the class.
	if c != nil && c.letters == nil && (len(c.sites) > 1 || p.pinned != nil) &&
		slices.ContainsFunc(c.Values[c.Next:c.Next+p.count], func(symbol int64) bool { return !r.isOfType(char, num.Int(symbol)) }) {
		return 0
	}
	counted := make([][]bool, len(p.budgets))
	for i := range p.budgets {
		b := &p.budgets[i]
		if counted[i] = r.matches(b, char, &d); counted[i] == nil || b.aim != noAim && !b.tabled {
			return 0
		}
	}
	var chars []byte
	for _, member := range d.members {
		chars = append(chars, r.system.Symbols[member.Clamp64()][0])
	}
	if c == nil {
		r.fillClass(p.Text, r.spelling, string(chars))
	} else if c.letters != nil {
		c.Next += copy(r.spelling, c.letters[c.Next:])
	} else {
		for i, symbol := range c.Values[c.Next : c.Next+p.count] {
			r.spelling[i] = r.system.Symbols[symbol][0]
		}
		c.Next += p.count
	}
	for i := range p.budgets {
		total := 0
		for rank, char := range chars {
			if counted[i][rank] {
				total += bytes.Count(r.spelling, []byte{char})
			}
		}
		p.budgets[i].spent = bounds.Point(num.Int(int64(total)))
	}
	return p.count
}
