package sampler_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

var updateSeeds = flag.Bool("update", false, "rewrite testdata/seeds.golden; raise draw.Version too")

func shipped(t testing.TB, name string) *ccfg.Grammar {
	t.Helper()
	source, _ := grammars.Source(name)
	g, err := ccfg.Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func newSampler(t testing.TB, g *ccfg.Grammar, o sampler.Options) *sampler.Sampler {
	t.Helper()
	s, err := sampler.New(g, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Setters keep seeds in place of tests, so the bytes of a seed are pinned, on every architecture.
func TestSeedsKeepTheirBytes(t *testing.T) {
	var got strings.Builder
	digest := func(name string, g *ccfg.Grammar, o sampler.Options, count int) {
		s, hash := newSampler(t, g, o), sha256.New()
		for k := range count {
			if err := s.Write(t.Context(), hash, k); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		fmt.Fprintf(&got, "%.8x %s\n", hash.Sum(nil), name)
	}
	for _, name := range grammars.Names() {
		digest(name, shipped(t, name), sampler.Options{Seed: 1, Size: sampler.Mixed, Values: sampler.Mixed, MaxBytes: 2000}, 12)
	}
	for _, name := range []string{"array", "permutation", "strings", "tree", "dag"} {
		digest(name+", largest", shipped(t, name), sampler.Options{Seed: 1, Size: sampler.Max}, 1)
	}
	const path = "testdata/seeds.golden"
	if *updateSeeds {
		if err := os.WriteFile(path, []byte(got.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(got.String()) {
		if !strings.Contains(string(want), line) {
			t.Errorf("not in %s: %s", path, line)
		}
	}
}

func TestOneGrammarServesEightGoroutines(t *testing.T) {
	for _, name := range []string{"graph", "maze", "stack-queries", "commands"} {
		g := shipped(t, name)
		options := sampler.Options{Size: sampler.Small}
		shared := newSampler(t, g, options)
		var inputs [8][]byte
		var group sync.WaitGroup
		for k := range inputs {
			group.Go(func() {
				input, err := shared.Sample(t.Context(), k)
				if err == nil {
					_, err = validator.Parse(t.Context(), g, bytes.NewReader(input), validator.Options{})
				}
				if inputs[k] = input; err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		alone := newSampler(t, shipped(t, name), options)
		for k, input := range inputs {
			if want, err := alone.Sample(t.Context(), k); err != nil || !bytes.Equal(input, want) {
				t.Errorf("%s, input %d: %q beside others, %q alone (%v)", name, k, input, want, err)
			}
		}
	}
}

func TestErrorsCarryAReasonAndAPosition(t *testing.T) {
	_, err := sampler.New(ccfg.MustCompile("input:\n    n\n5 <= n\nn <= 3\n"), sampler.Options{})
	if e, ok := errors.AsType[*sampler.Error](err); !ok || !errors.Is(err, sampler.ErrUnsatisfiable) || e.Line != 4 || e.Constraint != "n <= 3" {
		t.Errorf("got %#v", err)
	}
}

func FuzzAnyBytesGiveAValidInput(f *testing.F) {
	names := grammars.Names()
	loaded := make([]*ccfg.Grammar, len(names))
	for i, name := range names {
		loaded[i] = shipped(f, name)
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), bytes.Repeat([]byte{0xff, 3, 7}, 50))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		g := loaded[int(which)%len(loaded)]
		input, err := newSampler(t, g, sampler.Options{Size: sampler.Small}).FromBytes(t.Context(), data)
		if err == nil {
			err = validator.Validate(t.Context(), g, bytes.NewReader(input), validator.Options{})
		}
		if err != nil {
			t.Fatalf("%v in %q", err, input)
		}
	})
}

func TestOneByteChangesOneValue(t *testing.T) {
	s := newSampler(t, ccfg.MustCompile("input:\n    n\n    a_1 ... a_n\n1 <= n <= 9\n0 <= a_i <= 255\n"), sampler.Options{})
	for data, want := range map[string]string{"": "1\n0\n", "\x02\x05\x06\x07": "3\n5 6 7\n", "\x02\x05\x63\x07": "3\n5 99 7\n"} {
		if got, err := s.FromBytes(t.Context(), []byte(data)); string(got) != want {
			t.Errorf("%q gives %q, %v; want %q", data, got, err, want)
		}
	}
}
