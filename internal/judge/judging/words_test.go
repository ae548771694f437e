//go:build unix

package judging

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWordsKeepWindowsPaths(t *testing.T) {
	spaced := filepath.Join(t.TempDir(), "Program Files (x86)")
	if err := os.WriteFile(spaced, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]string{
		`C:\Python312\python.exe`:             {`C:\Python312\python.exe`},
		`"C:\Program Files\new\g++" -I.\_lib`: {`C:\Program Files\new\g++`, `-I.\_lib`},
		`-I 'C:\lib' -IC:\`:                   {"-I", `C:\lib`, `-IC:\`},
		`my\ folder/g++ -DNAME=\"a\" a\\b`:    {"my folder/g++", `-DNAME="a"`, `a\b`},
		spaced:                                {spaced},
	} {
		if got, err := Words(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
