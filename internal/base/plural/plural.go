// Package plural counts things in English messages.
package plural

import "strconv"

// Of returns "1 test" or "2 tests". The noun's plural must be regular.
func Of(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
