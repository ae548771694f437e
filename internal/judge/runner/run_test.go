//go:build unix

package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func open(t *testing.T, b *Builder, name string) *Program {
	t.Helper()
	p, err := b.Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func run(t *testing.T, p *Program, input string, limits Limits, args ...string) Result {
	t.Helper()
	result, err := p.Run(t.Context(), []byte(input), limits, args...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestVerdicts(t *testing.T) {
	mebibyte := strings.Repeat("x", 1<<20)
	for _, c := range []struct {
		command string
		limits  Limits
		verdict Verdict
		output  string
	}{
		{"cat", Limits{}, OK, mebibyte},
		{"cat", Limits{Output: 1 << 20}, OK, mebibyte},
		{"cat >&2; echo ok", Limits{Output: 3}, OK, "ok\n"},
		{"echo never reads", Limits{}, OK, "never reads\n"},
		{"test -f /dev/stdin", Limits{}, OK, ""},
		{"exit 3", Limits{}, Crash, ""},
		{"kill -SEGV $$", Limits{}, Crash, ""},
		{"yes", Limits{Output: 4}, OutputLimit, "y\ny\n"},
		{"yes >&2", Limits{}, OutputLimit, ""},
		{"while :; do :; done", Limits{Time: 50 * time.Millisecond}, TimeLimit, ""},
	} {
		got := run(t, open(t, new(Builder), c.command), mebibyte, c.limits)
		if got.Verdict != c.verdict || string(got.Output) != c.output || len(got.Stderr) > 1<<17 {
			t.Errorf("%s: got %s, %d bytes of output and %d of errors", c.command, got.Summary(), len(got.Output), len(got.Stderr))
		}
	}
}

func TestLimitsAreSetBeforeTheStart(t *testing.T) {
	p := open(t, new(Builder), "for limit in s t f d; do ulimit -$limit; done")
	for range 20 {
		if got := run(t, p, "", Limits{}).Output; len(bytes.Fields(got)) != 4 || bytes.Contains(got, []byte("unlimited")) {
			t.Fatalf("the limits are %q", got)
		}
	}
}

func TestNothingIsLeftRunning(t *testing.T) {
	scripts := map[string]string{
		"time limit": "sleep 30 & echo $! > $PID; wait",
		"interrupt":  "sleep 30 & echo $! > $PID; wait",
		"ok":         "sleep 30 & echo $! > $PID",
	}
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		scripts["time limit, in another session"] = "setsid sleep 30 & echo $! > $PID; wait"
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "pid")
			var pid []byte
			started := func() bool {
				pid, _ = os.ReadFile(file)
				return len(pid) > 0
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			limits := Limits{Time: 200 * time.Millisecond}
			if name == "interrupt" {
				limits.Time = time.Minute
				go func() {
					eventually(started)
					cancel()
				}()
			}
			begun := time.Now()
			result, err := open(t, new(Builder), script).WithEnv("PID="+file).Run(ctx, nil, limits)
			if name == "interrupt" != errors.Is(err, context.Canceled) || err == nil && !strings.HasPrefix(name, result.Verdict.String()) {
				t.Errorf("got %s, %v", result.Summary(), err)
			}
			if time.Since(begun) > 20*time.Second || !started() {
				t.Fatalf("took %v; the child is %q", time.Since(begun), pid)
			}
			ps := testenv.Program(t, "ps")
			if !eventually(func() bool {
				state, _ := exec.Command(ps, "-o", "stat=", "-p", strings.TrimSpace(string(pid))).Output()
				return len(state) == 0 || bytes.Contains(state, []byte("Z"))
			}) {
				t.Errorf("process %s is still running", pid)
			}
		})
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

const hungry = `
#include <stdio.h>
#include <stdlib.h>
int descend(int n) { volatile char frame[200]; frame[0] = n > 0; return n ? descend(n-1) + frame[0] : 0; }
int main() {
	long megabytes; int depth;
	if (scanf("%ld %d", &megabytes, &depth) != 2) return 1;
	volatile char *memory = malloc(megabytes << 20);
	for (long i = 0; i < megabytes << 20; i += 4096) memory[i] = 1;
	printf("%d", descend(depth));
}`

func TestMemoryAndStack(t *testing.T) {
	testenv.Program(t, "gcc")
	p := build(t, &Builder{CacheDir: t.TempDir()}, SourceFile{Name: "hungry.c", Text: []byte(hungry)})
	if got := run(t, p, "0 200000", Limits{}); string(got.Output) != "200000" {
		t.Errorf("deep recursion: %s", got.Summary())
	}
	if got := run(t, p, "400 0", Limits{Memory: 32 << 20}); got.Verdict != MemoryLimit {
		t.Errorf("400 MB under a limit of 32: %s", got.Summary())
	}
	ballast := bytes.Repeat([]byte{1}, 64<<20)
	if got := run(t, p, "1 0", Limits{Memory: 32 << 20}); got.Verdict != OK {
		t.Errorf("the parent's memory was charged to the child: %s", got.Summary())
	}
	runtime.KeepAlive(ballast)
}

func TestSanitizersRun(t *testing.T) {
	testenv.Program(t, "gcc")
	b := &Builder{CacheDir: t.TempDir(), Flags: map[Language][]string{C: {"-fsanitize=address"}}}
	p, err := b.Build(t.Context(), SourceFile{Name: "a.c", Text: []byte("int main(int n, char **v) { int a[2] = {0}; return a[n]; }")})
	if err != nil {
		testenv.Missing(t, "gcc's AddressSanitizer")
	}
	if got := run(t, p, "", Limits{}); got.Verdict != OK {
		t.Errorf("in bounds: %s", got.Report())
	}
	if got := run(t, p, "", Limits{}, "argument"); got.Verdict != Crash || !bytes.Contains(got.Stderr, []byte("stack-buffer-overflow")) {
		t.Errorf("out of bounds: %s", got.Report())
	}
}

func TestOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "notes.txt", "")
	write(t, "my script", "#!/bin/sh\necho \"$1\"")
	if err := os.Chmod("my script", 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"my script", "'./my script'", "printf '%s\\n'", "echo"} {
		if got := run(t, open(t, new(Builder), name), "", Limits{}, "$a  b"); string(got.Output) != "$a  b\n" {
			t.Errorf("%s printed %q", name, got.Output)
		}
	}
	for name, want := range map[string]string{
		"": "empty", "missing.cpp": "no such file", "notes.txt": "not executable", ".": "folder", "missing-command 'x'": "not found",
	} {
		p, err := new(Builder).Open(t.Context(), name)
		if err == nil {
			_, err = p.Run(t.Context(), nil, Limits{})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}

func TestTheModelKeyIsNotInherited(t *testing.T) {
	t.Setenv("CCFG_LLM_KEY", "made-up")
	if got := run(t, open(t, new(Builder), `echo "${CCFG_LLM_KEY-unset}"`), "", Limits{}); string(got.Output) != "unset\n" {
		t.Errorf("the program saw %q", got.Output)
	}
}
