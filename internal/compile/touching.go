package compile

import (
	regex "regexp/syntax"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// A start is what a piece of the layout can begin with, as far as it matters to
// a number just before it.
type start uint8

const (
	startsDigit start = 1 << iota
	startsPoint
	startsNothing // it can be empty
)

func (s start) then(next start) start {
	if s&startsNothing != 0 {
		return s&^startsNothing | next
	}
	return s
}

// touching finds the numbers that could run into what follows them.
type touching struct {
	first, follow map[*program.Rule]start
	changed       bool
	reads         []*program.Read
}

func touchingReads(body block) []*program.Read {
	t := &touching{first: map[*program.Rule]start{}, follow: map[*program.Rule]start{}, changed: true}
	for rules := listRules(body); t.changed; {
		t.changed = false
		t.visit(body, 0)
		for _, r := range rules {
			t.widen(t.first, r, t.ofBlock(r.Body))
			t.visit(r.Body, t.follow[r])
		}
	}
	return t.reads
}

func (t *touching) widen(of map[*program.Rule]start, r *program.Rule, s start) {
	if s&^of[r] != 0 {
		of[r], t.changed = of[r]|s, true
	}
}

// visit goes through b backwards, given what can follow it.
func (t *touching) visit(b block, next start) {
	for _, n := range slices.Backward(b) {
		switch n := n.(type) {
		case *program.Read:
			v := n.Var
			endsByItself := n.Literal != nil || v.Type == program.String || v.Width > 0 || v.MinPlaces > 0 && v.MinPlaces == v.MaxPlaces
			if !endsByItself && (next&startsDigit != 0 || next&startsPoint != 0 && v.MinPlaces == 0 && v.MaxPlaces > 0) && !slices.Contains(t.reads, n) {
				t.reads = append(t.reads, n)
			}
		case *program.Call:
			t.widen(t.follow, n.Rule, next)
		case *program.Loop:
			t.visitLoop(n, next)
		default:
			for _, inner := range innerBlocks(n) {
				t.visit(*inner, next)
			}
		}
		next = t.ofNode(n).then(next)
	}
}

// passesOf returns the body of the pass at which a loop's index is lowest, and that of the others.
func passesOf(l *program.Loop) (lowest, others block) {
	if len(l.Body) == 1 {
		if n, ok := l.Body[0].(*program.If); ok && n.Cond.Op == program.OpEq && n.Cond.Args[0].Index == l.Index && program.Same(n.Cond.Args[1], loopBound(l.Index, false)) {
			return n.Then, n.Else
		}
	}
	return l.Body, l.Body
}

func (t *touching) visitLoop(l *program.Loop, next start) {
	lowest, others := passesOf(l)
	again := t.ofBlock(others)
	if l.Down {
		again |= t.ofBlock(lowest)
	}
	if again = t.ofBlock(l.Between).then(again) &^ startsNothing; l.To != nil && atLeast(loopBound(l.Index, false), l.To, 0) {
		again = 0
	}
	t.visit(others, again|next)
	if len(l.Body) == 1 && (len(lowest) != 1 || lowest[0] != l.Body[0]) {
		if l.Down {
			again = 0
		}
		t.visit(lowest, again|next)
	}
}

func (t *touching) ofBlock(b block) start {
	s := startsNothing
	for _, n := range b {
		if s = s.then(t.ofNode(n)); s&startsNothing == 0 {
			break
		}
	}
	return s
}

func (t *touching) ofNode(n program.Node) start {
	var s start
	switch n := n.(type) {
	case *program.Text:
		return startOf(n.Value)
	case *program.Read:
		return startOfRead(n)
	case *program.Call:
		return t.first[n.Rule]
	case *program.Loop:
		lowest, others := passesOf(n)
		if s = t.ofBlock(lowest); n.Down || s&startsNothing != 0 {
			s |= t.ofBlock(others) &^ startsNothing
		}
		if n.Open && !atLeast(n.From, program.Int(1), 0) || !n.Open && !atLeast(n.To, n.From, 0) {
			s |= startsNothing
		}
		return s
	}
	// A Gap after a number prints a space, or ends the line.
	for _, inner := range innerBlocks(n) {
		s |= t.ofBlock(*inner)
	}
	return s
}

func startOf(text string) start {
	if text == "" {
		return startsNothing
	}
	return startOfAny(text[:1])
}

func startOfAny(chars string) start {
	var s start
	if strings.ContainsAny(chars, "0123456789") {
		s = startsDigit
	}
	if strings.Contains(chars, ".") {
		s |= startsPoint
	}
	return s
}

func startOfRead(n *program.Read) start {
	var s start
	switch v := n.Var; {
	case n.Literal != nil:
		return startOf(n.Literal.Text)
	case v.Type != program.String:
		return startsDigit
	case v.Pattern == nil:
		for _, word := range v.Words {
			s |= startOf(word)
		}
	case v.Pattern.Classes == nil:
		return startOfRegex(v.Pattern.Regex)
	default:
		s = startsNothing
		for _, class := range v.Pattern.Classes {
			own := startOfAny(class.Chars)
			if !atLeast(class.Min, program.Int(1), 0) {
				own |= startsNothing
			}
			s = s.then(own)
		}
	}
	return s
}

func startOfRegex(source string) start {
	tree, err := regex.Parse(source, regex.Perl)
	if err != nil {
		return 0
	}
	prog, err := regex.Compile(tree.Simplify())
	if err != nil {
		return 0
	}
	var s start
	seen := make([]bool, len(prog.Inst))
	for stack := []uint32{uint32(prog.Start)}; len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := prog.Inst[pc]; inst.Op {
		case regex.InstMatch:
			s |= startsNothing
		case regex.InstAlt, regex.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case regex.InstCapture, regex.InstEmptyWidth, regex.InstNop:
			stack = append(stack, inst.Out)
		case regex.InstFail:
		default:
			for _, r := range ".0123456789" {
				if inst.MatchRune(r) {
					s |= startOf(string(r))
				}
			}
		}
	}
	return s
}
