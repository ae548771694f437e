package guide

import (
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

func TestALongOutputIsComparedByItsDigest(t *testing.T) {
	printing := func(word string) probe.Observation {
		return probe.Observation{Output: []byte(strings.Repeat(word, mostWholeOutput))}
	}
	c := &Candidate{Observation: printing("12 ")}
	s := &Search{latest: []*Candidate{c}}
	s.abridgeLatest()
	if s.abridgeLatest(); cap(c.Output) > 64 {
		t.Errorf("%d bytes are kept", cap(c.Output))
	}
	for word, want := range map[string]bool{"12 ": false, "12\r\n": false, "1 2 ": true, "13 ": true} {
		if got := (Rival{}).disagrees(t.Context(), c, printing(word)); got != want {
			t.Errorf("for %q, got %v", word, got)
		}
	}
}
