package rapidgen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// CheckOf is [rapid.Check] for a property of g's inputs. The property fails as a test does: by the Errorf or Fatalf of
// the handle that it is given, or by a panic. CheckOf then goes on with [sampler.Shrink], prints the minimal input, and
// runs the property on that with t itself, so that its messages bear its own lines.
func CheckOf[T any](t testing.TB, g *ccfg.Grammar, o Options, property func(t testing.TB, v T)) {
	t.Helper()
	c := checker[T]{g, func(v T) error { return try(t, property, v) }}
	c.check(t, o, func(minimal []byte, failure error) {
		t.Helper()
		replay(t, g, minimal, failure, property)
	})
}

// Check is [CheckOf] for a property of the input itself, which fails by returning an error or by panicking.
func Check(t rapid.TB, g *ccfg.Grammar, o Options, property func(*ccfg.Input) error) {
	t.Helper()
	c := checker[*ccfg.Input]{g, func(in *ccfg.Input) (err error) {
		defer catch(&err)
		return property(in)
	}}
	c.check(t, o, func(minimal []byte, failure error) {
		t.Helper()
		if p, ok := errors.AsType[*panicked](failure); ok {
			t.Log(p.stack)
		}
		t.Errorf("minimal failing input:\n%s\n%v", minimal, failure)
	})
}

// Fuzz is [CheckOf] for `go test -fuzz`. The fuzzer's bytes make the sampler's choices, so coverage guides the search
// inside the grammar. A plain `go test` tries a seed corpus of 64 inputs.
func Fuzz[T any](f *testing.F, g *ccfg.Grammar, o Options, property func(t testing.TB, v T)) {
	f.Helper()
	inputs, err := inputsOf(g, o)
	if err != nil {
		f.Fatal(err)
	}
	const seeds, seedBytes = 64, 256
	for k := range uint64(seeds) {
		r, data := chance.Seeded(k, 0), make([]byte, seedBytes)
		for i := range data {
			data[i] = byte(r.Word())
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		t.Helper()
		choices := chance.Bytes(data)
		text, err := inputs.sampler(int(choices.Below(swarm.PoolSize))).SampleFrom(t.Context(), &choices)
		if isHard(err) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		c := checker[T]{g, func(v T) error { return try(t, property, v) }}
		switch failure, err := c.run(text); {
		case err != nil:
			t.Fatal(err)
		case failure != nil && !errors.Is(failure, errSkipped):
			// The fuzzer takes ten seconds for a hang.
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			text, failure = c.shrink(ctx, text, failure)
			replay(t, g, text, failure, property)
		}
	})
}

// A checker has a property that returns its failure.
type checker[T any] struct {
	grammar  *ccfg.Grammar
	property func(T) error
}

// run returns how the property fails on an input, or else why that is no T.
func (c checker[T]) run(text []byte) (failure, err error) {
	v, err := decode[T](c.grammar, text)
	if err != nil {
		return nil, err
	}
	return c.property(v), nil
}

// check leaves to rapid the number of tests, the seeds and the fail files, and hands report a minimal failing input.
func (c checker[T]) check(t rapid.TB, o Options, report func(minimal []byte, failure error)) {
	t.Helper()
	var failing []byte
	var failure error
	// rapid.Check ends a test that fails with FailNow, which runs this on its way out.
	defer func() {
		if t.Helper(); failure != nil && t.Failed() {
			report(c.shrink(context.Background(), failing, failure))
		}
	}()
	texts, shrinks := seeded(c.grammar, o), o.Version == 1
	if shrinks {
		texts = rapid.Map(New(c.grammar, o), func(in *ccfg.Input) quoted { return quoted(in.String()) })
	}
	rapid.Check(t, func(t *rapid.T) {
		t.Helper()
		text := texts.Draw(t, "input")
		if failure != nil && !shrinks && !bytes.Equal(text, failing) {
			return // a simpler seed is no simpler input
		}
		switch own, err := c.run(text); {
		case err != nil:
			t.Fatal(err)
		case errors.Is(own, errSkipped):
			t.SkipNow()
		case own != nil:
			failing, failure = text, own
			t.Fatal(own)
		}
	})
}

// quoted is an input that rapid shows as text.
type quoted []byte

func (q quoted) GoString() string { return strconv.Quote(string(q)) }

// seeded takes only a seed from rapid. The sampler's own chance is many times as quick, and keeps to weights.
func seeded(g *ccfg.Grammar, o Options) *rapid.Generator[quoted] {
	inputs, refusal := inputsOf(g, o)
	return rapid.Custom(func(t *rapid.T) quoted {
		if refusal != nil {
			t.Fatal(refusal)
		}
		// Most of rapid's numbers are short, so two are equal about once in 130 times.
		var r chance.Rand
		for range 3 {
			r = chance.Seeded(r.Word(), word.Draw(t, "seed"))
		}
		text, err := inputs.sampler(r.Intn(swarm.PoolSize)).Sample(contextOf(t, o), int(r.Word()>>33))
		if isHard(err) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		return text
	})
}

var word = rapid.Uint64()

// shrink returns a minimal input on which the property fails, and how it fails.
func (c checker[T]) shrink(ctx context.Context, failing []byte, failure error) ([]byte, error) {
	isFlaky := true
	_, err := sampler.Shrink(ctx, c.grammar, failing, func(text []byte) bool {
		own, _ := c.run(text)
		if own == nil || errors.Is(own, errSkipped) {
			return false
		}
		failing, failure, isFlaky = text, own, false
		return true
	}, sampler.ShrinkOptions{})
	if isFlaky {
		err = errors.New("(it passed when it was run again, so the property is flaky)")
	} else if ctx.Err() != nil {
		err = nil
	}
	return failing, errors.Join(failure, err)
}

// replay runs the property on a failing input with the test's own handle.
func replay[T any](t testing.TB, g *ccfg.Grammar, text []byte, failure error, property func(testing.TB, T)) {
	// No line of the user's is on the stack any more, so these messages bear none.
	t.Fail()
	_, _ = fmt.Fprintf(t.Output(), "minimal failing input:\n%s\n", text)
	v, err := decode[T](g, text)
	if p, isPanic := errors.AsType[*panicked](failure); isPanic {
		_, _ = fmt.Fprintf(t.Output(), "%v\n%s", p, p.stack)
	} else if err != nil || try(t, property, v) == nil {
		_, _ = fmt.Fprintln(t.Output(), failure)
	} else {
		v, _ = decode[T](g, text) // the property may have changed it
		property(t, v)
	}
}

// panicked is a panic of the property. Its text leaves out the stack, which
// differs between runs and would make rapid take the test for flaky.
type panicked struct{ message, stack string }

func (p *panicked) Error() string { return "panic: " + p.message }

func catch(err *error) {
	if r := recover(); r != nil && r != (stopped{}) {
		*err = &panicked{fmt.Sprint(r), string(debug.Stack())}
	}
}
