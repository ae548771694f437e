package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// The budget of one translation. A step is a word of a sample that is compared,
// or a decision that is made; compiling and reading facts cost by the byte and by the word.
const (
	maxSteps    = 3_000_000
	maxLayouts  = 7000
	maxReadings = 24
	maxCost     = 14
	worthNoting = 4 // the cost of a layout that is far from the wording

	stepsPerByte = 50
	stepsPerWord = 100
	stepsPerPass = 5
)

// What a reading's faults cost, beside its choices.
const (
	unread       = 1 // a formula that it cannot use
	loosened     = 1
	unbounded    = 4
	contradicted = 3
	wrongLayout  = 1000
	wrongSyntax  = 1_000_000
)

// An attempt is a layout to try: its parent's choices, and one more.
type attempt struct {
	parent           *attempt
	decision, option int
	cost             int
	stalled          int // the cost since a choice last got further into the samples
	read             int // how far it got
}

func (a *attempt) choices() []int {
	if a.parent == nil {
		return nil
	}
	choices := make([]int, a.decision+1)
	for ; a.parent != nil; a = a.parent {
		choices[a.decision] = a.option
	}
	return choices
}

// An agenda holds attempts by rank, each rank in order of arrival.
type agenda [4*maxCost + 1][]*attempt

func (q *agenda) push(a *attempt) {
	rank := 3*a.stalled + a.cost
	q[rank] = append(q[rank], a)
}

func (q *agenda) pop() *attempt {
	for rank, attempts := range q {
		if len(attempts) > 0 {
			q[rank] = attempts[1:]
			return attempts[0]
		}
	}
	return nil
}

