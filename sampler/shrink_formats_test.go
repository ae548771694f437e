package sampler_test

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

func TestShrinkJSON(t *testing.T) {
	holds := func(least rune) func([]byte) bool {
		return func(input []byte) bool {
			if !utf8.Valid(input) {
				t.Errorf("%q has a broken character", input)
			}
			return bytes.ContainsFunc(input, func(r rune) bool { return r >= least })
		}
	}
	g := shipped(t, "json")
	for minimum, fails := range map[string]func([]byte) bool{
		"\"\u0080\"\n":     holds(utf8.RuneSelf),
		"\"\U00010000\"\n": holds(0x10000),
		"\"\U0001F600\"\n": holds(0x1F600),
		"[[]]\n":           func(input []byte) bool { return bytes.Contains(input, []byte("[[")) },
	} {
		for seed := range uint64(4) {
			got, _ := checkedShrink(t, g, failingSample(t, g, sampler.Options{Seed: seed}, fails), fails, sampler.ShrinkOptions{})
			if got != minimum {
				t.Errorf("seed %d: got %.200q, want %q", seed, got, minimum)
			}
		}
	}
}

func TestShrinkLiftsARuleFromWhereItWasInlined(t *testing.T) {
	g := ccfg.MustCompile(`
<E> -> "f(" <Number> "," <E> ")" | <Atom>
<Atom> -> "x" | <Number>
<Number> -> regex("[0-9]") ("." regex("[0-9]"))?`)
	fails := func(input []byte) bool { return bytes.Contains(input, []byte("7.7")) }
	if got, _ := checkedShrink(t, g, []byte("f(1,f(7.7,x))\n"), fails, sampler.ShrinkOptions{}); got != "7.7\n" {
		t.Errorf("got %q", got)
	}
}
