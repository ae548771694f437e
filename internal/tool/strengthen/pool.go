package strengthen

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const maxEditedBytes = 2 << 10

// A pool holds the small inputs that the search has met, and makes valid neighbours of them.
type pool struct {
	program *program.Program
	mutator *edit.Mutator
	random  chance.Rand
	// Inputs that were given or that killed, and the other ones.
	proven, others []*edit.Input
}

func newPool(p *program.Program, literals []string, seed uint64) *pool {
	return &pool{program: p, mutator: edit.NewMutator(p, maxEditedBytes, literals), random: chance.Seeded(seed, 0)}
}

// add leaves out an input that is large, or not valid even with its spacing mended.
func (p *pool) add(ctx context.Context, input []byte, proven bool) {
	if len(input) > maxEditedBytes {
		return
	}
	strict, err := match.Fix(ctx, p.program, input)
	if err != nil {
		return
	}
	switch in, err := edit.Parse(ctx, p.program, strict); {
	case err != nil:
	case proven:
		p.proven = append(p.proven, in)
	default:
		p.others = append(p.others, in)
	}
}

// next returns an input that is a few moves from a known one, or nil.
func (p *pool) next(ctx context.Context) []byte {
	inputs := p.proven
	if len(inputs) == 0 || len(p.others) > 0 && p.random.OneIn(3) {
		inputs = p.others
	}
	if len(inputs) == 0 {
		return nil
	}
	if in := p.mutator.Mutate(ctx, &p.random, inputs[p.random.Intn(len(inputs))], inputs); in != nil {
		return in.Bytes()
	}
	return nil
}
