package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A job is one process to supervise: a run or a build.
type job struct {
	args, env  []string
	dir        string
	input      []byte
	party      *party // its pipes replace the input and the output, if set
	outputFile string // counts towards the limit on output, if set
	limits     Limits
	capData    bool
	confine    Confine
	access     Access
}

// The standard streams are files, as on a judge. Programs that size or map their
// input then work, and no pattern of reading and writing can deadlock.
type streams struct {
	in, out, err *os.File
	outputFile   string
}

func (s streams) outputSize() int64 {
	size := sizeOf(s.out)
	if s.outputFile != "" {
		if info, err := os.Lstat(s.outputFile); err == nil {
			size = max(size, info.Size())
		}
	}
	return size
}

func (j *job) run(ctx context.Context) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	s := streams{outputFile: j.outputFile}
	for _, stream := range []**os.File{&s.in, &s.out, &s.err} {
		file, release, err := scratchFile()
		if err != nil {
			return Result{}, err
		}
		defer release()
		*stream = file
	}
	if _, err := s.in.WriteAt(j.input, 0); err != nil {
		return Result{}, err
	}
	cmd := j.command()
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = j.dir, s.in, s.out, s.err
	if j.party != nil {
		cmd.Stdin, cmd.Stdout = j.party.stdin, j.party.stdout
	}
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), isOurSecret), j.env...)
	if j.confine != nil {
		if err := j.confine(cmd, j.access); err != nil {
			return Result{}, err
		}
	}

	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var options process.Options
	if j.capData {
		options.Memory = j.limits.reserved()
	}
	group, err := process.Start(cmd, options)
	if err != nil {
		return Result{}, err
	}
	if j.party != nil {
		j.party.handOver()
	}
	w := watch(ctx, group, cmd.Process.Pid, j, s)
	err = cmd.Wait()
	used := w.stop()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, err
	}
	return j.judge(cmd.ProcessState, used, s)
}

func isOurSecret(setting string) bool { return strings.HasPrefix(setting, "CCFG_LLM_KEY=") }

func (j *job) judge(state *os.ProcessState, used usage, s streams) (Result, error) {
	used.cpu = max(used.cpu, state.UserTime()+state.SystemTime())
	used.memory = max(used.memory, childPeak(state))
	used.output, used.stderr = max(used.output, s.outputSize()), sizeOf(s.err)
	r := Result{ExitCode: state.ExitCode(), CPU: used.cpu, Wall: used.wall, Memory: used.memory}
	position, _ := s.in.Seek(0, io.SeekCurrent) // which the program shares
	r.readInput = position > 0
	var outErr, stderrErr error
	r.Output, outErr = readRange(s.out, 0, min(sizeOf(s.out), j.limits.Output))
	r.Stderr, stderrErr = readEnds(s.err, used.stderr)

	r.Verdict, r.Detail = used.exceeds(j.limits)
	switch {
	case r.Verdict == TimeLimit && j.party != nil && used.cpu <= j.limits.Time:
		r.Detail += "; " + flushHint
	case r.Verdict != OK || state.Success():
	case refusedMemory(r.Stderr):
		r.Verdict, r.Detail = MemoryLimit, "an allocation failed"
	default:
		r.Verdict, r.Detail = Crash, state.String()
	}
	var roomErr error
	if r.Verdict == OK {
		_, roomErr = s.out.WriteAt(room[:], sizeOf(s.out))
	}
	return r, errors.Join(outErr, stderrErr, roomErr)
}

// room is written after a run. On a full disk most programs lose part of their output, and still succeed.
var room [4096]byte

// refusedMemory recognises a runtime's last words when one request is too large
// ever to become resident.
func refusedMemory(stderr []byte) bool {
	return slices.ContainsFunc([]string{
		"std::bad_alloc", "MemoryError", "runtime: out of memory", "memory allocation of", "annot allocate memory",
	}, func(words string) bool { return bytes.Contains(stderr, []byte(words)) })
}

func sizeOf(f *os.File) int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func readRange(f *os.File, from, size int64) ([]byte, error) {
	data := make([]byte, size)
	_, err := f.ReadAt(data, from)
	return data, err
}

// readEnds keeps both ends: a compiler's first error matters, and a program's last words.
func readEnds(f *os.File, size int64) ([]byte, error) {
	const kept = 32 << 10
	if size <= 2*kept {
		return readRange(f, 0, size)
	}
	head, headErr := readRange(f, 0, kept)
	tail, tailErr := readRange(f, size-kept, kept)
	return append(fmt.Appendf(head, "\n[%d bytes left out]\n", size-2*kept), tail...), errors.Join(headErr, tailErr)
}

func tempFile() (file *os.File, release func(), err error) {
	file, err = os.CreateTemp("", "ccfg-stream-")
	if err != nil {
		return nil, nil, err
	}
	// Where an open file can be unlinked, not even a kill leaves it behind.
	unlinked := os.Remove(file.Name()) == nil
	return file, tidy.Defer(func() {
		_ = file.Close()
		if !unlinked {
			_ = os.Remove(file.Name())
		}
	}), nil
}

// usage is what a process and its descendants have used.
type usage struct {
	cpu, asleep, wall      time.Duration
	memory, output, stderr int64
	deadlocked             bool
}

func (u usage) exceeds(l Limits) (Verdict, string) {
	switch {
	case u.output > l.Output:
		return OutputLimit, "more than " + FormatSize(l.Output) + " of output"
	case u.stderr > l.fileSize():
		return OutputLimit, "more than " + FormatSize(l.fileSize()) + " on standard error"
	case u.memory > l.Memory+l.overhead:
		return MemoryLimit, "more than " + FormatSize(l.Memory)
	case u.cpu > l.Time:
		return TimeLimit, fmt.Sprintf("more than %v of CPU time", l.Time)
	case u.deadlocked:
		return TimeLimit, "deadlock: the solution and the interactor wait for each other"
	case u.asleep > l.Time+sleepGrace || u.wall > wallCap(l.Time):
		return TimeLimit, fmt.Sprintf("still waiting after %v", l.Time)
	}
	return OK, ""
}

// FormatSize writes a number of bytes in the largest unit that divides it.
func FormatSize(size int64) string {
	for i, unit := range []string{"GB", "MB", "KB"} {
		if scale := int64(1) << (30 - 10*i); size%scale == 0 {
			return fmt.Sprint(size/scale, unit)
		}
	}
	return fmt.Sprint(size, "B")
}
