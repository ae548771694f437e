//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// Shell returns the words that run a command line with further arguments.
func Shell(line string, args ...string) []string {
	if len(args) == 0 {
		return []string{"/bin/sh", "-c", line}
	}
	return append([]string{"/bin/sh", "-c", line + ` "$@"`, "sh"}, args...)
}

// Command is exec.Command for words that may come from Shell.
func Command(words []string) *exec.Cmd { return exec.Command(words[0], words[1:]...) }

// Here a group is a process group, named by its leader.
type system struct{ pid int }

func (s *system) start(cmd *exec.Cmd, o Options) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if !o.Daemons {
		dieWithParent(cmd.SysProcAttr)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.pid = cmd.Process.Pid
	return nil
}

// Kill ends every process of the group.
func (s *system) Kill() { _ = syscall.Kill(-s.pid, syscall.SIGKILL) }

func (*system) release() {}
