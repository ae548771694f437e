package draw

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
)

const (
	plainList = "input:\n n\n a_1 ... a_n\n1 <= n <= 1000\n0 <= a_i <= 99\n"
	testCases = "input:\n t\n repeat t:\n  n k\n  s\n  for i in 1..n:\n   l_i r_i c_i | \"x\" y_i\n1 <= t <= 9\n1 <= k <= n <= 1000\n" +
		"0 <= l_i < r_i <= 99\nc_i in {\"a\", \"b\"}\n1 <= y_i <= n\ns in [p-q]{n}\ntotal(n) <= 5000\n"
)

// direct returns nil if input k is left to the search.
func direct(t *testing.T, s *Sampler, k int) []byte {
	if s.plain.direct() == nil {
		return nil
	}
	r := s.startOn(t.Context(), s.plain, seeded(uint64(k), 0))
	defer r.giveBack(r)
	input, _ := r.sampleDirectly()
	return input
}

func TestWhichGrammarsAreDrawnDirectly(t *testing.T) {
	for source, want := range map[string]bool{
		plainList:                   true,
		plainList + "a_i < a_{i+1}": true,
		plainList + "a_i % 3 = 1":   true,
		testCases:                   true,
		plainList + "distinct(a_i)": false,
		plainList + "sum(a_i) = 50": false,
		plainList + "a_1 = a_n":     false,
		"input:\n k n\n repeat n:\n  \"x\"\n1 <= k <= n <= 1000": false,
	} {
		s, err := New(compile(t, source), Options{Size: Small})
		if err != nil {
			t.Fatal(err)
		}
		for k := range 20 {
			if got := direct(t, s, k) != nil; got != want {
				t.Fatalf("%s\ninput %d: got %v", source, k, got)
			}
		}
	}
}

func TestWhatIsDrawnDirectlyIsValid(t *testing.T) {
	drawn := 0
	check := func(p *program.Program) {
		if plansOf(p, Version).plain().direct() == nil {
			return
		}
		for _, shape := range append(Shapes(p), NoShape) {
			s, err := New(p, Options{Size: Small, Values: Mixed, Shape: shape, MaxBytes: 400})
			for k := 0; k < 8 && err == nil; k++ {
				if input := direct(t, s, k); input != nil {
					drawn++
					if err := match.Run(t.Context(), p, bytes.NewReader(input), match.Options{}); err != nil || len(input) > 400 {
						t.Fatalf("%v\nshape %v: %v in %q", p, shape, err, input)
					}
				}
			}
		}
	}
	for _, e := range append(shippedExamples(), builtExamples(t)...) {
		check(compile(t, e.source))
	}
	const (
		grid     = "input:\n n\n for i in 1..n:\n  g_{i,1} ... g_{i,n}\n1 <= n <= 4\n0 <= g_{i,j} <= 99\n"
		rows     = "input:\n n\n for i in 1..n:\n  k_i b_{i,1} ... b_{i,k_i} a_i\n1 <= n <= 4\n0 <= k_i <= 2\n0 <= a_i, b_{i,j} <= 99\n"
		twoReads = "input:\n n a_0\n a_1 ... a_n\n1 <= n <= 3\n0 <= a_i <= 99\n"
	)
	sources := []string{
		testCases, plainList + "a_i + 30 <= a_{i+1}", plainList + "a_i < a_{i+2}", plainList + "a_i < a_{2*i-1} + i - 1", plainList + "a_i > a_{i+1}",
		grid + "g_{i,j} < g_{i,j+1}", grid + "g_{i,j} < g_{i+1,j}", rows + "a_i < a_{i+1}", rows + "b_{i,j} < a_i", twoReads + "a_i < a_{i+1}",
	}
	for _, c := range conformance.Cases(t) {
		if len(c.Valid) > 0 {
			sources = append(sources, c.Grammar+"\n")
		}
	}
	for _, source := range sources {
		check(compile(t, source))
	}
	tiny := rapid.Custom(invent.Tiny)
	for seed := range 300 {
		if g, err := core.Compile("g.ccfg", []byte(tiny.Example(seed))); err == nil {
			check(g.Program())
		}
	}
	if drawn < 5000 {
		t.Errorf("only %d inputs were drawn directly", drawn)
	}
}

func TestAQuickSampleHasTheDistributionOfTheSearch(t *testing.T) {
	const draws = 1500
	for _, source := range []string{plainList + "a_i <= a_{i+1}", plainList + "a_i != 5", testCases} {
		p := compile(t, source)
		for _, o := range []Options{{Values: Log}, {Values: Small}, {Values: Max}, {Shape: Few}, {Shape: Sorted}} {
			o.Size = Small
			s, err := New(p, o)
			if err != nil {
				t.Fatal(err)
			}
			var counts [2][256]float64
			for k := range draws {
				quick, _ := s.SampleQuickly(t.Context(), k)
				searched, _ := s.Sample(t.Context(), k)
				for engine, input := range [...][]byte{quick, searched} {
					for _, b := range input {
						counts[engine][b]++
					}
				}
			}
			for _, b := range []byte(" \n0159abpx") {
				if got, want := counts[0][b], counts[1][b]; math.Abs(got-want) > 0.2*want+50 {
					t.Errorf("%s\nvalues %v, shape %v: %q comes %v times, and %v times by search", source, o.Values, o.Shape, b, got, want)
				}
			}
		}
	}
}
