package guide

import (
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// Tests are chosen greedily, by the weight of their features. A feature's weight is quartered by each test
// that has it, so the first tests cover all that there is, and the later ones cover again what is rare.
// Every other choice is made within the group of answers that is furthest below its share, by that group's own weights.

// A Reason is why a candidate was chosen.
type Reason uint8

// The reasons.
const (
	// ForPath means for the edges that the solution takes, or how its comparisons come out.
	ForPath Reason = iota
	ForOutput
	ForClass
)

// A Choice comes with a candidate that is offered as a test.
type Choice struct {
	Reason
	// Keep says that it has become one.
	Keep func()
}

// A group is the candidates of one class of answer or, if that class has only a few answers, of one answer.
type group struct {
	ranking
	share, tests int
}

const (
	fewAnswers = 8
	// shareOfMany is that of a class with more than a few answers, beside 1 for a single answer.
	shareOfMany = 3
)

// groupsOf returns the groups in the order of their first candidates, and the group of each candidate.
func groupsOf(candidates []*Candidate) (order []*group, of map[*Candidate]*group) {
	answers := map[classes.Class]map[string]bool{}
	for _, c := range candidates {
		if answers[c.Class] == nil {
			answers[c.Class] = map[string]bool{}
		}
		if len(answers[c.Class]) <= fewAnswers {
			answers[c.Class][string(c.Output)] = true
		}
	}
	type key struct {
		class  classes.Class
		answer string
	}
	byKey, members := map[key]*group{}, map[*group][]*Candidate{}
	of = map[*Candidate]*group{}
	for _, c := range candidates {
		k, share := key{class: c.Class}, shareOfMany
		if len(answers[c.Class]) <= fewAnswers {
			k.answer, share = string(c.Output), 1
		}
		if byKey[k] == nil {
			byKey[k] = &group{share: share}
			order = append(order, byKey[k])
		}
		of[c], members[byKey[k]] = byKey[k], append(members[byKey[k]], c)
	}
	for _, g := range order {
		g.ranking = rankingOf(members[g])
	}
	return order, of
}

// Choose yields the small candidates on which the solution finished, the best first.
// The caller passes over a candidate by not calling Keep.
func (s *Search) Choose() iter.Seq2[*Candidate, Choice] {
	return func(yield func(*Candidate, Choice) bool) {
		candidates := slices.DeleteFunc(slices.Clone(s.Small), func(c *Candidate) bool {
			return c.Status != probe.Finished || c.Origin == Sample || c.Class == offAim
		})
		all, offered := rankingOf(candidates), map[*Candidate]bool{}
		groups, groupOf := groupsOf(candidates)
		for turn := 0; ; {
			from, choice := &all, Choice{Reason: ForOutput}
			if s.Probe != nil && s.Probe.HasFeedback() {
				choice.Reason = ForPath
			}
			if len(groups) > 1 && turn%2 == 1 {
				neediest := slices.MinFunc(groups, func(a, b *group) int { return a.tests*b.share - b.tests*a.share })
				from, choice.Reason = &neediest.ranking, ForClass
			}
			c := from.best(offered)
			if c == nil && from == &all {
				return
			} else if c == nil {
				groups = slices.DeleteFunc(groups, func(g *group) bool { return &g.ranking == from })
				continue
			}
			offered[c] = true
			choice.Keep = func() {
				all.cover(c)
				groupOf[c].cover(c)
				groupOf[c].tests++
				turn++
			}
			if !yield(c, choice) {
				return
			}
		}
	}
}
