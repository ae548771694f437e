package strengthen

import (
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// nominees hands out candidates of the guided search. To try one on every survivor costs far
// more than to find it, so most of those on which the program does nothing new are passed over.
type nominees struct {
	search *guide.Search
	queue  []*guide.Candidate
}

// othersInARound go along with the novel ones, since a mutant may differ where no feature shows it.
const othersInARound = 32

// newNominees starts the search from the small tests that there are.
func (h *hunt) newNominees(ctx context.Context, maxBytes int64) (*nominees, error) {
	o := guide.Options{Base: h.Base, Jobs: h.Subject.Jobs()}
	o.Dictionary = guide.Words(h.Subject.Original().Code(), h.Grammar.String())
	o.Base.MaxBytes = maxBytes
	for _, t := range h.Result.Tests {
		input, err := t.Input()
		if err != nil {
			return nil, err
		}
		if len(input) > smallBytes {
			continue
		}
		if strict, err := match.Fix(ctx, h.Grammar.Program(), input); err == nil {
			o.Samples = append(o.Samples, strict)
		}
	}
	const mostTrials = 6
	trial := slices.Clone(o.Samples[:min(len(o.Samples), mostTrials)])
	first, err := h.plan(h.Grammar, maxBytes)(ctx, 0)
	if err == nil {
		trial = append(trial, first.Input)
	}
	if o.Probe, err = probe.Open(ctx, h.Subject.Original(), h.Judging, trial); err != nil {
		return nil, err
	} else if o.Probe.Lack != "" {
		h.logf("the search sees only the output of %s, and not its branches: %s", h.Subject.Path, o.Probe.Lack)
	}
	search, err := guide.New(ctx, h.Grammar, o)
	return &nominees{search: search}, err
}

// next returns nil if a whole round has brought no new input.
func (n *nominees) next(ctx context.Context) (*guide.Candidate, error) {
	if len(n.queue) == 0 {
		made, _, err := n.search.Round(ctx)
		if n.search.Forget(); err != nil {
			return nil, err
		}
		made = slices.DeleteFunc(made, func(c *guide.Candidate) bool { return c.Origin == guide.Sample })
		slices.SortStableFunc(made, guide.ByNovelty)
		novel := slices.IndexFunc(made, func(c *guide.Candidate) bool { return !c.IsNovel() })
		if n.queue = made; novel >= 0 {
			n.queue = made[:min(len(made), novel+othersInARound)]
		}
	}
	if len(n.queue) == 0 {
		return nil, nil
	}
	c := n.queue[0]
	n.queue = n.queue[1:]
	return c, nil
}
