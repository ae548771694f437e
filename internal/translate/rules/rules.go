// Package rules translates a problem statement into a grammar without a model.
//
// It works in stages, each in files of its own:
//
//  1. Cut the text into sentences and format blocks, and put back lost
//     subscripts and exponents (split, lex, repair).
//  2. Find the mathematics, which leaves each sentence as a row of words and
//     formulas that phrases can be matched against (formula, sentence).
//  3. Read the layout, from format blocks or from prose (block, clause, group,
//     arrange, items, cases, forms).
//  4. Attach types, bounds and guarantees to its variables (text, alphabet,
//     choices, relations, conditions, ranges, adjectives, guarantees, graph), but
//     for the claims that a quantifier narrows (qualifiers). Add what the story
//     says or implies (story, implied), the bounds that are left over (leftover), and
//     the guarantees that depend on the whole layout (structure, state).
//  5. Wherever stage 3 had a choice, let the samples make it (shape, search).
//
// Every stage marks the words that it made sense of, so that what is left over
// can be reported (account).
package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// Result is a grammar and all the reasons to doubt it, which its comments repeat.
type Result struct {
	Grammar  string
	Unparsed []string // sentences about the input that the grammar does not express
	Missing  []string // bounds that the statement does not give
	Notes    []string // guesses and repairs
}

// ErrNoLayout reports an input section that names no values.
var ErrNoLayout = errors.New("cannot tell what the input's lines hold")

// Several stages are quadratic in these, which are far above any real statement's.
const (
	maxSectionSize = 16 << 10
	maxTokens      = 400 // of a sentence or a format block
	maxVariables   = 100
	maxConstraints = 200
)

// Translate returns the reading of st that best fits its examples and the given
// samples. That reading may still reject a sample, or lack a bound.
func Translate(ctx context.Context, st *statement.Statement, samples []string) (*Result, error) {
	if err := st.Check(); err != nil {
		return nil, err
	}
	if size := len(st.Input) + len(st.Constraints); size > maxSectionSize {
		return nil, fmt.Errorf("%w: the input section and constraints have %d bytes, and the limit is %d", ErrNoLayout, size, maxSectionSize)
	}
	samples = slices.Clone(samples)
	for _, e := range st.Examples {
		samples = append(samples, e.Input)
	}
	src := prepare(st)
	src.samples, src.steps = samples, new(int)
	for _, text := range slices.SortedStableFunc(slices.Values(samples),
		func(a, b string) int { return len(a) - len(b) }) {
		src.shapes = append(src.shapes, newSample(text))
	}
	return search(ctx, src)
}

// A source is a statement after the first two stages, and its samples. Readings
// share it, one at a time, since each marks its words.
type source struct {
	sentences []*sentence
	clauses   []*clause
	names     map[string]bool  // words that are variables
	defined   map[string]*expr // names that the statement equates with a formula
	subtasks  []*relation      // that hold for some tests only
	repairs   []string
	// endless is set if it speaks of test cases, which then may have no count; endsAt says what ends them.
	endless bool
	endsAt  int

	samples []string
	shapes  []sample // the shortest first
	steps   *int
}

var (
	closingList = lazy.Regexp(`(?:\n+\* .*)+$`)
	// tellsStory matches a list of moves or queries, which has bounds too.
	tellsStory = lazy.Regexp(`(?i)[:—] |\b(?:you|choose|select|print|query|replace|then)\b`)
)

func prepare(st *statement.Statement) *source {
	legend := st.Legend[max(0, len(st.Legend)-maxSectionSize):]
	constraints := st.Constraints
	if constraints == "" { // their heading may be lost
		if list := closingList().FindString(legend); strings.Contains(list, "<=") && !tellsStory().MatchString(list) {
			legend, constraints = strings.TrimSuffix(legend, list), list
		}
	}
	passages := slices.Concat(split(st.Input, inInput), split(constraints, inConstraints), split(legend, inLegend),
		outputPromises(st.Output))
	passages, partial := withoutSubtasks(passages)
	if st.Interactive() {
		passages = withoutDialogue(passages)
	}
	for i, p := range passages {
		if len(p.tokens) > maxTokens {
			passages[i] = passage{text: p.text, section: p.section, tokens: []token{{kind: dotsToken, text: "..."}}}
		}
	}
	restoreSubscripts(passages, findNames(passages))
	names := findNames(passages)
	for _, p := range passages {
		for _, t := range p.tokens {
			if p.block && t.kind == wordToken {
				names[t.text] = true
			}
			if t.kind == quoteToken && p.section == inInput && strings.Contains(t.text, " ") {
				for word := range strings.FieldsSeq(t.text) { // "name score", where name is ...
					names[word] = names[word] || strings.Contains(st.Input, " "+word+" is ")
				}
			}
		}
	}
	src := &source{names: names, repairs: restoreExponents(passages)}
	if st.Clipped || max(len(st.Legend), len(st.Output), len(st.Scoring)) > maxSectionSize {
		src.repairs = append(src.repairs, "a section is too long to be read whole, so a guarantee in it may be missed")
	}
	for i, p := range passages {
		src.sentences = append(src.sentences, newSentence(p, i, names))
	}
	for _, p := range slices.Concat(partial, scoringRows(st.Scoring)) {
		for _, a := range findAtoms(p.tokens[:min(len(p.tokens), maxTokens)], names) {
			if a.relation != nil {
				src.subtasks = append(src.subtasks, a.relation)
			}
		}
	}
	src.clauses, src.defined = findClauses(src.sentences, names), findDefinitions(src.sentences)
	src.endless = src.inputSays(saysManyCases) >= 0
	src.endsAt = max(src.inputSays(saysEnd), src.inputSays(saysEndOfFile))
	return src
}
