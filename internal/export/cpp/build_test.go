package cpp_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/core"
	"github.com/ccfg-lang/ccfg-go/internal/export/cpp"
	"github.com/ccfg-lang/ccfg-go/internal/testenv"
)

func compile(t *testing.T, text string) *core.Grammar {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func export(t *testing.T, g *core.Grammar, o cpp.Options) string {
	t.Helper()
	source, err := cpp.Export(g, o)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// build compiles C++, and fails on any warning.
func build(t *testing.T, source string) string {
	t.Helper()
	compiler, dir := testenv.Program(t, "g++"), t.TempDir()
	path, binary := filepath.Join(dir, "validator.cpp"), filepath.Join(dir, "validator.exe")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	args := append([]string{"-std=c++17", "-Wall", "-Wextra", "-pedantic", "-fmax-errors=5", "-o", binary, path}, strings.Fields(*compilerFlags)...)
	if out, err := exec.CommandContext(t.Context(), compiler, args...).CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("g++: %v\n%s", err, out[:min(len(out), 5000)])
	}
	return binary
}

// buildAll makes one program of many validators, whose first argument picks
// one. Those with the same runtime share a copy of it, which is most of what
// there is to compile.
func buildAll(t *testing.T, sources []string) string {
	t.Helper()
	var all, cases strings.Builder
	all.WriteString("#include <climits>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <vector>\n")
	runtimes := map[string]int{}
	for k, source := range sources {
		start, end := strings.Index(source, "\n#include"), strings.Index(source, "\n// ==== The grammar")
		runtime := source[start:end]
		if _, known := runtimes[runtime]; !known {
			runtimes[runtime] = k
			fmt.Fprintf(&all, "namespace runtime%d {%s}\n", k, runtime)
		}
		space := fmt.Sprintf("runtime%d::case%d", runtimes[runtime], k)
		fmt.Fprintf(&all, "namespace %s {\n%s%s}\n", space, source[:start], source[end:])
		fmt.Fprintf(&cases, "case %d: return %s::main(argc - 1, argv + 1);\n", k, space)
	}
	fmt.Fprintf(&all, "int main(int argc, char** argv) {\nswitch (std::atoi(argv[1])) {\n%s}\nreturn 1;\n}\n", &cases)
	return build(t, all.String())
}

type result struct {
	status         int
	stdout, stderr string
}

func run(t *testing.T, binary, input string, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatal(err)
		}
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
