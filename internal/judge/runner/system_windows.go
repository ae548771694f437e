package runner

import (
	"os/exec"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

func (j *job) command() *exec.Cmd { return process.Command(j.args) }

// inspect cannot tell whether a process sleeps, so only the wall clock stops one that does.
func inspect(group *process.Group, _ int) snapshot {
	cpu, memory := group.Usage()
	return snapshot{cpu: cpu, memory: memory, runnable: true}
}

// inspectEnded asks the job object, which outlives its processes.
func inspectEnded(group *process.Group) snapshot { return inspect(group, 0) }
