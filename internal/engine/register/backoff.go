package register

// Backoff keeps an engine from offering every pass to a machine that mostly bails. The zero value is ready.
type Backoff struct{ pause, rest int }

// Rests reports whether this pass is not to be offered.
func (b *Backoff) Rests() bool {
	if b.rest == 0 {
		return false
	}
	b.rest--
	return true
}

// Note takes what Run returned. The pass at which it bailed always rests.
func (b *Backoff) Note(done int64, bailed bool) {
	const worthwhile, longestPause = 3, 1 << 8
	switch {
	case !bailed:
		b.pause = 0
	case done >= worthwhile:
		b.pause, b.rest = 0, 1
	default:
		b.rest = b.pause + int(min(done, 1))
		b.pause = min(2*b.pause+1, longestPause)
	}
}

// Tally counts the passes of loops by the engine that did them. Those inside a lowered pass are not counted.
type Tally struct{ Lowered, General int64 }

// Add counts passes, unless t is nil.
func (t *Tally) Add(lowered, general int64) {
	if t != nil {
		t.Lowered, t.General = t.Lowered+lowered, t.General+general
	}
}
