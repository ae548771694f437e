// Package folder replaces what ccfg wrote in a folder, and loses nothing else.
//
// The new files are gathered in a hidden stage inside the folder. Only when all
// are whole does Commit rename the old ones out and the new ones in, and it takes
// that back if a step fails. A file is deleted only if its content shows that ccfg
// wrote it. Any other stays, or moves to KeptDir if it is in the way, and is named.
package folder

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// KeptDir is where a user's file goes if it cannot stay, with a number after its name.
const KeptDir = "ccfg-kept"

// An Update is the next state of a folder. Names are paths in it, with slashes.
// Only Fill, Write and Link may be called concurrently.
type Update struct {
	// Earlier is what ccfg wrote last time. Commit removes those that are not staged or kept.
	Earlier Record
	// Shared means that the folder is not ccfg's, so its other files are not worth naming.
	Shared bool
	// IsLink, if set, tells a link of the kind that the caller stages. It holds
	// nothing, so it stays ccfg's when the file that it leads to is edited.
	IsLink func(name string) bool

	dir, stage string
	force      bool
	created    []string // the folders that Begin made, innermost first
	close      func()

	mu     sync.Mutex
	staged map[string]stagedFile
	fates  map[string]fate
}

type stagedFile struct {
	digest string
	link   string // the target, if it is a symbolic link
	script bool
}

// A fate overrides what Commit would do with the file that has a name now.
type fate int

const (
	usual fate = iota
	kept
	claimed
	setAside
)

// Begin starts an update, which must be closed. Without force, it can only add files.
func Begin(dir string, force bool) (*Update, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	if err := Recover(dir); err != nil {
		return nil, err
	}
	u := &Update{dir: dir, force: force, staged: map[string]stagedFile{}, fates: map[string]fate{}}
	for at := filepath.Clean(dir); !exists(at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		u.created = append(u.created, at)
	}
	u.stage = filepath.Join(dir, stageName(os.Getpid()))
	u.close = tidy.Defer(u.removeStage)
	if err := os.MkdirAll(filepath.Join(u.stage, gathering), 0o777); err != nil {
		u.Close()
		return nil, err
	}
	return u, nil
}

// Close removes the stage. Unless Commit succeeded, the folder is as it was before Begin.
func (u *Update) Close() { u.close() }

func (u *Update) removeStage() {
	if u.stage != "" {
		discard(u.stage)
	}
	for _, dir := range u.created {
		_ = os.Remove(dir) // fails unless it is empty
	}
}

// Path returns where a name is in the folder.
func (u *Update) Path(name string) string { return filepath.Join(u.dir, filepath.FromSlash(name)) }

// StagedPath returns where a staged file is until Commit.
func (u *Update) StagedPath(name string) string { return u.inStage(gathering, name) }

func (u *Update) inStage(part, name string) string {
	return filepath.Join(u.stage, part, filepath.FromSlash(name))
}

// Has reports whether a name is staged.
func (u *Update) Has(name string) bool {
	_, staged := u.staged[name]
	return staged
}

// Write stages a file.
func (u *Update) Write(name string, data []byte) error {
	return u.Fill(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Fill stages a file with what fill writes.
func (u *Update) Fill(name string, fill func(io.Writer) error) error {
	if err := u.prepare(name); err != nil {
		return err
	}
	hash := sha256.New()
	err := atomicfile.Write(u.StagedPath(name), true, func(w io.Writer) error { return fill(io.MultiWriter(w, hash)) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == u.StagedPath(name) {
		failed.Path = u.Path(name)
	}
	u.note(name, stagedFile{digest: hex.EncodeToString(hash.Sum(nil))})
	return err
}

// WriteScript stages a file that can be run.
func (u *Update) WriteScript(name string, text []byte) error {
	if err := u.Write(name, text); err != nil {
		return err
	}
	u.note(name, stagedFile{digest: Digest(text), script: true})
	return os.Chmod(u.StagedPath(name), 0o755)
}

// Link stages a symbolic link to target, which is staged or stays in the folder.
// Where the system grants no links, as Windows often does not, it stages a copy.
func (u *Update) Link(name, target string) error {
	if err := u.prepare(name); err != nil {
		return err
	}
	u.mu.Lock()
	file, staged := u.staged[target]
	u.mu.Unlock()
	source := u.StagedPath(target)
	if !staged {
		source, file.digest = u.Path(target), DigestOf(u.Path(target))
	}
	relative, err := filepath.Rel(filepath.FromSlash(path.Dir(name)), filepath.FromSlash(target))
	if err == nil && os.Symlink(relative, u.StagedPath(name)) == nil {
		u.note(name, stagedFile{digest: file.digest, link: relative})
		return nil
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return u.Write(name, data)
}

func (u *Update) prepare(name string) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.Has(name) {
		return fmt.Errorf("two files would both be %s; rename one", u.Path(name))
	}
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return fmt.Errorf("%s is not inside %s", name, u.dir)
	}
	return os.MkdirAll(filepath.Dir(u.StagedPath(name)), 0o777)
}

func (u *Update) note(name string, file stagedFile) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.staged[name] = file
}

// Keep says that a name holds the user's work. The file stays, unless one is staged
// in its place; and that one is not recorded as ccfg's.
func (u *Update) Keep(name string) { u.fates[name] = kept }

// Claim says that the file may be replaced, whatever it holds.
func (u *Update) Claim(name string) { u.fates[name] = claimed }

// SetAside says that the file moves to KeptDir, unless the same is staged in its place.
func (u *Update) SetAside(name string) { u.fates[name] = setAside }

// Ours reports whether the folder's file is one that ccfg wrote, and unchanged.
func (u *Update) Ours(name string) bool {
	digest := u.Earlier[name]
	if digest == Unknown {
		return false
	}
	return u.IsLink != nil && u.IsLink(name) || DigestOf(u.Path(name)) == digest
}

// Theirs reports whether the folder has a file that the user is known to have added or edited.
func (u *Update) Theirs(name string) bool {
	digest, listed := u.Earlier[name]
	return exists(u.Path(name)) && (!listed || digest != Unknown && !u.Ours(name))
}

// FreeName returns name, with a number if the user has another file there, so that theirs can stay.
func (u *Update) FreeName(name, digest string) string {
	free, extension := name, path.Ext(name)
	for n := 2; u.Has(free) || u.Theirs(free) && !u.Holds(free, digest); n++ {
		free = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
	return free
}

// Holds reports whether the folder's file has this digest.
func (u *Update) Holds(name, digest string) bool {
	return digest != Unknown && DigestOf(u.Path(name)) == digest
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
