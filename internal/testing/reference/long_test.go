package reference_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/input/boundslog"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// Inputs that can be listed are too short for batches. These are drawn, under all the constraints and under some.
func TestEnginesAgreeOnLongInputs(t *testing.T) {
	engines := []*engine{{}, {unlowered: true}}
	rapid.Check(t, func(t *rapid.T) {
		loose, full := invent.Long(t)
		g, err := core.Compile("g", []byte(full))
		if err != nil {
			t.Skip(err)
		}
		truth, err := reference.New(full, "")
		if err != nil {
			t.Fatal(err)
		}
		truth.Steps = 20_000
		inputs := drawLong(t, full, engines)
		for _, input := range inputs {
			if got := read(t, g, input, engines[1], false); !strings.HasPrefix(got, "valid") && got != undecided {
				t.Fatalf("%s\nsampled %q: %s", full, input, got)
			}
		}
		inputs = append(inputs, drawLong(t, loose, engines[:1])...)
		for k, input := range inputs {
			for _, input := range []string{input, damage(input, 97*k), damage(input, 31*k+len(input)/7), strings.ReplaceAll(input, "\n", " \r\n")} {
				compareReadings(t, g, input, engines)
			}
			valid, err := truth.Accepts(input)
			if got := read(t, g, input, engines[0], false); err == nil && got != undecided && valid != strings.HasPrefix(got, "valid") {
				t.Fatalf("%s\n%q: the reference says valid = %v, the validator %s", full, input, valid, got)
			}
		}
	})
	checkSwitch(t, engines)
}

func drawLong(t *rapid.T, text string, engines []*engine) (inputs []string) {
	g, err := core.Compile("g", []byte(text))
	if err != nil {
		return nil
	}
	shapes := append(draw.Shapes(g.Program()), draw.NoShape)
	for k, options := range []draw.Options{{}, {Size: draw.Max, Values: draw.Mixed}, {Shape: rapid.SampledFrom(shapes).Draw(t, "shape")}} {
		e := engines[k/2%len(engines)]
		options.Seed, options.Patience, options.Unlowered, options.Passes = rapid.Uint64().Draw(t, "seed"), 1, e.unlowered, &e.drawn
		if source, err := draw.New(g.Program(), options); err == nil {
			if input, err := source.Sample(t.Context(), 0); err == nil {
				inputs = append(inputs, string(input))
			}
		}
	}
	return inputs
}

const undecided = "undecided"

// read returns the message about an input, or what it reaches if it is valid.
func read(t *rapid.T, g *core.Grammar, input string, e *engine, lenient bool) string {
	options := match.Options{Hasty: true, Lenient: lenient, Unlowered: e.unlowered, Passes: &e.read}
	err := match.Run(t.Context(), g.Program(), strings.NewReader(input), options)
	if verdict, ok := errors.AsType[*match.Error](err); ok && verdict.Undecided || err != nil && !ok {
		return undecided
	} else if ok {
		return verdict.Message + fmt.Sprint(" at ", verdict.Line, ":", verdict.Column)
	}
	options.Reach = new(reach.Summary)
	if err := match.Run(t.Context(), g.Program(), strings.NewReader(input), options); err != nil {
		return "with a summary: " + err.Error()
	}
	log := boundslog.New(g.Program(), options.Reach)
	return fmt.Sprint("valid ", coverage.New(g).Hits(options.Reach), log.Testlib(g.Program()), log.Constraints())
}

func compareReadings(t *rapid.T, g *core.Grammar, input string, engines []*engine) {
	for _, lenient := range []bool{false, true} {
		lowered, general := read(t, g, input, engines[0], lenient), read(t, g, input, engines[1], lenient)
		if lowered != general && lowered != undecided && general != undecided {
			t.Fatalf("%s\n%q, lenient = %v\nlowered: %s\ngeneral: %s", g, input, lenient, lowered, general)
		}
	}
}
