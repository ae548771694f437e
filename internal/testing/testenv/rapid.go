package testenv

import (
	"flag"
	"strconv"
)

// SeedRapid is for a TestMain. For a longer or another search, pass -rapid.checks=N -rapid.seed=N.
func SeedRapid(checks int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
