package chance

// Pick returns one of choices, each as likely as another.
func Pick[T any](r *Rand, choices ...T) T { return choices[r.Intn(len(choices))] }
