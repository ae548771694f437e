package rapidgen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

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

	hasDrawn atomic.Bool
	misses   atomic.Int32
	// hopeless is why nothing can be drawn, once that is known.
	hopeless atomic.Pointer[error]
}

// variants is how many samplers there are.
func (in *inputs) variants() uint64 {
	if in.pool == nil {
		return 1
	}
	return swarm.PoolSize
}

func (in *inputs) sampler(variant uint64) *draw.Sampler {
	if in.pool == nil {
		return in.only
	}
	return in.pool.Sampler(int(variant))
}

// refusal returns why nothing can be drawn, if that is known.
func (in *inputs) refusal() error {
	if err := in.hopeless.Load(); err != nil {
		return *err
	}
	return nil
}

// mostMisses is how many draws may give up before any has succeeded. Rapid would go on for 5,000 of them.
const mostMisses = 30

// isMiss takes the outcome of each draw, and reports whether it failed in a way that another need not.
func (in *inputs) isMiss(err error) bool {
	switch {
	case err == nil:
		in.hasDrawn.Store(true)
	case !errors.Is(err, draw.ErrGaveUp) && !errors.Is(err, draw.ErrTooLarge):
	case in.hasDrawn.Load() || in.misses.Add(1) < mostMisses:
		return true
	default:
		in.hopeless.CompareAndSwap(nil, new(err))
	}
	return false
}

// known keeps a grammar's inputs by their Options, since a property may make its generators anew for each test.
type known struct{ sync.Map }

func newKnown(*program.Program) *known { return new(known) }

func inputsOf(public *ccfg.Grammar, o Options) *inputs {
	g := (*core.Grammar)(public)
	once, _ := program.Derived(g.Program(), newKnown).LoadOrStore(o, sync.OnceValue(func() *inputs {
		// A grammar that is hard for some choices should cost a skip, not seconds.
		how := recipe.Recipe{
			Size: draw.Small, Values: draw.Mode(o.Values), Shape: draw.Shape(o.Shape), Aim: o.Aim, Draws: recipe.DrawLines(o.Draw),
			MaxBytes: o.MaxBytes, Patience: 10, Version: o.Version,
		}
		if o.MaxBytes != 0 {
			how.Size = draw.Log
		}
		in := new(inputs)
		var err error
		if o.Uniform || o.Version == 1 {
			in.only, err = how.SamplerWithoutSolution(g)
		} else {
			in.pool, err = swarm.NewPool(g, how)
		}
		if err != nil {
			in.hopeless.Store(&err)
		}
		return in
	}))
	return once.(func() *inputs)()
}

// decoderOf returns what makes a T of a valid text. That may keep the text, but never changes it.
func decoderOf[T any](g *ccfg.Grammar) func(text []byte) (T, error) {
	p, t := (*core.Grammar)(g).Program(), reflect.TypeFor[T]()
	if t.Kind() == reflect.Struct {
		return values.Decoder[T](p)
	}
	if decode, ok := any(decodeString).(func([]byte) (T, error)); ok {
		return decode
	}
	return func(text []byte) (v T, err error) {
		switch target := reflect.ValueOf(&v).Elem(); {
		case t.Kind() == reflect.String:
			target.SetString(string(withoutLineEnd(text)))
		case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
			target.SetBytes(bytes.Clone(withoutLineEnd(text)))
		case t == reflect.TypeFor[*ccfg.Input]():
			var parsed *values.Input
			parsed, err = values.Parse(context.Background(), p, text)
			target.Set(reflect.ValueOf((*ccfg.Input)(parsed)))
		default:
			err = fmt.Errorf("an input cannot be given as %v; ask for a struct, a string, a []byte or a *ccfg.Input", t)
		}
		return v, err
	}
}

// decodeString needs no copy, since nothing changes a text once it is drawn.
func decodeString(text []byte) (string, error) {
	text = withoutLineEnd(text)
	return unsafe.String(unsafe.SliceData(text), len(text)), nil
}

func withoutLineEnd(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}
