package draw

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/repair"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// plan is the layout of a program, joined with one of its systems of bounds. It is immutable.
type plan struct {
	program *program.Program
	version *version
	system  *bounds.System
	code    *machine.Code

	root     *block
	rules    []*block
	loops    []*loop
	loopOf   map[*bounds.Loop]*loop
	sweeps   int
	sites    []siteFacts
	alts     alternatives
	elements []func(*run) (num.Num, bool)
	// position is the machine's index that stands in for the position in a string.
	position       *program.Index
	heights        []int // by rule: the fewest free calls that finish it
	endless        *program.Call
	hasEndlessLoop bool
	hasReferences  bool
	hasPacking     bool
	cornerLimits   func() []cornerLimit
	shapes         func() []Shape
	repairs        func() *repair.Plan
	direct         func() []effect

	runs    sync.Pool
	notable sync.Map
	// fitted is the latest limit on bytes that some input was seen to fit, since samplers are often made for one input.
	fitted atomic.Int64
}

// plans are the plans of one program: without a tally of bytes, and with one.
type plans struct {
	plain, widest, narrowest func() *plan
}

type plansByVersion [Version + 1]plans

func plansOf(p *program.Program, number int) *plans {
	return &program.Derived(p, func(p *program.Program) *plansByVersion {
		all := new(plansByVersion)
		for number := range all {
			v := &versions[number]
			all[number] = plans{
				plain:     sync.OnceValue(func() *plan { return newPlan(p, v, v.lookahead.Of(p)) }),
				widest:    sync.OnceValue(func() *plan { return newPlan(p, v, v.lookahead.Sized(p, true)) }),
				narrowest: sync.OnceValue(func() *plan { return newPlan(p, v, v.lookahead.Sized(p, false)) }),
			}
		}
		return all
	})[number]
}

type (
	number = func(*machine.State) (num.Num, machine.Status)
	// effect is an action, or what the look-ahead learns from one.
	effect func(*run) bool
)

// block is a region's steps, cut into the lines that are redrawn as a unit.
type block struct {
	region *bounds.Region
	lines  []line
	// contextFree is set for the whole input and for rules, where it holds. Then expansion draws it.
	contextFree bool
	expansion   []effect
}

type line struct {
	steps []step
	retry bool // it has several draws, and is not all that the block draws
}

// step is a node, and the actions after it, which can reject it.
type step struct {
	node    program.Node // nil if there are only effects
	actions []program.Action
	effects []effect
	site    *bounds.Site
	demand  *demand
	loop    *loop
	fork    *fork
	args    []number
}

type fork struct {
	*bounds.Fork
	cond      func(*machine.State) (bool, machine.Status)
	branches  []*block
	heights   []int
	weights   []uint64 // of a choice
	ending    []uint64 // the same, but 0 for the alternatives that are not of the least height
	deepening []uint64 // the same, but 0 for those that hold no call; nil if none does
	calls     []bool   // by branch: whether it holds a call
	all       []int64  // the numbers of the branches
}

// siteFacts is what the plan knows of a site beyond its bounds.
type siteFacts struct {
	text *text // for a Length
	// members lists the values for the register machine, unless they are all those of a range.
	members func() []int64
	// crowded means that it must avoid the values before it, so that finding one can take long.
	crowded bool
	// countsCases marks the number of test cases.
	countsCases bool
	naming
}

