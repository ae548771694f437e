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

// Ordinal returns "1st", "12th" or "23rd".
func Ordinal(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		return strconv.Itoa(n) + [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + "th"
}
