package guide

import (
	"bytes"
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// A suite has room for some dozens of the small candidates. But where an input is a list of test cases, one input
// can hold thousands of them, and so catch a fault that the solution's own paths give no sign of.

// mostPackBytes keeps a pack short enough for a manifest.
const mostPackBytes = 160 << 10

// fewestPacked is the number of cases from which a pack is better than the small test whose place it takes.
const fewestPacked = 4

// Packs returns up to so many inputs with the different cases of the small candidates, in which each answer has
// its turn. It returns none unless the solution gives each case an answer of its own.
func (s *Search) Packs(ctx context.Context, most int) (packs []*Candidate, err error) {
	cases, err := s.casesInTurn(ctx)
	for len(packs) < most && err == nil {
		text, packed := edit.Pack(ctx, cases, min(mostPackBytes, s.mostBytes()))
		if err = ctx.Err(); packed < fewestPacked {
			break
		}
		packs, cases = append(packs, &Candidate{Input: text, Bytes: len(text), Origin: Edited}), cases[packed:]
	}
	return packs, err
}

// casesInTurn lists the first case of each answer, then the second of each, and so on. Those of rare candidates lead.
func (s *Search) casesInTurn(ctx context.Context) ([]edit.Case, error) {
	if s.editable == nil {
		return nil, nil
	}
	var turns [][]edit.Case
	seen, counts := map[string]bool{}, map[string]int{}
	// lead is by how many the lists with a line of output for each case outnumber the others.
	lead := 0
	for _, c := range s.parentsFirst() {
		// A digest has no lines to count, and thousands of long answers would make a huge one.
		if c.Status != probe.Finished || c.Class == offAim || c.isAbridged {
			continue
		}
		in, err := s.treeOf(ctx, c)
		if err != nil {
			return nil, err
		} else if in == nil {
			continue
		}
		cases, isList := in.Cases()
		lines := slices.Collect(bytes.Lines(c.Output))
		switch {
		case !isList:
			return nil, nil
		case len(lines) < len(cases):
			lead--
		case len(cases) > 1:
			lead++
		}
		for k, one := range cases {
			text, answer := string(one.Text()), string(c.Class)
			if seen[text] || !one.TakesLittle() {
				continue
			}
			if len(lines) == len(cases) {
				answer = string(lines[k])
			}
			if counts[answer] == len(turns) {
				turns = append(turns, nil)
			}
			turns[counts[answer]], seen[text] = append(turns[counts[answer]], one), true
			counts[answer]++
		}
	}
	if lead <= 0 {
		return nil, nil
	}
	return slices.Concat(turns...), nil
}

// parentsFirst lists each small candidate once.
func (s *Search) parentsFirst() []*Candidate {
	isParent := map[*Candidate]bool{}
	for _, c := range s.parents.all {
		isParent[c] = true
	}
	others := slices.DeleteFunc(slices.Clone(s.Small), func(c *Candidate) bool { return isParent[c] })
	return slices.Concat(s.parents.all, others)
}
