//go:build unix

package runner

import (
	"os"
	"runtime"
	"syscall"
)

// PeakMemory returns the most resident bytes that the system recorded for a
// process, or 0. On Linux the record starts from the parent's peak.
func PeakMemory(state *os.ProcessState) int64 {
	return residentBytes(state.SysUsage().(*syscall.Rusage))
}

func residentBytes(usage *syscall.Rusage) int64 {
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return int64(usage.Maxrss) * unit //nolint:unconvert // int32 on 32-bit systems
}
