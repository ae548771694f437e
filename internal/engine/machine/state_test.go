package machine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// ruleWithArray is a recursive rule whose frame holds an array of strings.
func ruleWithArray() (*program.Program, *program.Read, *program.Index) {
	file := &program.Scope{}
	rule := &program.Rule{}
	rule.Scope = &program.Scope{ID: 1, Parent: file, Depth: 1, Rule: rule}
	index := &program.Index{}
	v := &program.Var{Scope: rule.Scope, Dims: 1, Type: program.String, Keep: program.KeepAll}
	read := &program.Read{Var: v, Subs: []*program.Expr{program.IndexRef(index)}}
	return &program.Program{
		Rules: []*program.Rule{rule}, Scopes: []*program.Scope{file, rule.Scope},
		Indices: []*program.Index{index}, Vars: []*program.Var{v}, Reads: []*program.Read{read},
	}, read, index
}

// The model copies all frames at each mark. The key -1 holds the latest value.
func TestMarksAndFramesAgreeWithCopying(t *testing.T) {
	p, read, index := ruleWithArray()
	code, scope := For(p), p.Scopes[1]
	const size = 4
	elements := map[int64]func(*State) ([]byte, Status){}
	for i := int64(-1); i < size; i++ {
		elements[i] = code.Text(&program.Expr{Op: program.OpRef, Kind: program.Textual, Var: read.Var, Args: []*program.Expr{program.Int(i)}, Current: i < 0})
	}
	type frames = []map[int64]string
	clone := func(f frames) frames { return compileAll(f, maps.Clone) }
	s := code.NewState()
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		s.Reset()
		want := frames{{}}
		var marks []Mark
		var then []frames
		for step := range 80 {
			switch k, top := random.IntN(len(marks)+1), want[len(want)-1]; random.IntN(8) {
			case 0:
				marks, then = append(marks, s.Mark()), append(then, clone(want))
			case 1:
				if k < len(marks) {
					s.Undo(marks[k])
					want, marks, then = clone(then[k]), marks[:k+1], then[:k+1]
				}
			case 2:
				if k < len(marks) {
					s.Release(marks[k])
					marks, then = marks[:k], then[:k]
				}
			case 3:
				s.Enter(scope)
				want = append(want, map[int64]string{})
			case 4:
				if len(want) > 1 {
					s.Leave(scope)
					want = want[:len(want)-1]
				}
			default:
				i, text := random.Int64N(size), fmt.Sprint(step)
				s.SetIndex(index, i)
				s.BindText(read, []byte(text))
				top[i], top[-1] = text, text
			}
			for _, i := range slices.Sorted(maps.Keys(elements)) {
				got, status := elements[i](s)
				if text, bound := want[len(want)-1][i]; bound != (status == OK) || bound && string(got) != text {
					t.Fatalf("seed %d, step %d: element %d is %q with status %d, want %q", seed, step, i, got, status, text)
				}
			}
		}
	}
}

func TestTrailStaysShortUnderAnOuterMark(t *testing.T) {
	p, read, index := ruleWithArray()
	read.Var.Type = program.Integer
	s := For(p).NewState()
	s.Mark()
	for i := range int64(10_000) {
		m := s.Mark()
		s.SetIndex(index, i)
		s.BindNumber(read, num.Int(i))
		s.Release(m)
	}
	journal := s.slots[s.code.columns[0]].store.(*column).journal
	if len(s.trail) > len(s.slots) || len(journal) > 1 {
		t.Errorf("the trail has %d entries and the journal %d", len(s.trail), len(journal))
	}
}
