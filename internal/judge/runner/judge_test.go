//go:build unix

package runner

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func writeScript(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
}

func TestJavaRunsAsOnAJudge(t *testing.T) {
	testenv.Program(t, "javac")
	t.Setenv("JAVA_TOOL_OPTIONS", "-Duser.language=de")
	p := build(t, &Builder{CacheDir: t.TempDir(), IO: new(IO)}, SourceFile{Name: "garbage.java", Text: []byte(`
		public class Main { public static void main(String[] args) {
			byte[][] kept = new byte[new java.util.Scanner(System.in).nextInt()][];
			for (int i = 0; i < 800; i++) kept[i % kept.length] = new byte[1 << 20];
			System.out.printf("%s %s %.1f", System.getProperty("ONLINE_JUDGE"), System.getenv("ONLINE_JUDGE"), 0.5);
		} }`)})
	limits := Limits{Memory: 256 << 20, Time: 10 * DefaultTime}
	if got := run(t, p, "100", limits); got.Verdict != OK || string(got.Output) != "true 1 0.5" {
		t.Errorf("with 100 MB live: got %q, %s", got.Output, got.Report())
	}
	if got := run(t, p, "300", limits); got.Verdict != MemoryLimit || !bytes.Contains(got.Stderr, []byte("(garbage.java:4)")) {
		t.Errorf("with 300 MB live: got %s", got.Report())
	}
}

func TestCacheSeesEveryHeader(t *testing.T) {
	testenv.Program(t, "gcc")
	t.Chdir(t.TempDir())
	for _, dir := range []string{"lib", "other", "first", "system"} {
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	write(t, "a.c", `#include <mine.h>
		#if __has_include("local.h")
		#include "local.h"
		#endif
		int graded();
		int main() { return STATUS + graded(); }`)
	write(t, "grader.c", "int graded() { return 0; }")
	write(t, "other/mine.h", "#define STATUS 3")
	cacheDir := t.TempDir()
	for _, step := range []struct {
		path, file, text string
		status           int
	}{
		{"lib", "lib/mine.h", "#define STATUS 1", 1},
		{"lib", "lib/mine.h", "#define STATUS 2", 2},
		{"other", "unrelated", "", 3},
		{"other", "system/mine.h", "#define STATUS 4", 4},
		{"other", "first/mine.h", "#include <inner.h>", -1},
		{"other", "other/inner.h", "#define STATUS 5", 5},
		{"other", "first/inner.h", "#define STATUS 6", 6},
		{"other", "grader.c", "int graded() { return 10; }", 16},
		{"other", "local.h", "#undef STATUS\n#define STATUS 7", 17},
	} {
		t.Setenv("C_INCLUDE_PATH", step.path)
		write(t, step.file, step.text)
		if step.status < 0 {
			continue
		}
		b := &Builder{CacheDir: cacheDir, Flags: map[Language][]string{C: {"-Ifirst", "-isystem", "system", "grader.c"}}}
		p := open(t, b, "a.c")
		if got := run(t, p, "", Limits{}).ExitCode; got != step.status {
			t.Errorf("%+v: got status %d", step, got)
		}
		if again := open(t, b, "a.c"); again.Args[0] != p.Args[0] {
			t.Errorf("%+v: the build was not cached", step)
		}
	}
}

func TestHeaderThatChangesDuringABuild(t *testing.T) {
	testenv.Program(t, "gcc")
	t.Chdir(t.TempDir())
	write(t, "a.c", "#include \"a.h\"\nint main() { return STATUS; }")
	write(t, "a.h", "#define STATUS 1\n")
	writeScript(t, "cc", `gcc "$@" && echo '#define STATUS 2' > a.h`)
	b := &Builder{CacheDir: t.TempDir(), Compilers: map[Language][]string{C: {"./cc"}}}
	for _, want := range []int{1, 2} {
		if got := run(t, open(t, b, "a.c"), "", Limits{}).ExitCode; got != want {
			t.Errorf("got status %d, want %d", got, want)
		}
	}
}

func TestThePythonThatWorksIsUsed(t *testing.T) {
	source := SourceFile{Name: "a.py", Text: []byte("print(42)")}
	testenv.Program(t, "python3")
	python := build(t, &Builder{CacheDir: t.TempDir()}, source).Args[0]
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	writeScript(t, filepath.Join(bin, "python3"), "echo 'Python was not found; see the Microsoft Store' >&2; exit 49")
	_, err := (&Builder{CacheDir: t.TempDir()}).Build(t.Context(), source)
	if !strings.Contains(fmt.Sprint(err), "is not a working Python 3") {
		t.Errorf("with the stub alone: got %v", err)
	}
	for _, name := range []string{"py", "python"} {
		writeScript(t, filepath.Join(bin, name), `exec '`+python+`' "$@"`)
		if got := run(t, build(t, &Builder{CacheDir: t.TempDir()}, source), "", Limits{}); string(got.Output) != "42\n" {
			t.Errorf("with %s: got %s", name, got.Report())
		}
	}
}

func TestCompilersThatLackSomething(t *testing.T) {
	testenv.Program(t, "g++")
	const everyday = "#include <bits/stdc++.h>\nint main() { std::map<int, std::string> m{{1, \"42\"}}; std::cout << m[1]; }"
	const plain = "#include <cstdio>\nint main() { printf(\"42\"); }"
	for name, c := range map[string]struct{ compiler, source, hint string }{
		"GCC 9": {`case "$*" in *gnu++20*)
			echo "g++: error: unrecognized command line option '-std=gnu++20'; did you mean '-std=gnu++2a'?" >&2; exit 1
			esac; exec g++ "$@"`, plain, ""},
		// This finds the header only in a folder that it is given, and there before GCC's own.
		"Apple's clang": {`for last; do :; done; [ -e "$last/bits/stdc++.h" ] && exec g++ -I "$last" -O0 "$@"
			echo "a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found" >&2; exit 1`, everyday, ""},
		"Apple's clang and GCC's trees": {
			`echo "a.cpp:1:10: fatal error: 'ext/pb_ds/assoc_container.hpp' file not found" >&2; exit 1`, plain, "brew install gcc"},
		"no static libraries": {
			`case "$*" in *-static*) echo "ld: cannot find -lm" >&2; exit 1; esac; exec g++ "$@"`, plain, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compiler := filepath.Join(t.TempDir(), "g++")
			write(t, compiler, c.compiler)
			b := &Builder{CacheDir: t.TempDir(), Compilers: map[Language][]string{CPP: {"sh", compiler}}}
			p, err := b.Build(t.Context(), SourceFile{Name: "a.cpp", Text: []byte(c.source)})
			if (err != nil) != (c.hint != "") || !strings.Contains(fmt.Sprint(err), c.hint) {
				t.Fatalf("got %v", err)
			}
			if err == nil && string(run(t, p, "", Limits{}).Output) != "42" {
				t.Error("it does not print 42")
			}
		})
	}
}

