package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

func (f files) writeTo(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		file := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (f files) record() Record {
	r := Record{}
	for name, text := range f {
		r[name] = Digest([]byte(text))
	}
	return r
}

func read(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func begin(t *testing.T, dir string, force bool, earlier Record, staged files) *Update {
	t.Helper()
	u, err := Begin(dir, force)
	if err != nil {
		t.Fatal(err)
	}
	u.Earlier = earlier
	for name, text := range staged {
		if err := u.Write(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return u
}

func commit(t *testing.T, u *Update) string {
	t.Helper()
	defer u.Close()
	warnings, err := u.Commit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(warnings, "\n")
}

func TestOnlyOurOwnFilesAreDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		earlier             Record
		there, staged, want files
		named               string
	}{
		"ours": {
			files{"a": "1", "d/b": "2"}.record(), files{"a": "1", "d/b": "2"}, files{"a": "3"}, files{"a": "3"}, "",
		},
		"edited, in the way": {
			files{"a": "1"}.record(), files{"a": "x"}, files{"a": "3"},
			files{"a": "3", "ccfg-kept/a.1": "x"}, "a was edited",
		},
		"edited, and not written again": {
			files{"mine": "1"}.record(), files{"mine": "x"}, files{"a": "3"}, files{"a": "3", "mine": "x"}, "mine",
		},
		"kept a second time": {
			nil, files{"a": "y", "ccfg-kept/a.1": "x"}, files{"a": "3"},
			files{"a": "3", "ccfg-kept/a.1": "x", "ccfg-kept/a.2": "y"}, "a.2",
		},
		"listed without digests": {
			ParseRecord("a\r\nb\r\nc\r\n"), files{"a": "1", "b": "2", "c": "3"}, files{"a": "1", "b": "4"},
			files{"a": "1", "b": "4", "ccfg-kept/b.1": "2", "ccfg-kept/c.1": "3"}, "c may have been edited",
		},
		"the answer of a changed input": {
			files{"1.in": "1", "2.in": "2"}.record(), files{"1.in": "1", "1.out": "x", "2.in": "2", "2.ans": "y"},
			files{"1.in": "3", "2.in": "2"},
			files{"1.in": "3", "ccfg-kept/1.out.1": "x", "2.in": "2", "2.ans": "y"}, "1.out was the answer",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			c.there.writeTo(t, dir)
			warnings := commit(t, begin(t, dir, true, c.earlier, c.staged))
			if got := read(t, dir); !maps.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
			if !strings.Contains(warnings, c.named) || c.named == "" && warnings != "" {
				t.Errorf("the warnings are %q, want %q", warnings, c.named)
			}
		})
	}
}

func TestWithoutForceFilesAreOnlyAdded(t *testing.T) {
	dir, there := t.TempDir(), files{"b": "1"}
	there.writeTo(t, dir)
	u := begin(t, dir, false, there.record(), files{"a": "2", "b": "2"})
	_, err := u.Commit(t.Context())
	if u.Close(); !errors.Is(err, fs.ErrExist) || !maps.Equal(read(t, dir), there) {
		t.Errorf("got %v and %v", err, read(t, dir))
	}
}

func TestAUsersFileStaysTheirsWhenTheSameIsStaged(t *testing.T) {
	dir := t.TempDir()
	files{"mine.c": "x"}.writeTo(t, dir)
	u := begin(t, dir, true, nil, files{"mine.c": "x", "a": "1"})
	defer u.Close()
	if got, want := ParseRecord(u.Record().String()), (files{"a": "1"}).record(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARecordCannotLeadOutOfItsFolder(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "dir")
	files{"other/precious": "x", "dir/a": "1"}.writeTo(t, outer)
	if err := os.Symlink("../other", filepath.Join(dir, "link")); err != nil {
		t.Skip("needs symbolic links")
	}
	earlier := files{"../other/precious": "x", "link/precious": "x", filepath.Join(outer, "other/precious"): "x"}
	warnings := commit(t, begin(t, dir, true, earlier.record(), files{"link/b": "2"}))
	if !strings.Contains(warnings, filepath.Join(dir, "link", "precious")) {
		t.Errorf("the file that stays is not named in %q", warnings)
	}
	if got := read(t, filepath.Join(outer, "other")); got["precious"] != "x" {
		t.Errorf("got %v", got)
	}
}

func TestAFileInPlaceOfAFolderUndoesTheCommit(t *testing.T) {
	dir, there := t.TempDir(), files{"a": "1", "b": "edited", "z": "mine"}
	there.writeTo(t, dir)
	u := begin(t, dir, true, files{"a": "1", "b": "1"}.record(), files{"a": "2", "b": "2", "d/c": "2", "z/c": "2"})
	_, err := u.Commit(t.Context())
	u.Close()
	if entries, _ := os.ReadDir(dir); err == nil || !maps.Equal(read(t, dir), there) || len(entries) != len(there) {
		t.Errorf("got %v and %v", err, entries)
	}
}

func TestStagesOfOtherRuns(t *testing.T) {
	dir := t.TempDir()
	sameID := fmt.Sprintf("%s%d-%d", stagePrefix(), os.Getpid(), stagesBegun.Load()+1)
	foreign := anyStage + "elsewhere-1-1"
	files{sameID + "/old/a": "1", sameID + "/ready/a": "2", foreign + "/old/c": "4"}.writeTo(t, dir)
	warnings := commit(t, begin(t, dir, true, nil, files{"b": "3"}))
	if got, want := read(t, dir), (files{"a": "2", "b": "3", foreign + "/old/c": "4"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !strings.Contains(warnings, foreign) || strings.Count(warnings, anyStage) != 1 {
		t.Errorf("the warnings are %q, want them to name %s", warnings, foreign)
	}
}
