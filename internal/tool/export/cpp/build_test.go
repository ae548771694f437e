package cpp_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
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

// A trial is one input for one of several validators.
type trial struct {
	validator    int
	group, input string
}

// driver runs each trial on its standard input in a child of its own, and
// prints the logs that the child wrote and its exit status.
const driver = `
int main() {
    int validator;
    size_t size;
    char group[100];
    std::FILE* trials = fdopen(dup(0), "r");
    while (std::fscanf(trials, "%d %99s %zu", &validator, group, &size) == 3) {
        std::vector<char> input(size + 1);
        std::FILE* file = std::tmpfile();
        if (!file || std::fread(input.data(), 1, size + 1, trials) != size + 1) return 1;
        std::fwrite(input.data() + 1, 1, size, file);
        std::rewind(file);
        if (fork() == 0) {
            rlimit seconds = {20, 20};
            setrlimit(RLIMIT_CPU, &seconds);
            dup2(fileno(file), 0);
            const char* args[] = {"", group, "--testOverviewLogFileName=stdout", "--constraints_file=stdout"};
            _exit(validate(validator, 4, const_cast<char**>(args)));
        }
        int status = 0;
        wait(&status);
        std::printf("%d%c", WIFEXITED(status) ? WEXITSTATUS(status) : -1, 0);
        std::fflush(stdout);
        std::fclose(file);
    }
}
`

// runAll builds many validators as one program. Those with the same runtime share
// a copy of it, which is most of what there is to compile.
func runAll(t *testing.T, sources []string, trials []trial) []result {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs fork")
	}
	var all, cases, inputs strings.Builder
	for _, header := range strings.Fields("algorithm climits cstdio cstdlib cstring set string vector sys/resource.h sys/wait.h unistd.h") {
		fmt.Fprintf(&all, "#include <%s>\n", header)
	}
	shared := map[string]int{}
	for k, source := range sources {
		start, end := strings.Index(source, "\n#include"), strings.Index(source, "\n// ==== The grammar")
		if _, known := shared[source[start:end]]; !known {
			shared[source[start:end]] = k
			fmt.Fprintf(&all, "namespace runtime%d {%s}\n", k, source[start:end])
		}
		space := fmt.Sprintf("runtime%d::case%d", shared[source[start:end]], k)
		fmt.Fprintf(&all, "namespace %s {\n%s%s}\n", space, source[:start], source[end:])
		fmt.Fprintf(&cases, "case %d: return %s::main(argc, argv);\n", k, space)
	}
	fmt.Fprintf(&all, "int validate(int k, int argc, char** argv) {\nswitch (k) {\n%s}\nreturn 1;\n}\n%s", &cases, driver)
	for _, trial := range trials {
		fmt.Fprintf(&inputs, "%d --group=%s %d\n%s", trial.validator, trial.group, len(trial.input), trial.input)
	}
	var results []result
	for _, output := range strings.Split(run(t, build(t, all.String()), inputs.String()).stdout, "\x00") {
		logs := output[:strings.LastIndex(output, "\n")+1]
		if status, err := strconv.Atoi(output[len(logs):]); err == nil {
			results = append(results, result{status: status, stdout: logs})
		}
	}
	if len(results) != len(trials) {
		t.Fatalf("%d results for %d trials", len(results), len(trials))
	}
	return results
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
