package runner

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// wallCap can be generous, because sleeping is told apart from waiting for a core.
func wallCap(limit time.Duration) time.Duration {
	if !hasProc() {
		return 3*limit + time.Second
	}
	return 100*limit + time.Minute
}

var hasProc = sync.OnceValue(func() bool {
	_, err := os.Stat("/proc/thread-self/children")
	return err == nil
})

// childPeak trusts the kernel's figure only if it cannot have been inherited from us.
func childPeak(state *os.ProcessState) int64 {
	var own syscall.Rusage
	if peak := PeakMemory(state); syscall.Getrusage(syscall.RUSAGE_SELF, &own) == nil && peak > residentBytes(&own)+1<<20 {
		return peak
	}
	return 0
}

func scratchFile() (*os.File, func(), error) {
	fd, err := unix.MemfdCreate("ccfg-stream", unix.MFD_CLOEXEC)
	if err != nil {
		return tempFile()
	}
	file := os.NewFile(uintptr(fd), "stream")
	return file, func() { _ = file.Close() }, nil
}

// Places in /proc/PID/stat, counted from the field after the name.
const (
	statState     = 0
	statFirstTime = 11 // user and system time, then those of reaped children
	statResident  = 21
	clockTick     = 10 * time.Millisecond
)

func inspect(_ *process.Group, pid int) snapshot {
	s := snapshot{pids: []int{pid}, runnable: !hasProc()}
	for i := 0; i < len(s.pids); i++ {
		dir := "/proc/" + strconv.Itoa(s.pids[i])
		fields := readStat(dir)
		if fields == nil {
			continue
		}
		for _, ticks := range fields[statFirstTime : statFirstTime+4] {
			s.cpu += time.Duration(number(ticks)) * clockTick
		}
		// The largest process, not the sum: a fork shares its parent's pages.
		s.memory = max(s.memory, number(fields[statResident])*int64(os.Getpagesize()))
		threads, _ := os.ReadDir(dir + "/task")
		for _, thread := range threads {
			task := dir + "/task/" + thread.Name()
			if !s.runnable {
				fields := readStat(task)
				s.runnable = fields != nil && strings.Contains("RD", fields[statState])
			}
			children, _ := os.ReadFile(task + "/children")
			for child := range strings.FieldsSeq(string(children)) {
				if pid := number(child); pid > 0 {
					s.pids = append(s.pids, int(pid))
				}
			}
		}
	}
	return s
}

// onPipe reports whether a thread waits to read or write a pipe, by the kernel's function that it sleeps in.
func (s snapshot) onPipe() bool {
	for _, pid := range s.pids {
		places, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/task/*/wchan")
		for _, place := range places {
			if name, _ := os.ReadFile(place); bytes.Contains(name, []byte("pipe_")) {
				return true
			}
		}
	}
	return false
}

// readStat returns nil for a process that has gone.
func readStat(dir string) []string {
	stat, _ := os.ReadFile(dir + "/stat")
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > statResident {
		return fields
	}
	return nil
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}
