//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestEndingEarlyLeavesOnlyWholeFiles(t *testing.T) {
	const grammar = "input:\n    a_1 ... a_100000\n1 <= a_i <= 9\n"
	const size = 200000
	for name, test := range map[string]struct {
		signal os.Signal // nil closes the pipe
		status int
	}{
		"closed pipe": {nil, exitClosedPipe},
		"Ctrl-C":      {os.Interrupt, exitInterrupted},
		"terminate":   {syscall.SIGTERM, exitInterrupted},
		"hang-up":     {syscall.SIGHUP, exitInterrupted},
	} {
		t.Run(name, func(t *testing.T) {
			if test.signal == syscall.SIGHUP && signal.Ignored(test.signal) {
				// Under nohup the command inherits that, unless a handler is set here.
				caught := make(chan os.Signal, 1)
				signal.Notify(caught, test.signal)
				defer signal.Stop(caught)
			}
			dir := t.TempDir()
			cmd := exec.CommandContext(t.Context(), "ccfg", "gen", "-", "--seed=1", "--count=10000", "--jobs=4", "--json", "--out", dir)
			var stderr strings.Builder
			cmd.Stdin, cmd.Stderr = strings.NewReader(grammar), &stderr
			stdout, err := cmd.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if _, err := stdout.Read(make([]byte, 1)); err != nil {
				t.Fatal(err)
			}
			if test.signal == nil {
				err = stdout.Close()
			} else if err = cmd.Process.Signal(test.signal); err == nil {
				_, err = io.Copy(io.Discard, stdout)
			}
			if err != nil {
				t.Fatal(err)
			}
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != test.status || stderr.Len() > 0 {
				t.Errorf("got %v and %q, want exit status %d and no message", err, &stderr, test.status)
			}
			files, err := os.ReadDir(dir)
			if err != nil || len(files) == 0 {
				t.Fatalf("%d files, %v", len(files), err)
			}
			for _, file := range files {
				if info, err := file.Info(); err != nil || filepath.Ext(file.Name()) != ".in" || info.Size() != size {
					t.Errorf("%s is not a whole input", file.Name())
				}
			}
		})
	}
}
