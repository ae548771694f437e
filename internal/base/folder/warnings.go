package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// mostNamed bounds a list of files. The newest come first, since those are the likeliest to have been edited.
const mostNamed = 20

func (u *Update) warnings(c *change, keptAs map[string]string) (list []string) {
	aside, more := newest(slices.Collect(maps.Keys(keptAs)), func(name string) string { return keptAs[name] })
	for _, name := range aside {
		list = append(list, fmt.Sprintf("%s %s; it is kept as %s", u.Path(name), u.whyAside(c, name), keptAs[name]))
	}
	if more > 0 {
		list = append(list, fmt.Sprintf("%d more files are kept in %s", more, u.Path(KeptDir)))
	}
	if len(c.doubtful) > 0 {
		list = append(list, StaleWarning(u.paths(c.doubtful)))
	}
	if len(c.outside) > 0 {
		list = append(list, "these are out of date, but a link leads to them, so remove them yourself: "+
			List(u.paths(c.outside)))
	}
	if others := u.others(); len(others) > 0 && u.force && !u.Shared {
		list = append(list, "these were not written now, and are left as they are: "+List(u.paths(others)))
	}
	return list
}

func (u *Update) whyAside(c *change, name string) string {
	digest, listed := u.Earlier[name]
	switch {
	case c.aside[name]:
		return "was the answer to an input that is gone"
	case u.fates[name] == setAside:
		return "has no place there now"
	case u.fates[name] == kept:
		return "is replaced by a mended copy"
	case !listed:
		return "was in the way, and may be your own"
	case digest == Unknown:
		return "may have been edited"
	}
	return "was edited"
}

// StaleWarning is for answers that were there before their inputs were written.
func StaleWarning(answers []string) string {
	return "these answers are older than their inputs, and may be stale: " + List(answers)
}

// others returns what is in the folder and was not staged. A folder with nothing staged counts as one.
func (u *Update) others() (names []string) {
	used := map[string]bool{".": true}
	for name := range u.staged {
		for ; !used[name]; name = path.Dir(name) {
			used[name] = true
		}
	}
	_ = fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || used[name] {
			return nil
		}
		// A stage that Recover left is another machine's, and may hold part of an update.
		isStray := strings.HasPrefix(name, anyStage) && name != filepath.Base(u.stage)
		if isStray || name != KeptDir && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return names
}

func (u *Update) paths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, u.Path(name))
	}
	return paths
}

// List names some files in a line.
func List(paths []string) string {
	named, more := newest(paths, func(path string) string { return path })
	if more > 0 {
		return fmt.Sprintf("%s, and %d more", strings.Join(named, ", "), more)
	}
	return strings.Join(named, ", ")
}

// newest returns at most mostNamed of the items, sorted, and how many it left out.
func newest(items []string, file func(string) string) (named []string, more int) {
	changed := map[string]time.Time{}
	for _, item := range items {
		if info, err := os.Lstat(file(item)); err == nil {
			changed[item] = info.ModTime()
		}
	}
	named = slices.SortedFunc(slices.Values(items), func(a, b string) int {
		return cmp.Or(changed[b].Compare(changed[a]), cmp.Compare(a, b))
	})
	named = named[:min(len(named), mostNamed)]
	slices.Sort(named)
	return named, len(items) - len(named)
}
