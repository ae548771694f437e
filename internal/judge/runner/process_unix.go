//go:build unix

package runner

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const shell = "/bin/sh"

// command sets the limits in a shell, which then becomes the program. Go cannot
// set them between fork and exec, and after Start is too late for a quick program.
func (j *job) command() *exec.Cmd {
	script := fmt.Sprintf("ulimit -c 0; ulimit -S -s %d; ulimit -t %d; ulimit -f %d; ",
		allowed(syscall.RLIMIT_STACK, j.limits.stack())>>10,
		allowed(syscall.RLIMIT_CPU, int64(j.limits.Time/time.Second)+2),
		allowed(syscall.RLIMIT_FSIZE, j.limits.fileSize()+1024)/512)
	if j.capData {
		// The limit counts untouched pages too, and each thread reserves a whole stack.
		const threads = 16
		script += fmt.Sprintf("ulimit -d %d; ", allowed(syscall.RLIMIT_DATA, j.limits.Memory+threads*j.limits.stack())>>10)
	}
	cmd := exec.Command(shell, append([]string{"-c", script + `exec "$@"`, "sh"}, j.args...)...)
	cmd.SysProcAttr = ownGroup()
	return cmd
}

// allowed lowers a limit to the most that this process may grant.
func allowed(resource int, wanted int64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return uint64(wanted)
	}
	return min(uint64(wanted), uint64(limit.Max)) //nolint:unconvert // signed on some systems
}

func shellCommand(line string, args ...string) []string {
	if len(args) == 0 {
		return []string{shell, "-c", line}
	}
	return append([]string{shell, "-c", line + ` "$@"`, "sh"}, args...)
}

// kill ends a process's group, and those descendants that may have left it.
func kill(process *os.Process, descendants []int) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
	for _, pid := range descendants {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}
