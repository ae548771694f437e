package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Reader is the code that reads a loop's passes.
type Reader struct {
	Code   *register.Code
	Probes []Probe
	// Strict means that a lenient reading of the same text could differ, as where a line may be empty.
	Strict bool
	// Doubts are the places at which some valid lines bail, as where their first bytes do not tell how to read them.
	Doubts []Obstacle
}

// ReaderOf lowers n. It checks all that the author stated, and uses no derived bound.
// With watch, the code also keeps what package reach asks for.
func ReaderOf(p *program.Program, n *program.Loop, watch bool) (lowered *Reader, obstacle *Obstacle) {
	obstacle = attempt(func() {
		l := newLowerer(p)
		r := newReader(l)
		if l.side = r; watch {
			l.watcher = &watcher{lowerer: l}
		}
		lp := l.layoutLoop(n)
		if n.Open {
			lp.optional = l.input(register.Optional, 0, machine.Unlimited)
		}
		l.outerLoop(lp)
		r.Code, r.Probes, lowered = l.finish(n.Body), l.watcher.list(), &r.Reader
		r.Code.Margin, r.Code.Follow = 0, new(r.follows.next.Again(n).Or(r.follows.next.After(n)).Bytes)
	})
	return lowered, obstacle
}

type reader struct {
	*lowerer
	Reader
	unwatched
	follows *follows
}

// follows is what can come after each part of a program.
type follows struct {
	next, anywhere *follow.Sets
	rests          map[program.Node]*rest
}

func newReader(l *lowerer) *reader {
	l.textOp, l.spaceOp = register.ReadText, register.ReadSpace
	return &reader{lowerer: l, follows: program.Derived(l.program, func(p *program.Program) *follows {
		return &follows{follow.AfterText(p), follow.Anywhere(p), restsOf(p)}
	})}
}

// isOptional reports whether the string is read as one that may be empty. One whose least length is only 0 at times bails at those.
func (r *reader) isOptional(n *program.Read) bool {
	if p := n.Var.Pattern; p != nil && p.Classes != nil {
		return !slices.ContainsFunc(p.Classes, func(c *program.Class) bool { return c.Min.Op != program.OpNumber || c.Min.Num.Sign() > 0 })
	}
	return follow.OfRead(n).Empty
}

func (r *reader) literal(n *program.Read) {
	if n.Literal.Text == "" {
		r.refuse("%s is an empty literal", n.Var.Name)
	}
	r.checkPlain(n.Literal.Text)
	r.startItem()
	length := min(len(n.Literal.Text), register.MostText)
	r.onText(instruction{Op: register.ReadLiteral, Text: register.NewText(n.Literal.Text[:length])})
	r.pending = n.Literal.Text[length:]
}

func (r *reader) value(n *program.Read, stated *limits) value {
	v, after := n.Var, r.follows.next.After(n).Bytes
	switch {
	case v.Type != program.String:
		r.startItem()
		return r.inForm(r.formOf(v), r.readNumber(n, stated, after), r.fine())
	case bounds.IsSymbol(v):
		r.startItem()
		return value{register.Symbol, r.readSymbol(v, after), r.Int(1), r.fine()}
	}
	return value{register.String, r.readString(n, after), r.Int(1), r.fine()}
}

func (r *reader) readNumber(n *program.Read, stated *limits, after byteset.Set) expr {
	v, in := n.Var, instruction{A: r.fresh(1)}
	runsOn, width := after.Meets(byteset.Digits()), v.Width
	switch {
	case width == 1:
		in.Op, in.Data = register.ReadLetter, add(&r.code.Tables, byteTable(func(b byte) int64 {
			return max(int64(strings.IndexByte("0123456789", b)), -1)
		}))
	case width > register.MostPlaces:
		r.refuse("%s has too many digits for 64 bits", v.Name)
	case width > 0:
		in.Op, in.Data = register.ReadDigits, int32(width)
	case v.MinPlaces < max(v.MaxPlaces, 1) && (runsOn || v.MaxPlaces > 0 && after.Has('.')):
		r.refuse("what follows %s could be taken for more of it", v.Name)
	case r.facts.numerals[v.ID]:
		in.Op = register.ReadNumeral
		r.onText(in)
		return r.stringInput(in.A)
	case v.MaxPlaces > 0:
		in.Op, in.Data = register.ReadDecimal, add(&r.code.Spellings, v.Spelling)
	default:
		in.Op, in.B, in.C = register.ReadInteger, r.reg(stated.low), r.reg(stated.high)
		if r.facts.wide[v.ID] && (stated.low.Lo == math.MinInt64 || stated.high.Hi == math.MaxInt64) {
			r.Doubts = append(r.Doubts, Obstacle{n.Pos, v.Name + " may not fit in 64 bits"})
		}
	}
	r.onText(in)
	if stated.applied = true; in.Op != register.ReadInteger && len(stated.checks) > 0 {
		r.emit(instruction{Op: register.RequireWithin, A: in.A, B: r.reg(stated.low), C: r.reg(stated.high)})
	}
	return r.input(in.A, min(stated.low.Lo, stated.high.Hi), stated.high.Hi)
}

func byteTable(of func(byte) int64) []int64 {
	table := make([]int64, 256)
	for b := range table {
		table[b] = of(byte(b))
	}
	return table
}

