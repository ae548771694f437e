package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// giveUp returns the best draft, and why there is no more. The rules' stands in for a model's that does not compile.
func (p *problem) giveUp(ctx context.Context, tried []*candidate, byRules *candidate, modelErr error) (*Result, error) {
	isCompiled := func(c *candidate) bool { return c.Grammar != nil }
	c := *byRules
	if i := slices.IndexFunc(tried, isCompiled); i >= 0 {
		c = *tried[i]
	} else if len(tried) > 0 {
		c.fault = tried[0].fault
	}
	if c.Source == "" {
		c.Source = p.sketch()
	}
	marked := p.verify(ctx, p.draftHeading+c.Source, c.Engine)
	if marked.fault != nil && slices.ContainsFunc(tried, isCompiled) {
		c.fault = marked.fault // with its lines as the draft numbers them
	}
	c.Source, c.Grammar, c.fault = marked.Source, marked.Grammar, cmp.Or(modelErr, c.fault)
	asked := modelErr != nil || tried[len(tried)-1] != byRules
	if p.statement.Foreign && !asked && errors.Is(c.fault, statement.ErrNoInput) {
		c.fault = errors.New(foreignAdvice) // it may well have one, under a title that is not English either
	} else if p.statement.Foreign && !asked {
		c.fault = fmt.Errorf("%s: %w", foreignAdvice, c.fault)
	}
	c.Source += "\n"
	for line := range strings.Lines("Unverified: " + c.fault.Error()) {
		c.Source += "// " + llm.OneLine(line) + "\n"
	}
	if modelErr != nil {
		return &c.Result, modelErr
	}
	return &c.Result, fmt.Errorf("%w: %w", ErrNoTranslation, c.fault)
}

const foreignAdvice = "the statement is not in English, which is all that the rules read; " +
	"a language model can translate it (--llm-url or --llm-command)"

// sketch writes down the layout of the first sample, where the wording gave none. A number
// that equals the count of some later values or lines is taken to count them.
func (p *problem) sketch() string {
	const mostLines, mostScalars = 12, 4
	var lines [][]string
	if len(p.samples) > 0 {
		for line := range strings.Lines(p.samples[0]) {
			if words := strings.Fields(line); len(words) > 0 {
				lines = append(lines, words)
			}
		}
	}
	if lines == nil {
		return "input:\n    n // a place to start: the statement showed no layout and no sample\n"
	}
	text := "input: // only the shape of a sample\n"
	counters := map[string]string{} // the variable that had each value
	count := func(n int) string { return counters[strconv.Itoa(n)] }
	variables := 0
	name := func() string {
		variables++
		return "v" + strconv.Itoa(variables)
	}
	for written := 0; len(lines) > 0 && written < mostLines; written++ {
		width := len(lines[0])
		alike := slices.IndexFunc(append(lines, nil), func(words []string) bool { return len(words) != width })
		for alike > 1 && count(alike) == "" {
			alike--
		}
		margin, index := "    ", ""
		if alike > 1 {
			text += margin + "for i in 1.." + count(alike) + ":\n"
			margin, index = margin+margin, "i"
		}
		var items []string
		switch size := count(width); {
		case width > mostScalars && size == "":
			size = strconv.Itoa(width)
			fallthrough
		case size != "" && (width > 2 || width == 2 && alike == 1):
			v := name() + "_{" + strings.TrimPrefix(index+",", ",")
			items = []string{v + "1}", "...", v + size + "}"}
		default:
			for _, word := range lines[0] {
				if items = append(items, strings.TrimSuffix(name()+"_"+index, "_")); alike == 1 &&
					counters[word] == "" {
					counters[word] = items[len(items)-1]
				}
			}
		}
		text += margin + strings.Join(items, " ") + "\n"
		lines = lines[alike:]
	}
	return text
}
