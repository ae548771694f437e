package match

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// summarize returns an observer that adds to s what the matcher itself reads, and passes each event on to next.
func summarize(p *program.Program, s *reach.Summary, next func(*Event)) func(*Event) {
	latest := make([]num.Num, len(p.Vars))
	return func(e *Event) {
		add := func(aspect reach.Aspect, v num.Num) { s.Add(reach.Key{Node: e.Node, Aspect: aspect}, v) }
		switch n := e.Node.(type) {
		case *program.Read:
			add(reach.Value, e.Num)
			latest[n.Var.ID] = e.Num
			if k := reach.Position(p, n.Var, reach.Member{Num: e.Num, Word: e.Text}); k >= 0 {
				s.AddMembers(n.Var, 1<<k)
			}
		case *program.Check:
			if !reach.IsWatched(n) {
				break
			}
			slack := e.Right.Sub(e.Left)
			add(reach.Left, e.Left)
			add(reach.Right, e.Right)
			add(reach.Slack, slack)
			if left := n.Test.Args[0]; left.Builtin == builtin.Abs && reach.IsLatest(left.Args[0]) {
				sign := latest[left.Args[0].Var.ID].Sign()
				if sign <= 0 {
					add(reach.SlackBelowZero, slack)
				}
				if sign >= 0 {
					add(reach.SlackAboveZero, slack)
				}
			}
		case *program.If, *program.Choice:
			if e.Kind == Opened {
				add(reach.Branch(int(e.Index)), num.Int(1))
			}
		case *program.Loop:
			if e.Kind == Closed && n.Open {
				add(reach.Value, num.Int(e.Index))
			}
		}
		if next != nil {
			next(e)
		}
	}
}
