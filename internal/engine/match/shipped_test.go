package match_test

import (
	"math/rand/v2"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
)

func TestEveryWayOfReadingAgreesOnTheShippedGrammars(t *testing.T) {
	for _, name := range grammars.Names() {
		t.Run(name, func(t *testing.T) {
			source, _ := grammars.Source(name)
			p, random := match.CompileForTest(t, source), rand.New(rand.NewPCG(1, 1))
			sampler, err := draw.New(p, draw.Options{Seed: 1, MaxBytes: 2000})
			if err != nil {
				t.Fatal(err)
			}
			for k := range 2 {
				input, err := sampler.Sample(t.Context(), k)
				if err != nil {
					t.Fatal(err)
				}
				if got := match.CheckAgreement(t, p, string(input)); got != "" {
					t.Fatalf("%q: %s", input, got)
				}
				for range 10 {
					match.CheckAgreement(t, p, match.Damage(random, string(input)))
				}
			}
		})
	}
}