func TestLimitsThatASystemRefuses(t *testing.T) {
	j := job{limits: Limits{}.OrDefaults(), capData: true}
	if script := j.limitScript("darwin"); strings.Contains(script, "ulimit -d") {
		t.Errorf("macOS gets %s", script)
	}
	// A hard limit that is lower already makes the shell complain.
	if got := run(t, open(t, new(Builder), "ulimit -d 99999; "+j.limitScript("linux")+"; echo mine >&2"), "", Limits{}); string(got.Stderr) != "mine\n" {
		t.Errorf("standard error holds %q", got.Stderr)
	}
}

func TestOutputFileIsNoLink(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "private", "text")
	got := run(t, open(t, &Builder{IO: &IO{OutputFile: "out"}}, "ln -s private out"), "", Limits{})
	if got.Verdict != WrongAnswer || len(got.Output) > 0 {
		t.Errorf("got %q, %s", got.Output, got.Report())
	}
}

func TestNoRunSeesTheFilesOfAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	p := open(t, &Builder{IO: &IO{InputFile: "in"}}, "ls -A; mkdir -p deep/er; touch .hidden; sh in")
	for _, mischief := range []string{"", "chmod 500 deep", "chmod 500 .", `rm -r "$PWD"`, ""} {
		if got := run(t, p, mischief, Limits{}); string(got.Output) != "in\n" {
			t.Errorf("before %q: it saw %q; %s", mischief, got.Output, got.Report())
		}
	}
	if !eventually(func() bool { left, _ := os.ReadDir(temporary); return len(left) == 0 }) {
		t.Error("a scratch folder stays")
	}
}

func TestOutputOnAFullDiskIsNoAnswer(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	full, err := os.OpenFile("/dev/full", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = full.Close() })
	careless := exec.CommandContext(t.Context(), "sh", "-c", "echo answer; true")
	careless.Stdout = full
	if err := careless.Run(); err != nil {
		t.Fatal(err)
	}
	j := job{limits: Limits{}.OrDefaults()}
	_, err = j.judge(careless.ProcessState, usage{}, streams{in: full, out: full, err: full})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("standard output: got %v", err)
	}

	p := open(t, &Builder{IO: &IO{OutputFile: "out"}}, "echo answer > out")
	earlier := atomicfile.BeforeStep
	t.Cleanup(func() { atomicfile.BeforeStep = earlier })
	atomicfile.BeforeStep = func() error { return syscall.ENOSPC }
	if _, err := p.Run(t.Context(), nil, Limits{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a named file: got %v", err)
	}
}
