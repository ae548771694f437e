package rapidgen

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/input/values"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// inputs are the samplers for some Options: one, or else a pool.
type inputs struct {
	only *draw.Sampler
	pool *swarm.Pool
}

func (in *inputs) varies() bool { return in.pool != nil }

func (in *inputs) sampler(variant int) *draw.Sampler {
	if in.varies() {
		return in.pool.Sampler(variant)
	}
	return in.only
}

// known keeps a grammar's inputs by their Options, since a property may make its generators anew for each test.
type known struct{ sync.Map }

func newKnown(*program.Program) *known { return new(known) }

func inputsOf(public *ccfg.Grammar, o Options) (*inputs, error) {
	g := (*core.Grammar)(public)
	once, _ := program.Derived(g.Program(), newKnown).LoadOrStore(o, sync.OnceValues(func() (in *inputs, err error) {
		// A grammar that is hard for some choices should cost a skip, not seconds.
		how := recipe.Recipe{
			Size: draw.Small, Values: draw.Mode(o.Values), Shape: draw.Shape(o.Shape), Aim: o.Aim, Draws: recipe.DrawLines(o.Draw),
			MaxBytes: o.MaxBytes, Patience: 10, Version: o.Version,
		}
		if o.MaxBytes != 0 {
			how.Size = draw.Log
		}
		if in = new(inputs); o.Uniform || o.Version == 1 {
			in.only, err = how.SamplerWithoutSolution(g)
		} else {
			in.pool, err = swarm.NewPool(g, how)
		}
		return in, err
	}))
	return once.(func() (*inputs, error))()
}

// isHard reports whether a draw has failed in a way that another need not.
func isHard(err error) bool {
	return errors.Is(err, draw.ErrGaveUp) || errors.Is(err, draw.ErrTooLarge)
}

// decode may keep text, but never changes it.
func decode[T any](g *ccfg.Grammar, text []byte) (v T, err error) {
	p, line := (*core.Grammar)(g).Program(), bytes.TrimSuffix(text, []byte("\n"))
	switch target := any(&v).(type) {
	case *string:
		*target = string(line)
	case *[]byte:
		*target = bytes.Clone(line)
	case **ccfg.Input:
		var parsed *values.Input
		parsed, err = values.Parse(context.Background(), p, text)
		*target = (*ccfg.Input)(parsed)
	default:
		err = values.Decode(context.Background(), p, text, target)
	}
	return v, err
}
