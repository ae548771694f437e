package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Writer is the code that draws a loop's passes, with what its host must provide.
// The code draws as the search does, with closed forms in place of the box.
type Writer struct {
	Code *register.Code
	// Draws has an entry for each of the machine's Sources, and Budgets for each of its Budgets.
	Draws   []Draw
	Budgets []*bounds.Part
	Plans   []Plan
	Ambient []Ambient
	// Pushed registers are to be 1 where a mode or a table settles the site, so that nothing is decided before it.
	Pushed map[*bounds.Site]register.Register
	// Restricted are sizes that an earlier value outside their region can restrict.
	Restricted []*bounds.Site
	// Text is the register of the string, if the loop is over its characters.
	Text register.Register
}

// Draw is where a value is drawn.
type Draw struct {
	// Site is nil for the places of a decimal.
	Site *bounds.Site
	// Early means before its turn, and so not from a table.
	Early bool
	// Guards say which of the Memberships of Site apply.
	Guards []register.Register
}

// Ambient is a register that is to hold one end of a range in the box.
type Ambient struct {
	Q        bounds.Quantity
	Side     bounds.Side
	Register register.Register
	// Known means that the code cannot run unless the range is one value.
	Known bool
}

// Plan is an inner loop, or the end of a pass that has planned one.
type Plan struct {
	Loop *bounds.Loop
	// Known are the quantities whose limits the host is given, two registers for
	// each, after one for the first index. It gives back those of Results.
	Known, Results []bounds.Quantity
	// Key is those registers on which the plan depends.
	Key []register.Register
	// Budgets are positions in the Writer's.
	Budgets []int
}

// WriterOf lowers a loop of system. planned says which inner loops the host must plan.
func WriterOf(p *program.Program, system *bounds.System, n *bounds.Loop, planned func(*bounds.Loop) bool) (lowered *Writer, obstacle *Obstacle) {
	obstacle = attempt(func() {
		l := newLowerer(p)
		w := &writer{
			lowerer: l, system: system, planned: planned, region: n.Body.Parent,
			characters: map[*loop]*bounds.Loop{}, settled: map[*bounds.Account]bool{},
			excluded: map[*program.Choice]register.Register{},
		}
		w.Pushed = map[*bounds.Site]register.Register{}
		l.side, l.textOp, l.spaceOp = w, register.PutText, register.PutSpace
		w.closer = system.Close(n, &l.Pool, w)
		var lp *loop
		if n.Source != nil {
			lp = l.layoutLoop(n.Source)
		} else {
			w.Text = l.fresh(1)
			lp = w.characterLoop(n, l.stringInput(w.Text))
		}
		l.outerLoop(lp)
		w.Code, lowered = l.finish(lp.nodes), &w.Writer
		w.Code.Sources, w.Code.Budgets = len(w.Draws), len(w.Budgets)
		w.Code.Margin += register.MostText + register.MostPerInteger
	})
	return lowered, obstacle
}

type writer struct {
	*lowerer
	Writer
	system  *bounds.System
	closer  *bounds.Closer
	planned func(*bounds.Loop) bool
	region  *bounds.Region
	// position is that of the layout, as bounds counts it.
	position int
	// spelling is the string whose characters are being drawn.
	spelling   expr
	characters map[*loop]*bounds.Loop
	settled    map[*bounds.Account]bool
	hoisting   []*bounds.Site
	running    []*loop
	// excluded has the register in which each choice marks the alternatives that were rejected.
	excluded map[*program.Choice]register.Register
}

func (w *writer) moveTo(r *bounds.Region, at int) {
	w.region, w.position = r, at
	w.closer.Move(r, at)
}

// AmbientRegister is for bounds.Registers.
func (w *writer) AmbientRegister(q bounds.Quantity, side bounds.Side, known bool) int {
	r := w.fresh(1)
	w.Ambient = append(w.Ambient, Ambient{q, side, r, known})
	return int(r)
}

// Element is for bounds.Registers.
func (w *writer) Element(e *bounds.Element, scale int64) (f, exists expr) {
	defer func(guiding, insisting bool) { w.guiding, w.insisting = guiding, insisting }(w.guiding, w.insisting)
	w.guiding, w.insisting = true, false
	blamed := w.at
	if attempt(func() { f, exists = w.element(e, scale) }) != nil {
		w.at, f = blamed, nil
	}
	return f, exists
}

