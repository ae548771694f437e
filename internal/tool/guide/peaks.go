package guide

import (
	"bytes"
	"math"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// The total work of a good solution hardly depends on the input, and says little of what a worse one would suffer
// from. Two more measures do: how often each single edge is taken, and how large the answer is.

// peaks has, for each edge, the feature of the most times that any of some candidates took it.
type peaks map[int]probe.Feature

// excess sums by how many doublings c passes the peaks.
func (p peaks) excess(c *Candidate) (doublings int) {
	for _, f := range c.Features {
		if edge, isEdge := f.Edge(); isEdge && aspectOf(f) == ofRun {
			doublings += max(0, f.Bucket()-p[edge].Bucket())
		}
	}
	return doublings
}

func (p peaks) raise(c *Candidate) {
	for _, f := range c.Features {
		if edge, isEdge := f.Edge(); isEdge && aspectOf(f) == ofRun {
			p[edge] = max(p[edge], f)
		}
	}
}

// greatestIn returns the greatest absolute value of the numbers at the start of an output.
func greatestIn(output []byte) (greatest float64) {
	const mostDigits = 40 // more are text
	for token := range bytes.FieldsSeq(output[:min(len(output), keptBytes)]) {
		if last := token[len(token)-1]; len(token) <= mostDigits && '0' <= last && last <= '9' {
			if x, err := strconv.ParseFloat(string(token), 64); err == nil {
				greatest = max(greatest, math.Abs(x))
			}
		}
	}
	return greatest
}

// LargestAnswer returns the large candidate whose answer has the greatest number, or nil if none has one above 1.
// That is where a sum overflows, and where a solution that counts one by one is slowest.
func (s *Search) LargestAnswer() (best *Candidate) {
	greatest := 1.0
	for _, c := range s.Large {
		if c.greatest > greatest && c.Status == probe.Finished && c.Class != offAim {
			best, greatest = c, c.greatest
		}
	}
	return best
}
