package eval

import "math"

// Summary holds percentages over all problems. A figure "by test" is the mean of
// the problems' shares of accepted inputs, so that each problem weighs the same.
type Summary struct {
	Problems         int     `json:"problems"`
	ExactMatch       float64 `json:"exact_match"`
	Validity         float64 `json:"validity"`
	Generality       float64 `json:"generality"`
	ValidityByTest   float64 `json:"validity_by_test"`
	GeneralityByTest float64 `json:"generality_by_test"`
	Stricter         int     `json:"stricter"` // misses of generality that guarantees alone cause
	ExactRules       float64 `json:"exact_rules"`
	ExactConstraints float64 `json:"exact_constraints"`
}

// Summarize rounds each percentage to one decimal place.
func Summarize(outcomes []Outcome) Summary {
	mean := func(part func(Outcome) float64) float64 {
		sum := 0.0
		for _, o := range outcomes {
			sum += part(o)
		}
		return math.Round(1000*sum/float64(max(1, len(outcomes)))) / 10
	}
	whole := func(yes bool) float64 {
		if yes {
			return 1
		}
		return 0
	}
	share := func(s Score) float64 { return float64(s.Accepted) / float64(max(1, s.Inputs)) }
	s := Summary{
		Problems:         len(outcomes),
		ExactMatch:       mean(func(o Outcome) float64 { return whole(o.ExactMatch) }),
		ExactRules:       mean(func(o Outcome) float64 { return whole(o.ExactRules) }),
		ExactConstraints: mean(func(o Outcome) float64 { return whole(o.ExactConstraints) }),
		Validity:         mean(func(o Outcome) float64 { return whole(o.Validity.Passed()) }),
		Generality:       mean(func(o Outcome) float64 { return whole(o.Generality.Passed()) }),
		ValidityByTest:   mean(func(o Outcome) float64 { return share(o.Validity) }),
		GeneralityByTest: mean(func(o Outcome) float64 { return share(o.Generality) }),
	}
	for _, o := range outcomes {
		s.Stricter += int(whole(o.Stricter))
	}
	return s
}
