package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A Spread counts, for each part of a variable's range, the tests that have a
// value there. Counting values instead would show only the largest tests.
type Spread struct {
	Name string
	bins []bin
}

type bin struct {
	low           float64 // it ends where the next begins
	Label, Range  string
	Tests, Values int
	lastTest      int
}

const maxBins = 12

// NewSpread returns an empty spread over a range, which is split by value, into
// equal parts, or by powers of ten, according to its width. An end may be infinite.
func NewSpread(name string, low, high float64) *Spread {
	const limit = 1e300
	low = min(max(low, -limit), limit)
	high = max(low, min(high, limit))
	isWhole := low == math.Trunc(low) && high == math.Trunc(high)
	var lows []float64
	switch width := high - low; {
	case isWhole && width < maxBins:
		for i := range int(width) + 1 {
			lows = append(lows, low+float64(i))
		}
	case width < 1000 || low > width/100 || -high > width/100:
		const parts = 10
		for i := range parts {
			edge := low + width*float64(i)/parts
			if isWhole {
				edge = math.Ceil(edge)
			}
			lows = append(lows, edge)
		}
	default:
		lows = magnitudes(low, high)
	}
	s := &Spread{Name: name}
	lows = slices.Compact(lows)
	for i, edge := range lows {
		b := bin{low: edge, Label: formatNumber(edge), lastTest: -1}
		if b.Range = "from " + b.Label + " to " + formatNumber(high); i+1 < len(lows) {
			b.Range = "from " + b.Label + " to below " + formatNumber(lows[i+1])
		}
		s.bins = append(s.bins, b)
	}
	return s
}

// magnitudes returns low, and then 0 and powers of ten of both signs below high.
func magnitudes(low, high float64) []float64 {
	for step := 1; ; step++ {
		edges := []float64{low}
		if low < 0 && 0 < high {
			edges = append(edges, 0)
		}
		for exponent := step; exponent <= 300; exponent += step {
			for _, edge := range []float64{-math.Pow10(exponent), math.Pow10(exponent)} {
				if low < edge && edge < high {
					edges = append(edges, edge)
				}
			}
		}
		if len(edges) <= maxBins {
			slices.Sort(edges)
			return edges
		}
	}
}

func formatNumber(x float64) string {
	if math.Abs(x) < 1e4 {
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	exponent := math.Floor(math.Log10(math.Abs(x)) + 1e-9)
	return fmt.Sprintf("%.4ge%.0f", x/math.Pow(10, exponent), exponent)
}

// Add records a value of the test with the given number. The values of one test
// must be added together. One outside the range counts for the nearer end.
func (s *Spread) Add(test int, value float64) {
	i := len(s.bins) - 1
	for i > 0 && value < s.bins[i].low {
		i--
	}
	b := &s.bins[i]
	if b.Values++; b.lastTest != test {
		b.Tests, b.lastTest = b.Tests+1, test
	}
}

// Bins is for the page.
func (s *Spread) Bins() []bin { return s.bins }

// Tallest is for the page.
func (s *Spread) Tallest() int {
	return slices.MaxFunc(s.bins, func(a, b bin) int { return a.Tests - b.Tests }).Tests
}

// IsCrowded reports whether the labels need two rows on a narrow screen.
func (s *Spread) IsCrowded() bool {
	const charsInRow = 50
	return slices.ContainsFunc(s.bins, func(b bin) bool { return len(b.Label)*len(s.bins) > charsInRow })
}
