package reference_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// Each aim has the same inputs as a constraint that the reference can read. The variable is %[1]s.
var aimsAndEquivalents = [][2]string{
	{"exists hid in 0..1\n    %[1]s = 2*hid + 1", "%[1]s in {1, 3}"},
	{"exists hid, den in 0..1\n    hid != den\n    %[1]s = hid + 2*den", "%[1]s in {1, 2}"},
	{"exists hid in 1..2\n    %[1]s < hid", "%[1]s < 2"},
	{"exists hid_1 ... hid_2 in 0..1\n    %[1]s = sum(hid_y)", "0 <= %[1]s <= 2"},
	{"exists hid_1 ... hid_3 in 0..2\n    distinct(hid_y)\n    %[1]s = hid_1 + hid_3", "1 <= %[1]s <= 3"},
	{"draw %[1]s as {1 @3, 2..3}\n    %[1]s != 2", "%[1]s != 2"},
	{"draw %[1]s as max\n    draw values as log", "%[1]s = %[1]s"},
}

func TestAimsAgreeOnRandomGrammars(t *testing.T) {
	var drawn, tried int
	rapid.Check(t, func(t *rapid.T) {
		drawn++
		text := rapid.Custom(invent.Tiny).Draw(t, "grammar")
		g, err := core.Compile("g", []byte(text))
		if err != nil {
			return
		}
		scalars := slices.DeleteFunc(slices.Clone(g.Program().Vars), func(v *program.Var) bool {
			namesake := func(other *program.Var) bool { return other != v && other.Name == v.Name }
			return v.Dims > 0 || v.Type != program.Integer || v.Let != nil || v.Scope.Rule != nil || slices.ContainsFunc(g.Program().Vars, namesake)
		})
		if len(scalars) == 0 {
			return
		}
		name, pair := rapid.SampledFrom(scalars).Draw(t, "variable").Name, rapid.SampledFrom(aimsAndEquivalents).Draw(t, "aim")
		s := subject{text: text + "\naim A:\n    " + fmt.Sprintf(pair[0], name) + "\n", engine: new(engine)}
		if s.reference, err = reference.New(text+"\n"+fmt.Sprintf(pair[1], name)+"\n", ""); err != nil {
			t.Fatal(err)
		}
		s.reference.Steps = 15_000
		if s.valid, _, err = s.reference.Enumerate(invent.Universe); err != nil || len(s.valid) == 0 {
			return
		}
		if g, err = core.Compile("g", []byte(s.text)); err != nil {
			t.Fatalf("%s\n%v", s.text, err)
		}
		under, err := g.ForSampler("A")
		if err != nil {
			t.Fatalf("%s\n%v", s.text, err)
		}
		s.program = under.Program()
		few, most := len(s.valid) <= 12 && s.program.Drawings == nil, 20
		if tried++; few {
			most = 100_000
		}
		unseen, err := s.sample(t, draw.Options{Plain: g.Program()}, most)
		if err != nil && !errors.Is(err, draw.ErrBadWay) || few && len(unseen) > 0 {
			t.Fatalf("%s\nnever sampled %q (%v)", s.text, unseen, err)
		}
	})
	if 10*tried < drawn {
		t.Errorf("only %d of %d grammars got an aim", tried, drawn)
	}
}
