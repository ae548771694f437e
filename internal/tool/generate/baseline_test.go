package generate

import (
	"bytes"
	"regexp"
	"testing"
)

func TestMutateSample(t *testing.T) {
	sample := []byte("3  100 -25\r\n0.50 abc X9\n#..# 0101\n\n7 8")
	layout := regexp.MustCompile(`^\d  (0|[1-9]\d{0,2}) (0|-[1-9]\d?)\r\n\d\.\d\d [a-z]{3} [A-Z]\d\n[#.]{4} \d{4}\n\n\d \d$`)
	everChanged := map[int]bool{}
	for k := range 300 {
		got := MutateSample(sample, 1, k)
		changed := 0
		for i, token := range bytes.Fields(got) {
			if !bytes.Equal(token, bytes.Fields(sample)[i]) {
				changed++
				everChanged[i] = true
			}
		}
		if !layout.Match(got) || changed != 3 || !bytes.Equal(got, MutateSample(sample, 1, k)) {
			t.Fatalf("mutation %d is %q, with %d tokens changed", k, got, changed)
		}
	}
	if len(everChanged) != 10 {
		t.Errorf("only the tokens %v were ever changed", everChanged)
	}
	for _, fixed := range []string{"", " \n", "é\xff\n"} {
		if got := MutateSample([]byte(fixed), 1, 0); string(got) != fixed {
			t.Errorf("%q became %q", fixed, got)
		}
	}
}
