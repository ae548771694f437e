//go:build unix

package runner

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func build(t *testing.T, b *Builder, source SourceFile) *Program {
	t.Helper()
	p, err := b.Build(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryLanguage(t *testing.T) {
	for name, text := range map[string]string{
		"a b.c":     "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2*n); }",
		"-a.cpp":    "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2*n); }",
		"a.py":      "print(2*int(input()), end='')",
		"a_test.go": "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Print(2*n) }",
		"a.1.rs":    `fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); print!("{}", 2*s.parse::<i32>().unwrap()); }`,
		"wrong.java": `package p; /* public class Old */ class Util { public class Inner {} }
			public final class Twice { static int f(int n) { return n == 0 ? 0 : 1 + f(n-1); }
			public static void main(String[] a) { System.out.print(new java.util.Scanner(System.in).nextInt() * f(200000) / 100000); } }`,
	} {
		language, _ := LanguageOf(name)
		t.Run(string(language), func(t *testing.T) {
			b := &Builder{CacheDir: t.TempDir()}
			testenv.Program(t, b.Compiler(language)[0])
			t.Chdir(t.TempDir())
			write(t, name, text)
			if got := run(t, open(t, b, name), "21", Limits{}); string(got.Output) != "42" {
				t.Errorf("got %q, %s", got.Output, got.Report())
			}
			write(t, name, text+"\n)")
			_, err := b.Open(t.Context(), name)
			if failure, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(failure.Output, name) {
				t.Errorf("with a syntax error: got %v", err)
			}
		})
	}
}

func TestCacheFollowsHeadersAndFlags(t *testing.T) {
	testenv.Program(t, "gcc")
	t.Chdir(t.TempDir())
	write(t, "cc.sh", `echo >> calls; exec gcc "$@"`)
	write(t, "a.c", "#include \"my status.h\"\nint main() { return STATUS + MORE; }")
	cacheDir := t.TempDir()
	for _, step := range []struct {
		header, flag  string
		status, calls int
	}{
		{"#define STATUS 1", "-DMORE=0", 1, 1},
		{"#define STATUS 1", "-DMORE=0", 1, 1},
		{"#define STATUS 2", "-DMORE=0", 2, 2},
		{"#define STATUS 2", "-DMORE=5", 7, 3},
		{"#define STATUS 1", "-DMORE=0", 1, 3},
	} {
		write(t, "my status.h", step.header)
		b := &Builder{CacheDir: cacheDir, Compilers: map[Language][]string{C: {"sh", "cc.sh"}}, Flags: map[Language][]string{C: {step.flag}}}
		status := run(t, open(t, b, "a.c"), "", Limits{}).ExitCode
		if calls, _ := os.ReadFile("calls"); status != step.status || len(calls) != step.calls {
			t.Errorf("%+v: got status %d after %d builds", step, status, len(calls))
		}
	}
}

func TestBuildsAtOnceShareACache(t *testing.T) {
	testenv.Program(t, "gcc")
	cacheDir := t.TempDir()
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			p, err := (&Builder{CacheDir: cacheDir}).Build(t.Context(), SourceFile{Name: "a.c", Text: []byte("int main() { return 7; }")})
			if err != nil {
				return err
			}
			result, err := p.Run(t.Context(), nil, Limits{})
			if result.ExitCode != 7 {
				t.Errorf("got %s", result.Report())
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestConfineWrapsBuildsAndRuns(t *testing.T) {
	testenv.Program(t, "python3")
	var seen []Access
	b := &Builder{CacheDir: t.TempDir(), Confine: func(cmd *exec.Cmd, access Access) error {
		seen = append(seen, access)
		cmd.Env = append(cmd.Env, "MARK=confined")
		return nil
	}}
	p := build(t, b, SourceFile{Name: "a.py", Text: []byte("import os; open('litter', 'w'); print(os.environ['MARK'])")})
	if got := run(t, p, "", Limits{}); string(got.Output) != "confined\n" {
		t.Errorf("got %q, %s", got.Output, got.Report())
	}
	if len(seen) != 2 || !seen[0].Build || seen[1].Build {
		t.Fatalf("the hook saw %+v", seen)
	}
	if _, err := os.Stat(seen[1].Dir); err == nil {
		t.Errorf("%s was left behind", seen[1].Dir)
	}
	if _, err := b.Open(t.Context(), "cat"); err == nil {
		t.Error("a command escaped confinement")
	}
}
