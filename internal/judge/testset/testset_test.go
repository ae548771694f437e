package testset

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for _, name := range []string{"a.in", "a.ans", "a.out", "b.in", "deep/c.1.in", "deep/c.1.out", "._a.in", "notes.txt"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(dir, filepath.Join(dir, "deep", "cycle")) // not every system allows links
	tests, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, test := range tests {
		input, _ := test.Input()
		answer, _ := test.Answer()
		got = append(got, test.Name+" "+string(input)+" "+string(answer))
	}
	if want := []string{"a a.in a.ans", "b b.in ", "deep/c.1 deep/c.1.in deep/c.1.out"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, bad := range []string{t.TempDir(), filepath.Join(dir, "a.in"), filepath.Join(dir, "missing")} {
		if _, err := Load(bad); err == nil {
			t.Errorf("%s was loaded", bad)
		}
	}
}