func (w *writer) element(e *bounds.Element, scale int64) (f, exists expr) {
	var v value
	if w.liesAhead(e.Expr) {
		return nil, nil
	} else if e.Own {
		position := w.lowerer.value(e.Expr.Args[1])
		at := w.asInteger(position)
		v = value{register.Byte, w.characterOf(w.spelling, at), w.Int(1), position.outcome}
		v.missing = w.Max(v.missing, w.AtMost(w.indices[w.system.Position], at))
	} else {
		v = w.lowerer.value(e.Expr)
	}
	switch exists = w.isOK(v.outcome); v.kind {
	case register.Byte:
		f = w.tabulate(v, func(text string) int64 {
			if rank, found := w.system.Symbol(text); found {
				return int64(rank)
			}
			return -1
		})
		return f, w.Min(exists, w.AtMost(w.Int(0), f))
	case register.Symbol:
		return v.f, exists
	case register.Number:
		return w.convert(v, register.Form{Scale: scale}, ""), exists
	}
	return nil, nil
}

// liesAhead reports whether e is an element that a running loop reads in a later pass.
func (w *writer) liesAhead(e *program.Expr) bool {
	if e.Op != program.OpRef || len(e.Var.Reads) != 1 || e.Var.Dims == 0 {
		return false
	}
	for k, sub := range e.Var.Reads[0].Subs {
		d := program.Difference(e.Args[k], sub)
		running := slices.IndexFunc(w.running, func(lp *loop) bool { return sub.Index == lp.index })
		if len(d.Parts) > 0 || running < 0 {
			return false
		} else if sign := d.Constant.Sign(); sign != 0 {
			return int64(sign)*w.running[running].step > 0
		}
	}
	return false
}

// bound comes once n is bound. A constraint that an action checks only later, as in a sweep, is checked here too.
func (w *writer) bound(n *program.Read, rest program.Block) {
	var checked []bounds.Source
	for _, next := range rest {
		if _, isAction := next.(program.Action); !isAction {
			break
		}
		program.Block{next}.Walk(func(inner program.Node) {
			if check, ok := inner.(*program.Check); ok {
				checked = append(checked, bounds.Source{Pos: check.Atom.Pos, Text: check.Atom.Text})
			} else if feed, ok := inner.(*program.Feed); ok && feed.Atom != nil {
				checked = append(checked, bounds.Source{Pos: feed.Atom.Pos, Text: feed.Atom.Text})
			}
		})
	}
	s := w.system.Reads[n.ID]
	w.moveTo(s.Region, s.At+1)
	w.require(w.closer.Deferred(s, checked), w.rejected)
	if s.Gates {
		w.require(w.closer.Viable(), w.rejected)
	}
	if n.Literal == nil {
		w.require(w.leadsToAims(n.Var, rest), w.rejected)
		w.moveTo(s.Region, s.At+1)
	}
}

func (w *writer) isOptional(n *program.Read) bool {
	if n.Var.Type != program.String {
		return false
	}
	if bounds.IsSymbol(n.Var) {
		return slices.Contains(n.Var.Words, "")
	}
	least, _ := w.closer.StaticRange(w.system.Reads[n.ID].Q)
	return least == 0
}

func (w *writer) literal(n *program.Read) {
	s, v := w.system.Reads[n.ID], w.literalValue(n)
	w.moveTo(s.Region, s.At)
	w.text(n.Literal.Text)
	switch s.Kind {
	case bounds.Length:
		w.learn(s.Q, w.Int(int64(len(n.Literal.Text))))
	case bounds.Symbol:
		w.learn(s.Q, v.f)
	default:
		w.learn(s.Q, w.Int(w.fitting(n.Literal.Num.Mul(s.Scale))))
	}
}

