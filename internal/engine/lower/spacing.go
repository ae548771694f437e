package lower

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// spacing is the state of the line. Where that is known here, a gap becomes
// fixed text. Where it is not, the register Line has it.
type spacing struct {
	register.Spacing
	dynamic bool
	// moves set Line where the state stopped being known. They stay dormant unless it is asked for.
	moves []*line
}

// spacer gathers fixed text, so that it takes few instructions.
type spacer struct {
	line    spacing
	pending string
	// last is the latest instruction on the text, while nothing stands between it and pending.
	last *line
	// unput puts a value that has been drawn, once the actions after it have passed.
	unput           func()
	textOp, spaceOp register.Op
}

// endItem comes after the actions that can reject a value.
func (l *lowerer) endItem() {
	if put := l.unput; put != nil {
		l.unput = nil
		put()
		l.commit()
	}
}

func (l *lowerer) text(text string) {
	switch text {
	case "":
	case "\n":
		l.pending, l.line = l.pending+text, spacing{}
	default:
		l.checkPlain(text)
		l.startItem()
		l.pending += text
	}
}

func (l *lowerer) checkPlain(text string) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' }) {
		l.refuse("%q is not printable ASCII", text)
	}
}

func (l *lowerer) gap() {
	if l.line.dynamic {
		l.flush()
		line := l.input(l.lineRegister(), int64(register.Fresh), int64(register.Due))
		l.move(register.Line, l.Select(l.Equal(line, l.Int(int64(register.Fresh))), line, l.Int(int64(register.Due))))
		l.commit()
	} else if l.line.Spacing == register.Used {
		l.line.Spacing = register.Due
	}
}

// startItem passes the space that is due before an item that is not empty.
func (l *lowerer) startItem() {
	if l.line.dynamic {
		l.onText(instruction{Op: l.spaceOp, A: l.lineRegister()})
	} else if l.line.Spacing == register.Due {
		l.pending += " "
	}
	l.line = spacing{Spacing: register.Used}
}

// lineRegister makes sure that Line has the state of the line, which is dynamic from here on.
func (l *lowerer) lineRegister() register.Register {
	if !l.line.dynamic {
		l.move(register.Line, l.Int(int64(l.line.Spacing)))
	}
	for _, move := range l.line.moves {
		move.dormant = false
	}
	l.line = spacing{dynamic: true}
	return register.Line
}

// onText emits an instruction that reads or writes.
func (l *lowerer) onText(in instruction) {
	l.flush()
	l.last = l.emit(in)
	l.code.Margin += register.MostPerInteger + register.MostPlaces
	l.commit()
}

// flush emits the pending text.
func (l *lowerer) flush() {
	for text := l.pending; text != ""; text = text[1:] {
		if l.last == nil || l.last.After != 0 {
			length := min(strings.IndexByte(text[:len(text)-1]+"\n", '\n'), register.MostText)
			l.last = l.emit(instruction{Op: l.textOp, Text: register.NewText(text[:length])})
			text = text[length:]
		}
		l.last.After = text[0]
		l.commit()
	}
	l.code.Margin += len(l.pending)
	l.pending = ""
}

// leave ends a stretch of code that others join, and returns the state of its line.
func (l *lowerer) leave() spacing {
	l.flush()
	state := l.line
	if l.last = nil; !state.dynamic {
		move := l.move(register.Line, l.Int(int64(state.Spacing)))
		move.dormant, state.moves = true, []*line{move}
	}
	return state
}

// merge returns the state of the line where stretches join.
func merge(lines ...spacing) spacing {
	if !slices.ContainsFunc(lines, func(s spacing) bool { return s.dynamic || s.Spacing != lines[0].Spacing }) {
		return spacing{Spacing: lines[0].Spacing}
	}
	merged := spacing{dynamic: true}
	for _, s := range lines {
		merged.moves = append(merged.moves, s.moves...)
	}
	return merged
}

// opening says how a block starts.
type opening uint8

const (
	mayBeEmpty opening = iota
	withItem           // which is not empty, and so takes the space that is due
	withOther          // it is not empty, but may start with a gap or a newline
)

// openingOf looks at a block, given which of its reads may be empty.
func openingOf(nodes program.Block, optional func(*program.Read) bool) opening {
	plain := true // nothing so far can touch the line
	for _, n := range nodes {
		var own opening
		switch n := n.(type) {
		case program.Action:
			continue
		case *program.Text:
			if own = withItem; n.Value == "\n" {
				own = withOther
			}
		case *program.Read:
			if n.Literal != nil && n.Literal.Text != "" || n.Literal == nil && !optional(n) {
				own = withItem
			}
		case *program.If:
			own = both(openingOf(n.Then, optional), openingOf(n.Else, optional))
		case *program.Choice:
			own = withItem
			for _, alt := range n.Alts {
				own = both(own, openingOf(alt.Body, optional))
			}
		case *program.Dead:
			own = withItem
		}
		if own == withItem && plain {
			return withItem
		} else if own != mayBeEmpty {
			return withOther
		}
		plain = false
	}
	return mayBeEmpty
}

func both(a, b opening) opening {
	switch {
	case a == b:
		return a
	case a == mayBeEmpty || b == mayBeEmpty:
		return mayBeEmpty
	}
	return withOther
}
