package rapidgen

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// CheckOf is [rapid.Check] for a property of g's inputs. The property fails as a test does: by the Errorf or Fatalf of
// the handle that it is given, or by a panic. CheckOf then goes on with [sampler.Shrink], prints the minimal input, and
// runs the property on that with t itself, so that its messages bear its own lines.
func CheckOf[T any](t testing.TB, g *ccfg.Grammar, o Options, property func(t testing.TB, v T)) {
	t.Helper()
	c := checker[T]{g, decoderOf[T](g), func(v T) error { return try(t, property, v) }}
	c.check(t, o, func(minimal []byte, failure error) {
		t.Helper()
		replay(t, g, minimal, failure, property)
	})
}

// Check is [CheckOf] for a property of the input itself, which fails by returning an error or by panicking.
func Check(t rapid.TB, g *ccfg.Grammar, o Options, property func(*ccfg.Input) error) {
	t.Helper()
	c := checker[*ccfg.Input]{g, decoderOf[*ccfg.Input](g), func(in *ccfg.Input) (err error) {
		defer catch(&err)
		return property(in)
	}}
	c.check(t, o, func(minimal []byte, failure error) {
		t.Helper()
		say(t, "minimal failing input:\n%s\n%s", shown(minimal), withStack(failure))
	})
}

// Fuzz is [CheckOf] for `go test -fuzz`. The fuzzer's bytes make the sampler's choices, so coverage guides the search
// inside the grammar. A plain `go test` tries a seed corpus of 64 inputs.
func Fuzz[T any](f *testing.F, g *ccfg.Grammar, o Options, property func(t testing.TB, v T)) {
	f.Helper()
	inputs, decode := inputsOf(g, o), decoderOf[T](g)
	if err := inputs.refusal(); err != nil {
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
		text, err := inputs.sampler(choices.Below(inputs.variants())).SampleFrom(t.Context(), &choices)
		if inputs.isMiss(err) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		c := checker[T]{g, decode, func(v T) error { return try(t, property, v) }}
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
	decode   func([]byte) (T, error)
	property func(T) error
}

// run returns how the property fails on an input, or else why that is no T.
func (c checker[T]) run(text []byte) (failure, err error) {
	v, err := c.decode(text)
	if err != nil {
		return nil, err
	}
	return c.property(v), nil
}

// check leaves to rapid the number of tests, the seeds and the fail files, and hands report a minimal failing input.
func (c checker[T]) check(t rapid.TB, o Options, report func(minimal []byte, failure error)) {
	t.Helper()
	var running, failing []byte
	var failure error
	// A test that fails ends with FailNow, which runs this on its way out.
	defer func() {
		switch t.Helper(); {
		case !t.Failed():
		case running != nil:
			say(t, "the test failed on this input, by its own t and not by the property's, so it is not shrunk:\n%s", shown(running))
		case failure != nil:
			report(c.shrink(context.Background(), failing, failure))
		}
	}()
	// What is wrong with the options or the type is no counterexample, so it goes past rapid, and leaves no fail file.
	inputs, outer := inputsOf(c.grammar, o), t
	texts, shrinks := seeded(inputs, o, outer), o.Version == 1
	if err := inputs.refusal(); err != nil {
		t.Fatal(err)
	} else if shrinks {
		texts = rapid.Map(New(c.grammar, o), func(in *ccfg.Input) quoted { return quoted(in.String()) })
	}
	rapid.Check(t, func(t *rapid.T) {
		t.Helper()
		text := texts.Draw(t, "input")
		if failure != nil && !shrinks && !bytes.Equal(text, failing) {
			return // a simpler seed is no simpler input
		}
		running = text
		own, err := c.run(text)
		if own == nil && failure == nil && outer.Failed() {
			outer.FailNow()
		}
		switch running = nil; {
		case err != nil:
			say(outer, "%v", err)
			outer.FailNow()
		case errors.Is(own, errSkipped):
			t.SkipNow()
		case own != nil:
			failing, failure = text, own
			t.Fatal(own)
		}
	})
}

// seeded takes only a seed from rapid. The sampler's own chance is many times as quick, and keeps to weights.
func seeded(inputs *inputs, o Options, outer rapid.TB) *rapid.Generator[quoted] {
	return rapid.Custom(func(t *rapid.T) quoted {
		// Most of rapid's numbers are short, so two are equal about once in 130 times.
		var r chance.Rand
		for range 3 {
			r = chance.Seeded(r.Word(), word.Draw(t, "seed"))
		}
		text, err := inputs.sampler(r.Below(inputs.variants())).SampleQuickly(contextOf(t, o), int(r.Word()>>33))
		if inputs.isMiss(err) {
			t.Skip(err)
		} else if err != nil {
			say(outer, "%v", err)
			outer.FailNow()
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
