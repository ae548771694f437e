package history

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// TestAgreesWithACopyForEachLine changes, takes back and settles at random, and asks about every line that is promised.
func TestAgreesWithACopyForEachLine(t *testing.T) {
	const keys, kept = 7, 300
	for _, isArray := range []bool{false, true} {
		random := rand.New(rand.NewPCG(1, 2))
		anyKey := func() string { return strings.Repeat("key", random.IntN(keys)) }
		h := History{Listed: !isArray}
		lines, sizes, floor := []map[string]string{{}}, []int{0}, 1
		for range 30_000 {
			if random.IntN(8) == 0 {
				back := max(floor, len(lines)-random.IntN(4))
				lines, sizes = lines[:back], sizes[:back]
				h.Truncate(sizes[back-1])
			}
			line, now := int64(len(lines)), maps.Clone(lines[len(lines)-1])
			for range random.IntN(3) {
				switch key, value := anyKey(), strconv.Itoa(random.Int()>>random.IntN(64)); {
				case isArray:
					h.Store([]byte(key), []byte(value), line)
					now[key] = value
				case random.IntN(50) == 0:
					h.EraseAll(line)
					clear(now)
				case random.IntN(2) == 0:
					h.Insert([]byte(key), line)
					now[key] = ""
				default:
					h.Erase([]byte(key), line)
					delete(now, key)
				}
			}
			if lines, sizes = append(lines, now), append(sizes, h.Size()); random.IntN(20) == 0 {
				h.Settle(kept)
				floor = len(lines)
			}

			asked, key := max(0, line-random.Int64N(kept+1)), anyKey()
			value, found := []byte(nil), false
			if isArray {
				value, found = h.Value(nil, []byte(key), asked)
			} else {
				found = h.Has([]byte(key), asked)
			}
			if want, wanted := lines[asked][key]; found != wanted || string(value) != want {
				t.Fatalf("key %s on line %d of %d is %q, %v; want %q, %v", key, asked, line, value, found, want, wanted)
			}
			members := map[string]string{}
			for k := range h.Count() {
				members[string(h.Key(k))] = ""
			}
			if !isArray && !maps.Equal(members, now) {
				t.Fatalf("the members on line %d are %v; want %v", line, members, now)
			}
		}
		if h.Kept() > h.Size()/2 {
			t.Errorf("%d of %d changes are kept", h.Kept(), h.Size())
		}
	}
}
