package compile_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

var inputsEach = flag.Int("inputs", 25, "how many inputs TestSchedulesAgreeWithReference tries on each constraint")

// chunks returns the parts of a fixture, each of which starts with "=== name".
func chunks(t *testing.T, path string) (names, bodies []string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range strings.Split("\n"+string(data), "\n=== ")[1:] {
		name, body, _ := strings.Cut(chunk, "\n")
		names, bodies = append(names, name), append(bodies, body)
	}
	return names, bodies
}

// The reference evaluates every constraint at the end of a derivation, so it
// tests each way of deciding one earlier.
func TestSchedulesAgreeWithReference(t *testing.T) {
	names, bodies := chunks(t, "testdata/schedules.txt")
	for k, body := range bodies {
		t.Run(names[k], func(t *testing.T) {
			layouts, constraints, _ := strings.Cut(body, "\n---\n")
			for layout := range strings.SplitSeq(layouts, "\n--- or\n") {
				inputs := someInputs(t, layout)
				compareWithReference(t, layout, inputs)
				for constraint := range strings.Lines(strings.TrimSpace(constraints)) {
					compareWithReference(t, layout+"\n"+strings.ReplaceAll(constraint, "; ", "\n"), inputs)
				}
			}
		})
	}
}

// someInputs returns the first inputs of a layout, and a seeded choice of the others.
func someInputs(t *testing.T, layout string) []string {
	g, err := reference.New(layout, "")
	if err != nil {
		t.Fatal(err)
	}
	var inputs []string
	for size := 6; size <= 18 && len(inputs) < 150; size += 2 {
		if inputs, _, err = g.Enumerate(reference.Universe{Low: 0, High: 2, MaxLength: 2, MaxBytes: size}); err != nil {
			t.Fatalf("%v\nin\n%s", err, layout)
		}
	}
	if inputs == nil {
		t.Fatalf("no inputs for\n%s", layout)
	}
	rest := inputs[min(4, len(inputs)):]
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return inputs[:min(*inputsEach, len(inputs))]
}

func compareWithReference(t *testing.T, text string, inputs []string) {
	g, err := core.Compile("g.ccfg", []byte(text))
	if err != nil {
		t.Errorf("%v\nin\n%s", err, text)
		return
	}
	plain, err := reference.New(text, "")
	if err != nil {
		t.Errorf("%v\nin\n%s", err, text)
		return
	}
	for _, input := range inputs {
		want, err := plain.Accepts(input)
		if err != nil {
			t.Errorf("%v\nin\n%s", err, text)
			return
		}
		if got := match.Run(t.Context(), g.Program(), strings.NewReader(input), match.Options{}); (got == nil) != want {
			t.Errorf("on %q the reference says valid = %v, the program says %v\n%s", input, want, got, text)
			return
		}
	}
}
