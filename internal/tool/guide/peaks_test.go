package guide

import (
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

func largeCandidate(work int64, output string, buckets ...int) *Candidate {
	c := &Candidate{Class: "positive", Observation: probe.Observation{Work: work, Output: []byte(output)}}
	for edge, bucket := range buckets {
		c.Features = append(c.Features, probe.Feature(edge<<6|bucket))
	}
	return c
}

func TestTheNextHardestStrainsAnotherEdge(t *testing.T) {
	var s Search
	for _, c := range []*Candidate{
		largeCandidate(100, "1", 20, 3, 3),
		largeCandidate(99, "1", 19, 2, 2), // all new features, but no more of anything
		largeCandidate(50, "1", 20, 18, 3),
		largeCandidate(5, "1", 3, 3, 30), // too easy to be a rival
	} {
		s.keepLarge(c)
	}
	var works []int64
	for c := range s.ChooseLarge() {
		works = append(works, c.Work)
	}
	if want := []int64{100, 50, 99, 5}; !slices.Equal(works, want) {
		t.Errorf("the works are %v, want %v", works, want)
	}
}

func TestLargestAnswer(t *testing.T) {
	var s Search
	for _, c := range []struct {
		output    string
		isLargest bool
	}{
		{"", false},
		{"1 -1 inf Infinity NaN\n", false},
		{"7\n", true},
		{"Case 2: 6.5\n", false},
		{"3\n-4000000000\n", true},
		{"10110110101101101011011010110110101101101\n", false},
		{"1e10\n", true},
	} {
		candidate := largeCandidate(1, c.output)
		if s.keepLarge(candidate); (s.LargestAnswer() == candidate) != c.isLargest {
			t.Errorf("that %q is the largest so far should be %v", c.output, c.isLargest)
		}
	}
}
