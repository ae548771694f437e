package folder

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
)

// The parts of a stage.
const (
	gathering = "new"   // the new files
	replaced  = "old"   // ccfg's earlier files, once they have left the folder
	noted     = "kept"  // an empty file for each that moves to KeptDir
	ready     = "ready" // the new files, once all the earlier ones have
)

// anyStage starts the name of every stage.
const anyStage = ".ccfg-stage-"

var stagesBegun atomic.Int64

// stagePrefix is this machine's, since only its processes can be asked whether they live.
func stagePrefix() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%s%08x-", anyStage, crc32.ChecksumIEEE([]byte(host)))
}

func stageName(pid int) string { return fmt.Sprintf("%s%d-%d", stagePrefix(), pid, stagesBegun.Add(1)) }

// Recover finishes or undoes the updates of dir whose processes were killed.
// Begin calls it; so should whatever reads the folder before that.
func Recover(dir string) error {
	entries, _ := os.ReadDir(dir) // if it cannot be read, the caller will soon find out
	prefix := stagePrefix()
	for _, entry := range entries {
		rest, isStage := strings.CutPrefix(entry.Name(), prefix)
		var pid int
		var number int64
		_, err := fmt.Sscanf(rest, "%d-%d", &pid, &number)
		if !isStage || !entry.IsDir() || err != nil || isInUse(pid, number) {
			continue
		}
		stage := filepath.Join(dir, entry.Name())
		if err := finishOrUndo(stage, dir); err != nil {
			return fmt.Errorf("cannot finish the interrupted update in %s: %w", stage, err)
		}
		discard(stage)
	}
	return nil
}

// finishOrUndo replaces no file, so it is safe whatever has happened to the folder since.
func finishOrUndo(stage, dir string) error {
	moveIn := func(from, name string) error {
		if exists(filepath.Join(dir, name)) {
			return nil
		}
		return new(mover).moveIfThere(from, filepath.Join(dir, name))
	}
	part := ready
	if !exists(filepath.Join(stage, ready)) {
		part = replaced
		err := eachFile(filepath.Join(stage, noted), func(numbered string) error {
			defer prune(dir, path.Join(KeptDir, numbered))
			return moveIn(filepath.Join(dir, KeptDir, numbered), strings.TrimSuffix(numbered, path.Ext(numbered)))
		})
		if err != nil {
			return err
		}
	}
	return eachFile(filepath.Join(stage, part), func(name string) error {
		return moveIn(filepath.Join(stage, part, name), name)
	})
}

func eachFile(dir string, visit func(name string) error) error {
	if !exists(dir) {
		return nil
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(name)
	})
}

// discard removes the ready part last: without it, Recover would put the earlier files back.
func discard(stage string) {
	if errors.Join(os.RemoveAll(filepath.Join(stage, replaced)), os.RemoveAll(filepath.Join(stage, noted))) == nil {
		_ = os.RemoveAll(stage)
	}
}

func isInUse(pid int, stage int64) bool {
	// In a container that is started again, this process gets the id of the one that was killed.
	if pid == os.Getpid() {
		return stage <= stagesBegun.Load()
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // it frees a handle
	// On Windows, to be found is to be alive.
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
