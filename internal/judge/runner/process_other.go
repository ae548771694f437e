//go:build !unix

package runner

import (
	"os"
	"os/exec"
)

func (j *job) command() *exec.Cmd { return exec.Command(j.args[0], j.args[1:]...) }

func shellCommand(line string, args ...string) []string {
	return append([]string{"cmd", "/C", line}, args...)
}

func kill(process *os.Process, _ []int) { _ = process.Kill() }
