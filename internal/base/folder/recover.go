package folder

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

// The parts of a stage.
const (
	gathering = "new"   // the new files
	replaced  = "old"   // ccfg's earlier files, once they have left the folder
	ready     = "ready" // the new files, once all the earlier ones have
)

var stagesBegun atomic.Int64

// stagePrefix is this machine's, since only its processes can be asked whether they live.
func stagePrefix() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(".ccfg-stage-%08x-", crc32.ChecksumIEEE([]byte(host)))
}

func stageName(pid int) string { return fmt.Sprintf("%s%d-%d", stagePrefix(), pid, stagesBegun.Add(1)) }

// Recover finishes or undoes the updates of dir whose processes were killed.
// Begin calls it; so should whatever reads the folder before that.
func Recover(dir string) error {
	entries, _ := os.ReadDir(dir) // if it cannot be read, the caller will soon find out
	prefix := stagePrefix()
	for _, entry := range entries {
		rest, isStage := strings.CutPrefix(entry.Name(), prefix)
		number, _, _ := strings.Cut(rest, "-")
		pid, err := strconv.Atoi(number)
		if !isStage || !entry.IsDir() || err != nil || isAlive(pid) {
			continue
		}
		stage := filepath.Join(dir, entry.Name())
		from := filepath.Join(stage, ready)
		if !exists(from) {
			from = filepath.Join(stage, replaced)
		}
		if err := moveIntoVacancies(from, dir); err != nil {
			return fmt.Errorf("cannot finish the interrupted update in %s: %w", stage, err)
		}
		discard(stage)
	}
	return nil
}

func moveIntoVacancies(from, dir string) error {
	if !exists(from) {
		return nil
	}
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || exists(filepath.Join(dir, name)) {
			return err
		}
		return new(mover).move(filepath.Join(from, name), filepath.Join(dir, name))
	})
}

// discard removes the earlier files first: without the ready part, Recover would put them back.
func discard(stage string) {
	if os.RemoveAll(filepath.Join(stage, replaced)) == nil {
		_ = os.RemoveAll(stage)
	}
}

func isAlive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // it frees a handle
	// On Windows, to be found is to be alive.
	return runtime.GOOS == "windows" || !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
