package paperjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A place is a nameless string, with its twins in the other productions of its family.
type place struct {
	production *production
	symbols    []*symbol
}

func (p place) classes() []class { return p.symbols[0].classes }

func (im *importer) places() []*place {
	var places []*place
	for _, f := range im.order {
		byOrdinal := map[string]*place{}
		for _, p := range f.productions {
			seen := map[string]int{}
			for _, s := range p.symbols {
				if s.kind != patternSymbol {
					continue
				}
				text := patternText(s.classes, func(count string) string { return count })
				seen[text]++
				key := text + strconv.Itoa(seen[text])
				if byOrdinal[key] == nil {
					byOrdinal[key] = &place{production: p}
					places = append(places, byOrdinal[key])
				}
				byOrdinal[key].symbols = append(byOrdinal[key].symbols, s)
			}
		}
	}
	return places
}

func patternText(classes []class, spell func(count string) string) string {
	var b strings.Builder
	for _, c := range classes {
		b.WriteString(c.text + c.repeat)
		if c.counts != nil {
			counts := make([]string, len(c.counts))
			for n, count := range c.counts {
				counts[n] = spell(count)
			}
			b.WriteString("{" + strings.Join(counts, ",") + "}")
		}
	}
	return b.String()
}

// nameStrings turns into variables the nameless strings that constraints speak of.
func (im *importer) nameStrings() {
	places := im.places()
	isUnknown := func(w word) bool { return im.closeMatch(w, strings.EqualFold).variables == nil }

	// In [01]{n} with an n that is not printed, n is the string's length.
	lengths := map[string]string{}
	places = slices.DeleteFunc(places, func(p *place) bool {
		classes := p.classes()
		words := p.production.steering(p.symbols[0])
		if len(classes) != 1 || len(classes[0].counts) != 1 || len(words) != 1 || !isUnknown(words[0]) || lengths[words[0].spelling()] != "" ||
			strings.Trim(classes[0].counts[0], "|") != words[0].text {
			return false
		}
		classes[0] = class{text: classes[0].text, repeat: "*"}
		lengths[words[0].spelling()] = im.nameString(p, "")
		return true
	})
	im.replaceLengths(lengths)

	// |s| with an s that is not printed is the length of the next string that has a choice of them.
	slices.SortStableFunc(places, func(a, b *place) int { return a.fixedness() - b.fixedness() })
	for _, c := range slices.Clone(im.clauses) {
		syntax.Inspect(c.x, func(n syntax.Node) bool {
			if w, ok := im.wordOf(inBars(n)); ok && len(places) > 0 && isUnknown(w) {
				im.nameString(places[0], w.name)
				places = places[1:]
			}
			return true
		})
	}
}

// fixedness is 0 for a range of lengths, 1 for a computed length, and 2 for a constant.
func (p place) fixedness() int {
	if slices.ContainsFunc(p.classes(), func(c class) bool { return len(c.counts) != 1 }) {
		return 0
	}
	if p.production.steering(p.symbols[0]) != nil {
		return 1
	}
	return 2
}

// nameString binds the string at p to a variable, which it names itself if name is "".
func (im *importer) nameString(p *place, name string) string {
	for n := 1; name == ""; n++ {
		if candidate := strings.TrimSuffix("str"+strconv.Itoa(n), "1"); !im.isWritten(candidate) {
			name = candidate
		}
	}
	pattern := &syntax.Pattern{}
	for _, c := range p.classes() {
		pattern.Parts = append(pattern.Parts, im.parseClass(c, p.production))
	}
	w := word{name: name, text: name}
	v := im.variableOf(p.production, w)
	for _, s := range p.symbols {
		*s = symbol{kind: wordSymbol, word: w, variable: v}
	}
	im.clauses = append(im.clauses, &clause{entry: p.production.entry, x: &syntax.In{X: im.mention(w), Set: pattern}})
	return name
}

func (im *importer) mention(w word) *syntax.Ref {
	ref := &syntax.Ref{Name: w.name}
	im.mentions[ref] = w
	return ref
}

func (im *importer) parseClass(c class, p *production) *syntax.Class {
	parsed := &syntax.Class{Text: c.text}
	if c.repeat != "" {
		parsed.Quantifier = c.repeat[0]
		return parsed
	}
	parsed.Quantifier, parsed.Min = '{', im.parseCount(c.counts[0], p)
	if len(c.counts) > 1 {
		parsed.Max = im.parseCount(c.counts[1], p)
	}
	return parsed
}

func (im *importer) parseCount(text string, p *production) syntax.Expr {
	x, _ := im.parse(scanFormula(text))
	if x == nil {
		im.diags.Errorf(p.pos, "write a count such as {n} or {1,10^5}", "cannot read the count %s", quote(text))
		return &syntax.Number{Text: "0"}
	}
	return x
}

// replaceLengths rewrites each n of lengths as |s|, in the constraints and the rules.
func (im *importer) replaceLengths(lengths map[string]string) {
	for _, c := range im.clauses {
		for _, ref := range refs(c.x, c.condition) {
			if name := lengths[im.mentions[ref].spelling()]; name != "" {
				im.mentions[ref] = word{name: name, text: name, length: true}
			}
		}
	}
	replace := func(formulas []string) {
		for n, text := range formulas {
			formulas[n] = render(scanFormula(text), func(w word) string {
				if name := lengths[w.spelling()]; name != "" && !strings.Contains(text, "|") {
					return "|" + name + "|"
				} else if name != "" {
					return name
				}
				return w.text
			})
		}
	}
	if len(lengths) > 0 {
		im.eachSymbol(func(_ *production, s *symbol) {
			replace(s.args)
			for _, c := range s.classes {
				replace(c.counts)
			}
		})
	}
}

// spreadLengths rewrites a count such as {n-1}, where n is not printed, as the range that n's bounds allow.
func (im *importer) spreadLengths() {
	im.eachSymbol(func(p *production, s *symbol) {
		for n, c := range s.classes {
			if len(c.counts) == 0 || len(c.counts) > 2 {
				continue
			}
			changed := false
			at := func(count string, bounds map[string]string) string {
				return render(scanFormula(count), func(w word) string {
					if im.match(w).variables != nil || p.paramIndex(w) >= 0 || im.least[w.spelling()] == "" || im.most[w.spelling()] == "" {
						return w.text
					}
					changed, im.spread[w.text] = true, true
					return bounds[w.spelling()]
				})
			}
			if counts := []string{at(c.counts[0], im.least), at(c.counts[len(c.counts)-1], im.most)}; changed {
				s.classes[n].counts = counts
			}
		}
	})
}
