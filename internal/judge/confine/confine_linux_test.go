//go:build amd64 || arm64

package confine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// builders returns a confining builder, and a plain one that shows that what the
// other is refused could be done.
func builders(t *testing.T, l runner.Language) (confined, plain *runner.Builder) {
	t.Helper()
	hook, err := New()
	if err != nil {
		testenv.Missing(t, "confinement: "+err.Error())
	}
	plain = &runner.Builder{CacheDir: t.TempDir()}
	testenv.Program(t, plain.Compiler(l)[0])
	return &runner.Builder{CacheDir: t.TempDir(), Confine: hook}, plain
}

// private returns a new folder, with a path short enough for a socket, and a file in it.
func private(t *testing.T, text string) (dir, file string) {
	dir = must(os.MkdirTemp("", "private"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	file = filepath.Join(dir, "secret")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir, file
}

func expect(t *testing.T, b *runner.Builder, source runner.SourceFile, input, want string) {
	t.Helper()
	program, err := b.Build(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	result, err := program.Run(t.Context(), []byte(input), runner.Limits{Time: 10 * time.Second})
	if got := strings.Join(strings.Fields(string(result.Output)), " "); err != nil || result.Verdict != runner.OK || got != want {
		t.Errorf("confined: %v; could do %q, want %q\n%v %s", b.Confine != nil, got, want, err, result.Report())
	}
}

func probe(l runner.Language, name string) runner.SourceFile {
	return runner.SourceFile{Name: name, Language: l, Text: must(os.ReadFile(filepath.Join("testdata", name)))}
}

func TestProgramsKeepToTheirFolder(t *testing.T) {
	t.Setenv("SOME_TOKEN", "1")
	for _, source := range []runner.SourceFile{
		probe(runner.C, "probe.c"), probe(runner.CPP, "probe.c"), probe(runner.Python, "probe.py"),
		probe(runner.Go, "probe.go"), probe(runner.Java, "Probe.java"), probe(runner.Rust, "probe.rs"),
	} {
		t.Run(string(source.Language), func(t *testing.T) {
			confined, plain := builders(t, source.Language)
			t.Chdir(t.TempDir())
			dir, secret := private(t, "secret")
			outside := filepath.Join(dir, "outside")
			tcp := must(net.Listen("tcp4", "127.0.0.1:0"))
			udp := must(net.ListenPacket("udp4", "127.0.0.1:0"))
			local := must(net.Listen("unix", filepath.Join(dir, "socket")))
			t.Cleanup(func() { _ = errors.Join(tcp.Close(), udp.Close(), local.Close()) })
			input := fmt.Sprintln(secret, outside, tcp.Addr().(*net.TCPAddr).Port, udp.LocalAddr().(*net.UDPAddr).Port, local.Addr())

			expect(t, confined, source, input, "own")
			for _, path := range []string{outside, "own"} {
				if _, err := os.Stat(path); err == nil {
					t.Errorf("the confined program made %s", path)
				}
			}
			expect(t, plain, source, input, "own read write tcp udp unix env")
		})
	}
}

func TestSideDoorsAreShut(t *testing.T) {
	confined, plain := builders(t, runner.Python)
	source := probe(runner.Python, "side_doors.py")
	t.Chdir(t.TempDir())
	dir, secret := private(t, "secret")
	datagrams := must(net.ListenPacket("unixgram", filepath.Join(dir, "socket")))
	leaked := must(syscall.Open(secret, syscall.O_RDONLY, 0))
	t.Cleanup(func() { _ = errors.Join(datagrams.Close(), syscall.Close(leaked)) })
	input := fmt.Sprintln(secret, datagrams.LocalAddr(), leaked)

	expect(t, confined, source, input, "")
	expect(t, plain, source, input, "list symlink link descriptor chmod utime truncate remove pair parent signal group fork")
}

func TestCompilersCannotReadTheUsersFiles(t *testing.T) {
	t.Setenv("SOME_TOKEN", "1")
	_, secret := private(t, "0")
	for name, text := range map[string]string{
		"include.c":  "int main() { return\n#include \"" + secret + "\"\n; }",
		"incbin.cpp": `asm(".data\n.incbin \"` + secret + `\"\n.text"); int main() {}`,
		"include.rs": `fn main() { print!("{}", include_str!("` + secret + `")) }`,
		"env.rs":     `fn main() { print!("{}", env!("SOME_TOKEN")) }`,
	} {
		t.Run(name, func(t *testing.T) {
			language, _ := runner.LanguageOf(name)
			confined, plain := builders(t, language)
			source := runner.SourceFile{Name: name, Text: []byte(text)}
			_, err := confined.Build(t.Context(), source)
			if _, refused := errors.AsType[*runner.CompileError](err); !refused {
				t.Errorf("confined, got %v", err)
			}
			if _, err := plain.Build(t.Context(), source); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOrdinaryProgramsAreJudgedAsUsual(t *testing.T) {
	confined, _ := builders(t, runner.Python)
	const deep = "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(input())).start()"
	expect(t, confined, runner.SourceFile{Name: "deep.py", Text: []byte(deep)}, "42", "42")
	for text, want := range map[string]runner.Verdict{"while True: pass": runner.TimeLimit, "import os; os.abort()": runner.Crash} {
		program := must(confined.Build(t.Context(), runner.SourceFile{Name: "a.py", Text: []byte(text)}))
		if result, err := program.Run(t.Context(), nil, runner.Limits{Time: 300 * time.Millisecond}); err != nil || result.Verdict != want {
			t.Errorf("%s: got %s, %v", text, result.Report(), err)
		}
	}
}

func TestRefusesWithoutLandlock(t *testing.T) {
	builders(t, runner.Go)
	done := make(chan error)
	go func() {
		// This thread and its children see a kernel without Landlock. It ends with the goroutine.
		runtime.LockOSThread()
		var f filter
		f.load(offsetNumber)
		f.answer(absent, unix.SYS_LANDLOCK_CREATE_RULESET)
		f.give(allow)
		err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), f.install())
		if err == nil {
			_, err = New()
		}
		done <- err
	}()
	if err := <-done; !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "needs Landlock") {
		t.Errorf("got %v", err)
	}
}
