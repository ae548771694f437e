package match

import (
	"bytes"
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Step is a node of the layout as one input uses it. Actions have none.
type Step struct {
	Node       program.Node // a *Text, *Gap, *Read, *Loop, *If, *Choice or *Call
	Start, End int
	Text       string  // of a Text or a Read
	Num        num.Num // of a Read; a string's is its length
	Subs       []int64 // of a Read, or the arguments of a Call
	Alt        int     // of a Choice; for an If, 0 is Then and 1 is Else
	Body       []*Step // of an If, a Choice or a Call
	Passes     []*Pass // of a Loop
}

// Pass is one pass of a loop, without the loop's Between.
type Pass struct {
	Index      int64
	Start, End int
	Body       []*Step
}

// Derive returns a derivation of a valid input, or Run's error. It takes some
// 400 bytes of memory for each value.
func Derive(ctx context.Context, p *program.Program, input []byte) ([]*Step, error) {
	var root Step
	// Each open step has the list that now grows in it, which is nil between passes.
	type level struct {
		step *Step
		body *[]*Step
	}
	open := []level{{&root, &root.Body}}
	err := Run(ctx, p, bytes.NewReader(input), Options{Observe: func(e *Event) {
		top := &open[len(open)-1]
		switch e.Kind {
		case Printed, Bound, Opened:
			if top.body == nil {
				return
			}
			step := &Step{Node: e.Node, Start: int(e.Start), End: int(e.End), Text: e.Text, Num: e.Num, Subs: e.Subs, Alt: int(e.Index)}
			*top.body = append(*top.body, step)
			if _, isLoop := e.Node.(*program.Loop); isLoop {
				open = append(open, level{step, nil})
			} else if e.Kind == Opened {
				open = append(open, level{step, &step.Body})
			}
		case Closed:
			top.step.End = int(e.End)
			open = open[:len(open)-1]
		case PassOpened:
			pass := &Pass{Index: e.Index, Start: int(e.Start)}
			top.step.Passes, top.body = append(top.step.Passes, pass), &pass.Body
		case PassClosed:
			top.step.Passes[len(top.step.Passes)-1].End, top.body = int(e.End), nil
		}
	}})
	if err != nil {
		return nil, err
	}
	return root.Body, nil
}

// Print returns the input that a derivation spells, whether or not it is valid.
// It reads only Node, Body, Passes and the Text of a Read.
func Print(steps []*Step) []byte {
	var p printer
	p.steps(steps)
	if p.used() {
		p.text("\n")
	}
	return p.out
}

type printer struct {
	out []byte
	due bool
}

func (p *printer) used() bool { return len(p.out) > 0 && p.out[len(p.out)-1] != '\n' }

func (p *printer) text(text string) {
	if text == "" {
		return
	}
	if p.due && text != "\n" {
		p.out = append(p.out, ' ')
	}
	p.out, p.due = append(p.out, text...), false
}

func (p *printer) fixed(n program.Node) {
	switch n := n.(type) {
	case *program.Text:
		p.text(n.Value)
	case *program.Gap:
		p.due = p.used()
	}
}

func (p *printer) steps(steps []*Step) {
	for _, step := range steps {
		switch n := step.Node.(type) {
		case *program.Read:
			p.text(step.Text)
		case *program.Loop:
			for i, pass := range step.Passes {
				if i > 0 {
					n.Between.Walk(p.fixed)
				}
				p.steps(pass.Body)
			}
		default:
			p.fixed(n)
			p.steps(step.Body)
		}
	}
}
