package byteset

import (
	"slices"
	"testing"
)

func TestRunStopsAtEveryOutsider(t *testing.T) {
	for _, chars := range []string{"abcdefghijklmnopqrstuvwxyz", "01", " ", "#.", "|}~\x7f"} {
		set := Of(chars).Scanner()
		for b := range 256 {
			for at := range 40 {
				text := make([]byte, 40)
				for i := range text {
					text[i] = chars[i%len(chars)]
				}
				text[at] = byte(b)
				want := at
				if slices.Contains([]byte(chars), byte(b)) {
					want = len(text)
				}
				if got := set.Run(text); got != want {
					t.Fatalf("%q: Run(%q) = %d, want %d", chars, text, got, want)
				}
			}
		}
	}
}

func TestRanges(t *testing.T) {
	set := Of("\x00ac").Or(Digits()).Or(NonASCII())
	set.Remove('5')
	want := [][2]byte{{0, 0}, {'0', '4'}, {'6', '9'}, {'a', 'a'}, {'c', 'c'}, {0x80, 0xff}}
	if got := set.Ranges(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if set.Meets(Of("5b")) || !set.Meets(Of("é")) {
		t.Error("Meets disagrees with the members")
	}
}
