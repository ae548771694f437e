package chance

// Pick returns one of choices, each as likely as another.
func Pick[T any](r *Rand, choices ...T) T { return choices[r.Intn(len(choices))] }

// Weighted returns an index of weights, each as often as its weight says, or 0 if none has any.
func (r *Rand) Weighted(weights []uint64) int {
	var total uint64
	for _, weight := range weights {
		total += weight
	}
	point := r.Below(max(total, 1))
	for i, weight := range weights {
		if point < weight {
			return i
		}
		point -= weight
	}
	return 0
}

// PickByWeight returns one of items, each as often as its weight says. There must be some.
func PickByWeight[T any](r *Rand, items []T, weight func(T) int64) T {
	weights := make([]uint64, 0, 16)
	for _, item := range items {
		weights = append(weights, uint64(weight(item)))
	}
	return items[r.Weighted(weights)]
}