func newPlan(p *program.Program, v *version, system *bounds.System) *plan {
	pl := &plan{
		program: p, version: v, system: system, code: machine.For(p),
		sites: make([]siteFacts, len(system.Sites)), loopOf: map[*bounds.Loop]*loop{}, alts: alternativesOf(p),
	}
	if i := slices.IndexFunc(p.Indices, func(index *program.Index) bool { return index.Scope == nil }); i >= 0 {
		pl.position = p.Indices[i]
	}
	pl.cornerLimits, pl.shapes = sync.OnceValue(pl.findCornerLimits), sync.OnceValue(pl.findShapes)
	pl.repairs = sync.OnceValue(func() *repair.Plan { return repair.PlanOf(p) })
	pl.direct = sync.OnceValue(pl.findDirect)
	pl.measureRules()
	pl.root = pl.block(p.Body, system.Root)
	for _, rule := range p.Rules {
		pl.rules = append(pl.rules, pl.block(rule.Body, system.Rules[rule.ID]))
	}
	if pl.findContextFree(); v.heedsPairs {
		pl.findNames()
	}
	for _, e := range system.Elements {
		pl.elements = append(pl.elements, pl.element(e))
	}
	for _, s := range system.Sites {
		pl.sites[s.ID].members = sync.OnceValue(func() []int64 { return listMembers(system, s) })
	}
	for _, t := range system.Tallies {
		for _, s := range fedSites(t) {
			pl.sites[s.ID].crowded = pl.sites[s.ID].crowded || t.Predicates != nil && !t.Denies(builtin.NoRepeats)
		}
	}
	return pl
}

func listMembers(system *bounds.System, s *bounds.Site) (list []int64) {
	members := system.Lattice(s.Q).Members
	if members == nil {
		return nil
	}
	for _, member := range system.Lattice(s.Q).Slice(system.Static(s.Q)) {
		list = append(list, member.Clamp64())
	}
	if len(list) > 0 && list[len(list)-1]-list[0] == int64(len(list)-1) {
		return nil
	}
	return list
}

func fedSites(t *bounds.Tally) []*bounds.Site {
	var sites []*bounds.Site
	for _, f := range t.Feeds {
		for k, arg := range f.Args {
			if arg.Site != nil {
				sites = append(sites, arg.Site)
			} else if t.Has(builtin.Grouped|builtin.OverCorners) || t.Aggregate != nil && t.Aggregate.Builtin == builtin.Disjoint {
				sites = append(sites, f.Sites(k)...)
			}
		}
	}
	return sites
}

func (pl *plan) block(nodes program.Block, region *bounds.Region) *block {
	b := &block{region: region}
	var current line
	draws, drawingLines := 0, 0
	endLine := func() {
		current.retry = draws > 1
		drawingLines += min(draws, 1)
		b.lines, current, draws = append(b.lines, current), line{}, 0
	}
	for k, n := range nodes {
		if _, isAction := n.(program.Action); !isAction {
			s := pl.step(n)
			if s.site != nil {
				s.demand = pl.demandOf(s.site, nodes[k+1:])
			}
			current.steps = append(current.steps, s)
		} else if len(current.steps) == 0 {
			current.steps = []step{{}}
		}
		last := &current.steps[len(current.steps)-1]
		last.effects = append(last.effects, pl.effects(n, region)...)
		switch n := n.(type) {
		case program.Action:
			last.actions = append(last.actions, n)
		case *program.Text:
			if n.Value == "\n" {
				endLine()
			}
		case *program.Read, *program.Loop, *program.Choice, *program.Call:
			draws++
		}
	}
	if len(current.steps) > 0 {
		endLine()
	}
	for i := range b.lines {
		b.lines[i].retry = b.lines[i].retry && drawingLines > 1
	}
	return b
}

func (pl *plan) step(n program.Node) step {
	s := step{node: n}
	switch n := n.(type) {
	case *program.Read:
		if s.site = pl.system.Reads[n.ID]; s.site.Kind == bounds.Length {
			pl.sites[s.site.ID].text = pl.text(s.site)
		}
	case *program.Loop:
		s.loop = pl.loop(pl.system.Loops[n.ID])
	case *program.If:
		s.fork = pl.fork(n, n.Then, n.Else)
		s.fork.cond = pl.code.Bool(n.Cond)
	case *program.Choice:
		var bodies []program.Block
		for _, alt := range n.Alts {
			bodies = append(bodies, alt.Body)
		}
		s.fork = pl.fork(n, bodies...)
		s.fork.weigh(n.Alts)
	case *program.Call:
		for _, arg := range n.Args {
			s.args = append(s.args, pl.code.Number(arg))
		}
	}
	return s
}

