package rules

import (
	"slices"
)

// A draft is one reading of a statement.
type draft struct {
	names     map[string]bool
	samples   []string
	sentences []*sentence
	claims    []*sentence // the sentences as the readers of facts see them

	// The n-th call of choose returns choices[n], or 0 past the end.
	choices []int
	options []int // how many options each call had

	root      *loop
	variables []*variable
	current   *loop // where the next line goes
	pending   *loop // lines that were announced and not yet described
	filled    *loop // lines that were described last
	templates *loop // lines whose forms are being listed

	lengths  map[string]*variable // the l of "a string s of length l", if it is not printed
	twins    [][2]*variable       // a variable, and one "in the same format"
	compared map[*variable]bool   // a formula bounds it as a number
	hasRange map[*variable]bool   // formulas give it an upper bound
	graph    graphFacts

	postponed   []func()
	constraints []constraint
	orderings   []ordering
	notes       []string
	hidden      []hiddenClaim
	doubts      []*sentence // those whose constraints had to be dropped
}

// choose picks one of n readings of an ambiguity; 0 is the likeliest.
func (d *draft) choose(n int) int {
	d.options = append(d.options, n)
	if k := len(d.options) - 1; k < len(d.choices) {
		return d.choices[k] % n
	}
	return 0
}

// read makes the reading of src that choices select.
func read(src *source, samples []string, choices []int) *draft {
	d := &draft{names: src.names, samples: samples, choices: choices, notes: slices.Clone(src.repairs)}
	d.sentences = src.sentences
	for _, s := range d.sentences {
		s.unmark()
	}
	d.readLayout()
	if d.hasLayout() {
		d.readFacts()
	}
	return d
}

func (d *draft) hasLayout() bool { return len(d.variables) > 0 && len(d.variables) <= maxVariables }

func (d *draft) clearLayout() {
	d.root = &loop{}
	d.current, d.pending, d.filled, d.variables = d.root, nil, nil, nil
}

func (d *draft) readLayout() {
	d.clearLayout()
	d.lengths = map[string]*variable{}
	lastBlock := -1
	for _, s := range d.sentences {
		if s.block {
			lastBlock = s.index
		}
	}
	if lastBlock >= 0 && d.choose(2) == 1 {
		lastBlock = -1 // what looked like a block was an illustration
	}
	drawn := false
	for _, s := range d.sentences {
		switch {
		case len(d.variables) > maxVariables:
			return
		case s.section != inInput || s.block && lastBlock < 0:
		case s.block:
			d.placeBlock(s, !drawn)
			drawn = true
		case !drawn:
			d.readProse(s)
		case s.index < lastBlock:
			for _, c := range d.clauses(s) {
				d.enter(s, c)
			}
		}
	}
	d.finishLoops(d.root)
	d.repeatUntilEnd()
	d.addBlankLines()
	d.turnArrays(d.root)
}

// finishLoops drops the loops that nothing described, or gives them a value a
// line if the samples want that.
func (d *draft) finishLoops(l *loop) {
	l.body = slices.DeleteFunc(l.body, func(n node) bool {
		if n.loop == nil {
			return false
		}
		d.finishLoops(n.loop)
		if len(n.loop.body) > 0 {
			return false
		}
		if d.countsCases(n.loop) && len(l.body) > 2 {
			return true
		}
		if s := d.sentences[n.loop.at]; !n.loop.to.isConstant() && !s.block && d.choose(2) == 0 {
			v := d.declare(nil, n.loop.at)
			n.loop.addLine([]item{{variable: v}})
			return false
		} else if !n.loop.to.isConstant() {
			d.doubts = append(d.doubts, s)
		}
		return true
	})
	slices.SortStableFunc(d.variables, func(a, b *variable) int { return a.at - b.at })
}

// turnArrays lets the samples show an array along a line that the statement
// gives down the page, or the reverse.
func (d *draft) turnArrays(l *loop) {
	only := func(n node) *variable {
		if len(n.alternatives) == 1 && len(n.alternatives[0]) == 1 {
			return n.alternatives[0][0].variable
		}
		return nil
	}
	for i, n := range l.body {
		var v *variable
		switch {
		case n.loop != nil && !n.loop.indexed():
			d.turnArrays(n.loop)
		case n.loop != nil && len(n.loop.body) == 1:
			if v = only(n.loop.body[0]); v == nil || v.run != nil || d.choose(2) == 0 {
				continue
			}
			v.run, v.loop, l.body[i] = n.loop.extent, l, n.loop.body[0]
		default:
			if v = only(n); v == nil || v.run == nil || l.indexed() || d.choose(2) == 0 {
				continue
			}
			v.run, v.loop = nil, &loop{extent: v.run, parent: l, body: []node{n}, at: v.at}
			l.body[i] = node{loop: v.loop}
		}
		if v != nil {
			d.note("the samples break the lines of an array otherwise than the statement does")
		}
	}
}

// each runs readers over the input section and the constraints, asides included.
func (d *draft) each(readers ...func(*sentence)) {
	for _, s := range d.claims {
		if s.section == inLegend || s.block {
			continue
		}
		for _, part := range s.withAsides() {
			for _, read := range readers {
				read(part)
			}
		}
	}
}

func (d *draft) readFacts() {
	d.compared, d.hasRange = map[*variable]bool{}, map[*variable]bool{}
	d.claims = slices.Clone(d.sentences)
	d.each(d.readTextKinds)
	d.adoptNames()
	d.each(d.readComparedKinds)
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
	d.each(d.readNeighbours, d.readGraph)
	d.gatherValues()
	d.readLegend()
	d.requireGraph()
	d.dropImplied()
	d.completeTypes()
	d.boundCounts()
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

// readLegend looks in the story for what the input section left open.
func (d *draft) readLegend() {
	_, above := d.bounded()
	for _, s := range d.sentences {
		if s.section != inLegend {
			continue
		}
		d.readGraph(s)
		for _, v := range d.all(func(v *variable) bool { return isText(v) && v.alphabet == "" && v.choices == nil }) {
			if m := statesAlphabet(s, s.all()); m != nil {
				v.alphabet = d.alphabetIn(s, span{m[0].from, len(s.atoms)})
			}
		}
		for _, part := range s.withAsides() {
			for i, a := range part.atoms {
				if a.relation != nil && len(a.relation.ops) > 1 && d.asserts(part, i) && !d.isQuantifier(a.relation, part) &&
					slices.ContainsFunc(a.relation.subjects(), func(e *expr) bool {
						return slices.ContainsFunc(d.lookup(e, s.index), func(v *variable) bool { return !above[v] })
					}) {
					d.requireRelation(part, a.relation)
				}
			}
		}
	}
}
