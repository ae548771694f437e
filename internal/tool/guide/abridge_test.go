package guide

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// repeating returns a program that prints a text too many times for its output to be kept whole.
func repeating(t *testing.T, text string) *probe.Probe {
	t.Helper()
	testenv.Program(t, "python3")
	path := filepath.Join(t.TempDir(), "repeat.py")
	if err := os.WriteFile(path, []byte("print('"+text+"' * 4096)\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	p, err := judging.Settings{}.Builder().Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return probe.OfOutput(p, runner.Limits{})
}

func TestAnAbridgedOutputIsDisputedAsTheWholeWouldBe(t *testing.T) {
	own, c := repeating(t, "1.5 "), &Candidate{Input: []byte("1\n")}
	s := &Search{latest: []*Candidate{c}}
	seen, err := own.Observe(t.Context(), inputsOf(s.latest), mostSmallCost)
	if err != nil {
		t.Fatal(err)
	}
	c.Observation = seen[0]
	s.abridgeLatest()
	if s.abridgeLatest(); !c.isAbridged || cap(c.Output) > 64 {
		t.Fatalf("%d bytes are kept", cap(c.Output))
	}
	for text, want := range map[string]int{"1.5 ": 0, `1.5\r\n`: 0, "1.5001 ": 0, "1. 5 ": 1, "1.6 ": 1} {
		rival := Rival{Probe: repeating(t, text), Own: own, Comparer: compare.Comparer{Tolerance: 1e-3}, Jobs: 1}
		if disputed, _, err := rival.Dispute(t.Context(), s.latest); err != nil || len(disputed) != want {
			t.Errorf("for %s, %d are disputed, %v", text, len(disputed), err)
		}
	}
}