func (r *reader) readSymbol(v *program.Var, after byteset.Set) expr {
	words, alphabet, in := bounds.WordsOf(v), follow.Alphabet(v), instruction{A: r.fresh(1)}
	rank := func(word string) int64 { return r.word(word).f.Value }
	length := len(words[0])
	for _, word := range words {
		if r.checkPlain(word); word == "" {
			r.refuse("%s may be an empty word", v.Name)
		} else if len(word) != length {
			length = 0
		}
	}
	r.Strict = r.Strict || alphabet.Has(' ') || alphabet.Has('\t')
	switch {
	case length == 1:
		in.Op, in.Data = register.ReadLetter, add(&r.code.Tables, byteTable(func(b byte) int64 {
			if !alphabet.Has(b) {
				return -1
			}
			return rank(string(rune(b)))
		}))
	case length == 0 && alphabet.Meets(after):
		r.refuse("what follows %s could be taken for more of it", v.Name)
	default:
		list := &register.Words{Alphabet: alphabet.Scanner(), Length: length}
		for _, word := range words {
			list.ByFirst[word[0]] = append(list.ByFirst[word[0]], rank(word))
		}
		in.Op, in.Data = register.ReadWord, add(&r.code.Words, list)
	}
	r.onText(in)
	return r.input(in.A, rank(words[0]), rank(words[len(words)-1]))
}

// readString takes the longest run of the string's alphabet, which must be the only way to read it.
func (r *reader) readString(n *program.Read, after byteset.Set) expr {
	v, alphabet := n.Var, follow.Alphabet(n.Var)
	if alphabet.Meets(after) && v.FixedLength() == nil {
		r.refuse("what follows %s could be taken for more of it", machine.ElementName(v, nil))
	}
	counts := r.counts(v.Pattern)
	least, most := r.lengths(counts)
	in := instruction{Op: register.ReadString, A: r.fresh(1), B: r.reg(least), C: r.reg(most), Data: add(&r.code.Sets, register.NewSet(alphabet))}
	r.Strict = r.Strict || alphabet.Has(' ') || alphabet.Has('\t') || alphabet.Has('\r')
	if !r.isOptional(n) {
		r.startItem()
	} else if r.Strict = true; alphabet.Has(' ') && (r.line.dynamic || r.line.Spacing == register.Due) || alphabet.Meets(r.follows.anywhere.After(n).Bytes) {
		r.refuse("%s may be empty, and what follows could be taken for it", machine.ElementName(v, nil))
	} else {
		r.flush()
		in.Op, in.D = register.ReadOptional, r.lineRegister()
	}
	r.onText(in)
	text := r.stringInput(in.A)
	if len(v.Pattern.Classes) != 1 {
		r.require(r.matches(value{register.String, text, r.Int(1), r.fine()}, v.Pattern).f, bail)
	}
	return text
}

func (r *reader) choose(n *program.Choice, targets []label) []label {
	ways := make([]*rest, len(n.Alts))
	for k, alt := range n.Alts {
		ways[k] = &rest{nodes: alt.Body, next: r.follows.rests[n]}
	}
	if !r.selectAmong(ways, targets) {
		r.Doubts = append(r.Doubts, Obstacle{n.Pos, "its alternatives can start alike"})
	}
	return make([]label, len(targets))
}

func (r *reader) passes(_ *program.Loop, from, to expr) (least, most expr) { return from, to }

func (r *reader) goOn(n *program.Loop, first bool, exit label) bool {
	again, goOn := &rest{nodes: n.Body, next: &rest{loop: n, next: r.follows.rests[n]}}, r.newLabel()
	if !first {
		again = &rest{nodes: n.Between, next: again}
	}
	clear := r.selectAmong([]*rest{again, r.follows.rests[n]}, []label{goOn, exit})
	if r.place(goOn); !clear && !first {
		r.Doubts = append(r.Doubts, Obstacle{n.Pos, "a pass can start like what follows the last"})
	}
	return clear
}

// selectAmong emits a Switch, and reports whether no text can fit two of its ways.
func (r *reader) selectAmong(ways []*rest, targets []label) (clear bool) {
	prefixes, longest := make([]prefix, len(ways)), 0
	for k, way := range ways {
		prefixes[k] = prefixOf(way, r.line)
		longest = max(longest, len(prefixes[k]))
		r.Strict = r.Strict || !prefixes[k].isRigid(r.line.dynamic || r.line.Spacing == register.Fresh)
	}
	clear = true
	for k, p := range prefixes {
		clear = clear && !slices.ContainsFunc(prefixes[:k], p.overlaps)
	}
	selector := register.Selector{Allowed: make([][256]uint64, longest), Targets: slices.Clone(targets)}
	for at := range selector.Allowed {
		for b := range 256 {
			for k, p := range prefixes {
				if at >= len(p) || p[at].Has(byte(b)) {
					selector.Allowed[at][b] |= 1 << k
				}
			}
		}
	}
	r.emit(instruction{Op: register.Switch, Data: add(&r.code.Switches, selector)})
	return clear
}

// unwatched is a side that needs to be told of nothing.
type unwatched struct{}

func (unwatched) watchFork(program.Node) forkWatcher { return unwatchedFork{} }
func (unwatched) watchLoop(*loop) loopWatcher        { return unwatchedLoop{} }
func (unwatched) bound(*program.Read, program.Block) {}
func (unwatched) done(program.Node)                  {}

type unwatchedFork struct{}

func (unwatchedFork) enter(int) {}
func (unwatchedFork) leave()    {}
func (unwatchedFork) end()      {}

type unwatchedLoop struct{}

func (unwatchedLoop) start(label) {}
func (unwatchedLoop) enter()      {}
func (unwatchedLoop) leave()      {}
func (unwatchedLoop) end()        {}
