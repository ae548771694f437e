package mutate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// A Result is the fate of each mutant, in the order of the source.
type Result struct {
	Tests                      []*Test
	Killed, Survivors, Unbuilt []mutant.Mutant
}

// A Tally counts mutants that build.
type Tally struct {
	Operator mutant.Operator `json:"operator,omitempty"`
	Mutants  int             `json:"mutants"`
	Killed   int             `json:"killed"`
	Score    float64         `json:"score"` // 1 if there are no mutants
}

func tally(operator mutant.Operator, killed, survived int) Tally {
	t := Tally{operator, killed + survived, killed, 1}
	if t.Mutants > 0 {
		t.Score = float64(killed) / float64(t.Mutants)
	}
	return t
}

// Percent rounds the score down, so that only a perfect one reads 100%.
func (t Tally) Percent() string {
	if t.Mutants == 0 {
		return "100%"
	}
	return fmt.Sprintf("%g%%", float64(1000*t.Killed/t.Mutants)/10)
}

// Total returns the mutation score.
func (r *Result) Total() Tally { return tally("", len(r.Killed), len(r.Survivors)) }

// ByOperator returns the score of each operator that made a mutant.
func (r *Result) ByOperator() []Tally {
	tallies := []Tally{}
	for _, operator := range mutant.Operators() {
		count := func(mutants []mutant.Mutant) (n int) {
			for _, m := range mutants {
				if m.Operator == operator {
					n++
				}
			}
			return n
		}
		if t := tally(operator, count(r.Killed), count(r.Survivors)); t.Mutants > 0 {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

// Add records a new test and the survivors that it kills.
func (r *Result) Add(t *Test, killed []mutant.Mutant) {
	r.Tests = append(r.Tests, t)
	r.Killed = append(r.Killed, killed...)
	slices.SortFunc(r.Killed, func(a, b mutant.Mutant) int { return a.ID - b.ID })
	r.Survivors = slices.DeleteFunc(slices.Clone(r.Survivors), func(m mutant.Mutant) bool { return slices.Contains(killed, m) })
}

// CheckerFailures counts the outputs of mutants on which the checker itself
// failed. None of them counts as a kill.
func (s *Subject) CheckerFailures() int { return int(s.checkerFailures.Load()) }

// Score builds the mutants and runs each until a test kills it. It returns a
// *FailsError if the original fails a test.
func (s *Subject) Score(ctx context.Context, stored []testset.Test) (*Result, error) {
	tests, err := s.admitAll(ctx, stored)
	if err != nil {
		return nil, err
	}
	wanted := s.share()
	if s.built, err = s.build(ctx, s.chosen(), wanted); err != nil {
		return nil, err
	}
	result := &Result{Tests: tests}
	order := &ranking{tests: tests, records: map[*Test]record{}}
	return result, s.sortOut(ctx, wanted, result, func(ctx context.Context, m mutant.Mutant) (fate, error) {
		if _, ok := s.built[m.ID]; !ok {
			return unbuilt, nil
		}
		for _, t := range order.forMutant(m) {
			kills, err := s.Kills(ctx, t, m)
			order.note(t, m, kills)
			if kills || err != nil {
				return fateIf(kills), err
			}
		}
		return survived, nil
	})
}

// share returns the mutants of this shard.
func (s *Subject) share() (wanted []mutant.Mutant) {
	all := s.chosen()
	for i := range s.options.Shard.Below(len(all)) {
		wanted = append(wanted, all[i])
	}
	return wanted
}

type fate uint8

const (
	unbuilt fate = iota
	killed
	survived
)

func fateIf(isKilled bool) fate {
	if isKilled {
		return killed
	}
	return survived
}

// sortOut files each mutant in result, by its fate.
func (s *Subject) sortOut(
	ctx context.Context, mutants []mutant.Mutant, result *Result, fateOf func(context.Context, mutant.Mutant) (fate, error),
) error {
	bar := progress.Start("running mutants", len(mutants))
	defer bar.Done()
	lists := [...]*[]mutant.Mutant{unbuilt: &result.Unbuilt, killed: &result.Killed, survived: &result.Survivors}
	return parallel.Ordered(ctx, s.options.Jobs, slices.Values(mutants), func(ctx context.Context, m mutant.Mutant) (fate, error) {
		defer bar.Add(1)
		return fateOf(ctx, m)
	}, func(m mutant.Mutant, f fate) error {
		*lists[f] = append(*lists[f], m)
		return nil
	})
}

func (s *Subject) admitAll(ctx context.Context, stored []testset.Test) ([]*Test, error) {
	bar := progress.Start("running the original", len(stored))
	defer bar.Done()
	return parallel.Map(ctx, s.options.Jobs, stored, func(ctx context.Context, t testset.Test) (*Test, error) {
		defer bar.Add(1)
		return s.Admit(ctx, t)
	})
}

// A ranking learns which tests kill most for the time that they take. It
// decides only how soon a mutant dies, never whether.
type ranking struct {
	tests   []*Test
	mu      sync.Mutex
	records map[*Test]record
}

type record struct{ runs, kills, lastLine int }

func (r *ranking) forMutant(m mutant.Mutant) []*Test {
	r.mu.Lock()
	defer r.mu.Unlock()
	promise := func(t *Test) float64 {
		past := r.records[t]
		chance := float64(past.kills+1) / float64(past.runs+2)
		if past.lastLine == m.Line {
			chance++ // the test is known to reach this line
		}
		return chance / (t.CPU + time.Millisecond).Seconds()
	}
	return slices.SortedStableFunc(slices.Values(r.tests), func(a, b *Test) int { return cmp.Compare(promise(b), promise(a)) })
}

func (r *ranking) note(t *Test, m mutant.Mutant, killed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	past := r.records[t]
	if past.runs++; killed {
		past.kills, past.lastLine = past.kills+1, m.Line
	}
	r.records[t] = past
}