// search returns the reading whose choices and faults cost least. It tries the
// cheapest layouts first, and those whose last change helped. Only the choices
// made before a layout parts from a sample can mend it, so only they are varied.
func search(ctx context.Context, src *source) (*Result, error) {
	var best *draft
	var result *Result
	least, readings := wrongSyntax, 0
	var queue agenda
	known := map[string]bool{} // the layouts that were read
	queue.push(&attempt{})
	for tried := 0; tried < maxLayouts && readings < maxReadings && *src.steps < maxSteps && ctx.Err() == nil; tried++ {
		a := queue.pop()
		for a != nil && a.cost >= least {
			a = queue.pop()
		}
		if a == nil {
			break
		}
		d := newDraft(src, a.choices())
		*src.steps += len(d.decisions) * len(d.variables)
		if len(d.variables) > maxVariables && tried == 0 {
			return nil, fmt.Errorf("%w: it names more than %d values", ErrNoLayout, maxVariables)
		}
		open, fits := len(d.decisions), false
		if d.futile {
			continue
		} else if d.hasLayout() {
			var m *shaper
			m, fits = d.fitsShape()
			if a.read = m.read; a.parent != nil && a.read > a.parent.read {
				a.stalled = 0
			}
			if !fits {
				open = d.decidedBefore(m.reached)
			}
		}
		if (fits || best == nil && d.hasLayout() && readings < maxReadings/3) && !known[d.signature()] {
			readings, known[d.signature()] = readings+1, true
			if a.cost >= worthNoting {
				d.note("the samples, more than the wording, settled the layout")
			}
			if cost := a.cost + d.read(ctx, fits); cost < least {
				best, result, least = d, d.result(), cost
			}
		}
		if len(src.samples) == 0 && best != nil {
			break
		}
		for k := len(d.choices); k < open; k++ {
			cost := d.decisions[k].cost
			for option := 1; option < d.decisions[k].options && a.cost+cost <= maxCost; option++ {
				queue.push(&attempt{parent: a, decision: k, option: option, cost: a.cost + cost,
					stalled: a.stalled + cost})
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if best == nil {
		return nil, fmt.Errorf(`%w: found no format block, and no sentence such as "The first line contains an integer n"`, ErrNoLayout)
	}
	return result, nil
}

// signature is the same for two layouts only if their readings would be.
func (d *draft) signature() string {
	var b strings.Builder
	var count func(e *expr)
	count = func(e *expr) {
		fmt.Fprint(&b, e.text, e.subs)
		for _, arg := range e.args {
			count(arg)
		}
	}
	extent := func(e *extent) {
		if e != nil {
			count(e.from.expr)
			count(e.to.expr)
		}
	}
	var write func(l *loop)
	write = func(l *loop) {
		extent(l.extent)
		fmt.Fprint(&b, "{", l.cases, l.closing)
		for _, n := range l.body {
			if n.loop != nil {
				write(n.loop)
			}
			for _, items := range n.alternatives {
				for _, it := range items {
					if b.WriteString(it.literal + " "); it.variable != nil {
						fmt.Fprint(&b, it.base, it.tag, it.at, it.kind, it.typed, it.spaces, it.length != nil, it.model != nil)
						extent(it.run)
					}
				}
				b.WriteByte('\n')
			}
		}
		b.WriteByte('}')
	}
	write(d.root)
	return b.String()
}

// decidedBefore counts the decisions that could put something else at, or right after, the line of v.
func (d *draft) decidedBefore(v *variable) int {
	for _, w := range d.variables {
		if v != nil && w.born > v.born && w.at > v.at {
			return min(len(d.decisions), w.born+3)
		}
	}
	return len(d.decisions)
}

// read attaches the facts to a layout, and returns the cost of its faults.
func (d *draft) read(ctx context.Context, fitsShape bool) int {
	if !fitsShape {
		for _, v := range d.variables {
			v.seen = nil // what a wrong layout saw means nothing
		}
	}
	for _, s := range d.sentences {
		*d.steps += stepsPerWord * len(s.atoms)
	}
	d.readFacts()
	faults := d.fit(ctx)
	if d.misfits {
		faults += wrongLayout
	}
	if faults < wrongLayout {
		faults += unread * d.unreadRelations()
		if n := len(d.missing()); n > 0 { // a right layout may lack many bounds for one reason
			faults += unbounded + min(n-1, 1)
		}
	}
	return faults
}

func (d *draft) unreadRelations() (n int) {
	for _, s := range d.sentences {
		for _, part := range s.withAsides() {
			for _, a := range part.atoms {
				if a.relation != nil && !a.used && s.section != inLegend {
					n++
				}
			}
		}
	}
	return n + len(d.doubts)
}

// fit drops the constraints that do not compile or that a sample contradicts,
// and returns the reading's faults.
func (d *draft) fit(ctx context.Context) (faults int) {
	rules, ok := d.rules()
	if !ok {
		return wrongSyntax
	}
	g := d.compile(rules)
	if g == nil {
		return wrongSyntax
	}
	if d.grammar = g; d.rejected(ctx, g) == 0 {
		return 0
	}
	// Start again from the loosest types, and take back each constraint that holds.
	stated := d.constraints
	var kept []constraint
	for _, c := range stated {
		if c.isType {
			kept = append(kept, c.loosened())
		}
	}
	rejectedWith := func(constraints []constraint) int {
		if *d.steps > 2*maxSteps { // the last reading may overdraw this much, and then leaves out the rest
			return len(d.samples) + 1
		}
		g, err := d.compileText(grammarText(rules, constraints))
		if err != nil {
			return len(d.samples)
		}
		return d.rejected(ctx, g)
	}
	baseline := rejectedWith(kept)
	if baseline >= len(d.samples) {
		return baseline * wrongLayout
	}
	d.constraints = nil
	loose := 0 // one value for "none" may loosen a whole line
	for _, c := range stated {
		others := slices.DeleteFunc(slices.Clone(kept), func(k constraint) bool { return c.isType && k.String() == c.looser })
		switch {
		case rejectedWith(append(others, c)) == baseline:
		case c.looser != "" && rejectedWith(append(others, c.loosened())) == baseline:
			d.note("a sample contradicts %s, so it was loosened", c)
			c, loose = c.loosened(), loosened
		case c.tentative:
			continue
		case *d.steps > 2*maxSteps:
			d.note("ran out of steps, and left out the constraints that were not yet tried on the samples")
			d.doubt(c)
			continue
		default:
			d.note("a sample contradicts %s, so it was left out", c)
			d.doubt(c)
			faults += contradicted
			for _, text := range c.links {
				if link := (constraint{before: text, when: c.when, source: c.source}); rejectedWith(append(kept,
					link)) == baseline {
					kept, d.constraints = append(kept, link), append(d.constraints, link)
				}
			}
			if floor := (constraint{before: c.floor, when: c.when, source: c.source}); c.floor != "" &&
				rejectedWith(append(kept, floor)) == baseline {
				d.note("took %s from the samples, which are below the stated bound", floor)
				kept, d.constraints = append(kept, floor), append(d.constraints, floor)
			}
			continue
		}
		kept, d.constraints = append(others, c), append(d.constraints, c)
	}
	d.grammar = d.compile(rules)
	return faults + loose + baseline*wrongLayout
}

func (c constraint) loosened() constraint {
	return constraint{before: c.looser, when: c.when, source: c.source, isType: c.isType}
}

func (d *draft) doubt(c constraint) {
	if c.source != nil {
		d.doubts = append(d.doubts, c.source)
	}
}

func grammarText(rules string, constraints []constraint) string {
	var text strings.Builder
	text.WriteString(rules)
	for _, c := range constraints {
		text.WriteString(c.String() + "\n")
	}
	return text.String()
}

// compile drops the constraints that the compiler objects to. It returns nil if
// the rules are at fault.
func (d *draft) compile(rules string) *core.Grammar {
	firstLine := strings.Count(rules, "\n") + 1
	for {
		g, err := d.compileText(grammarText(rules, d.constraints))
		diagnostics, ok := errors.AsType[diag.List](err)
		if !ok {
			return g
		}
		var kept []constraint
		next := firstLine
		for _, c := range d.constraints {
			from := next
			next += strings.Count(c.String(), "\n") + 1
			objects := func(e diag.Diagnostic) bool { return !e.Warning && from <= e.Line && e.Line < next }
			if slices.ContainsFunc(diagnostics, objects) {
				d.doubt(c)
			} else {
				kept = append(kept, c)
			}
		}
		if len(kept) == len(d.constraints) {
			return nil
		}
		d.constraints = kept
	}
}

func (d *draft) compileText(text string) (*core.Grammar, error) {
	*d.steps += stepsPerByte * len(text)
	return core.FromText(text)
}

func (d *draft) rejected(ctx context.Context, g *core.Grammar) (n int) {
	options := match.Options{Lenient: true, Hasty: true}
	for _, sample := range d.samples {
		if match.Run(ctx, g.Program(), strings.NewReader(sample), options) != nil {
			n++
		}
	}
	return n
}
