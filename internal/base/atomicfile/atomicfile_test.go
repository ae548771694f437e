package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestWholeOrNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.in")
	holds := func(want string) {
		t.Helper()
		entries, _ := os.ReadDir(dir)
		if got, _ := os.ReadFile(path); string(got) != want || len(entries) != 1 {
			t.Fatalf("got %q among %d files, want %q alone", got, len(entries), want)
		}
	}
	if err := WriteBytes(path, []byte("old"), false); err != nil {
		t.Fatal(err)
	}
	if err := WriteBytes(path, []byte("new"), false); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("got %v, want a refusal", err)
	}
	holds("old")
	full := errors.New("disk full")
	err := Write(path, true, func(w io.Writer) error {
		_, _ = io.WriteString(w, "ne")
		return full
	})
	if !errors.Is(err, full) {
		t.Fatalf("got %v, want %v", err, full)
	}
	holds("old")
	if err := WriteBytes(path, []byte("new"), true); err != nil {
		t.Fatal(err)
	}
	holds("new")
}
