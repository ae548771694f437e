package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A change is what Commit has decided, by name.
type change struct {
	unchanged map[string]bool // staged, and in the folder already
	removed   []string        // ccfg's own
	aside     map[string]bool // the user's; true for an answer whose input changes
	doubtful  []string        // answers that stay beside a new input, for lack of force
	outside   []string        // ccfg's own, which stay since a link leads to their folder
}

// Commit makes the staged files the folder's. It returns warnings that name the user's
// files. After an error the folder is as it was. Once files move, ctx no longer stops it.
func (u *Update) Commit(ctx context.Context) (warnings []string, err error) {
	c, err := u.decide(ctx)
	if err != nil {
		return nil, err
	}
	defer tidy.Hold()()
	var m mover
	keptAs, err := u.apply(c, &m)
	if err != nil {
		if undoErr := m.undo(); undoErr != nil {
			u.stage = "" // Recover needs it
			return nil, fmt.Errorf("%w; the next command on %s will put it in order", errors.Join(err, undoErr), u.dir)
		}
		for name := range u.staged {
			prune(u.dir, name)
		}
		for name := range c.aside {
			prune(u.dir, path.Join(KeptDir, name))
		}
		return nil, err
	}
	for _, name := range slices.AppendSeq(c.removed, maps.Keys(c.aside)) {
		prune(u.dir, name)
	}
	u.created = nil
	return u.warnings(c, keptAs), nil
}

func (u *Update) decide(ctx context.Context) (*change, error) {
	c := &change{unchanged: map[string]bool{}, aside: map[string]bool{}}
	// A record may have come with someone else's folder, so its names must not lead out of it.
	root, err := os.OpenRoot(u.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // nothing was written through it
	names := slices.AppendSeq(slices.Collect(maps.Keys(u.staged)), maps.Keys(u.Earlier))
	names = slices.AppendSeq(names, maps.Keys(u.fates))
	slices.Sort(names)
	var changing []string // whose content comes, goes or differs
	for _, name := range slices.Compact(names) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		info, err := os.Lstat(u.Path(name))
		if !u.Has(name) {
			if err != nil || info.IsDir() || u.stays(name) {
				continue
			}
			if _, err := root.Lstat(filepath.FromSlash(name)); err != nil {
				c.outside = append(c.outside, name)
				continue
			}
		}
		switch {
		case err != nil:
		case info.IsDir():
			return nil, fmt.Errorf("cannot write %s: it is a folder", u.Path(name))
		case u.Has(name) && u.isInPlace(name, info):
			c.unchanged[name] = true
			continue
		case !u.force:
			return nil, &atomicfile.ExistsError{Path: u.Path(name)}
		case u.fates[name] == claimed || u.fates[name] != setAside && u.Ours(name):
			c.removed = append(c.removed, name)
		default:
			c.aside[name] = false
		}
		if !u.Holds(name, u.staged[name].digest) {
			changing = append(changing, name)
		}
	}
	u.findStaleAnswers(c, changing)
	return c, ctx.Err()
}

// stays reports whether a file with nothing staged in its place is left where it is.
func (u *Update) stays(name string) bool {
	return u.fates[name] == kept || u.fates[name] == usual && (!u.force || u.Theirs(name))
}

// isInPlace reports whether the folder's file is what was staged.
func (u *Update) isInPlace(name string, info fs.FileInfo) bool {
	file := u.staged[name]
	if file.link != "" {
		target, _ := os.Readlink(u.Path(name))
		return target == file.link
	}
	return info.Mode().IsRegular() && (!file.script || info.Mode()&0o100 != 0) && u.Holds(name, file.digest)
}

// Answers returns the names that the answer of an input can have, or none if it is no input.
func Answers(name string) []string {
	if stem, isInput := strings.CutSuffix(name, ".in"); isInput {
		return []string{stem + ".ans", stem + ".out"}
	}
	return nil
}

// findStaleAnswers looks beside each input that comes, goes or changes.
func (u *Update) findStaleAnswers(c *change, changing []string) {
	for _, input := range changing {
		for _, answer := range Answers(input) {
			_, handled := slices.BinarySearch(changing, answer)
			switch {
			case handled || u.Has(answer) || u.fates[answer] == kept || !exists(u.Path(answer)):
			case u.force:
				c.aside[answer] = true
			default:
				c.doubtful = append(c.doubtful, answer)
			}
		}
	}
}

// apply moves the old files out, marks the stage as ready, and moves the new files in.
// That order is what lets Recover finish or undo it.
func (u *Update) apply(c *change, m *mover) (keptAs map[string]string, err error) {
	u.keepPermissions(c.removed)
	keptAs = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.aside)) {
		var numbered string
		for n := 1; numbered == "" || exists(keptAs[name]); n++ {
			numbered = fmt.Sprintf("%s.%d", name, n)
			keptAs[name] = u.Path(path.Join(KeptDir, numbered))
		}
		// The user's files never enter the stage, which gets deleted. It only notes where they went.
		note := u.inStage(noted, numbered)
		if err := errors.Join(os.MkdirAll(filepath.Dir(note), 0o777), os.WriteFile(note, nil, 0o666)); err != nil {
			return nil, err
		}
		if err := m.moveIfThere(u.Path(name), keptAs[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range c.removed {
		if err := m.moveIfThere(u.Path(name), u.inStage(replaced, name)); err != nil {
			return nil, err
		}
	}
	if err := m.move(u.inStage(gathering, ""), u.inStage(ready, "")); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(u.staged)) {
		// Where case is ignored, an unchanged file may have left under another spelling.
		if c.unchanged[name] && exists(u.Path(name)) {
			continue
		}
		if err := m.move(u.inStage(ready, name), u.Path(name)); err != nil {
			return nil, err
		}
	}
	return keptAs, nil
}

// keepPermissions sees to it that tests which were made private stay so.
func (u *Update) keepPermissions(names []string) {
	for _, name := range names {
		file, staged := u.staged[name]
		old, err := os.Lstat(u.Path(name))
		if err == nil && old.Mode().IsRegular() && staged && file.link == "" && !file.script {
			_ = os.Chmod(u.StagedPath(name), old.Mode().Perm()) // some file systems have none
		}
	}
}

// prune removes the folders between a name and root while they are empty.
func prune(root, name string) {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		dir := filepath.Join(root, filepath.FromSlash(above))
		if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
			return
		}
	}
}

// A mover renames files, and can take that back.
type mover struct{ done []move }

type move struct{ from, to string }

func (m *mover) moveIfThere(from, to string) error {
	if !exists(from) {
		return nil
	}
	return m.move(from, to)
}

// move never replaces a file.
func (m *mover) move(from, to string) error {
	if err := atomicfile.Vacant(to); err != nil {
		return err
	}
	err := os.MkdirAll(filepath.Dir(to), 0o777)
	if err == nil {
		err = atomicfile.Rename(from, to)
	}
	if err == nil {
		m.done = append(m.done, move{from, to})
	}
	return err
}

func (m *mover) undo() error {
	for _, step := range slices.Backward(m.done) {
		if err := os.Rename(step.to, step.from); err != nil {
			return err
		}
	}
	return nil
}