func (w *writer) value(n *program.Read, stated *limits) value {
	s, v := w.system.Reads[n.ID], n.Var
	w.moveTo(s.Region, s.At)
	switch {
	case w.facts.numerals[v.ID]:
		return w.writeNumeral(s)
	case s.Kind == bounds.Length:
		return w.writeString(s)
	case s.Kind == bounds.Symbol:
		return w.writeWord(s)
	}
	form, put, places := w.formOf(v), instruction{Op: register.PutInteger}, w.Int(int64(v.MaxPlaces))
	typed := bounds.Limits{stated.low, stated.high}
	if v.Width > register.MostPlaces {
		w.refuse("%s has too many digits for 64 bits", v.Name)
	} else if v.Width > 0 {
		put.Op, put.Data = register.PutDigits, int32(v.Width)
		typed = bounds.Limits{w.Max(stated.low, w.Int(0)), w.Min(stated.high, w.Plus(w.Pow(w.Int(10), w.Int(int64(v.Width))), -1))}
	}
	if v.MinPlaces < v.MaxPlaces {
		places = w.emitDraw(Draw{}, drawing{limits: bounds.Limits{w.Int(int64(v.MinPlaces)), places}, step: w.Int(1)})
	}
	if v.MaxPlaces > 0 {
		put.Op, put.B, put.Data = register.PutDecimal, w.reg(places), add(&w.code.Spellings, v.Spelling)
	}
	f := w.draw(s, typed, places)
	stated.applied, put.A = true, w.reg(f)
	w.putLater(put)
	return w.inForm(form, f, w.fine())
}

func (w *writer) putLater(put instruction) {
	w.unput = func() {
		w.startItem()
		w.onText(put)
	}
}

// staticLimits keep a symbol of its type.
func (w *writer) staticLimits(s *bounds.Site) bounds.Limits {
	low, high := w.closer.StaticRange(s.Q)
	return bounds.Limits{w.Int(low), w.Int(high)}
}

func (w *writer) writeWord(s *bounds.Site) value {
	letters, single := make([]int64, len(w.code.Symbols)), true
	for _, word := range bounds.WordsOf(s.Var) {
		if word == "" {
			w.refuse("%s may be an empty word", s.Var.Name)
		}
		letters[w.word(word).f.Value], single = int64(word[0]), single && len(word) == 1
		w.code.Margin += len(word)
	}
	if !single {
		letters = nil
	}
	f := w.draw(s, w.staticLimits(s), nil)
	w.putLater(instruction{Op: register.PutWord, A: w.reg(f), Data: add(&w.code.Tables, letters)})
	return value{register.Symbol, f, w.Int(1), w.fine()}
}

func (w *writer) writeNumeral(s *bounds.Site) value {
	if s.Linked {
		w.refuse("%s may not fit in 64 bits", s.Var.Name)
	}
	w.startItem()
	w.flush()
	r := w.result(1, instruction{Op: register.SpellNumeral, Data: add(&w.Draws, Draw{Site: s})})
	w.commit()
	w.unput = func() { w.onText(instruction{Op: register.PutString, A: r}) }
	return value{register.Numeral, w.stringInput(r), w.Int(1), w.fine()}
}

// writeString draws a length, and spells the string where it will stand.
func (w *writer) writeString(s *bounds.Site) value {
	pattern := s.Var.Pattern
	counts := w.counts(pattern)
	least, most := w.lengths(counts)
	all := slices.Clone(counts)
	if s.Chars != nil && s.IsMember() {
		w.refuse("%s is taken from a set, and has a constraint on its characters", s.Var.Name)
	}
	for _, trait := range s.Traits {
		if trait.Guard != nil || trait.Test.Op == program.OpIn || s.Chars != nil {
			w.refuse("%s is spelled to suit %s", s.Var.Name, trait.Test)
		}
		if trait.Test.Pattern != nil {
			all = append(all, w.counts(trait.Test.Pattern)...)
		}
	}
	length := w.draw(s, bounds.Limits{least, most}, nil)
	source, rejected := int32(len(w.Draws)-1), w.rejected

	// The text before the string is written once, although the string may be drawn again.
	put, blank := instruction{Op: register.PutString}, instruction{Op: register.Blank, B: w.reg(length), C: register.Zero}
	blank.Data = int32(min(length.Hi, math.MaxInt32))
	w.beforeRedraw(func() {
		if w.isOptional(s.Read) {
			w.flush()
			put.Op, put.D = register.PutOptional, w.lineRegister()
			blank.C = put.D
		} else {
			w.startItem()
			w.flush()
		}
	})
	w.rejected, put.A = rejected, w.result(1, blank)
	text := w.stringInput(put.A)
	if s.Chars != nil {
		w.spellCharacters(s, text, length)
	} else {
		w.emit(instruction{Op: register.Spell, A: put.A, Data: source, More: w.regs(all...), Else: w.rejected})
	}
	v := value{register.String, text, w.Int(1), w.fine()}
	if s.Traits != nil || s.IsMember() {
		w.require(w.matches(v, pattern).f, w.rejected)
	}
	w.unput = func() { w.onText(put) }
	return v
}

