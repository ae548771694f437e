package draw

// Keys that make a standard hash table take quadratic time. Each function fills
// keys with values from lo to hi, and reports whether the range has room for the attack.

// gccBuckets are the sizes through which std::unordered_map and std::unordered_set grow in GCC's library.
// An integer is its own hash there, so the multiples of a size share a bucket.
var gccBuckets = []int64{
	13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153,
}

// collideInCPP takes as many multiples as keep the table at one size. If repeats are allowed it then looks them
// up again and again, and else it goes on with other keys.
func (r *random) collideInCPP(keys []int64, lo, hi int64, repeats bool) bool {
	lo = max(lo, 1)
	var size, multiples, harm int64
	for k, buckets := range gccBuckets[1:] {
		count := min(hi/buckets-(lo-1)/buckets, buckets, int64(len(keys)))
		colliding := count - gccBuckets[k] // those that come once the table has this size
		if repeats && colliding > 0 {
			colliding = int64(len(keys)) - gccBuckets[k]
		}
		if colliding*count > harm {
			size, multiples, harm = buckets, count, colliding*count
		}
	}
	if harm == 0 {
		return false
	}
	first, other := ((lo-1)/size+1)*size, lo
	for i := range keys {
		switch {
		case int64(i) < multiples:
			keys[i] = first + size*int64(i)
		case repeats:
			keys[i] = keys[r.Intn(int(multiples))]
		default:
			if other%size == 0 {
				other++
			}
			keys[i], other = min(other, hi), other+1
		}
	}
	return true
}

// collideInPython fills the slots that a dict probes for the key 1, in order, and then asks for that key for ever
// after.
func collideInPython(keys []int64, lo, hi int64) bool {
	// A dict of 2^k slots holds from a third of that many keys to two thirds.
	slots := int64(8)
	for 2*slots/3+2 <= int64(len(keys))*2/3 && 2*slots+1 <= hi {
		slots *= 2
	}
	if lo > 1 || slots == 8 {
		return false
	}
	chain := min(int64(len(keys))/2, 2*slots/3-2)
	keys[0] = slots + 1 // takes the first slot of 1
	for i, slot := int64(1), int64(6); i < int64(len(keys)); i, slot = i+1, (5*slot+1)%slots {
		if keys[i] = max(slot, 1); i > max(chain, slots/3+1) {
			keys[i] = 1
		}
	}
	return true
}
