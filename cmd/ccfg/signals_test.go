//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"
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

// Each command is stuck where no context reaches, or has a child that ignores signals.
// It opens the pipe "stuck" when it gets there.
func TestEveryCommandObeysTheFirstSignal(t *testing.T) {
	const deaf = `trap "" INT TERM; sleep 600 > stuck & wait`
	for name, args := range map[string][]string{
		"check reads a pipe":     {"check", "stuck"},
		"fmt reads a pipe":       {"fmt", "stuck"},
		"gen reads a pipe":       {"gen", "stuck"},
		"validate reads a pipe":  {"validate", "p.ccfg", "stuck"},
		"suite reads a pipe":     {"suite", "--from", "stuck", "--out", "out"},
		"shrink reads a pipe":    {"shrink", "p.ccfg", "stuck", "false"},
		"translate reads a pipe": {"translate", "stuck"},
		"export reads a pipe":    {"export", "stuck", "--to", "cpp"},
		"eval reads a pipe":      {"eval", "--truth", "stuck", "--translate"},
		"suite runs a solution":  {"suite", "p.ccfg", "--out", "out", "--solution", deaf},
		"stress runs a checker":  {"stress", "p.ccfg", "cat", "--checker", deaf + "; :"},
		"score runs a program":   {"score", "p.ccfg", deaf, "--tests", "tests", "--ref", "cat"},
		"mutate compiles":        {"mutate", "a.c", "--tests", "tests", "--compiler", "c=sh -c '" + deaf + "'"},
		"translate asks a model": {"translate", "statement.md", "--engine", "llm", "--llm-command", deaf},
		"audit asks a model":     {"audit", "statement.md", "--tests", "tests", "--llm-command", deaf},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, temporary := t.TempDir(), t.TempDir()
			if err := os.CopyFS(dir, fstest.MapFS{
				"p.ccfg":       {Data: []byte("input:\n    n\n1 <= n <= 9\n")},
				"statement.md": {Data: []byte("Input\nThe only line contains an integer n (1 <= n <= 9).\n")},
				"a.c":          {Data: []byte("int main() { return 1 - 1; }\n")},
				"tests/1.in":   {Data: []byte("1\n")},
				"tests/1.ans":  {Data: []byte("1\n")},
			}); err != nil {
				t.Fatal(err)
			}
			pipe := filepath.Join(dir, "stuck")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadDir(dir)
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			cmd := exec.CommandContext(ctx, "ccfg", args...)
			var stderr strings.Builder
			cmd.Dir, cmd.Stderr = dir, &stderr
			cmd.Env = append(os.Environ(), "TMPDIR="+temporary, "HOME="+t.TempDir(), "XDG_CACHE_HOME=", "CCFG_CACHE=")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()

			hasChild, mode := !strings.Contains(name, "reads a pipe"), os.O_WRONLY
			if hasChild {
				mode = os.O_RDONLY
			}
			opened := make(chan *os.File, 1)
			go func() {
				otherEnd, _ := os.OpenFile(pipe, mode, 0)
				opened <- otherEnd
			}()
			var otherEnd *os.File
			select {
			case err := <-ended:
				t.Fatalf("it was never stuck: %v\n%s", err, &stderr)
			case otherEnd = <-opened:
				t.Cleanup(func() { _ = otherEnd.Close() })
			}

			if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			if err := <-ended; cmd.ProcessState.ExitCode() != exitInterrupted {
				t.Errorf("got %v\n%s", err, &stderr)
			}
			if hasChild {
				// The pipe ends once the last child that holds it has.
				_ = otherEnd.SetReadDeadline(time.Now().Add(30 * time.Second))
				if _, err := io.ReadAll(otherEnd); err != nil {
					t.Errorf("a child lives on: %v", err)
				}
			}
			after, _ := os.ReadDir(dir)
			if left, _ := os.ReadDir(temporary); len(left) > 0 || len(after) != len(before) {
				t.Errorf("it left %v in the temporary folder, and %v in its own", left, after)
			}
		})
	}
}
