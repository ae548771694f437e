package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A draft is one reading of a statement.
type draft struct {
	*source
	claims []*sentence // the sentences as the readers of facts see them

	// The n-th call of choose returns choices[n], or 0 past the end.
	choices   []int
	decisions []decision
	misfits   bool // the samples have words where formulas speak of a number
	futile    bool // a choice could not be carried out

	root      *loop
	variables []*variable
	current   *loop // where a new line goes
	last      *loop // that holds the last line
	vacant    *vacancy
	menu      *menu
	previous  *clause   // the last that named or filled lines
	stacked   *clause   // one whose values have a line each
	consumed  *sentence // one that described a form, in all its clauses
	entered   []*clause
	listed    []listed
	tagged    []taggedSentence

	lengths     map[string]*variable // the l of "a string s of length l", if it is not printed
	lengthMeans map[string]*expr     // what that l is, if it is not simply |s|
	compared    map[*variable]bool   // a formula bounds it as a number
	hasRange    map[*variable]bool   // formulas give it an upper bound
	graph       graphFacts

	// What the constraints that are being added depend on: a condition, a form, or the samples' consent.
	when, tag string
	tentative bool
	guess     string

	ranges      []statedRange
	postponed   []func()
	constraints []constraint
	orderings   []ordering
	grammar     *core.Grammar // of those constraints, once they are final
	notes       []string
	hidden      []hiddenClaim
	doubts      []*sentence // those whose constraints had to be dropped
}

// A decision is an ambiguity: how many readings it has, and what each but the first costs.
type decision struct{ options, cost int }

// choose picks one of n readings of an ambiguity; 0 is the likeliest.
func (d *draft) choose(n, cost int) int {
	d.decisions = append(d.decisions, decision{n, cost})
	if k := len(d.decisions) - 1; k < len(d.choices) {
		return d.choices[k]
	}
	return 0
}

// either reports whether this reading takes the less likely of two.
func (d *draft) either(cost int) bool { return d.choose(2, cost) == 1 }

// newDraft makes the layout that choices select.
func newDraft(src *source, choices []int) *draft {
	d := &draft{source: src, choices: choices, notes: slices.Clone(src.repairs)}
	d.arrange()
	return d
}

func (d *draft) hasLayout() bool {
	return len(d.variables) > 0 && len(d.variables) <= maxVariables && len(d.root.body) > 0 && !d.futile
}

// markLayout starts the account of words afresh, with those that the layout came from.
func (d *draft) markLayout() {
	for _, s := range d.sentences {
		s.unmark()
	}
	for _, c := range d.entered {
		if d.describesLines(c) {
			c.use(c.opening)
			c.understood, c.placed = c.block, true
		}
	}
	for _, l := range d.listed {
		l.mark()
	}
	if cases := d.root.body[0].loop; cases != nil && cases.extent == nil && d.endsAt >= 0 {
		// With no sample, the closing line is taken to be zeros.
		end := d.sentences[d.endsAt]
		end.understood = cases.closing == "" || len(d.samples) > 0 || saysZero().MatchString(end.text)
	}
	d.addBlankLines()
}

var saysZero = lazy.Regexp(`\b0\b|zero`)

var saysLayout = newPhrase(`lines?|rows|cases|consist|described|given|represented|presented|specified|follow|` +
	`format|form`)

// describesLines tells "each case has two lines" from "each case has a solution".
func (d *draft) describesLines(c *clause) bool {
	lists := slices.ContainsFunc(d.listed, func(l listed) bool { return slices.Contains(c.groups, l.group) })
	if promises.in(c.sentence) && !lists && c.reach == eachCase {
		return false
	}
	return lists || c.reach != eachCase && c.reach != wholeInput || c.body.empty() || saysLayout.in(c.sentence) ||
		strings.HasSuffix(c.text, ":")
}

// each runs readers over the input section and the constraints, asides included.
func (d *draft) each(readers ...func(*sentence)) {
	for _, s := range d.claims {
		if s.section == inLegend && !s.placed && !s.promised || s.block {
			continue
		}
		for _, part := range s.withAsides() {
			d.tag = d.tagOf(part)
			for _, read := range readers {
				read(part)
			}
			d.tag = ""
		}
	}
}

func (d *draft) readFacts() {
	d.compared, d.hasRange = map[*variable]bool{}, map[*variable]bool{}
	d.lengths, d.lengthMeans = map[string]*variable{}, map[string]*expr{}
	d.markLayout()
	d.claims = slices.Clone(d.sentences)
	d.nameLengths()
	d.each(d.readTextKinds)
	d.adoptNames()
	d.each(d.readComparedKinds)
	d.learnKinds()
	d.each(d.readLengthNames)
	d.hide(d.narrowings)
	d.each(d.readNumberKinds, d.readAlphabet, d.readLengths)
	d.assignNames()

	// Formulas come first: words bound only what they leave open.
	d.each(d.readRelations)
	for _, require := range d.postponed {
		require()
	}
	_, d.hasRange = d.bounded()
	d.each(d.readChoices)
	d.hide(supposes)
	d.each(d.readRanges)
	d.each(d.readAdjectives, d.readDistinct, d.readPermutation, d.readOrder, d.readBrackets)
	// These account for their own quantifiers: "at most one road", "any two adjacent".
	d.claims = d.sentences
	d.each(d.readNeighbours, d.readCounts)
	for _, s := range d.sentences {
		for _, part := range s.withAsides() {
			d.readGraph(part)
		}
	}
	d.readStory()
	d.gatherCases()
	d.implyBounds()
	d.copyBounds()
	d.settleTexts()
	d.matchLeftovers()
	d.requireGraph()
	d.boundEdgeCounts()
	d.readStructure()
	d.doubtStory()
	d.doubtBases()
	d.settleTags()
	d.dropImplied()
	d.completeTypes()
}

// readComparedKinds tells numbers from strings by the formulas about them: a
// lower bound on |s| is a length's, since an absolute value needs none.
func (d *draft) readComparedKinds(s *sentence) {
	for _, a := range s.atoms {
		if a.relation == nil {
			continue
		}
		r := a.relation
		for k, place := range r.places {
			for _, e := range place {
				if !e.isVariable() {
					continue
				}
				for _, v := range d.resolve(e.names()[0], s.index) {
					if other := r.places[len(r.ops)][0]; e.kind == barsExpr && r.ops[0] == "=" && other.kind == nameExpr && d.resolve(other, s.index) == nil {
						d.lengths[other.text] = v
					}
					switch {
					case e.kind != barsExpr:
						d.compared[v] = d.compared[v] || direction(r.ops[0]) != 0
					case !v.typed && !d.steers(v) && !d.isCardinality(e.args[0]) && (r.ops[0] == "=" || k > 0 && k < len(r.ops) && r.places[0][0].text != "0"):
						v.setKind(text)
					}
				}
			}
		}
	}
}