func (w *writer) spellCharacters(s *bounds.Site, text, length expr) {
	lp := w.characterLoop(s.Chars, text)
	lp.first, lp.count = w.Int(1), length
	w.commit()
	w.repeat(lp)
	w.moveTo(s.Region, s.At)
	w.settleAccounts()
}

// characterLoop draws a string's characters one by one. No action sees them until the string is whole, so the relations must.
func (w *writer) characterLoop(n *bounds.Loop, text expr) *loop {
	if w.at = n.Text.Read.Pos; len(n.Text.Var.Pattern.Classes) > 1 {
		w.refuse("%s has several classes, and a constraint on its characters", n.Text.Var.Name)
	}
	lp, char := &loop{index: w.system.Position, step: 1}, n.Body.Sites[0]
	lp.body = func() {
		f := w.draw(char, w.staticLimits(char), nil)
		w.require(w.closer.Possible(char.Q, false), w.rejected)
		w.emit(instruction{Op: register.SetLetter, A: w.reg(text), B: lp.indexRegister, C: w.reg(f)})
		w.commit()
	}
	w.spelling, w.characters[lp] = text, n
	return lp
}

func (w *writer) choose(n *program.Choice, targets []label) []label {
	choice := register.Choice{Source: n, Targets: slices.Clone(targets)}
	for _, alt := range n.Alts {
		choice.Weights, choice.Total = append(choice.Weights, uint64(alt.Weight)), choice.Total+uint64(alt.Weight)
	}
	choice.Even = choice.Total > 0 && slices.Min(choice.Weights) == slices.Max(choice.Weights)
	id := add(&w.code.Choices, choice)
	excluded := w.result(1, instruction{Op: register.Pick, Data: id})
	w.excluded[n] = excluded
	rejected := make([]label, len(targets))
	for k := range targets {
		rejected[k] = w.aside(instruction{Op: register.Repick, A: excluded, B: w.constant(int64(k)), Data: id})
	}
	return rejected
}

func (w *writer) passes(n *program.Loop, from, to expr) (least, most expr) {
	own := w.system.Loops[n.ID]
	if _, most := w.closer.StaticRange(own.Count); most == math.MaxInt64 {
		w.refuse("nothing bounds its passes")
	}
	w.moveTo(own.Body.Parent, own.At)
	count := w.draw(own.Open, bounds.Limits{from, to}, nil)
	w.commit()
	return count, count
}

func (w *writer) goOn(*program.Loop, bool, label) bool { return true }

// done learns what a let or an aggregate has come to.
func (w *writer) done(n program.Node) {
	if assign, ok := n.(*program.Assign); ok && w.system.Lets[assign] != nil {
		s, v := w.system.Lets[assign], w.variableValue(w.latest(assign.Var))
		if w.moveTo(s.Region, s.At); v.absent.Is(0) && v.over.Is(1) && assign.Var.Let.Kind == program.Whole {
			w.closer.Learn(s.Q, bounds.Exactly(v.f))
			w.require(w.closer.Possible(s.Q, true), w.rejected)
			w.settleAccounts()
		}
	}
	for _, total := range w.system.Values[n] {
		v := w.variableValue(w.aggregate(total.Aggregate))
		if scale, fits := total.Scale.Int64(); fits && v.over.Is(scale) {
			before := w.closer.Limits(total.Q)
			w.closer.Learn(total.Q, bounds.Limits{w.Select(v.absent, before[bounds.Low], v.f), w.Select(v.absent, before[bounds.High], v.f)})
		}
	}
}