func (pl *plan) fork(n program.Node, bodies ...program.Block) *fork {
	f := &fork{Fork: pl.system.Forks[n]}
	for i, body := range bodies {
		f.branches, f.heights = append(f.branches, pl.block(body, f.Branches[i])), append(f.heights, pl.height(body))
		f.calls, f.all = append(f.calls, calls(body)), append(f.all, int64(i))
	}
	return f
}

func (f *fork) weigh(alts []*program.Alt) {
	only := func(counts func(k int) bool) []uint64 {
		weights := make([]uint64, len(alts))
		for k, alt := range alts {
			if counts(k) {
				weights[k] = uint64(alt.Weight)
			}
		}
		return weights
	}
	least := slices.Min(f.heights)
	f.weights, f.ending = only(func(int) bool { return true }), only(func(k int) bool { return f.heights[k] == least })
	if slices.Contains(f.calls, true) {
		f.deepening = only(func(k int) bool { return f.calls[k] })
	}
}

// effects returns n if it is an action, and the steps that tell the box of the values it completes.
func (pl *plan) effects(n program.Node, region *bounds.Region) []effect {
	var effects []effect
	if action, ok := n.(program.Action); ok {
		perform := pl.code.Action(action)
		effects = append(effects, func(r *run) bool { return perform(r.state) || r.refused() })
		if sweep, ok := n.(*program.Sweep); ok {
			effects[0] = pl.sweepEffect(sweep, effects[0])
			for k := 0; k < len(sweep.Again) && !pl.version.lowers; k++ {
				again := pl.code.Action(sweep.Again[k])
				effects = append(effects, func(r *run) bool { return again(r.state) || r.refused() })
			}
		}
	}
	if assign, ok := n.(*program.Assign); ok && pl.system.Lets[assign] != nil {
		s := pl.system.Lets[assign]
		value := pl.code.Number(&program.Expr{Op: program.OpRef, Kind: program.Rational, Var: assign.Var, Args: assign.Subs, Current: len(assign.Subs) > 0})
		effects = append(effects, func(r *run) bool {
			v, status := value(r.state)
			return status != machine.OK || r.learn(region, s.Q, bounds.Point(v))
		})
	}
	for _, v := range pl.system.Values[n] {
		value := pl.code.Number(&program.Expr{Op: program.OpAggregate, Kind: program.Rational, Aggregate: v.Aggregate})
		effects = append(effects, func(r *run) bool {
			x, status := value(r.state)
			if status != machine.OK || r.overlooks(false) {
				return true
			}
			// A min or a max that was drawn ahead has served its purpose.
			r.box.Set(v.Q, bounds.Point(x.Mul(v.Scale)))
			return v.Rows < 0 || r.box.Narrow(v.Rows, bounds.AtLeast(one))
		})
	}
	return effects
}

// element compiles the look-up of a value that has been drawn.
func (pl *plan) element(e *bounds.Element) func(*run) (num.Num, bool) {
	expr := e.Expr
	if pl.position != nil {
		expr = expr.Substitute(map[*program.Index]*program.Expr{pl.system.Position: program.IndexRef(pl.position)})
	}
	symbol := func(text []byte) (num.Num, bool) {
		rank, ok := pl.system.Symbol(string(text))
		return num.Int(int64(rank)), ok
	}
	switch {
	case expr.Has(func(part *program.Expr) bool { return part.Index == pl.system.Position }):
		return func(*run) (num.Num, bool) { return num.Num{}, false }
	case e.Own:
		position := pl.code.Number(expr.Args[1])
		return func(r *run) (num.Num, bool) {
			at, status := position(r.state)
			if i, ok := at.Int64(); ok && status == machine.OK && i >= 1 && i <= int64(r.spelled) {
				return symbol(r.spelling[i-1 : i])
			}
			return num.Num{}, false
		}
	case expr.Kind == program.Textual:
		value := pl.code.Text(expr)
		return func(r *run) (num.Num, bool) {
			if text, status := value(r.state); status == machine.OK {
				return symbol(text)
			}
			return num.Num{}, false
		}
	}
	value := pl.code.Number(expr)
	return func(r *run) (num.Num, bool) {
		v, status := value(r.state)
		return v, status == machine.OK
	}
}
