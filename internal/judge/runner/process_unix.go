//go:build unix

package runner

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// command sets the limits in a shell, which then becomes the program. Go cannot
// set them between fork and exec, and after Start is too late for a quick program.
func (j *job) command() *exec.Cmd {
	script := j.limitScript(runtime.GOOS) + `; exec "$@"`
	return exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, j.args...)...)
}

// limitScript is silent about a limit that the system refuses, since its words would pass for the program's.
func (j *job) limitScript(system string) string {
	script := fmt.Sprintf("ulimit -c 0; ulimit -S -s %d; ulimit -t %d; ulimit -f %d; ",
		allowed(syscall.RLIMIT_STACK, j.limits.stack())>>10,
		allowed(syscall.RLIMIT_CPU, int64(j.limits.Time/time.Second)+2),
		allowed(syscall.RLIMIT_FSIZE, j.limits.fileSize()+1024)/512)
	// macOS refuses any such limit that is low enough to be of use.
	if j.capData && system != "darwin" {
		script += fmt.Sprintf("ulimit -d %d; ", allowed(syscall.RLIMIT_DATA, j.limits.reserved())>>10)
	}
	return "{ " + script + "} 2>&-"
}

// allowed lowers a limit to the most that this process may grant.
func allowed(resource int, wanted int64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return uint64(wanted)
	}
	return min(uint64(wanted), uint64(limit.Max)) //nolint:unconvert // signed on some systems
}

// inspectEnded has nothing to add to the process's exit state.
func inspectEnded(*process.Group) snapshot { return snapshot{} }
