package llm

import (
	"context"
	"os/exec"
	"syscall"
)

// shell passes the line on as typed: cmd.exe does not undo os/exec's quoting.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}
